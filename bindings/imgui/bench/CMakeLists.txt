# `make bench-imgui` builds and runs it. Touchup is linked statically, so that the program can be run elsewhere.
cmake_minimum_required(VERSION 3.21)
project(bench CXX)
set(CMAKE_CXX_STANDARD 17)

set(TOUCHUP_COMPONENTS_LIBRARY touchup::static)
find_package(touchup REQUIRED COMPONENTS imgui)

add_executable(bench main.cpp)
target_link_libraries(bench PRIVATE touchup::imgui EGL)
