#!/bin/sh
# Usage: vm.sh [-r FOLDER]... [-w FOLDER]... [-t SECONDS] COMMAND...
#
# Boots Debian 13's kernel under emulation, runs a command there as root, and passes on its output and its status.
# The machine has Debian 13's /usr, /dev/udmabuf and vgem's DRM nodes. It sees the checkout and each -r folder
# read-only, and each -w folder writable, all at their own paths. It is stopped after -t seconds, 1800 at first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(cd "$here/../.." && pwd)
state=$checkout/target/dmabuf

# In the order in which they depend on each other.
MODULES="netfs 9pnet 9pnet_virtio 9p drm drm_kms_helper drm_shmem_helper vgem"

fail() {
    echo "$0: $*" >&2
    exit 125
}

need_qemu() {
    command -v qemu-system-x86_64 >/dev/null && return
    install="apt-get update && apt-get install -y --no-install-recommends qemu-system-x86"
    [ "$(id -u)" = 0 ] && sudo= || sudo="sudo -n"
    $sudo env DEBIAN_FRONTEND=noninteractive sh -c "$install" >&2 || fail "it needs qemu. Run: sudo sh -c '$install'"
}

# Hides the machine's own wlroots, with which the script would install a kernel on the machine itself.
debian13() { PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH='' "$checkout/scripts/debian13.sh" "$@"; }

# Whether the first file was made after all the others changed.
is_newer() {
    made=$1
    shift
    [ -e "$made" ] && [ -z "$(find "$@" -cnewer "$made")" ]
}

install_debian() {
    debian13 install linux-image-amd64 busybox-static vulkan-validationlayers >&2
    touch "$root/../vm-installed"
}

make_initramfs() {
    tree=$state/initramfs
    rm -rf "$tree"
    mkdir -p "$tree/modules"
    cp "$root/usr/bin/busybox" "$here/init" "$tree"
    number=10
    for module in $MODULES; do
        file=$(find "$root/usr/lib/modules/${kernel##*/vmlinuz-}" -name "$module.ko.xz")
        number=$((number + 1))
        "$tree/busybox" xzcat "$file" >"$tree/modules/$number-$module.ko"
    done
    (cd "$tree" && find . | ./busybox cpio -o -H newc >../initramfs.new 2>/dev/null)
    mv "$state/initramfs.new" "$state/initramfs.cpio"
    rm -r "$tree"
}

# Folders are numbered, since a tag is too short for a path.
share() {
    shares=$((shares + 1))
    printf '%s\n' "$shares $2 $3" >>"$run/mounts"
    [ "$2" = ro ] && readonly=on || readonly=off
    cat >>"$run/qemu.conf" <<END
[fsdev "folder$shares"]
fsdriver = "local"
path = "$1"
security_model = "none"
multidevs = "remap"
readonly = "$readonly"
[device]
driver = "virtio-9p-pci"
fsdev = "folder$shares"
mount_tag = "$shares"
END
}

share_in_place() {
    folder=$(cd "$1" && pwd) || fail "no folder $1"
    share "$folder" "$2" "$folder"
}

quoted() { for word; do printf "'%s' " "$(printf %s "$word" | sed "s/'/'\\\\''/g")"; done; }

need_qemu
mkdir -p "$state/cache"
root=$(debian13 root)
exec 9>"$state/lock"
flock 9
is_newer "$root/../vm-installed" "$0" || install_debian
kernel=$(find "$root/boot" -name 'vmlinuz-*' | sort -V | tail -n 1)
is_newer "$state/initramfs.cpio" "$0" "$here/init" "$kernel" || make_initramfs
exec 9>&-

run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT
trap 'exit 130' INT TERM
shares=-1
share "$run" rw /job
: >"$run/mounts"
share "$root/usr" ro /usr
share "$root/etc" ro /etc
share "$state/cache" rw /cache
share_in_place "$checkout" ro
limit=1800
while getopts r:w:t: option; do
    case $option in
    r) share_in_place "$OPTARG" ro ;;
    w) share_in_place "$OPTARG" rw ;;
    t) limit=$OPTARG ;;
    *) exit 125 ;;
    esac
done
shift $((OPTIND - 1))
[ $# != 0 ] || fail "name a command"
echo "cd $(quoted "$PWD") 2>/dev/null; exec $(quoted "$@")" >"$run/command"

# Through a pipe, so that qemu leaves the terminal's settings alone.
timeout --foreground "$limit" qemu-system-x86_64 -accel tcg -cpu max -smp 1 -m 2G -nodefaults -display none -no-reboot \
    -kernel "$kernel" -initrd "$state/initramfs.cpio" -readconfig "$run/qemu.conf" \
    -append "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests init_on_alloc=0 tsc=reliable" \
    -serial "file:$run/kernel.log" -device virtio-serial -chardev stdio,id=output -device virtconsole,chardev=output \
    </dev/null | cat

if [ ! -s "$run/status" ]; then
    tail -n 40 "$run/kernel.log" >&2
    fail "the machine stopped, or ran for over $limit s, before the command ended"
fi
exit "$(cat "$run/status")"
