#!/bin/sh
# Usage: run.sh BUILD_FOLDER
# Runs the tests on both of Touchup's back ends at once. `make test-imgui` calls it.
set -eu
cd "$1"
status=0
./tests cpu >cpu.txt 2>&1 &
./tests gpu >gpu.txt 2>&1 || status=1
wait $! || status=1
cat cpu.txt gpu.txt
exit $status
