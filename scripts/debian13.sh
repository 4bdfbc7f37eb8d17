#!/bin/sh
# Usage: debian13.sh install [PACKAGE...]   unpacks what the tests need, and each PACKAGE with its dependencies
#        debian13.sh unpack PACKAGE...      the same, but without their dependencies
#        debian13.sh run COMMAND...         runs a command with Debian 13's /usr in place of the machine's
#        debian13.sh root                   prints the folder that holds that usr
#
# wlroots 0.18 is newer than some machines. This unpacks Debian 13's packages into target/debian13, and configures
# none, which takes seconds and needs no root. A machine that has wlroots 0.18 uses its own packages instead.
set -eu
top=$(cd "$(dirname "$0")/.." && pwd)/target/debian13
root=$top/root

PACKAGES="libwlroots-0.18-dev wayland-protocols libwayland-bin libvulkan1 mesa-vulkan-drivers grim foot
    fonts-dejavu-core gcc libc6-dev make pkgconf dash bash coreutils grep sed mawk findutils libc-bin"
# Only Weston's small clients are run, so its server's video codecs are left out. The libraries are the clients'.
WESTON_LIBRARIES="libcairo2 libpangocairo-1.0-0 libjpeg62-turbo libwebp7 libwayland-cursor0"

fail() {
    echo "$0: $*" >&2
    exit 1
}

is_native() { pkg-config --exists wlroots-0.18 2>/dev/null; }

# apt, with a state of its own in which nothing is installed.
private() {
    tool=$1
    shift
    APT_CONFIG=$top/apt/apt.conf "$tool" -qq "$@"
}

fetch_index() {
    [ -e "$top/apt/ready" ] && return
    command -v apt-get >/dev/null || fail "install wlroots 0.18, or apt to fetch it from Debian 13"
    keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    [ -e $keyring ] || fail "install the package debian-archive-keyring"
    # shellcheck disable=SC2016 # The field is apt's.
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
    [ -n "$mirror" ] || fail "apt knows no Debian mirror: run apt-get update, or set DEBIAN_MIRROR"
    mkdir -p "$top/apt/lists/partial" "$top/apt/none" "$top/unpacked" "$root"
    : >"$top/apt/status"
    echo "deb [signed-by=$keyring target=Packages] $mirror trixie main" >"$top/apt/sources.list"
    cat >"$top/apt/apt.conf" <<END
Dir::State "$top/apt";
Dir::State::status "$top/apt/status";
Dir::Cache "$top/apt";
Dir::Etc::SourceList "$top/apt/sources.list";
Dir::Etc::SourceParts "$top/apt/none";
Dir::Etc::PreferencesParts "$top/apt/none";
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
Acquire::Retries "3";
END
    private apt-get update --error-on=any
    touch "$top/apt/ready"
}

with_dependencies() {
    plan=$(private apt-get install --simulate "$@")
    echo "$plan" | sed -n 's/^Inst \([^ ]*\) .*/\1/p'
}

missing() {
    for package; do
        [ -e "$top/unpacked/$package" ] || echo "$package"
    done
}

unpack() {
    wanted=$(missing "$@")
    [ -n "$wanted" ] || return 0
    rm -rf "$top/debs"
    mkdir "$top/debs"
    # shellcheck disable=SC2086 # A list of names.
    (cd "$top/debs" && private apt-get download $wanted)
    # shellcheck disable=SC2016 # The inner shell expands these.
    find "$top/debs" -name '*.deb' -print0 | xargs -0 -P "$(nproc)" -n 1 sh -c \
        'dpkg-deb --fsys-tarfile "$1" | tar -x -C "$0" --exclude=./usr/share/doc --exclude=./usr/share/locale' "$root"
    rm -r "$top/debs"
    for package in $wanted; do touch "$top/unpacked/$package"; done
}

# shellcheck disable=SC2086 # Lists of names.
install_base() {
    cmp -s "$0" "$top/installed-by" && return
    fetch_index
    packages=$(with_dependencies $PACKAGES $WESTON_LIBRARIES)
    unpack $packages weston
    # What the packages' own scripts would have linked.
    ln -sf gcc "$root/usr/bin/cc"
    ln -sf mawk "$root/usr/bin/awk"
    cp "$0" "$top/installed-by"
}

install() {
    mkdir -p "$top"
    exec 9>"$top/lock"
    flock 9
    how=$1
    shift
    install_base
    if [ "$how" = install ] && [ $# != 0 ]; then
        packages=$(with_dependencies "$@")
        # shellcheck disable=SC2086 # A list of names.
        set -- $packages
    fi
    unpack "$@"
    exec 9>&-
}

# Only /usr changes, in a mount namespace, so the checkout, /tmp and /dev are where they were.
run() {
    case $top in /usr/*) fail "a checkout under /usr would be hidden by Debian 13's" ;; esac
    # shellcheck disable=SC2016 # The inner shell expands these.
    set -- --mount sh -c 'mount --bind "$0/usr" /usr && exec "$@"' "$root" "$@"
    [ "$(id -u)" = 0 ] || set -- --map-root-user "$@"
    exec unshare "$@"
}

verb=${1:-}
[ $# = 0 ] || shift
case $verb in
install | unpack)
    if ! is_native; then
        install "$verb" "$@"
    elif [ $# != 0 ] && ! dpkg -s "$@" >/dev/null 2>&1; then
        DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
    fi
    ;;
run)
    is_native && exec "$@"
    install unpack
    run "$@"
    ;;
root) if is_native; then echo /; else echo "$root"; fi ;;
*) fail "say install, unpack, run or root" ;;
esac
