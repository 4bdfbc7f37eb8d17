#!/bin/sh
# Usage: setup.sh VIRTUAL_ENVIRONMENT
# Installs what `make test` needs and this machine lacks. Where it may not, it names the command.
set -eu
venv=$1

has() { command -v "$1" >/dev/null 2>&1; }

# Tests of the GPU back end fail without a driver. Mesa's includes lavapipe, which needs no GPU.
has_vulkan_driver() {
    for manifest in /usr/share/vulkan/icd.d/*.json /etc/vulkan/icd.d/*.json; do
        [ -e "$manifest" ] && return
    done
    return 1
}

packages=
has "${CC:-cc}" || packages="$packages gcc"
has "${CXX:-g++}" || packages="$packages g++"
has objcopy || packages="$packages binutils"
has cmake || packages="$packages cmake"
has pkg-config || packages="$packages pkg-config"
has shellcheck || packages="$packages shellcheck"
python3 -c 'import ensurepip, venv' 2>/dev/null || packages="$packages python3-venv"
python3 -c 'import tkinter' 2>/dev/null || packages="$packages python3-tk"
PATH=$PATH:/sbin ldconfig -p | grep -q 'libvulkan\.so\.1' || packages="$packages libvulkan1"
PATH=$PATH:/sbin ldconfig -p | grep -q 'libfontconfig\.so\.1' || packages="$packages libfontconfig1"
fonts=/usr/share/fonts/truetype
[ -e $fonts/dejavu/DejaVuSansCondensed.ttf ] || packages="$packages fonts-dejavu-extra"
[ -e $fonts/inter-vf/Inter.var.ttf ] || packages="$packages fonts-inter-variable"
[ -e $fonts/noto/NotoColorEmoji.ttf ] || packages="$packages fonts-noto-color-emoji"
[ -e $fonts/noto/NotoSansDevanagari-Regular.ttf ] || packages="$packages fonts-noto-core"
[ -d /usr/share/wayland-protocols ] || packages="$packages wayland-protocols"
has glslangValidator || packages="$packages glslang-tools"
has wayland-scanner || packages="$packages libwayland-dev"
[ -e /usr/include/X11/Xlib.h ] || packages="$packages libx11-dev"
has pdftocairo || packages="$packages poppler-utils"
has Xvfb || packages="$packages xvfb"
[ -e /usr/include/vulkan/vulkan.h ] || packages="$packages libvulkan-dev"
[ -e /usr/include/SDL2/SDL.h ] || packages="$packages libsdl2-dev"
[ -e /usr/include/GL/gl.h ] || packages="$packages libgl-dev"
[ -e /usr/include/GLES3/gl3.h ] || packages="$packages libgles-dev"
[ -e /usr/include/EGL/egl.h ] || packages="$packages libegl-dev"
[ -e /usr/share/glvnd/egl_vendor.d/50_mesa.json ] || packages="$packages libegl-mesa0 libgl1-mesa-dri"
[ -e /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json ] ||
    packages="$packages vulkan-validationlayers"
has weston-simple-shm || packages="$packages weston"
has_vulkan_driver || packages="$packages mesa-vulkan-drivers"
# Without wlroots 0.18, debian13.sh brings it, and these too.
if pkg-config --exists wlroots-0.18 2>/dev/null; then
    has grim || packages="$packages grim"
    has foot || packages="$packages foot"
    [ -e $fonts/dejavu/DejaVuSansMono.ttf ] || packages="$packages fonts-dejavu-core"
fi

if [ -n "$packages" ]; then
    install="apt-get update && apt-get install -y --no-install-recommends$packages"
    if has apt-get && [ "$(id -u)" = 0 ]; then
        DEBIAN_FRONTEND=noninteractive sh -c "$install"
    elif has apt-get && sudo -n true 2>/dev/null; then
        sudo -n env DEBIAN_FRONTEND=noninteractive sh -c "$install"
    else
        echo "The tests need packages that cannot be installed from here. On Debian or Ubuntu, run:" >&2
        echo "    sudo sh -c '$install'" >&2
        exit 1
    fi
fi

bindings/imgui/fetch.sh
scripts/debian13.sh install

for component in rustfmt clippy; do
    if ! "${CARGO:-cargo}" "${component#rust}" --version >/dev/null 2>&1 && ! rustup component add $component; then
        echo "The tests need $component. Run: rustup component add $component" >&2
        exit 1
    fi
done

if ! cmp -s scripts/lint-requirements.txt "$venv/lint-requirements.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt
    cp scripts/lint-requirements.txt "$venv"
fi
