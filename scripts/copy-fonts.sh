#!/bin/sh
# Usage: copy-fonts.sh FOLDER
# Copies DejaVu Sans out of the `dejavu` crate. `cargo metadata` fetches the crate and builds nothing.
set -eu
folder=$1
host=$("${CARGO:-cargo}" -vV | sed -n 's/^host: //p')
crate=$("${CARGO:-cargo}" metadata --format-version 1 --filter-platform "$host" | tr ',' '\n' |
    sed -n 's|^"manifest_path":"\(.*/dejavu[-0-9.]*\)/Cargo.toml".*|\1|p')
mkdir -p "$folder"
for face in DejaVuSans-Bold DejaVuSans; do
    cp "${crate:?cargo did not find the dejavu crate}"/assets/*/ttf/$face.ttf "$folder"
done
