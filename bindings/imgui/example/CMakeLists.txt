# Needs an installed Touchup, and Dear ImGui 1.92. `make example-imgui` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(example CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(touchup REQUIRED COMPONENTS imgui)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE touchup::imgui)
