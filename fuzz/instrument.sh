#!/bin/sh
# Cargo's RUSTC_WORKSPACE_WRAPPER: adds libFuzzer's coverage to Touchup and the targets, and to no dependency.
case ${CARGO_CRATE_NAME:-build_script} in
build_script*) exec "$@" ;;
esac
exec "$@" -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares
