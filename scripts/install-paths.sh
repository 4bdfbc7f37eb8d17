# shellcheck shell=sh disable=SC2034
# Where files are installed, from DESTDIR, PREFIX, LIBDIR and INCLUDEDIR. The install scripts source it.

# A relative path is taken from the first argument. Not every shell expands the ~ of `make PREFIX=~/x`.
resolve() {
    case $2 in
    /*) realpath -ms "$2" ;;
    \~ | \~/*) realpath -ms "$HOME${2#\~}" ;;
    *) realpath -ms "$1/$2" ;;
    esac
}
prefix=$(resolve . "${PREFIX:-/}")
libdir=$(resolve "$prefix" "${LIBDIR:-lib}")
includedir=$(resolve "$prefix" "${INCLUDEDIR:-include}")
lib=$DESTDIR$libdir
include=$DESTDIR$includedir

version_part() { sed -n "s/^#define TOUCHUP_VERSION_$1 //p" include/touchup.h; }
major=$(version_part MAJOR)
version=$major.$(version_part MINOR).$(version_part PATCH)

# Paths under the prefix are written from it, so that pkg-config's --define-prefix moves them too.
for_pkg_config() { printf '%s\n' "$1" | sed 's/[ "#'\''\\]/\\&/g'; }
from_prefix() {
    case $1 in
    "$prefix"/*) for_pkg_config "\${prefix}${1#"$prefix"}" ;;
    *) for_pkg_config "$1" ;;
    esac
}
