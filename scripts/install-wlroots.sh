#!/bin/sh
# Usage: install-wlroots.sh BUILD_FOLDER
# Installs the renderer for wlroots beside Touchup. `make install-wlroots` calls it.
set -eu
umask 022
built=$1/libtouchup-wlroots.so
[ -f "$built" ] || { echo "$built is missing, and cargo is not on the PATH. Run make wlroots first." >&2 && exit 1; }

. scripts/install-paths.sh
mkdir -p "$lib/pkgconfig" "$include"
install -m 755 "$built" "$lib/libtouchup-wlroots.so.$version"
ln -sf "libtouchup-wlroots.so.$version" "$lib/libtouchup-wlroots.so.$major"
ln -sf "libtouchup-wlroots.so.$major" "$lib/libtouchup-wlroots.so"
install -m 644 bindings/wlroots/touchup-wlroots.h "$include"
cat >"$lib/pkgconfig/touchup-wlroots.pc" <<END
prefix=$(for_pkg_config "$prefix")
libdir=$(from_prefix "$libdir")
includedir=$(from_prefix "$includedir")

Name: touchup-wlroots
Description: Touchup as a renderer for wlroots 0.18
Version: $version
Requires: touchup >= $version, wlroots-0.18
Cflags: -I\${includedir}
Libs: -L\${libdir} -ltouchup-wlroots
END
echo "Installed Touchup's renderer for wlroots in $DESTDIR$prefix"
