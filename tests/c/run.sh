#!/bin/sh
# Usage: run.sh LIBRARY_FOLDER PROGRAM_FOLDER FONT_FOLDER TEST...
# Checks the header and the libraries, then runs each C test on both back ends. `make test-c` calls it.
set -eu
root=$PWD
lib=$root/$1
bin=$root/$2
fonts=$root/$3
shift 3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
scripts/header-functions.sh >"$scratch/functions.txt"
cd "$scratch"

step() { echo "c: $*"; }

# shellcheck disable=SC2086 # CC, CXX and WARNINGS are lists of words.
compile() {
    case $1 in
    c++*) set -- $CXX -x c++ -std="$1" "$2" -o "$3" ;;
    *) set -- $CC -std="$1" "$2" -o "$3" ;;
    esac
    "$@" $WARNINGS -I"$root/include" -I"$bin" -L"$lib" -ltouchup -Wl,-rpath,"$lib"
}

for standard in c99 c11 c17 c++11 c++14 c++17 c++20; do
    step "the header and its macros as $standard"
    compile $standard "$root/tests/c/header.c" header
    ./header
done

for library in "--dynamic $lib/libtouchup.so" "--extern-only $lib/libtouchup.a"; do
    step "${library##*/} exports the header's functions and nothing else"
    nm --defined-only "${library%% *}" "${library#* }" | awk 'NF == 3 { print $3 }' | LC_ALL=C sort |
        diff functions.txt -
done

step "the SONAME"
readelf --dynamic "$lib/libtouchup.so" | grep -q 'SONAME.*\[libtouchup\.so\.0\]'

step "the ABI has only gained things since its baseline"
"$root/tests/abi/compare.py" "$lib/libtouchup.so"

for backend in gpu cpu; do
    step "dlopen, use and dlclose on the $backend back end"
    # Mesa's cache on disk would hide a shader that is compiled during the exit.
    MESA_SHADER_CACHE_DISABLE=true "$bin/test-unload" $backend "$lib/libtouchup.so"
done

for test in "$@" drawing-static; do
    step "$test on the GPU back end"
    "$bin/test-$test" gpu "$fonts/DejaVuSans.ttf"
    # Only here, since a Vulkan driver may print what it likes.
    step "$test on the CPU back end, in silence"
    if ! "$bin/test-$test" cpu "$fonts/DejaVuSans.ttf" >printed.txt 2>&1 || [ -s printed.txt ]; then
        cat printed.txt
        exit 1
    fi
done

step "the examples"
"$bin/hello"
"$bin/dashboard" "$fonts" dashboard.png 8
"$bin/slow_frame" 2 slow_frame.json >slow_frame.txt
grep -q '^cursor over plot  *0  *9 .* fine [0-9]' slow_frame.txt
grep -q '^pan by 1 px  *0  *225 .* fine [0-9]' slow_frame.txt
python3 -m json.tool slow_frame.json >/dev/null
test -s hello.png
test -s dashboard.png

step "the examples of docs/c.md and docs/drawing.md"
# shellcheck disable=SC2016 # The backquotes are Markdown's.
sed -n '/^```c$/,/^```$/{/^```/!p}' "$root/docs/c.md" "$root/docs/drawing.md" | sed 's/^#include.*//' >snippets.c
{
    printf '#include <stdio.h>\n#include <stdlib.h>\n#include <touchup.h>\nint main(void) {\n'
    cat snippets.c
    printf 'return *touchup_last_error() ? puts(touchup_last_error()), 1 : 0;\n}\n'
} >docs.c
cp "$fonts/DejaVuSans.ttf" .
compile c99 docs.c docs
./docs
