#!/bin/sh
# Usage: run.sh BUILD_FOLDER DOCUMENT FONT_FILE [RMLUI_SOURCE]
# `make test-rmlui` calls it. Pictures are left in BUILD_FOLDER/pictures.
set -eu
build=$1
pictures=$build/pictures
mkdir -p "$pictures"
status=0

"$build/tests" "$2" "$3" "$pictures" || status=1

VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer \
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT \
    "$build/vulkan-host" "$2" "$3" "$pictures" >"$build/vulkan.txt" 2>"$build/loader.txt" || status=1
cat "$build/vulkan.txt"
if grep -q Validation "$build/vulkan.txt" || ! grep -q 'Insert.*VK_LAYER_KHRONOS_validation' "$build/loader.txt"; then
    echo "FAILED  the validation layer complained, or did not load"
    status=1
fi

if [ -n "${4:-}" ]; then
    "$build/comparison" "$4" "$pictures" || status=1
else
    echo "Skipped the comparison with RmlUi's GL3 back end: set RMLUI_SOURCE to RmlUi's source folder."
fi
exit $status
