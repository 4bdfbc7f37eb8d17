# For add_subdirectory and FetchContent: builds touchup::touchup and touchup::static with cargo,
# and the back ends that TOUCHUP_COMPONENTS lists.
# To install Touchup, use `make install`. docs/install.md describes both.
cmake_minimum_required(VERSION 3.18...3.25)

file(STRINGS include/touchup.h version REGEX "^#define TOUCHUP_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(touchup VERSION ${version} LANGUAGES C)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Touchup's CMake build supports only native builds on Linux")
endif()

find_program(TOUCHUP_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" DOC "Rust's build tool")
if(NOT TOUCHUP_CARGO)
  message(FATAL_ERROR "Touchup is built with cargo, which was not found. Install Rust, or set TOUCHUP_CARGO.")
endif()
set(TOUCHUP_CARGO_PROFILE release CACHE STRING "Cargo's profile, whatever the build type: release or dev")
set(TOUCHUP_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds; builds can share it")
set(TOUCHUP_CARGO_FLAGS "" CACHE STRING "A list of further arguments for cargo build, such as --offline")

string(REGEX REPLACE "^dev$" debug profile_folder "${TOUCHUP_CARGO_PROFILE}")
set(built "${TOUCHUP_CARGO_TARGET_DIR}/${profile_folder}")
set(lib "${PROJECT_BINARY_DIR}/lib")
set(soname libtouchup.so.${PROJECT_VERSION_MAJOR})
file(MAKE_DIRECTORY "${lib}")

# Cargo knows when to rebuild. Programs are linked again only if it did.
add_custom_target(touchup_cargo ALL
  COMMAND "${TOUCHUP_CARGO}" build --lib --locked --profile "${TOUCHUP_CARGO_PROFILE}"
    --target-dir "${TOUCHUP_CARGO_TARGET_DIR}" ${TOUCHUP_CARGO_FLAGS}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/libtouchup.so" "${lib}/${soname}"
  BYPRODUCTS "${lib}/${soname}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

add_custom_command(OUTPUT "${lib}/libtouchup.a"
  COMMAND "${CMAKE_COMMAND}" -E env "AR=${CMAKE_AR}" "OBJCOPY=${CMAKE_OBJCOPY}"
    scripts/make-archive.sh "${built}/libtouchup.a" "${lib}/libtouchup.a"
  DEPENDS touchup_cargo "${lib}/${soname}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  VERBATIM)
add_custom_target(touchup_archive DEPENDS "${lib}/libtouchup.a")

include(cmake/touchup-targets.cmake)
touchup_import_libraries("${lib}" "${PROJECT_SOURCE_DIR}/include" ${soname} GLOBAL)
add_dependencies(touchup::touchup touchup_cargo)
add_dependencies(touchup::static touchup_archive)

include(cmake/touchup-components.cmake)
foreach(component IN LISTS TOUCHUP_COMPONENTS)
  touchup_add_component(${component} "${PROJECT_SOURCE_DIR}/bindings" problem)
  if(problem)
    message(FATAL_ERROR "${problem}")
  endif()
endforeach()
