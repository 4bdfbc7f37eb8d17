#!/bin/sh
# Usage: run.sh BUILD_FOLDER PYTHON LIBRARY_FOLDER
# Runs the tests of the renderer for wlroots. `make test-wlroots` calls it.
set -eu
built=$1
python=$2
library=$3
here=$(dirname "$0")

# Compiling shaders takes lavapipe most of the time, and these halve it.
export GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128

# Builds the compositor against an installed copy, which only a run path leads to, and times it.
# shellcheck disable=SC2016 # The inner shell expands these.
try_installed() {
    PREFIX=$(mktemp -d)
    trap 'rm -rf "$PREFIX"' EXIT
    export PREFIX LIBDIR=lib INCLUDEDIR=include DESTDIR=
    scripts/install.sh "$library" target/THIRD-PARTY-NOTICES.txt
    scripts/install-wlroots.sh "$built"
    PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig scripts/debian13.sh run sh -c '${CC:-cc} "$0" -o "$PREFIX/compositor" \
        -DWLR_USE_UNSTABLE -I"$1" $(pkg-config --cflags --libs touchup-wlroots wayland-server) -Wl,-rpath,"$PREFIX/lib"' \
        "$here/compositor.c" "$built"
    cp "$built/client" "$PREFIX"
    "$python" "$here/bench.py" "$PREFIX" --cases small whole translucent --frames 20 --rounds 1
}

scripts/debian13.sh run "$built/passes" gpu &
gpu=$!
status=0
scripts/debian13.sh run "$built/passes-sanitized" cpu || status=$?
"$python" "$here/screenshots.py" "$built" || status=$?
wait $gpu || status=$?
[ $status = 0 ] || exit $status
try_installed
echo "Those times are a sample, from this build of Touchup. For the release build's, run make bench-wlroots."
