#!/bin/sh
# Usage: install.sh LIBRARY_FOLDER NOTICE_FILE
# Installs the C and C++ package under DESTDIR, PREFIX, LIBDIR and INCLUDEDIR. `make install` calls it.
set -eu
umask 022
built=$1
notice=$2

for file in "$built/libtouchup.so" "$built/libtouchup.a" "$notice"; do
    [ -f "$file" ] || { echo "$file is missing, and cargo is not on the PATH. Run make first." >&2 && exit 1; }
done

. scripts/install-paths.sh
backendsdir=${prefix%/}/share/touchup
backends=$DESTDIR$backendsdir
doc=$DESTDIR$prefix/share/doc/touchup

mkdir -p "$lib/pkgconfig" "$lib/cmake/touchup" "$include/touchup" "$doc"
install -m 755 "$built/libtouchup.so" "$lib/libtouchup.so.$version"
ln -sf "libtouchup.so.$version" "$lib/libtouchup.so.$major"
ln -sf "libtouchup.so.$major" "$lib/libtouchup.so"
install -m 644 "$built/libtouchup.a" "$lib"
install -m 644 include/touchup.h include/touchup.hpp "$include"
install -m 644 include/touchup/*.hpp "$include/touchup"
# CMake compiles every source that it finds there, so an earlier version's must go.
for folder in imgui rmlui rmlui/RmlUi_Touchup; do
    mkdir -p "$backends/$folder"
    rm -f "$backends/$folder"/*.h "$backends/$folder"/*.cpp
    install -m 644 "bindings/$folder"/*.h "bindings/$folder"/*.cpp "$backends/$folder"
done
install -m 644 bindings/ffi/touchup.cdef bindings/ffi/touchup.json "$backends"
install -m 644 LICENSE-APACHE LICENSE-MIT "$notice" "$doc"

cat >"$lib/pkgconfig/touchup.pc" <<END
prefix=$(for_pkg_config "$prefix")
libdir=$(from_prefix "$libdir")
includedir=$(from_prefix "$includedir")
backendsdir=$(from_prefix "$backendsdir")
declarationsdir=$(from_prefix "$backendsdir")

Name: touchup
Description: A 2D vector renderer that repaints only what changed
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} -ltouchup
Libs.private: -lm -ldl -pthread
END

from_lib() { realpath -ms --relative-to="$libdir" "$1" | sed 's/[&|\\]/\\&/g'; }
# The fifth byte of an ELF file is 1 for 32 bits and 2 for 64.
pointer_bytes=$((4 * $(od -An -tu1 -j4 -N1 "$built/libtouchup.so")))
for name in touchup-config touchup-config-version; do
    sed -e "s|@VERSION@|$version|; s|@MAJOR@|$major|; s|@POINTER_BYTES@|$pointer_bytes|" \
        -e "s|@INCLUDE_FROM_LIB@|$(from_lib "$includedir")|" -e "s|@BACKENDS_FROM_LIB@|$(from_lib "$backendsdir")|" \
        "cmake/$name.cmake.in" >"$lib/cmake/touchup/$name.cmake"
done
install -m 644 cmake/touchup-targets.cmake cmake/touchup-components.cmake "$lib/cmake/touchup"
echo "Installed Touchup $version in $DESTDIR$prefix"
