#!/bin/sh
# Copies the header that build.rs generates to include/touchup.h.
set -eu
messages=$("${CARGO:-cargo}" check --lib --message-format=json-render-diagnostics)
out_dir=$(printf '%s\n' "$messages" |
    sed -n '/"reason":"build-script-executed","package_id":"path+/s/.*"out_dir":"\([^"]*\)".*/\1/p')
cp "${out_dir:?cargo did not report the build script}/touchup.h" include/touchup.h
