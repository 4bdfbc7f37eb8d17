# `make bench-rmlui` builds and runs it. Touchup is linked statically, so that the program can go to another machine.
cmake_minimum_required(VERSION 3.21)
project(bench CXX)
if(NOT RMLUI_SOURCE)
  message(FATAL_ERROR "The benchmark needs RmlUi's GL3 back end. Set RMLUI_SOURCE to RmlUi's source folder.")
endif()
set(TOUCHUP_COMPONENTS_LIBRARY touchup::static CACHE STRING "Which of Touchup's libraries to link")
include(../harness/harness.cmake)

add_executable(bench main.cpp desktop.cpp profile.cpp)
target_link_libraries(bench PRIVATE gl3)
