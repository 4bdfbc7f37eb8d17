#!/bin/sh
# Usage: make-archive.sh CARGO_ARCHIVE OUT_ARCHIVE
# Cargo's archive exposes every Rust symbol, which would clash with a host's other Rust libraries.
# This one is a single object that holds what the C functions reach, and exposes only them.
set -eu
object=${2%.a}.o
trap 'rm -f "$object"' EXIT
# shellcheck disable=SC2046 # Each is a word.
"${LD:-ld}" -r --gc-sections --force-group-allocation $(scripts/header-functions.sh | sed 's/^/-u /') "$1" -o "$object"
"${OBJCOPY:-objcopy}" --wildcard --keep-global-symbol='touchup_*' --strip-unneeded \
    --remove-section=.llvmbc --remove-section=.llvmcmd "$object"
rm -f "$2"
"${AR:-ar}" rcs "$2" "$object"
