# `make test-imgui` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(tests CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(touchup REQUIRED COMPONENTS imgui)
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)

# The back end is C++11, needs no exceptions, and stays within its vectors.
set_target_properties(touchup_imgui PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
target_compile_options(touchup_imgui PRIVATE -fno-exceptions -fno-rtti -Wconversion -Wsign-conversion)
target_compile_definitions(touchup_imgui PUBLIC _GLIBCXX_ASSERTIONS)

# Settings that the copy of ImGui may lack are at least compiled.
add_library(other_settings OBJECT $<TARGET_PROPERTY:touchup_imgui,SOURCES>)
target_link_libraries(other_settings PRIVATE touchup::imgui)
target_compile_definitions(other_settings PRIVATE
  ImDrawIdx=unsigned IMGUI_USE_BGRA_PACKED_COLOR IMGUI_DISABLE_OBSOLETE_FUNCTIONS)

set(engine "${PROJECT_SOURCE_DIR}/../../../examples-c/vulkan")
foreach(stage vert frag)
  add_custom_command(OUTPUT cube_${stage}.h DEPENDS "${engine}/cube.${stage}" VERBATIM
    COMMAND Vulkan::glslangValidator --quiet -V --vn cube_${stage} -o cube_${stage}.h "${engine}/cube.${stage}")
endforeach()

add_executable(tests harness.cpp comparison.cpp damage.cpp hosts.cpp pictures.cpp textures.cpp
  vulkan.cpp "${engine}/engine.cpp" "${engine}/cube.cpp" "${engine}/window_none.cpp" cube_vert.h cube_frag.h)
# The headers take most of the time. The engine's names clash with others, so its files are a second batch.
set_target_properties(tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_include_directories(tests PRIVATE "${PROJECT_BINARY_DIR}")
# Vulkan's structs are meant to be left partly zero.
target_compile_options(tests PRIVATE -Og -Wno-missing-field-initializers)
target_link_options(tests PRIVATE LINKER:--wrap=touchup_chunk_replace,--wrap=touchup_canvas_add)
target_link_libraries(tests PRIVATE touchup::imgui Vulkan::Vulkan EGL)
