#!/bin/sh
# Usage: run.sh LIBRARY_FOLDER PROGRAM_FOLDER FONT_FOLDER
# Checks that the C++ wrapper is complete, then runs its tests and its examples. `make test-cpp` calls it.
set -eu
root=$PWD
lib=$root/$1
bin=$root/$2
fonts=$root/$3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# C++ has the macros that the _init functions stand for.
scripts/header-functions.sh | grep -v '_init$' >"$scratch/functions.txt"
cd "$scratch"

step() { echo "c++: $*"; }

# shellcheck disable=SC2086 # CXX and WARNINGS are lists of words.
compile() { $CXX -std=c++17 $WARNINGS -I"$root/include" "$@" -L"$lib" -ltouchup -Wl,-rpath,"$lib"; }

step "the wrapper has all of touchup.h"
python3 "$root/bindings/cpp/check_wrapper.py"

# An inline function that nothing calls leaves no symbol.
step "the tests reach every C function"
nm --dynamic --undefined-only "$bin/test-cpp17" | awk '$2 ~ /^touchup_/ { print $2 }' | LC_ALL=C sort |
    diff functions.txt -

for run in "17 cpu" "17 gpu" "20 cpu"; do
    step "the tests as C++${run% *}, on the ${run#* } back end"
    "$bin/test-cpp${run% *}" "${run#* }" "$fonts/DejaVuSans.ttf"
done

step "without exceptions, the value of a failure aborts with its message"
printf '#include <touchup.hpp>\nint main() { touchup::Font::from_file("absent.ttf").value(); }\n' >abort.cpp
compile -fno-exceptions abort.cpp -o abort
status=0
sh -c 'ulimit -c 0; ./abort; exit $?' 2>printed.txt || status=$?
test "$(kill -l "$status")" = ABRT
grep -q absent.ttf printed.txt

# With a second file that includes the header, so that a definition that is not inline fails to link.
step "the examples of docs/cpp.md and docs/drawing.md"
{
    printf '#include <touchup.hpp>\nint main() {\n'
    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$root/docs/cpp.md" "$root/docs/drawing.md"
    printf '}\n'
} >docs.cpp
echo '#include <touchup.hpp>' >second.cpp
cp "$fonts/DejaVuSans.ttf" .
compile docs.cpp second.cpp -o docs
./docs
test -s card.png
