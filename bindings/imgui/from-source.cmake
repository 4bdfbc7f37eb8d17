# Defines imgui::imgui from the checkout that the environment's IMGUI_SOURCE names.
# imgui.mk has CMake read this just after project().
if(NOT TARGET imgui AND NOT CMAKE_DISABLE_FIND_PACKAGE_imgui)
  set(folder "$ENV{IMGUI_SOURCE}")
  file(GLOB sources "${folder}/imgui*.cpp")
  add_library(imgui STATIC ${sources} "${folder}/backends/imgui_impl_opengl3.cpp")
  target_include_directories(imgui SYSTEM PUBLIC "${folder}" "${folder}/backends")
  target_compile_options(imgui PRIVATE -w)
  target_link_libraries(imgui PRIVATE ${CMAKE_DL_LIBS})
  add_library(imgui::imgui ALIAS imgui)
endif()
