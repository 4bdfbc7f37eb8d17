#!/bin/sh
# Usage: check-target.sh TARGET
# Type-checks the library for another platform. Its standard library comes from rustup or, failing that, conda-forge.
set -eu
target=$1
cargo=${CARGO:-cargo}

if [ ! -d "$(rustc --print target-libdir --target "$target")" ] && ! rustup target add "$target" 2>/dev/null; then
    version=$(rustc --version | cut -d ' ' -f 2)
    sysroot=$PWD/target/sysroot-$target-$version
    if [ ! -d "$sysroot/lib/rustlib/$target" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "The standard library for $target is missing. Run: rustup target add $target" >&2
            exit 1
        fi
        micromamba create --yes --quiet --no-deps --prefix "$sysroot" -c conda-forge "rust-std-$target=$version"
    fi
    export CARGO_ENCODED_RUSTFLAGS="--sysroot=$sysroot"
fi
"$cargo" clippy --lib --target "$target" -- -D warnings
