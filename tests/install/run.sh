#!/bin/sh
# Builds the hello programs outside the checkout in each way that docs/install.md describes, and checks
# their picture. `make test-install` calls it, once the debug library is built.
set -eu
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS MAKELEVEL LD_LIBRARY_PATH
cp -r tests/install/project tests/install/components "$scratch"
cp examples-c/hello.c examples-c/hello.cpp "$scratch/project"
cd "$scratch"

step() { echo "install: $*"; }
quietly() { "$@" >log.txt 2>&1 || { cat log.txt && exit 1; }; }
install_with() { quietly make -C "$root" install PROFILE=debug "$@"; }

renders() {
    rm -f hello.png
    "$@"
    python3 "$root/tests/install/check_hello.py"
}

# Usage: needs_library 0|1 PROGRAM
needs_library() { test "$(readelf --dynamic "$2" | grep -c 'NEEDED.*\[libtouchup\.so\.0\]')" = "$1"; }

# Usage: builds_with_cmake PROGRAMS CMAKE_ARGUMENT...
builds_with_cmake() {
    programs=$1
    shift
    rm -rf build
    quietly cmake -S project -B build "$@"
    for program in $programs; do
        quietly cmake --build build --target "$program"
        case $program in
        *-static) needs_library 0 "build/$program" ;;
        *) needs_library 1 "build/$program" ;;
        esac
        renders "build/$program"
    done
}

# Usage: builds_component NEEDS_LIBRARY CMAKE_ARGUMENT...
builds_component() {
    needs=$1
    shift
    rm -rf build
    quietly cmake -S components -B build "$@"
    quietly cmake --build build
    needs_library "$needs" build/draw
    build/draw
}

# Usage: is_refused MESSAGE CMAKE_ARGUMENT...
is_refused() {
    message=$1
    shift
    rm -rf build
    if cmake -S components -B build "$@" >log.txt 2>&1 || ! grep -q "$message" log.txt; then
        cat log.txt
        echo "CMake should have failed with: $message"
        exit 1
    fi
}

step "make install"
install_with PREFIX="$scratch/prefix"
for file in LICENSE-MIT LICENSE-APACHE; do cmp "$root/$file" "prefix/share/doc/touchup/$file"; done
notice=prefix/share/doc/touchup/THIRD-PARTY-NOTICES.txt
grep -q '^wgpu [0-9.]*: MIT OR Apache-2.0' $notice
grep -q 'Permission is hereby granted' $notice
# A build dependency and a test's.
test "$(grep -c -e '^cbindgen ' -e '^dejavu ' $notice)" = 0

step "pkg-config"
export PKG_CONFIG_PATH="$scratch/prefix/lib/pkgconfig"
test "$(readlink prefix/lib/libtouchup.so.0)" = "libtouchup.so.$(pkg-config --modversion touchup)"
# shellcheck disable=SC2046,SC2086 # CC and the flags are lists of words.
$CC project/hello.c $(pkg-config --cflags --libs touchup)
test -f "$(pkg-config --variable=backendsdir touchup)/imgui/imgui_impl_touchup.cpp"
needs_library 1 a.out
renders env LD_LIBRARY_PATH=prefix/lib ./a.out
# shellcheck disable=SC2046,SC2086
$CC project/hello.c $(pkg-config --cflags --libs --static touchup | sed 's/-ltouchup/-l:libtouchup.a/')
needs_library 0 a.out
renders ./a.out
unset PKG_CONFIG_PATH

step "find_package, after the installation has moved"
mv prefix "moved prefix"
builds_with_cmake "c-touchup c-static cpp-touchup cpp-static" -DCMAKE_PREFIX_PATH="$scratch/moved prefix"

step "components"
set -- -DCMAKE_PREFIX_PATH="$scratch/moved prefix"
builds_component 1 "$@" "$IMGUI_CMAKE_FLAG"
builds_component 0 "$@" "$IMGUI_CMAKE_FLAG" -DOWN_TARGET=ON -DTOUCHUP_COMPONENTS_LIBRARY=touchup::static
is_refused "touchup::imgui needs Dear ImGui" "$@" -DCMAKE_DISABLE_FIND_PACKAGE_imgui=ON
is_refused "touchup::rmlui needs RmlUi" "$@" -DCOMPONENT=rmlui -DCMAKE_DISABLE_FIND_PACKAGE_RmlUi=ON
is_refused "TOUCHUP_IMGUI_TARGET names absent" "$@" -DTOUCHUP_IMGUI_TARGET=absent
rm -r "moved prefix"

step "DESTDIR and LIBDIR, without cargo"
install_with CARGO=absent-cargo DESTDIR="$scratch/stage" PREFIX="$scratch/my apps" LIBDIR=lib/triplet
test ! -e "my apps"
mv "stage$scratch/my apps" .
eval "set -- $(PKG_CONFIG_PATH="my apps/lib/triplet/pkgconfig" pkg-config --cflags --libs touchup)"
test "$1|$2" = "-I$scratch/my apps/include|-L$scratch/my apps/lib/triplet"
builds_with_cmake c-touchup -DCMAKE_PREFIX_PATH="$scratch/my apps/lib/triplet/cmake/touchup"

# Naming a test gives the dependencies the features of the debug build, so that cargo builds nothing anew.
set -- -DTOUCHUP_CARGO_TARGET_DIR="$root/target" -DTOUCHUP_CARGO_PROFILE=dev -DTOUCHUP_CARGO_FLAGS=--test=c_abi

step "add_subdirectory"
builds_with_cmake "c-static cpp-touchup" -DSUBDIRECTORY="$root" "$@"
builds_component 1 -DSUBDIRECTORY="$root" "$@" "$IMGUI_CMAKE_FLAG"
is_refused "touchup::imgui needs Dear ImGui" -DSUBDIRECTORY="$root" "$@" -DCMAKE_DISABLE_FIND_PACKAGE_imgui=ON

step "FetchContent"
tar -C "$root" --anchored --exclude=./target --exclude=./dist --exclude='./.[!.]*' -cf touchup.tar .
builds_with_cmake c-touchup -DARCHIVE="$scratch/touchup.tar" "$@"
