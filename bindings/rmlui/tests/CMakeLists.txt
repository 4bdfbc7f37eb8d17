# `make test-rmlui` builds and runs these, against an installed Touchup.
cmake_minimum_required(VERSION 3.21)
project(tests CXX)
include(../harness/harness.cmake)

add_executable(tests tests.cpp calls.cpp damage.cpp errors.cpp settings.cpp targets.cpp textures.cpp)
target_link_libraries(tests PRIVATE harness)

if(RMLUI_SOURCE)
  add_executable(comparison comparison.cpp calls.cpp samples.cpp)
  target_link_libraries(comparison PRIVATE gl3)
endif()

# The host is the Vulkan example's engine, without its window.
set(engine "${PROJECT_SOURCE_DIR}/../../../examples-c/vulkan")
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)
foreach(stage vert frag)
  add_custom_command(OUTPUT cube_${stage}.h DEPENDS "${engine}/cube.${stage}" VERBATIM
    COMMAND Vulkan::glslangValidator --quiet -V --vn cube_${stage} -o cube_${stage}.h "${engine}/cube.${stage}")
endforeach()
add_executable(vulkan-host vulkan.cpp "${engine}/engine.cpp" "${engine}/cube.cpp" "${engine}/window_none.cpp"
  cube_vert.h cube_frag.h)
target_include_directories(vulkan-host PRIVATE "${engine}" "${PROJECT_BINARY_DIR}")
target_compile_options(vulkan-host PRIVATE -Wno-missing-field-initializers)
target_link_libraries(vulkan-host PRIVATE harness Vulkan::Vulkan)
