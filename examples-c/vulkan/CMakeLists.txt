# Needs an installed Touchup, SDL2, Vulkan's headers and glslangValidator. `make example-vulkan` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(engine CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(touchup REQUIRED)
find_package(SDL2 REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)

# Compiles NAME.vert and NAME.frag into the headers NAME_vert.h and NAME_frag.h.
function(target_shaders target name)
  foreach(stage vert frag)
    add_custom_command(OUTPUT ${name}_${stage}.h DEPENDS ${name}.${stage} VERBATIM
      COMMAND Vulkan::glslangValidator --quiet -V --vn ${name}_${stage} -o ${name}_${stage}.h
        "${CMAKE_CURRENT_SOURCE_DIR}/${name}.${stage}")
    target_sources(${target} PRIVATE ${name}_${stage}.h)
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

add_library(engine_core STATIC engine.cpp cube.cpp)
target_shaders(engine_core cube)
target_include_directories(engine_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(engine_core PUBLIC Vulkan::Vulkan)

# A program links one of these. The second is for a machine with no display and no SDL.
add_library(window_sdl OBJECT window_sdl.cpp)
target_link_libraries(window_sdl PUBLIC engine_core SDL2::SDL2)
add_library(window_none OBJECT window_none.cpp)
target_link_libraries(window_none PUBLIC engine_core)

add_library(game OBJECT main.cpp)
target_link_libraries(game PUBLIC engine_core touchup::touchup Threads::Threads)

add_executable(engine)
target_link_libraries(engine PRIVATE game window_sdl)
add_executable(engine-headless)
target_link_libraries(engine-headless PRIVATE game window_none)
