#!/bin/sh
# Usage: run.sh FOLDER [SUITE...]
# Runs the tests that were built into FOLDER, inside vm.sh's machine.
set -u
built=$1
shift
suites=${*:-images video targets color fences refusals lifetimes pending}
failed=0

# The tests print to stderr, so anything on stdout is the validation layer's.
run() {
    echo "$1:"
    SUITES=$3 "$built/test-dmabuf" "$2" /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf >/tmp/findings || failed=1
    [ -s /tmp/findings ] || return 0
    head -n 40 /tmp/findings
    failed=1
}

# lavapipe 25.0 lists a modifier's features only in the older of two structs. The layer reads the newer, and so finds none.
export VK_LAYER_MESSAGE_ID_FILTER=VUID-vkCmdCopyImageToBuffer-srcImage-01998,VUID-vkCmdCopyBufferToImage-dstImage-01997

plain=$(echo "$suites" | sed 's/pending//')
if [ -n "$plain" ]; then
    run "The CPU back end" cpu "$plain"
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true \
        run "The GPU back end, under the validation layer" gpu "$plain"
fi
if [ "$plain" != "$suites" ]; then
    VK_ADD_LAYER_PATH=$built VK_INSTANCE_LAYERS=VK_LAYER_TOUCHUP_pending \
        run "The GPU back end, with fences that stay pending" gpu pending
fi
[ $failed = 0 ] && echo "All passed."
