#!/bin/sh
# Installs conda-forge's Dear ImGui for the tests, unless IMGUI_PREFIX or IMGUI_SOURCE names another copy.
set -eu
prefix=$PWD/target/peers/imgui

if [ -n "${IMGUI_PREFIX:-}${IMGUI_SOURCE:-}" ] || [ -e "$prefix/lib/libimgui.so" ]; then
    exit
fi

if ! command -v micromamba >/dev/null 2>&1; then
    cat >&2 <<END
The tests need Dear ImGui 1.92, with its demo and its OpenGL 3 back end. Do one of these:
    install micromamba, with which it is fetched from conda-forge
    pass IMGUI_SOURCE=FOLDER to make, for a checkout of its sources
    pass IMGUI_PREFIX=FOLDER to make, for an installation that find_package(imgui) finds
END
    exit 1
fi

# It needs a newer GLFW than Debian has.
# Its other dependencies are the system's, so that the tests load the system's OpenGL and Vulkan drivers.
rm -rf "$prefix"
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps imgui=1.92.8 glfw=3.4
