# What the tests and the benchmark share. RMLUI_SOURCE, if set, is the user's copy of RmlUi's source.
set(CMAKE_CXX_STANDARD 17)
find_package(touchup REQUIRED COMPONENTS rmlui)

add_library(harness STATIC ${CMAKE_CURRENT_LIST_DIR}/session.cpp ${CMAKE_CURRENT_LIST_DIR}/touchup_backend.cpp)
target_include_directories(harness PUBLIC ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/../../peers)
target_link_libraries(harness PUBLIC touchup::rmlui)

if(RMLUI_SOURCE)
  add_library(gl3 STATIC ${CMAKE_CURRENT_LIST_DIR}/gl3_default.cpp ${CMAKE_CURRENT_LIST_DIR}/gl3_without_msaa.cpp)
  target_include_directories(gl3 SYSTEM PRIVATE "${RMLUI_SOURCE}/Backends")
  target_link_libraries(gl3 PUBLIC harness EGL ${CMAKE_DL_LIBS})
endif()
