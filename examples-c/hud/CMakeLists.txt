# Needs what the engine in ../vulkan needs. `make example-hud` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(hud CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(touchup REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)
add_subdirectory(../vulkan vulkan)

add_library(hud_game OBJECT main.cpp art.cpp hud.cpp minimap.cpp)
target_shaders(hud_game landscape)
target_link_libraries(hud_game PUBLIC engine_core touchup::touchup)
# The headers take most of the time.
set_target_properties(hud_game PROPERTIES UNITY_BUILD ON)

add_executable(hud)
target_link_libraries(hud PRIVATE hud_game window_sdl)
add_executable(hud-headless)
target_link_libraries(hud-headless PRIVATE hud_game window_none)
