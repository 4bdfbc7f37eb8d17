# Needs an installed Touchup, SDL2, Vulkan's headers and glslangValidator. `make example-vulkan` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(engine CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(touchup REQUIRED)
find_package(SDL2 REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)

foreach(stage vert frag)
  add_custom_command(OUTPUT cube_${stage}.h DEPENDS cube.${stage} VERBATIM
    COMMAND Vulkan::glslangValidator --quiet -V --vn cube_${stage} -o cube_${stage}.h
      "${PROJECT_SOURCE_DIR}/cube.${stage}")
endforeach()

add_library(game OBJECT main.cpp engine.cpp cube.cpp cube_vert.h cube_frag.h)
target_include_directories(game PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(game PUBLIC touchup::touchup Vulkan::Vulkan Threads::Threads)

add_executable(engine window_sdl.cpp)
target_link_libraries(engine PRIVATE game SDL2::SDL2)

# For a machine with no display and no SDL.
add_executable(engine-headless window_none.cpp)
target_link_libraries(engine-headless PRIVATE game)
