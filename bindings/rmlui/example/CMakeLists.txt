# Needs an installed Touchup, and RmlUi 6.2. `make example-rmlui` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(example CXX)
set(CMAKE_CXX_STANDARD 14)

find_package(touchup REQUIRED COMPONENTS rmlui)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE touchup::rmlui)
