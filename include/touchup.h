// Touchup: a 2D vector renderer that repaints only what changed. MIT or Apache-2.0.
//
// Generated from src/ffi and cbindgen.toml by `make header`. Do not edit.
//
// These rules hold for every function:
//
// Status   A function that can fail returns a TouchupStatus. If it fails, it has changed nothing,
//          has written no result, and `touchup_last_error` says why.
// Handles  A handle is a small value that is checked on each use, so a stale or mistaken one gives
//          a status. One of all zeros is null. Objects can be destroyed in any order.
// Pointers Touchup keeps none of them past the call, apart from the log callback's, a borrowed
//          device's and a window's. A pointer must not be NULL unless its function says so, or its
//          count is 0.
// Options  `options` may be NULL for the defaults. Otherwise start from its TOUCHUP_*_INIT macro,
//          or have its touchup_*_init function write `out_size` bytes of the same defaults.
//          A struct that was zeroed instead is refused, if its zeros would draw nothing.
//          Later versions add fields at the end, and still take the shorter struct.
// Reports  A `_get_info`, `_get_metrics` or `_get_timing` takes the size of the caller's struct,
//          for the same reason.
// Lists    A function that lists things takes an array, its capacity and `out_count`. Pass NULL and
//          0 to learn only the count. Too small an array gives TOUCHUP_STATUS_BUFFER_TOO_SMALL.
// Strides  A stride is the bytes from one element to the next, or 0 if they are tightly packed.
// Text     Strings are UTF-8. A `length` is in bytes, or is TOUCHUP_NUL_TERMINATED.
// Threads  No call needs the host to lock anything. Each handle's type says what runs in parallel.

#ifndef TOUCHUP_H
#define TOUCHUP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// As a string's length: it ends at its NUL.
#define TOUCHUP_NUL_TERMINATED SIZE_MAX

// As the count of a NULL array of rectangles: every pixel of the target.
#define TOUCHUP_WHOLE_TARGET SIZE_MAX

// As a timeout: none.
#define TOUCHUP_WAIT_FOREVER UINT64_MAX

// As a paragraph's width: its lines end only at line breaks.
#define TOUCHUP_NO_WRAP (-1.0)

// A value of a struct type, as an expression in both languages.
#ifdef __cplusplus
#define TOUCHUP_VALUE(type, ...) (type{__VA_ARGS__})
#else
#define TOUCHUP_VALUE(type, ...) ((type){__VA_ARGS__})
#endif

// The null handle of a type, as in TOUCHUP_NULL(TouchupFrame).
#define TOUCHUP_NULL(type) TOUCHUP_VALUE(type, 0)

#define TOUCHUP_POINT(x, y) TOUCHUP_VALUE(TouchupPoint, (double)(x), (double)(y))
#define TOUCHUP_BOUNDS(x0, y0, x1, y1) \
    TOUCHUP_VALUE(TouchupBounds, (double)(x0), (double)(y0), (double)(x1), (double)(y1))

#define TOUCHUP_TRANSFORM(a, b, c, d, e, f) \
    TOUCHUP_VALUE(TouchupTransform, (double)(a), (double)(b), (double)(c), (double)(d), (double)(e), (double)(f))
#define TOUCHUP_IDENTITY TOUCHUP_TRANSFORM(1, 0, 0, 1, 0, 0)
#define TOUCHUP_TRANSLATE(x, y) TOUCHUP_TRANSFORM(1, 0, 0, 1, x, y)
// A scale of 0 becomes -0, so that options which hold it are not taken for zeroed ones.
#define TOUCHUP_SCALE(x, y) TOUCHUP_TRANSFORM(-(0 - (double)(x)), 0, 0, y, 0, 0)

// A colour from parts in 0 to 255.
#define TOUCHUP_RGBA(r, g, b, a) \
    TOUCHUP_VALUE(TouchupColor, (float)(r) / 255, (float)(g) / 255, (float)(b) / 255, (float)(a) / 255)
#define TOUCHUP_RGB(r, g, b) TOUCHUP_RGBA(r, g, b, 255)

// Initialisers, as in `TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;`.
#define TOUCHUP_IDENTITY_INIT {1, 0, 0, 1, 0, 0}
#define TOUCHUP_RENDERER_OPTIONS_INIT \
    {sizeof(TouchupRendererOptions), TOUCHUP_BACKEND_AUTO, 0, 0, 0, 0, 0, 0, 0, TOUCHUP_PIPELINE_BUILD_AUTO, NULL, \
     NULL, 0, 0}
#define TOUCHUP_TARGET_OPTIONS_INIT \
    {sizeof(TouchupTargetOptions), TOUCHUP_TARGET_KIND_OFFSCREEN, TOUCHUP_PIXEL_FORMAT_RGBA8, \
     TOUCHUP_ALPHA_MODE_PREMULTIPLIED, TOUCHUP_OUTPUT_TRANSFORM_NORMAL, 37, 0, {0, 0, 0}, TOUCHUP_BLEND_SPACE_SRGB}
#define TOUCHUP_RENDER_OPTIONS_INIT \
    {sizeof(TouchupRenderOptions), 1, 0, TOUCHUP_PROFILE_OFF, 0, {NULL, 0, 0}, -1, 0, NULL, 0, {0}, -1, 0}
#define TOUCHUP_CANVAS_OPTIONS_INIT \
    {sizeof(TouchupCanvasOptions), {0, 0, 0, 0}, TOUCHUP_PIXEL_FORMAT_RGBA8, TOUCHUP_ALPHA_MODE_PREMULTIPLIED, \
     {0, 0, 0}, TOUCHUP_BLEND_SPACE_SRGB}
#define TOUCHUP_VIEW_OPTIONS_INIT {sizeof(TouchupViewOptions), {0, 0, 0, 0}, TOUCHUP_IDENTITY_INIT}
#define TOUCHUP_CHUNK_OPTIONS_INIT {sizeof(TouchupChunkOptions), {0}, TOUCHUP_IDENTITY_INIT}
#define TOUCHUP_CLIP_OPTIONS_INIT {sizeof(TouchupClipOptions), TOUCHUP_FILL_RULE_NON_ZERO, TOUCHUP_IDENTITY_INIT}
#define TOUCHUP_PATH_DATA_INIT {sizeof(TouchupPathData), NULL, 0, 0, NULL, 0, 0}
#define TOUCHUP_LAYER_OPTIONS_INIT \
    {sizeof(TouchupLayerOptions), 1, TOUCHUP_FILL_RULE_NON_ZERO, {0}, TOUCHUP_IDENTITY_INIT, \
     TOUCHUP_BLEND_MODE_NORMAL, TOUCHUP_MASK_MODE_ALPHA, {0}, {0}, {0}, 0, 0}
#define TOUCHUP_FILL_OPTIONS_INIT \
    {sizeof(TouchupFillOptions), TOUCHUP_FILL_RULE_NON_ZERO, TOUCHUP_IDENTITY_INIT, {0}, 1, TOUCHUP_BLEND_MODE_NORMAL}
#define TOUCHUP_STROKE_OPTIONS_INIT \
    {sizeof(TouchupStrokeOptions), TOUCHUP_CAP_BUTT, TOUCHUP_JOIN_MITER, 4, TOUCHUP_IDENTITY_INIT, NULL, 0, 0, \
     {0}, 1, TOUCHUP_BLEND_MODE_NORMAL, TOUCHUP_WIDTH_UNITS_SCENE, 0}
#define TOUCHUP_IMAGE_DATA_INIT \
    {sizeof(TouchupImageData), NULL, 0, 0, TOUCHUP_PIXEL_FORMAT_RGBA8, TOUCHUP_ALPHA_MODE_STRAIGHT, {0, 0, 0}, 0}
#define TOUCHUP_PLANAR_DATA_INIT \
    {sizeof(TouchupPlanarData), NULL, 0, TOUCHUP_PLANAR_FORMAT_NV12, TOUCHUP_YUV_MATRIX_BT709, TOUCHUP_YUV_RANGE_LIMITED, \
     TOUCHUP_CHROMA_SITING_LEFT, {0, 0, 0}, 0}
#define TOUCHUP_IMAGE_OPTIONS_INIT \
    {sizeof(TouchupImageOptions), TOUCHUP_SAMPLING_BILINEAR, 1, TOUCHUP_IDENTITY_INIT, NULL, {1, 1, 1, 1}, \
     TOUCHUP_BLEND_MODE_NORMAL, 0}
#define TOUCHUP_GRADIENT_OPTIONS_INIT \
    {sizeof(TouchupGradientOptions), TOUCHUP_EXTEND_PAD, 1, TOUCHUP_IDENTITY_INIT, 0, 0}
#define TOUCHUP_TILING_OPTIONS_INIT \
    {sizeof(TouchupTilingOptions), TOUCHUP_EXTEND_REPEAT, TOUCHUP_EXTEND_REPEAT, TOUCHUP_SAMPLING_BILINEAR, 0, \
     TOUCHUP_IDENTITY_INIT}
#define TOUCHUP_MESH_INIT \
    {sizeof(TouchupMesh), 0, NULL, 0, NULL, 0, NULL, 0, NULL, 0, TOUCHUP_POSITION_TYPE_FLOAT, \
     TOUCHUP_COLOR_TYPE_RGBA8, TOUCHUP_INDEX_TYPE_UINT32, 0, {1, 1, 1, 1}}
#define TOUCHUP_MESH_OPTIONS_INIT \
    {sizeof(TouchupMeshOptions), {0}, TOUCHUP_EXTEND_PAD, TOUCHUP_SAMPLING_BILINEAR, TOUCHUP_IDENTITY_INIT, {0}, 0, \
     TOUCHUP_BLEND_MODE_NORMAL}
#define TOUCHUP_BOX_SHADOW_OPTIONS_INIT \
    {sizeof(TouchupBoxShadowOptions), TOUCHUP_IDENTITY_INIT, TOUCHUP_BLEND_MODE_NORMAL, 0, {0, 0, 0, 0}, {0, 0}, 0}
#define TOUCHUP_FILTER_NODE_INIT \
    {sizeof(TouchupFilterNode), TOUCHUP_PRIMITIVE_BLUR, 0, TOUCHUP_FILTER_INPUT_PREVIOUS, \
     TOUCHUP_FILTER_INPUT_SOURCE, NULL, 0, {0, 0}, {0, 0}, {0, 0, 0, 1}, {0}, {0}, TOUCHUP_BLEND_MODE_NORMAL, 0, \
     {0, 0, 0, 0}, {0, 0}, 0, TOUCHUP_CHANNEL_RED, TOUCHUP_CHANNEL_GREEN, {0, 0, 0, 0}, {0}, NULL, NULL, NULL, NULL}
#define TOUCHUP_CONVOLUTION_INIT {sizeof(TouchupConvolution), NULL, 3, 3, -1, -1, 0, 0, TOUCHUP_EDGE_MODE_DUPLICATE, 0}
#define TOUCHUP_TURBULENCE_INIT {sizeof(TouchupTurbulence), {0, 0}, 1, 0, 0, 0}
#define TOUCHUP_LIGHTING_INIT {sizeof(TouchupLighting), TOUCHUP_LIGHT_DISTANT, 1, 1, 0, 0, 0, {0}, {0}, 2, 1, 0}
#define TOUCHUP_INSTANCES_INIT {sizeof(TouchupInstances), 0, NULL, 0, NULL, 0, NULL, 0, NULL, 0, {1, 1, 1, 1}, NULL}
#define TOUCHUP_BATCH_INIT {sizeof(TouchupBatch), 0, NULL, NULL, 0, NULL, 0, {0, 0, 0, 1}, NULL, 0, 0}
#define TOUCHUP_EDGES_INIT {sizeof(TouchupEdges), NULL, 0, NULL, 0, 1, {0, 0, 0, 1}, NULL}
#define TOUCHUP_FONT_COLLECTION_OPTIONS_INIT {sizeof(TouchupFontCollectionOptions), 1, 0}
#define TOUCHUP_SVG_OPTIONS_INIT {sizeof(TouchupSvgOptions), 0, 0, NULL, NULL, 0, NULL, 0, NULL, NULL, 1, 0}
#define TOUCHUP_TEXT_STYLE_INIT \
    {sizeof(TouchupTextStyle), {0}, NULL, 14, 0, TOUCHUP_FONT_STYLE_NORMAL, {0, 0, 0, 1}, 0, 0, 0, 0, NULL, \
     NULL, 0, NULL, 0, {0}}
#define TOUCHUP_PARAGRAPH_OPTIONS_INIT \
    {sizeof(TouchupParagraphOptions), TOUCHUP_NO_WRAP, TOUCHUP_TEXT_ALIGN_START, TOUCHUP_TEXT_DIRECTION_AUTO, 0, \
     NULL, 0}
#define TOUCHUP_TEXT_OPTIONS_INIT \
    {sizeof(TouchupTextOptions), TOUCHUP_IDENTITY_INIT, NULL, {0}, 1, TOUCHUP_BLEND_MODE_NORMAL}
#define TOUCHUP_VULKAN_DEVICE_INIT {sizeof(TouchupVulkanDevice), NULL, NULL, NULL, 0, 0, NULL, 0, NULL, NULL, NULL, NULL}
#define TOUCHUP_VULKAN_ACCESS_INIT {sizeof(TouchupVulkanAccess), 0, 1, 1, NULL, 0, NULL, 0, 0, 0}
#define TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT \
    {sizeof(TouchupVulkanImageOptions), 37, TOUCHUP_ALPHA_MODE_PREMULTIPLIED, {0, 0, 0}, 0, {0, 0, 0, 0}}
#define TOUCHUP_DMABUF_LAYOUT_INIT {sizeof(TouchupDmabufLayout), NULL, 0, 0, 0, 0, 0, 0}
#define TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT \
    {sizeof(TouchupDmabufImageOptions), -1, TOUCHUP_YUV_MATRIX_BT709, TOUCHUP_YUV_RANGE_LIMITED, \
     TOUCHUP_CHROMA_SITING_LEFT, {0, 0, 0}, 0}
#define TOUCHUP_COLOR_TRANSFORM_INIT {sizeof(TouchupColorTransform), NULL, 0, NULL, NULL, 0, NULL, 0}
#define TOUCHUP_DOCUMENT_OPTIONS_INIT {sizeof(TouchupDocumentOptions), 2, 72}
#define TOUCHUP_WINDOW_INIT {sizeof(TouchupWindow), TOUCHUP_WINDOW_SYSTEM_XLIB, 0, NULL, NULL}
#define TOUCHUP_GLYPH_RUN_INIT {sizeof(TouchupGlyphRun), 0, NULL, 0, NULL, 0}

// Changes when the ABI breaks, as the number in the SONAME does.
#define TOUCHUP_VERSION_MAJOR 0

// Changes when the ABI gains something.
#define TOUCHUP_VERSION_MINOR 1

// Changes with fixes that leave the ABI as it is.
#define TOUCHUP_VERSION_PATCH 0

// This header's version as one number, for `touchup_renderer_create`.
#define TOUCHUP_VERSION (((TOUCHUP_VERSION_MAJOR << 20) | (TOUCHUP_VERSION_MINOR << 10)) | TOUCHUP_VERSION_PATCH)

// What a call came to. After any status but OK, `touchup_last_error` says why.
//
// The numbers never change; later versions may add more.
enum TouchupStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The call did its work.
    TOUCHUP_STATUS_OK = 0,
    // A value is NaN, out of range, of no known enum, or makes no sense in this call.
    TOUCHUP_STATUS_INVALID_ARGUMENT = 1,
    // A pointer that is needed is NULL.
    TOUCHUP_STATUS_NULL_POINTER = 2,
    // A handle that is needed is null.
    TOUCHUP_STATUS_NULL_HANDLE = 3,
    // A handle's object has been destroyed, or never existed.
    TOUCHUP_STATUS_STALE_HANDLE = 4,
    // A handle belongs to another kind of object.
    TOUCHUP_STATUS_WRONG_KIND = 5,
    // A handle belongs to another renderer or canvas.
    TOUCHUP_STATUS_WRONG_OWNER = 6,
    // A buffer has no room for the result.
    TOUCHUP_STATUS_BUFFER_TOO_SMALL = 7,
    // A size or count is beyond what Touchup or the device can take.
    TOUCHUP_STATUS_LIMIT_EXCEEDED = 8,
    // The data is not a font that Touchup can read.
    TOUCHUP_STATUS_INVALID_FONT = 9,
    // Text, path data or an encoded scene is malformed.
    TOUCHUP_STATUS_INVALID_DATA = 10,
    // The program was built for a version that this library cannot serve.
    TOUCHUP_STATUS_VERSION_MISMATCH = 11,
    // The back end that was asked for has no device.
    TOUCHUP_STATUS_NO_DEVICE = 12,
    // Host or device memory ran out.
    TOUCHUP_STATUS_OUT_OF_MEMORY = 13,
    // The GPU was reset or removed.
    TOUCHUP_STATUS_DEVICE_LOST = 14,
    // A wait ran out of time.
    TOUCHUP_STATUS_TIMEOUT = 15,
    // A file could not be read or written.
    TOUCHUP_STATUS_IO = 16,
    // A bug in Touchup. Please report the message.
    TOUCHUP_STATUS_INTERNAL = 17,
    // This build of the library, or this device, cannot do it.
    TOUCHUP_STATUS_UNSUPPORTED = 18,
    // A target's window is gone.
    TOUCHUP_STATUS_WINDOW_LOST = 19,
    // A render was cancelled. Its damage is still pending.
    TOUCHUP_STATUS_CANCELLED = 20,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TouchupStatus TouchupStatus;
#else
typedef uint32_t TouchupStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a pixel's colour relates to its alpha.
typedef enum {
    // The colour has been multiplied by alpha, as compositors expect.
    TOUCHUP_ALPHA_MODE_PREMULTIPLIED = 0,
    // It has not, as in a PNG.
    TOUCHUP_ALPHA_MODE_STRAIGHT = 1,
    // There is no alpha, as in XRGB8888. A target gets its picture over black, with 255 in the fourth
    // byte, and an image's fourth byte is ignored.
    TOUCHUP_ALPHA_MODE_OPAQUE = 2,
} TouchupAlphaMode;

// What does the drawing.
typedef enum {
    // A hardware GPU where there is one, else the CPU. Never a software Vulkan driver.
    TOUCHUP_BACKEND_AUTO = 0,
    // A GPU, or failing that a software driver such as lavapipe.
    TOUCHUP_BACKEND_GPU = 1,
    // The CPU, with threads and vector instructions.
    TOUCHUP_BACKEND_CPU = 2,
} TouchupBackend;

// A blend mode or a Porter-Duff operator, as CSS defines them. The source is the layer, and the
// destination what lies under it.
typedef enum {
    // The source over the destination.
    TOUCHUP_BLEND_MODE_NORMAL = 0,
    // The product of both.
    TOUCHUP_BLEND_MODE_MULTIPLY = 1,
    // The product of their complements, complemented.
    TOUCHUP_BLEND_MODE_SCREEN = 2,
    // Multiplies or screens, by the destination.
    TOUCHUP_BLEND_MODE_OVERLAY = 3,
    // The darker of both.
    TOUCHUP_BLEND_MODE_DARKEN = 4,
    // The lighter of both.
    TOUCHUP_BLEND_MODE_LIGHTEN = 5,
    // Brightens the destination by the source.
    TOUCHUP_BLEND_MODE_COLOR_DODGE = 6,
    // Darkens the destination by the source.
    TOUCHUP_BLEND_MODE_COLOR_BURN = 7,
    // Multiplies or screens, by the source.
    TOUCHUP_BLEND_MODE_HARD_LIGHT = 8,
    // A gentler hard light.
    TOUCHUP_BLEND_MODE_SOFT_LIGHT = 9,
    // The distance between both.
    TOUCHUP_BLEND_MODE_DIFFERENCE = 10,
    // A difference of lower contrast.
    TOUCHUP_BLEND_MODE_EXCLUSION = 11,
    // The destination with the source's hue.
    TOUCHUP_BLEND_MODE_HUE = 12,
    // The destination with the source's saturation.
    TOUCHUP_BLEND_MODE_SATURATION = 13,
    // The source with the destination's luminosity.
    TOUCHUP_BLEND_MODE_COLOR = 14,
    // The destination with the source's luminosity.
    TOUCHUP_BLEND_MODE_LUMINOSITY = 15,
    // Neither.
    TOUCHUP_BLEND_MODE_CLEAR = 16,
    // Only the source.
    TOUCHUP_BLEND_MODE_COPY = 17,
    // Only the destination.
    TOUCHUP_BLEND_MODE_DESTINATION = 18,
    // The destination over the source.
    TOUCHUP_BLEND_MODE_DESTINATION_OVER = 19,
    // The source, where the destination is.
    TOUCHUP_BLEND_MODE_SOURCE_IN = 20,
    // The destination, where the source is.
    TOUCHUP_BLEND_MODE_DESTINATION_IN = 21,
    // The source, where the destination is not.
    TOUCHUP_BLEND_MODE_SOURCE_OUT = 22,
    // The destination, where the source is not.
    TOUCHUP_BLEND_MODE_DESTINATION_OUT = 23,
    // The source over the destination, where that is.
    TOUCHUP_BLEND_MODE_SOURCE_ATOP = 24,
    // The destination over the source, where that is.
    TOUCHUP_BLEND_MODE_DESTINATION_ATOP = 25,
    // Each where the other is not.
    TOUCHUP_BLEND_MODE_XOR = 26,
    // The sum of both.
    TOUCHUP_BLEND_MODE_PLUS = 27,
    // The source, and as much of the destination as still fits, as X Render defines it. Shapes that share
    // an edge leave no seam, if they are drawn on nothing.
    TOUCHUP_BLEND_MODE_DISJOINT_OVER = 28,
} TouchupBlendMode;

// The values that are mixed where draws overlap, along gradients, and between an image's pixels.
typedef enum {
    // Those on sRGB's curve, as in browsers.
    TOUCHUP_BLEND_SPACE_SRGB = 0,
    // Linear light.
    TOUCHUP_BLEND_SPACE_LINEAR = 1,
} TouchupBlendSpace;

// How a stroke ends.
typedef enum {
    // Flat, at the end point.
    TOUCHUP_CAP_BUTT = 0,
    // In a half circle.
    TOUCHUP_CAP_ROUND = 1,
    // Flat, half the width past the end point.
    TOUCHUP_CAP_SQUARE = 2,
} TouchupCap;

// A move of the caret, as it appears.
typedef enum {
    // By one character as the reader counts them.
    TOUCHUP_CARET_MOVE_LEFT = 0,
    // By one character as the reader counts them.
    TOUCHUP_CARET_MOVE_RIGHT = 1,
    // To the line above.
    TOUCHUP_CARET_MOVE_UP = 2,
    // To the line below.
    TOUCHUP_CARET_MOVE_DOWN = 3,
    // By one word.
    TOUCHUP_CARET_MOVE_WORD_LEFT = 4,
    // By one word.
    TOUCHUP_CARET_MOVE_WORD_RIGHT = 5,
    // To the start of its line.
    TOUCHUP_CARET_MOVE_LINE_START = 6,
    // To the end of its line.
    TOUCHUP_CARET_MOVE_LINE_END = 7,
} TouchupCaretMove;

// A channel of a straight colour.
typedef enum {
    TOUCHUP_CHANNEL_RED = 0,
    TOUCHUP_CHANNEL_GREEN = 1,
    TOUCHUP_CHANNEL_BLUE = 2,
    TOUCHUP_CHANNEL_ALPHA = 3,
} TouchupChannel;

// Where a sample of chroma lies among its 2 x 2 pixels. The numbers are H.273's Chroma420SampleLocType.
typedef enum {
    // Between the left two, as in MPEG-2 and H.264.
    TOUCHUP_CHROMA_SITING_LEFT = 0,
    // Between all four, as in JPEG.
    TOUCHUP_CHROMA_SITING_CENTER = 1,
    // On the top left one, as in BT.2020.
    TOUCHUP_CHROMA_SITING_TOP_LEFT = 2,
    // Between the top two.
    TOUCHUP_CHROMA_SITING_TOP = 3,
    // On the bottom left one.
    TOUCHUP_CHROMA_SITING_BOTTOM_LEFT = 4,
    // Between the bottom two.
    TOUCHUP_CHROMA_SITING_BOTTOM = 5,
} TouchupChromaSiting;

// How a vertex's colour is stored.
typedef enum {
    // Four bytes with straight alpha, as Dear ImGui has them.
    TOUCHUP_COLOR_TYPE_RGBA8 = 0,
    // Four bytes with premultiplied alpha, as RmlUi has them. A colour above its alpha adds light.
    TOUCHUP_COLOR_TYPE_RGBA8_PREMULTIPLIED = 1,
    // A TouchupColor.
    TOUCHUP_COLOR_TYPE_FLOAT = 2,
} TouchupColorType;

// What a convolution reads beyond the filter's region.
typedef enum {
    // The nearest pixel inside.
    TOUCHUP_EDGE_MODE_DUPLICATE = 0,
    // The pixels at the other side.
    TOUCHUP_EDGE_MODE_WRAP = 1,
    // Nothing.
    TOUCHUP_EDGE_MODE_NONE = 2,
} TouchupEdgeMode;

// What a gradient, an image or a pattern shows beyond its ends.
typedef enum {
    // The colour at the nearest end.
    TOUCHUP_EXTEND_PAD = 0,
    // Copies.
    TOUCHUP_EXTEND_REPEAT = 1,
    // Copies, every other one mirrored.
    TOUCHUP_EXTEND_REFLECT = 2,
    // Nothing.
    TOUCHUP_EXTEND_NONE = 3,
} TouchupExtend;

// Which parts of a path are inside it.
typedef enum {
    // Those that it winds round more often one way than the other.
    TOUCHUP_FILL_RULE_NON_ZERO = 0,
    // Those that it winds round an odd number of times.
    TOUCHUP_FILL_RULE_EVEN_ODD = 1,
} TouchupFillRule;

// What a node reads, where that is not the index of an earlier node.
typedef enum {
    // The node just before, or for the first node the source.
    TOUCHUP_FILTER_INPUT_PREVIOUS = -1,
    // The pixels that are being filtered.
    TOUCHUP_FILTER_INPUT_SOURCE = -2,
    // Those, turned black.
    TOUCHUP_FILTER_INPUT_SOURCE_ALPHA = -3,
} TouchupFilterInput;

// Whether letters lean.
typedef enum {
    // Upright, or as the style's `font` is.
    TOUCHUP_FONT_STYLE_NORMAL = 0,
    // The family's italic, else its oblique, else its upright face slanted.
    TOUCHUP_FONT_STYLE_ITALIC = 1,
} TouchupFontStyle;

// What becomes of a channel's value, which runs from 0 to 1.
typedef enum {
    // It stays.
    TOUCHUP_FUNCTION_KIND_IDENTITY = 0,
    // `values` are the results at even steps, with straight lines between.
    TOUCHUP_FUNCTION_KIND_TABLE = 1,
    // `values` are the results for equal parts of the range.
    TOUCHUP_FUNCTION_KIND_DISCRETE = 2,
    // `amplitude * value ^ exponent + offset`.
    TOUCHUP_FUNCTION_KIND_GAMMA = 3,
} TouchupFunctionKind;

// How an index is stored.
typedef enum {
    // In 32 bits.
    TOUCHUP_INDEX_TYPE_UINT32 = 0,
    // In 16 bits.
    TOUCHUP_INDEX_TYPE_UINT16 = 1,
} TouchupIndexType;

// What a step is painted with.
typedef enum {
    // `color`.
    TOUCHUP_INK_COLOR = 0,
    // A padded gradient from `start` to `end`.
    TOUCHUP_INK_LINEAR = 1,
    // A padded gradient between the circles around them.
    TOUCHUP_INK_RADIAL = 2,
} TouchupInk;

// How a stroke turns a corner.
typedef enum {
    // In a point, or a bevel past the miter limit.
    TOUCHUP_JOIN_MITER = 0,
    // In an arc.
    TOUCHUP_JOIN_ROUND = 1,
    // Cut off straight.
    TOUCHUP_JOIN_BEVEL = 2,
    // In a point, cut off at the miter limit, as in SVG 2.
    TOUCHUP_JOIN_MITER_CLIP = 3,
} TouchupJoin;

// Where light comes from. Each names the fields of TouchupLighting that it reads.
typedef enum {
    // From far away, by `azimuth` and `elevation`.
    TOUCHUP_LIGHT_DISTANT = 0,
    // From `position`.
    TOUCHUP_LIGHT_POINT = 1,
    // From `position` towards `target`, by `focus` and `cone`.
    TOUCHUP_LIGHT_SPOT = 2,
} TouchupLight;

// How much a log message matters.
typedef enum {
    // Something failed. Every call that fails logs its message at this level.
    TOUCHUP_LOG_LEVEL_ERROR = 1,
    // Something is likely to surprise.
    TOUCHUP_LOG_LEVEL_WARNING = 2,
    // Rare events, such as the choice of a device.
    TOUCHUP_LOG_LEVEL_INFO = 3,
    // Details for finding a fault.
    TOUCHUP_LOG_LEVEL_DEBUG = 4,
} TouchupLogLevel;

// What of a mask lets a layer show.
typedef enum {
    // Its opacity.
    TOUCHUP_MASK_MODE_ALPHA = 0,
    // Its luminance times its opacity.
    TOUCHUP_MASK_MODE_LUMINANCE = 1,
} TouchupMaskMode;

// How the upright picture is turned into a buffer, with the values of Wayland's `wl_output.transform`.
// Turns are counter-clockwise. A flip swaps left and right, and comes before the turn.
typedef enum {
    // Upright.
    TOUCHUP_OUTPUT_TRANSFORM_NORMAL = 0,
    // The picture's top edge is the buffer's left edge.
    TOUCHUP_OUTPUT_TRANSFORM_ROTATE90 = 1,
    // Half a turn.
    TOUCHUP_OUTPUT_TRANSFORM_ROTATE180 = 2,
    // The picture's top edge is the buffer's right edge.
    TOUCHUP_OUTPUT_TRANSFORM_ROTATE270 = 3,
    // Left and right are swapped.
    TOUCHUP_OUTPUT_TRANSFORM_FLIPPED = 4,
    // Rows become columns.
    TOUCHUP_OUTPUT_TRANSFORM_FLIPPED90 = 5,
    // Top and bottom are swapped.
    TOUCHUP_OUTPUT_TRANSFORM_FLIPPED180 = 6,
    // A flip and three quarter turns.
    TOUCHUP_OUTPUT_TRANSFORM_FLIPPED270 = 7,
} TouchupOutputTransform;

// Which points of two areas a combined path holds.
typedef enum {
    // Those in either.
    TOUCHUP_PATH_OPERATION_UNION = 0,
    // Those in both.
    TOUCHUP_PATH_OPERATION_INTERSECTION = 1,
    // Those in the first alone.
    TOUCHUP_PATH_OPERATION_DIFFERENCE = 2,
    // Those in exactly one.
    TOUCHUP_PATH_OPERATION_XOR = 3,
} TouchupPathOperation;

// When the GPU's pipelines are built. The two that every frame needs are always built at creation.
typedef enum {
    // In the background; but on demand with one thread, or on a software driver.
    TOUCHUP_PIPELINE_BUILD_AUTO = 0,
    // All at creation, so that no frame waits for one.
    TOUCHUP_PIPELINE_BUILD_AHEAD = 1,
    // On a thread that starts after the first frame. A frame that needs one sooner waits for it.
    TOUCHUP_PIPELINE_BUILD_BACKGROUND = 2,
    // By the first frame that needs each.
    TOUCHUP_PIPELINE_BUILD_ON_DEMAND = 3,
} TouchupPipelineBuild;

// A pixel's channels in memory. Words of 16 and 32 bits are in the machine's byte order.
typedef enum {
    // Red, green, blue, alpha.
    TOUCHUP_PIXEL_FORMAT_RGBA8 = 0,
    // Blue, green, red, alpha: DRM's and Wayland's ARGB8888, or with TOUCHUP_ALPHA_MODE_OPAQUE XRGB8888.
    TOUCHUP_PIXEL_FORMAT_BGRA8 = 1,
    // A word with 10 bits each of red, green and blue from the lowest up, and 2 of alpha: Vulkan's
    // A2B10G10R10.
    TOUCHUP_PIXEL_FORMAT_RGB10A2 = 2,
    // The same with blue lowest: DRM's ARGB2101010.
    TOUCHUP_PIXEL_FORMAT_BGR10A2 = 3,
    // Red, green, blue and alpha of 16 bits each.
    TOUCHUP_PIXEL_FORMAT_RGBA16 = 4,
    // Red, green, blue and alpha as half floats.
    TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT = 5,
    // A word with floats without a sign, of 11 bits for red and green and 10 for blue from the lowest up:
    // Vulkan's B10G11R11. It is always opaque.
    TOUCHUP_PIXEL_FORMAT_RG11B10_FLOAT = 6,
} TouchupPixelFormat;

// Layouts of opaque pixels, by DRM's names. Chroma has half the width and the height, rounded up.
// Words of 16 bits are in the machine's byte order.
typedef enum {
    // A plane of Y bytes, and one of Cb and Cr in turn.
    TOUCHUP_PLANAR_FORMAT_NV12 = 0,
    // The same in words, whose highest 10 bits count.
    TOUCHUP_PLANAR_FORMAT_P010 = 1,
    // Planes of bytes for Y, Cb and Cr.
    TOUCHUP_PLANAR_FORMAT_YUV420 = 2,
    // One plane of words, with 5 bits of red at the top, 6 of green and 5 of blue.
    TOUCHUP_PLANAR_FORMAT_RGB565 = 3,
} TouchupPlanarFormat;

// A place among a chunk's siblings.
typedef enum {
    // Over all of them.
    TOUCHUP_POSITION_FRONT = 0,
    // Under all of them.
    TOUCHUP_POSITION_BACK = 1,
    // Just over one.
    TOUCHUP_POSITION_ABOVE = 2,
    // Just under one.
    TOUCHUP_POSITION_BELOW = 3,
} TouchupPosition;

// How a vertex's position is stored.
typedef enum {
    // Two floats.
    TOUCHUP_POSITION_TYPE_FLOAT = 0,
    // Two doubles: a TouchupPoint.
    TOUCHUP_POSITION_TYPE_DOUBLE = 1,
} TouchupPositionType;

// When a window shows a frame. Where a mode is missing, the nearest stands in, and at last FIFO.
typedef enum {
    // Each in turn, at a refresh. A render waits while the queue is full.
    TOUCHUP_PRESENT_MODE_FIFO = 0,
    // The newest, at a refresh.
    TOUCHUP_PRESENT_MODE_MAILBOX = 1,
    // At once, which may tear.
    TOUCHUP_PRESENT_MODE_IMMEDIATE = 2,
} TouchupPresentMode;

// The colours of full red, green and blue. White is D65 in all.
typedef enum {
    // Those of sRGB and BT.709.
    TOUCHUP_PRIMARIES_SRGB = 0,
    // Those of Display P3.
    TOUCHUP_PRIMARIES_DISPLAY_P3 = 1,
    // Those of BT.2020 and BT.2100.
    TOUCHUP_PRIMARIES_BT2020 = 2,
} TouchupPrimaries;

// What a node of a filter does. Each names the fields of TouchupFilterNode that it reads.
typedef enum {
    // Blurs `input` by `sigma`.
    TOUCHUP_PRIMITIVE_BLUR = 0,
    // Puts `input` over a copy of its shape in `color`, blurred by `sigma` and moved by `offset`.
    TOUCHUP_PRIMITIVE_DROP_SHADOW = 1,
    // Applies `matrix` to `input`. Unless the filter has a region, wholly transparent pixels stay so.
    TOUCHUP_PRIMITIVE_COLOR_MATRIX = 2,
    // Moves `input` by `offset`.
    TOUCHUP_PRIMITIVE_OFFSET = 3,
    // Fills the filter's region, which it must have, with `color`.
    TOUCHUP_PRIMITIVE_FLOOD = 4,
    // Stacks `inputs` from back to front.
    TOUCHUP_PRIMITIVE_MERGE = 5,
    // Puts `input` onto `bottom` by `blend`.
    TOUCHUP_PRIMITIVE_BLEND = 6,
    // Gives `k[0] * input * bottom + k[1] * input + k[2] * bottom + k[3]`, premultiplied. With a
    // positive `k[3]`, the filter must have a region.
    TOUCHUP_PRIMITIVE_ARITHMETIC = 7,
    // Gives the least of each channel of `input` within `radius`, to the nearest whole pixel.
    TOUCHUP_PRIMITIVE_ERODE = 8,
    // Gives the greatest, likewise.
    TOUCHUP_PRIMITIVE_DILATE = 9,
    // Applies `convolution` to `input`. The filter must have a region.
    TOUCHUP_PRIMITIVE_CONVOLVE = 10,
    // Applies `functions` to `input`. Transparent pixels are treated as for a colour matrix.
    TOUCHUP_PRIMITIVE_TRANSFER = 11,
    // Fills the filter's region, which it must have, with `turbulence`.
    TOUCHUP_PRIMITIVE_TURBULENCE = 12,
    // Takes each pixel from `input`, `scale * (channel - 0.5)` away. `channel_x` and `channel_y` are
    // those of `bottom`.
    TOUCHUP_PRIMITIVE_DISPLACE = 13,
    // Lights a surface whose height is the alpha of `input`, by `lighting` in `color`. The filter must
    // have a region.
    TOUCHUP_PRIMITIVE_LIGHTING = 14,
    // Fills the filter's region, which it must have, with copies of the pixels of `input` in `tile`.
    TOUCHUP_PRIMITIVE_TILE = 15,
    // Draws a snapshot of `picture`.
    TOUCHUP_PRIMITIVE_PICTURE = 16,
    // Applies `matrix` to the premultiplied channels of `input`, with its last column multiplied by
    // alpha. Colours are clamped to 1 and not to their alpha, so what overshoots adds light.
    TOUCHUP_PRIMITIVE_PREMULTIPLIED_MATRIX = 17,
} TouchupPrimitive;

// What a render measures about itself.
typedef enum {
    // Nothing, at no cost.
    TOUCHUP_PROFILE_OFF = 0,
    // A TouchupOffscreenRenderTiming: host phases, counters, and the time of the GPU's passes.
    TOUCHUP_PROFILE_ON = 1,
    // That, with the time of each stage.
    TOUCHUP_PROFILE_STAGES = 2,
} TouchupProfile;

// What a format could not express.
typedef enum {
    // A layer's filter, or a box shadow's blur.
    TOUCHUP_RASTER_CAUSE_FILTER = 0,
    // A filter of what lies under a layer.
    TOUCHUP_RASTER_CAUSE_BACKDROP = 1,
    // A Porter-Duff operator.
    TOUCHUP_RASTER_CAUSE_OPERATOR = 2,
    // Content in perspective.
    TOUCHUP_RASTER_CAUSE_PERSPECTIVE = 3,
    // A mesh whose colours vary within a triangle.
    TOUCHUP_RASTER_CAUSE_MESH = 4,
    // A gradient, an image or a pattern, or the way that it extends.
    TOUCHUP_RASTER_CAUSE_PAINT = 5,
} TouchupRasterCause;

// Who decides whether a route is taken.
typedef enum {
    // Touchup, for each frame.
    TOUCHUP_ROUTE_MODE_AUTO = 0,
    // It is taken wherever it applies.
    TOUCHUP_ROUTE_MODE_ON = 1,
    // It is never taken.
    TOUCHUP_ROUTE_MODE_OFF = 2,
} TouchupRouteMode;

// How an image is read between its pixels. Shrunk, bilinear and bicubic average what a pixel covers.
typedef enum {
    // The pixel under the centre.
    TOUCHUP_SAMPLING_NEAREST = 0,
    // A linear mix of four pixels.
    TOUCHUP_SAMPLING_BILINEAR = 1,
    // A Catmull-Rom spline through sixteen.
    TOUCHUP_SAMPLING_BICUBIC = 2,
    // A linear mix of four pixels at any scale, as a GPU samples a texture without mipmaps.
    TOUCHUP_SAMPLING_PLAIN_BILINEAR = 3,
} TouchupSampling;

// How the box around a chunk's scene, and that around its clip, are fitted to the pixels of each view.
typedef enum {
    // They are not.
    TOUCHUP_SNAPPING_OFF = 0,
    // Each edge goes to the nearest line between pixels, so chunks that share an edge meet without a seam.
    TOUCHUP_SNAPPING_EDGES = 1,
    // The origin and the size are rounded, as Wayland's fractional scales are. So a client's buffer is
    // copied 1:1.
    TOUCHUP_SNAPPING_SIZE = 2,
} TouchupSnapping;

// What a step of a walk is.
typedef enum {
    // `path` is filled by `rule` with the ink.
    TOUCHUP_STEP_KIND_FILL = 0,
    // `path` is stroked with the ink.
    TOUCHUP_STEP_KIND_STROKE = 1,
    // One line of `glyphs` is filled with the ink.
    TOUCHUP_STEP_KIND_TEXT = 2,
    // `pixels` are drawn.
    TOUCHUP_STEP_KIND_IMAGE = 3,
    // A group starts. At its end it is masked, faded by `opacity`, clipped to any `path` by `rule`, and
    // blended.
    TOUCHUP_STEP_KIND_PUSH = 4,
    // The open group's content is complete, and the steps up to its end draw its mask.
    TOUCHUP_STEP_KIND_MASK = 5,
    // The open group ends.
    TOUCHUP_STEP_KIND_POP = 6,
} TouchupStepKind;

// Where a target's pixels are.
typedef enum {
    // With the renderer. The host reads them with `touchup_target_read`.
    TOUCHUP_TARGET_KIND_OFFSCREEN = 0,
    // In the host's memory, passed with each render as `TouchupRenderOptions.pixels`. The address
    // may change, but the contents must be those that the last render left.
    TOUCHUP_TARGET_KIND_HOST_MEMORY = 1,
    // In the host's Vulkan images, one of which it lends with each render as
    // `TouchupRenderOptions.vulkan`. The target knows what each shows.
    TOUCHUP_TARGET_KIND_VULKAN = 2,
    // With the renderer, and each render blends them over the image that is lent in the same way.
    // Backdrop filters see that image.
    TOUCHUP_TARGET_KIND_VULKAN_OVERLAY = 3,
    // In memory that OpenGL can import: see `touchup_target_export`.
    TOUCHUP_TARGET_KIND_EXPORTED = 4,
    // In a window. Only `touchup_target_create_window` makes this kind.
    TOUCHUP_TARGET_KIND_WINDOW = 5,
    // In dma-bufs of the target's size, format and alpha mode, one of which the host passes with each
    // render as `TouchupRenderOptions.dmabuf`. The target knows what each shows.
    TOUCHUP_TARGET_KIND_DMABUF = 6,
} TouchupTargetKind;

// Where lines lie in a paragraph's width.
typedef enum {
    // On the side where its direction starts.
    TOUCHUP_TEXT_ALIGN_START = 0,
    // On the other side.
    TOUCHUP_TEXT_ALIGN_END = 1,
    // On the left.
    TOUCHUP_TEXT_ALIGN_LEFT = 2,
    // In the middle.
    TOUCHUP_TEXT_ALIGN_CENTER = 3,
    // On the right.
    TOUCHUP_TEXT_ALIGN_RIGHT = 4,
    // Wrapped lines fill the width, with wider spaces.
    TOUCHUP_TEXT_ALIGN_JUSTIFY = 5,
} TouchupTextAlign;

// The main direction of a paragraph.
typedef enum {
    // That of its first letter.
    TOUCHUP_TEXT_DIRECTION_AUTO = 0,
    // Left to right.
    TOUCHUP_TEXT_DIRECTION_LTR = 1,
    // Right to left.
    TOUCHUP_TEXT_DIRECTION_RTL = 2,
} TouchupTextDirection;

// The curve between a channel's value and light.
typedef enum {
    // Linear for half floats, and otherwise sRGB's.
    TOUCHUP_TRANSFER_AUTO = 0,
    // The curve of sRGB and Display P3.
    TOUCHUP_TRANSFER_SRGB = 1,
    // Values are proportional to light.
    TOUCHUP_TRANSFER_LINEAR = 2,
    // SMPTE ST 2084, as in HDR10. A value of 1 is 10,000 nits.
    TOUCHUP_TRANSFER_PQ = 3,
} TouchupTransfer;

// One step of a path. Arrays hold each in a byte.
typedef enum {
    // Starts a subpath at 1 point.
    TOUCHUP_VERB_MOVE = 0,
    // A line to 1 point.
    TOUCHUP_VERB_LINE = 1,
    // A quadratic curve through 2 points: the control point, then the end.
    TOUCHUP_VERB_QUAD = 2,
    // A cubic curve through 3 points: two control points, then the end.
    TOUCHUP_VERB_CUBIC = 3,
    // Closes the subpath. It takes no point.
    TOUCHUP_VERB_CLOSE = 4,
} TouchupVerb;

// What a stroke's width and its dashes are measured in.
typedef enum {
    // The shape's units, so that every transform applies to them.
    TOUCHUP_WIDTH_UNITS_SCENE = 0,
    // The target's pixels, whatever the transforms. In a pattern, a filter's picture or perspective, a
    // pixel is one unit of the scene that holds the stroke.
    TOUCHUP_WIDTH_UNITS_PIXELS = 1,
} TouchupWidthUnits;

// Whose window it is.
typedef enum {
    // `display` is a Display, after XInitThreads, and `xid` a Window.
    TOUCHUP_WINDOW_SYSTEM_XLIB = 0,
    // `display` is an xcb_connection_t, and `xid` an xcb_window_t.
    TOUCHUP_WINDOW_SYSTEM_XCB = 1,
    // `display` is a wl_display, and `surface` a wl_surface.
    TOUCHUP_WINDOW_SYSTEM_WAYLAND = 2,
    // `display` is an HINSTANCE, and `surface` an HWND.
    TOUCHUP_WINDOW_SYSTEM_WIN32 = 3,
    // `surface` is an NSView. Create the target on the main thread.
    TOUCHUP_WINDOW_SYSTEM_APPKIT = 4,
} TouchupWindowSystem;

// The standard whose weights of red and blue make luma.
typedef enum {
    // HD video.
    TOUCHUP_YUV_MATRIX_BT709 = 0,
    // SD video and JPEG.
    TOUCHUP_YUV_MATRIX_BT601 = 1,
    // UHD video, with non-constant luminance.
    TOUCHUP_YUV_MATRIX_BT2020 = 2,
} TouchupYuvMatrix;

// Which codes are black and white.
typedef enum {
    // In 8 bits, luma runs from 16 to 235, and chroma from 16 to 240.
    TOUCHUP_YUV_RANGE_LIMITED = 0,
    // All codes are used.
    TOUCHUP_YUV_RANGE_FULL = 1,
} TouchupYuvRange;

// Receives a TouchupLogLevel and a UTF-8 message that lasts until it returns.
//
// It runs on a thread of the host, as a call into Touchup returns, with no lock held, so it may
// call Touchup. It may run on several threads at once. It must not throw or longjmp.
typedef void (*TouchupLogCallback)(uint32_t level, const char *message, void *user_data);

// Any function of Vulkan, cast to this type.
typedef void (*TouchupVulkanFunction)(void);

// Locks or unlocks a queue. It may be called on any thread that calls Touchup.
typedef void (*TouchupQueueCallback)(void *user_data);

// A device that a renderer borrows. Start from TOUCHUP_VULKAN_DEVICE_INIT.
//
// The handles, the callbacks and `user_data` must stay valid until the renderer, and each canvas and
// target made from it, is destroyed.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The VkInstance.
    void *instance;
    // The VkPhysicalDevice.
    void *physical_device;
    // The VkDevice.
    void *device;
    // The family of the queue that Touchup submits to.
    uint32_t queue_family;
    // That queue's index in its family. Default: 0.
    uint32_t queue_index;
    // The extensions that are enabled on the device. Default: none.
    const char *const *extensions;
    // How many.
    size_t extension_count;
    // The host's vkGetInstanceProcAddr. Default: NULL, that of the system's loader.
    TouchupVulkanFunction get_instance_proc_addr;
    // Called before each use of the queue, if other threads use it too. A thread that holds this
    // lock must not call Touchup. Default: NULL.
    TouchupQueueCallback lock_queue;
    // Called after it, on the same thread. Default: NULL.
    TouchupQueueCallback unlock_queue;
    // Passed to both.
    void *user_data;
} TouchupVulkanDevice;

// Start from TOUCHUP_RENDERER_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupBackend. Default: auto.
    uint32_t backend;
    // Threads for work on the CPU. Default: 0, one for each core.
    uint32_t threads;
    // The size at which the GPU's working buffers start. Default: 0, Touchup's choice.
    uint64_t initial_buffer_bytes;
    // The size past which they do not grow; a larger frame is split. Default: 0, the device's limit.
    uint64_t max_buffer_bytes;
    // The most GPU memory to hold, in bytes, targets included. Default: 0, no limit.
    uint64_t memory_budget;
    // If not 0, an integrated GPU comes before a discrete one. Default: 0.
    uint32_t low_power;
    // The PCI vendor id of the GPU to open. Default: 0, any.
    uint32_t vendor_id;
    // Its PCI device id. Default: 0, any.
    uint32_t device_id;
    // A TouchupPipelineBuild. Default: auto.
    uint32_t pipeline_build;
    // A folder that keeps compiled pipelines between runs. It is created, and a bad file in it is
    // replaced. Default: NULL, none.
    const char *pipeline_cache;
    // A host's device to borrow, where Touchup would open its own. The back end is then the GPU.
    // Default: NULL.
    const TouchupVulkanDevice *vulkan;
    // The host memory for prepared chunks past which the least recently painted are evicted, in
    // bytes, on either back end. What a frame paints is always kept. Default: 0, which is 16 MiB and
    // twice the most that one frame has needed.
    uint64_t host_cache_budget;
    // The dev_t of the primary or render node of the GPU to open. Default: 0, any.
    uint64_t drm_device;
} TouchupRendererOptions;

// One device, with its pipelines and caches.
//
// Ownership: the host's, until `touchup_renderer_destroy`. Its canvases and targets keep the
// device alive, so they can be destroyed later.
//
// Threads: any number at once. Renders on one renderer may wait for each other.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupRenderer;

// What `touchup_renderer_get_info` reports.
typedef struct {
    // The TouchupBackend in use: GPU or CPU, never auto.
    uint32_t backend;
    // Threads for work on the CPU.
    uint32_t threads;
    // The device's name, as a UTF-8 string.
    char device_name[256];
    // The GPU's PCI vendor id, or 0.
    uint32_t vendor_id;
    // Its PCI device id, or 0.
    uint32_t device_id;
    // The dev_t of its render node, or 0.
    uint64_t drm_device;
} TouchupRendererInfo;

// A renderer's state, with every frame and on demand. The GPU's fields are 0 on the CPU back end.
typedef struct {
    // Chunks on this renderer's canvases that a frame has painted, resident or not.
    size_t tracked_chunks;
    // Staged bytes whose fence has not yet signalled. 0 once idle.
    uint64_t upload_in_flight_bytes;
    // Frames submitted and not yet seen complete, their copy to the target included. 0 once idle.
    uint32_t pending_frame_submissions;
    // Whether `completion_timestamp_ns` is known: false while the newest frame is pending.
    bool has_completion_timestamp;
    // Id of the newest frame. It only grows.
    uint64_t last_submission_id;
    // When that frame reached the queue, on the renderer's clock.
    uint64_t submission_timestamp_ns;
    // When the host first saw that frame's fence signalled. This is not GPU time.
    uint64_t completion_timestamp_ns;
    // Device bytes kept that could be computed again.
    uint64_t derived_cache_gpu_bytes;
    // The most that `derived_cache_gpu_bytes` has been.
    uint64_t derived_cache_peak_gpu_bytes;
    // Live GPU buffers that Touchup owns, staging included.
    uint64_t physical_buffer_bytes;
    // Live GPU textures that Touchup owns.
    uint64_t physical_texture_bytes;
    // Buffers and textures together.
    uint64_t physical_total_bytes;
    // The most that `physical_total_bytes` has been.
    uint64_t physical_peak_bytes;
    // Pixels that the latest render painted or filtered for layers, backdrops, patterns and still chunks.
    uint64_t intermediate_pixels;
} TouchupFrameMetrics;

// A recorded drawing. It needs no renderer.
//
// Ownership: the host's, until `touchup_scene_destroy`. Whatever takes a scene takes a cheap
// snapshot, with open layers and transforms closed, so the scene can be drawn on, cleared or destroyed at once.
//
// Threads: any. Calls on one scene take turns; different scenes are recorded in parallel.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupScene;

// Pixels to render into. A target remembers what it shows, so a canvas repaints only what that
// target has missed.
//
// Ownership: the host's, until `touchup_target_destroy`; but the one from
// `touchup_canvas_get_target` is the canvas's, and ends with it.
//
// Threads: any number at once. Calls on one target take turns.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupTarget;

// The pixels with x0 <= x < x1 and y0 <= y < y1. It has the layout of `pixman_box32`.
typedef struct {
    int32_t x0;
    int32_t y0;
    int32_t x1;
    int32_t y1;
} TouchupRect;

// An sRGB colour with straight (not premultiplied) alpha. Each part runs from 0 to 1.
typedef struct {
    float r;
    float g;
    float b;
    float a;
} TouchupColor;

// The host's memory for a whole target, in the target's format, top row first.
//
// A call that writes only some pixels writes each at its own place in this layout.
typedef struct {
    // The top left pixel. Touchup uses the memory only during the call.
    void *data;
    // The bytes at `data`.
    size_t length;
    // The bytes from one row to the next, or 0 for 4 * width.
    size_t stride;
} TouchupPixels;

// A semaphore to wait on or to signal.
typedef struct {
    // The VkSemaphore.
    uint64_t semaphore;
    // A timeline semaphore's value.
    uint64_t value;
    // 1 for a timeline semaphore, 0 for a binary one.
    uint32_t timeline;
    // Must be 0.
    uint32_t reserved;
} TouchupVulkanSemaphore;

// Lends a VkImage for the commands of one call. Start from TOUCHUP_VULKAN_ACCESS_INIT.
//
// The image is 2D with one sample, and has the size and format that Touchup was told. It needs the
// usage that its target or image was given, or without one TRANSFER_DST to be written and TRANSFER_SRC
// to be read, or SAMPLED if it is always sampled. It and the semaphores must live until the call's
// submission is complete.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The VkImage. Its first level and layer are used.
    uint64_t image;
    // The VkImageLayout that it is in. UNDEFINED discards its pixels. Default: GENERAL.
    uint32_t old_layout;
    // The VkImageLayout to leave it in. SHARED_PRESENT_KHR cannot be left for another. Default: GENERAL.
    uint32_t new_layout;
    // The GPU waits on these before it touches the image. Default: none.
    const TouchupVulkanSemaphore *waits;
    // How many.
    size_t wait_count;
    // The GPU signals these once it is done with the image. Default: none.
    const TouchupVulkanSemaphore *signals;
    // How many.
    size_t signal_count;
    // 1 if the image's swapchain was made without `clipped`, and so keeps its pixels. Default: 0, with
    // which an image that is lent or left in a layout for presenting gets a canvas's whole picture.
    uint32_t unclipped;
    // Must be 0.
    uint32_t reserved;
} TouchupVulkanAccess;

// A dma-buf that a renderer has imported: a client's buffer, or an output's. Linux only.
//
// Ownership: the host's, until `touchup_dmabuf_destroy`. It holds duplicates of the host's descriptors.
//
// Threads: any number at once.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupDmabuf;

// Start from TOUCHUP_RENDER_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // If 0, the call may return with the frame in flight: see `touchup_renderer_poll`. Default: 1.
    uint32_t wait;
    // If not 0, every pixel is repainted, whatever the damage. Default: 0.
    uint32_t full;
    // A TouchupProfile. For a frame left in flight, see `touchup_renderer_poll_timing`. Default: off.
    uint32_t profile;
    // If not 0, what changed is tinted, for debugging. The target's next frame repaints those pixels
    // too. Default: 0.
    uint32_t highlight;
    // The memory of a host-memory target, and only of that kind; such a render always waits.
    // Default: NULL.
    TouchupPixels pixels;
    // For a host that renders several buffers through one host-memory target: how many frames ago
    // `pixels` was painted. 1 is the previous frame, and 0 is unknown. Each frame that has damage counts.
    // Default: -1, for a target with one buffer.
    int32_t age;
    // The most rectangles in the frame's damage, and in its changes. More are merged, and the pixels
    // between them are painted too. Default: 0, no limit.
    uint32_t max_rects;
    // The image of a Vulkan target, and only of those kinds. Default: NULL.
    const TouchupVulkanAccess *vulkan;
    // If not 0, SIGINT cancels the render on Unix, after it has gone to the host's handler. That handler is
    // wrapped for the length of the call. Without one, this does nothing. Default: 0.
    uint64_t interruptible;
    // The buffer of a dma-buf target, and only of that kind. The render leaves a fence on it.
    // Default: the null handle.
    TouchupDmabuf dmabuf;
    // A sync_file to wait for before `dmabuf` is written. It stays the host's, which may close it once the
    // call has returned. Default: -1, for the buffer's implicit fences.
    int32_t wait_fd;
    // Must be 0.
    uint32_t reserved;
} TouchupRenderOptions;

// The report of a render. Create one and pass it to each render, which overwrites it and reuses
// its memory. It works with any renderer.
//
// Ownership: the host's, until `touchup_frame_destroy`.
//
// Threads: any, but a getter waits for a render that is filling the frame. Give each rendering
// thread its own.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupFrame;

// What one profiled frame cost. A frame is sparse when it is limited to damage, and full otherwise.
typedef struct {
    // Turning damage into regions, tile lists and masks, and getting an intermediate texture.
    uint64_t damage_setup_us;
    // Finding and preparing chunks, uploading, recording and submitting. On the CPU, painting too.
    uint64_t vello_submit_us;
    // Recording the GPU's copies of damaged pixels, for a target that cannot be written in place.
    uint64_t copy_submit_us;
    // Blocked on the GPU, at any point of the frame.
    uint64_t settle_wait_us;
    // Submissions that painted the whole target.
    uint32_t full_attempts;
    // Submissions that were limited to damage.
    uint32_t sparse_submissions;
    // Intermediate textures created. 0 in a steady state.
    uint32_t damage_target_creations;
    // 16 px tiles shaded by sparse submissions.
    uint64_t sparse_fine_tiles;
    // Pixels that sparse submissions wrote: the area of the damage.
    uint64_t sparse_written_pixels;
    // Target pixels that the coarse stage of sparse submissions covered.
    uint64_t coarse_prefix_pixels;
    // Sparse submissions whose coarse stage ran over a list of the damaged 256 px bins.
    uint32_t sparse_coarse_active_bins_submissions;
    // Sparse submissions that chose between that list and the dense grid by cost.
    uint32_t sparse_coarse_adaptive_submissions;
    // Those of them that chose the dense grid.
    uint32_t sparse_coarse_adaptive_dense_submissions;
    // The target's bins, summed over the adaptive submissions.
    uint64_t sparse_coarse_native_bins;
    // The damaged bins, summed over the adaptive submissions.
    uint64_t sparse_coarse_selected_native_bins;
    // Sparse submissions that prepared uncached geometry only inside the damage's bounding box.
    uint32_t sparse_path_tile_bounds_submissions;
    // The tiles of those boxes.
    uint64_t sparse_path_tile_bounds_tiles;
    // Sparse submissions that dropped what lay under opaque draws.
    uint32_t sparse_coarse_opaque_prune_submissions;
    // Sparse submissions that ran coverage and a solid colour as one command.
    uint32_t sparse_solid_fuse_submissions;
    // Sparse submissions in which each pixel row visited only the segments that touch it.
    uint32_t sparse_segment_row_mask_submissions;
    // Sparse submissions whose segment order did not depend on GPU scheduling.
    uint32_t canonical_segment_order_sparse_selected_attempts;
    // Full submissions whose segment order did not depend on GPU scheduling.
    uint32_t canonical_segment_order_full_selected_attempts;
    // Sparse submissions that shaded 8 pixels a thread.
    uint32_t area_ppt8_sparse_selected_attempts;
    // Full submissions that shaded 8 pixels a thread.
    uint32_t area_ppt8_full_selected_attempts;
    // Sparse submissions whose clip operations were matched in one workgroup.
    uint32_t clip_single_group_sparse_selected_attempts;
    // Full submissions whose clip operations were matched in one workgroup.
    uint32_t clip_single_group_full_selected_attempts;
    // Sparse submissions that skipped undamaged groups of 4 pixels.
    uint32_t sparse_fine_quad_skip_submissions;
    // The groups of 4 pixels in those submissions' tiles: active plus skipped.
    uint64_t sparse_fine_quad_total_quads;
    // Groups with a damaged pixel.
    uint64_t sparse_fine_quad_active_quads;
    // Groups with none.
    uint64_t sparse_fine_quad_skipped_quads;
    // First pass's start to last pass's end, summed over sampled submissions.
    uint64_t gpu_timestamp_span_ns;
    // The passes' own durations, summed.
    uint64_t gpu_timestamp_pass_ns;
    // The passes that were timed.
    uint32_t gpu_timestamp_pass_count;
    // The part of `gpu_timestamp_pass_ns` in each submission's last compute pass.
    uint64_t gpu_timestamp_last_pass_ns;
    // The part in all passes before it.
    uint64_t gpu_timestamp_other_pass_ns;
    // GPU submissions of this frame: sampled plus missing.
    uint32_t gpu_timestamp_expected_submissions;
    // Submissions with pass timestamps.
    uint32_t gpu_timestamp_sampled_submissions;
    // Submissions without: off, unsupported, stale or failed.
    uint32_t gpu_timestamp_missing_submissions;
    // Submissions that asked for per-dispatch samples: sampled plus missing.
    uint32_t gpu_dispatch_timestamp_expected_submissions;
    // Submissions with per-dispatch samples.
    uint32_t gpu_dispatch_timestamp_sampled_submissions;
    // Submissions that asked for them and got none.
    uint32_t gpu_dispatch_timestamp_missing_submissions;
    // Samples thrown away because they belonged to an older submission.
    uint32_t gpu_dispatch_timestamp_stale_submissions;
    // Bit `id - 1` is set for each stage that ran.
    uint32_t gpu_dispatch_timestamp_present_stages;
    // Each stage's time, at index `id - 1`.
    uint64_t gpu_dispatch_timestamp_stage_duration_ns[32];
    // Each stage's dispatches, at index `id - 1`.
    uint32_t gpu_dispatch_timestamp_stage_dispatch_count[32];
    // The time of dispatches that have no stage id.
    uint64_t gpu_dispatch_timestamp_unknown_duration_ns;
    // The number of those dispatches.
    uint32_t gpu_dispatch_timestamp_unknown_dispatch_count;
    // Copying pixels on the CPU: into host memory, or within it for a scroll.
    uint64_t host_copy_us;
    // Blocked on the display or on another thread.
    uint64_t other_wait_us;
} TouchupOffscreenRenderTiming;

// What `touchup_renderer_get_pipeline_info` reports: all zeros on the CPU.
typedef struct {
    // The pipelines that are not built yet.
    uint32_t missing;
    // How often a frame has had to build a pipeline, or wait for one.
    uint32_t stalls;
    // What was read from the cache's folder, and passed its check.
    uint64_t cached_bytes;
} TouchupPipelineInfo;

// What the values of a target or an image mean. Zeros give sRGB, or for half floats its linear form.
typedef struct {
    // A TouchupTransfer.
    uint32_t transfer;
    // A TouchupPrimaries.
    uint32_t primaries;
    // The brightness of a scene's white, up to 10,000. Outside PQ, a value of 1 is 80 nits. 0 stands
    // for 203 with PQ, and otherwise for 80.
    uint32_t white_nits;
} TouchupColorSpace;

// Start from TOUCHUP_TARGET_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupTargetKind. Default: offscreen.
    uint32_t kind;
    // A TouchupPixelFormat. Default: RGBA8.
    uint32_t format;
    // A TouchupAlphaMode. Default: premultiplied.
    uint32_t alpha;
    // A TouchupOutputTransform. The target's size, and every rectangle that goes with it, are the
    // buffer's; scenes and views are upright. Default: normal.
    uint32_t transform;
    // For the Vulkan kinds, a VkFormat in place of `format`: R8G8B8A8 or B8G8R8A8, whose UNORM and SRGB
    // forms get the same bytes, A2B10G10R10 or A2R10G10B10 UNORM, R16G16B16A16 UNORM or SFLOAT, or
    // B10G11R11. Default: VK_FORMAT_R8G8B8A8_UNORM.
    uint32_t vulkan_format;
    // For the Vulkan kinds, the VkImageUsageFlags that all the images have. With STORAGE, Touchup writes
    // them directly where their format allows, which takes less memory. Default: 0, for copies alone.
    uint32_t vulkan_usage;
    // What the target's values mean. A window is always sRGB. Default: zeros.
    TouchupColorSpace color_space;
    // A TouchupBlendSpace. Default: sRGB.
    uint32_t blend_space;
} TouchupTargetOptions;

// What `touchup_target_get_info` reports.
typedef struct {
    // In pixels.
    uint32_t width;
    // In pixels.
    uint32_t height;
    // A TouchupTargetKind.
    uint32_t kind;
    // A TouchupPixelFormat.
    uint32_t format;
    // A TouchupAlphaMode.
    uint32_t alpha;
    // A TouchupOutputTransform.
    uint32_t transform;
    // The newest frame that wrote the target, or 0 if none has.
    uint64_t last_submission_id;
    // As it was created with.
    TouchupColorSpace color_space;
    // A TouchupBlendSpace.
    uint32_t blend_space;
} TouchupTargetInfo;

// A picture. It needs no renderer. Scenes refer to it live: an update shows wherever it is drawn.
//
// Ownership: the host's, until `touchup_image_destroy`. Scenes and paints that use it keep it alive.
//
// Threads: any number at once.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupImage;

// What `touchup_frame_get_info` reports.
typedef struct {
    // For `touchup_renderer_poll` and `touchup_renderer_wait`.
    uint64_t submission_id;
    // How many rectangles `touchup_frame_get_damage` lists.
    size_t damage_count;
    // Their area.
    uint64_t damage_pixels;
    // 1 if the whole target was repainted.
    uint32_t full;
    // 1 if the call returned only once the frame was complete, as it may even when asked not to wait.
    uint32_t waited;
    // 1 if `touchup_frame_get_timing` has a report.
    uint32_t profiled;
    // 1 if a window was given a new image. It is not if nothing changed, or if it takes no frame now,
    // as when it is hidden. The damage then stays pending.
    uint32_t presented;
} TouchupFrameInfo;

// Start from TOUCHUP_CANVAS_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // What lies under all chunks. Default: transparent.
    TouchupColor background;
    // The TouchupPixelFormat of the canvas's own target. Default: RGBA8.
    uint32_t format;
    // Its TouchupAlphaMode. Default: premultiplied.
    uint32_t alpha;
    // Its colour space. Default: zeros.
    TouchupColorSpace color_space;
    // Its TouchupBlendSpace. Default: sRGB.
    uint32_t blend_space;
} TouchupCanvasOptions;

// A tree of chunks with a size, a background and a view. Edit it and render: Touchup finds the
// damage.
//
// Ownership: the host's, until `touchup_canvas_destroy`. It owns its chunks, its views and its own target.
//
// Threads: any. Calls on one canvas and its chunks take turns.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupCanvas;

// An affine transform as in SVG: (x, y) goes to (a x + c y + e, b x + d y + f).
typedef struct {
    double a;
    double b;
    double c;
    double d;
    double e;
    double f;
} TouchupTransform;

// What `touchup_canvas_get_info` reports.
typedef struct {
    // In pixels.
    uint32_t width;
    // In pixels.
    uint32_t height;
    // What lies under all chunks.
    TouchupColor background;
    // From canvas coordinates to pixels.
    TouchupTransform view;
} TouchupCanvasInfo;

// A scene placed on a canvas, or a group of chunks.
//
// Ownership: the canvas's. The handle ends when the chunk or a group above it is removed, or the
// canvas is destroyed.
//
// Threads: as its canvas.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupChunk;

// Start from TOUCHUP_CHUNK_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The group to add it to. Default: the null handle, for the top level.
    TouchupChunk parent;
    // From the chunk's coordinates to its parent's. Default: identity.
    TouchupTransform transform;
} TouchupChunkOptions;

// Start from TOUCHUP_VIEW_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // What lies under all chunks. Default: transparent.
    TouchupColor background;
    // From canvas coordinates to upright pixels: an output's place and scale. Default: identity.
    TouchupTransform transform;
} TouchupViewOptions;

// A further size, background and transform onto a canvas, such as one for each monitor. It has its
// own damage, and no target of its own.
//
// Ownership: the canvas's. The handle ends when the view is removed or the canvas is destroyed.
//
// Threads: as its canvas.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupView;

// What `touchup_view_get_info` reports.
typedef struct {
    // In upright pixels.
    uint32_t width;
    // In upright pixels.
    uint32_t height;
    // What lies under all chunks.
    TouchupColor background;
    // From canvas coordinates to upright pixels.
    TouchupTransform transform;
} TouchupViewInfo;

// A position. x grows to the right and y downwards.
typedef struct {
    double x;
    double y;
} TouchupPoint;

// What a hit test reports: all zeros if nothing is there.
typedef struct {
    // 1 if anything is drawn at the point.
    uint32_t found;
    // The topmost chunk that draws there, never a group. For a scene, the null handle.
    TouchupChunk chunk;
    // The tag of its topmost tagged draw there, or 0 if none of its draws there has one.
    uint64_t tag;
    // Which instance or item of a batch was hit, or 0.
    size_t index;
} TouchupHit;

// An outline that never changes. Scenes refer to it without copying it. It needs no renderer.
//
// Ownership: the host's, until `touchup_path_destroy`. Scenes and clips that use it keep it alive.
//
// Threads: any number at once.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupPath;

// A rectangle in drawing coordinates, from its top left corner to its bottom right.
typedef struct {
    double x0;
    double y0;
    double x1;
    double y1;
} TouchupBounds;

// A transform with perspective: a matrix of 3 x 3, row by row. It takes the column (x, y, 1) to
// (X, Y, w), which stands for (X / w, Y / w). A point whose w is not positive lies behind the eye, and
// is not drawn.
typedef struct {
    // The identity is 1, 0, 0, 0, 1, 0, 0, 0, 1.
    double matrix[9];
} TouchupProjection;

// What `touchup_chunk_get_info` reports.
typedef struct {
    // Its group, or the null handle at the top level.
    TouchupChunk parent;
    // From the chunk's coordinates to its parent's. Zeros if that has perspective: see `projection`.
    TouchupTransform transform;
    // Its own opacity, whatever its groups have.
    float opacity;
    // 0 if it is itself hidden, else 1.
    uint32_t visible;
    // Its TouchupBlendMode.
    uint32_t blend;
    // 1 if it has a filter.
    uint32_t has_filter;
    // Its TouchupSnapping.
    uint32_t snapped;
    // Its transform, with or without perspective.
    TouchupProjection projection;
    // 1 if that has perspective.
    uint32_t has_perspective;
    // From the chunk's coordinates to the canvas's, through all its groups.
    TouchupProjection to_canvas;
    // The host's number for it, or 0.
    uint64_t host_id;
    // 0 if it is itself kept out of hit tests, else 1.
    uint32_t hittable;
    // 1 if it is a group.
    uint32_t is_group;
    // 1 if it is set to be isolated.
    uint32_t isolated;
} TouchupChunkInfo;

// Start from TOUCHUP_CLIP_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupFillRule. Default: non-zero.
    uint32_t rule;
    // From the path's coordinates to the chunk's. Default: identity.
    TouchupTransform transform;
} TouchupClipOptions;

// What is done to the pixels of a layer, of its backdrop or of a chunk. It never changes, and needs no
// renderer. Its lengths are in the coordinates of the scene or the chunk.
//
// Ownership: the host's, until `touchup_filter_destroy`. Scenes and chunks that use it keep it alive.
//
// Threads: any number at once.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupFilter;

// What `touchup_vulkan_get_requirements` reports. No device feature or instance extension is needed.
typedef struct {
    // The least `apiVersion` of the instance and of the device.
    uint32_t api_version;
    // The VkQueueFlags that the queue's family must have.
    uint32_t queue_flags;
    // Device extensions to enable where the device has them. Only exported targets, dma-bufs and sync
    // files need them. They are static strings.
    const char *const *extensions;
    // How many.
    size_t extension_count;
} TouchupVulkanRequirements;

// What an image of the host's holds. Start from TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // Any VkFormat of colours that the device can sample, other than of integers or YCbCr. An SRGB format
    // holds the same values as its UNORM form. Default: VK_FORMAT_R8G8B8A8_UNORM.
    uint32_t vulkan_format;
    // A TouchupAlphaMode. Default: premultiplied.
    uint32_t alpha;
    // What the values mean. Default: zeros.
    TouchupColorSpace color_space;
    // The VkImageUsageFlags that all its VkImages have. With SAMPLED they are sampled, and need no
    // TRANSFER_SRC. A format that no target can have is always sampled, and so is one with other
    // `components`. Default: 0.
    uint32_t vulkan_usage;
    // The VkComponentSwizzle that red, green, blue and alpha are each read from. So one channel can be a
    // grey or a mask. Default: identity.
    uint32_t components[4];
} TouchupVulkanImageOptions;

// A kind of dma-buf that a renderer takes as an image.
typedef struct {
    // DRM's code of four characters.
    uint32_t format;
    // 1 if it can be a target too.
    uint32_t renderable;
    // DRM's modifier.
    uint64_t modifier;
} TouchupDmabufFormat;

// One plane of a dma-buf.
typedef struct {
    // The descriptor. It stays the host's, which may close it once the import has returned.
    int32_t fd;
    // The bytes before the plane.
    uint32_t offset;
    // The bytes from one row to the next.
    uint32_t stride;
} TouchupDmabufPlane;

// A dma-buf, as Wayland's linux-dmabuf and GBM describe one. Start from TOUCHUP_DMABUF_LAYOUT_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The planes, in the format's order.
    const TouchupDmabufPlane *planes;
    // As many as the format and the modifier have.
    size_t plane_count;
    // DRM's modifier. It cannot be DRM_FORMAT_MOD_INVALID. Default: linear.
    uint64_t modifier;
    // In pixels.
    uint32_t width;
    // In pixels.
    uint32_t height;
    // DRM's code of four characters.
    uint32_t format;
    // Must be 0.
    uint32_t reserved;
} TouchupDmabufLayout;

// How to read a dma-buf into an image. Start from TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A sync_file to wait for. It stays the host's, which may close it once the call has returned.
    // Default: -1, for the buffer's implicit fences.
    int32_t wait_fd;
    // A TouchupYuvMatrix. Default: BT.709.
    uint32_t matrix;
    // A TouchupYuvRange. Default: limited.
    uint32_t range;
    // A TouchupChromaSiting. Default: left.
    uint32_t siting;
    // What the RGB values mean. Default: zeros.
    TouchupColorSpace color_space;
    // Must be 0.
    uint32_t reserved;
} TouchupDmabufImageOptions;

// What is done to a target's colours on their way out, as to calibrate a display or to dim its blue at
// night. Start from TOUCHUP_COLOR_TRANSFORM_INIT.
//
// The steps run in the order of the fields, and any may be left out. They take and give straight values
// from 0 to 1 in the target's colour space. So a matrix acts on light only between curves that lead
// there and back.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // Curves: red, green and blue at even steps from 0 to 1.
    const float *before;
    // The number of those triples: 0, or at least 2.
    size_t before_count;
    // NULL, or 3 rows of 3 numbers, which give red, green and blue.
    const float *matrix;
    // A cube of triples, in which red varies fastest and blue slowest. It is interpolated in tetrahedra.
    const float *table;
    // The cube's side: 0, or at least 2.
    size_t table_side;
    // Curves, as in `before`.
    const float *after;
    // The number of those triples: 0, or at least 2.
    size_t after_count;
} TouchupColorTransform;

// A host's window, which must outlive its target. Start from TOUCHUP_WINDOW_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupWindowSystem, which says what the other fields hold. Default: Xlib.
    uint32_t system;
    // The window, on X11.
    uint32_t xid;
    // The connection to the window system.
    void *display;
    // The window, elsewhere.
    void *surface;
} TouchupWindow;

// What `touchup_target_export` reports: a dedicated allocation that holds GL_RGBA8 in optimal tiling,
// top row first.
typedef struct {
    // An opaque file descriptor. The host imports it or closes it.
    int32_t fd;
    // The memory's size.
    uint64_t bytes;
    // Must equal GL_DEVICE_UUID_EXT.
    uint8_t device_uuid[16];
    // Must equal GL_DRIVER_UUID_EXT.
    uint8_t driver_uuid[16];
} TouchupExport;

// What `touchup_target_export_semaphores` reports: opaque file descriptors for GL_EXT_semaphore_fd. The
// host imports each or closes it.
typedef struct {
    // `touchup_target_hand_over` signals this one, and OpenGL waits for it.
    int32_t ready_fd;
    // OpenGL signals this one, and `touchup_target_take_back` waits for it.
    int32_t done_fd;
} TouchupExportedSemaphores;

// A path as the host's arrays, which the call copies. Start from TOUCHUP_PATH_DATA_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // TouchupVerb values. With none, straight lines join the points.
    const uint8_t *verbs;
    // The number of verbs.
    size_t verb_count;
    // If not 0, the last subpath is closed. Default: 0.
    uint32_t closed;
    // The points that the verbs take, in order.
    const TouchupPoint *points;
    // The number of points.
    size_t point_count;
    // The stride of `points`.
    size_t point_stride;
} TouchupPathData;

// What `touchup_path_get_info` reports.
typedef struct {
    // The number of verbs.
    size_t verb_count;
    // The number of points.
    size_t point_count;
    // A rectangle that holds the path; zeros if it has no points.
    TouchupBounds bounds;
} TouchupPathInfo;

// A gradient, an image or a pattern, for the `paint` of a draw's options. It never changes, and needs
// no renderer. It lies in the coordinates of the shape that it paints.
//
// Ownership: the host's, until `touchup_paint_destroy`. Scenes that use it keep it alive.
//
// Threads: any number at once.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupPaint;

// Start from TOUCHUP_STROKE_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupCap. Default: butt.
    uint32_t cap;
    // A TouchupJoin. Default: miter.
    uint32_t join;
    // The longest miter, in stroke widths, as in SVG. Default: 4.
    double miter_limit;
    // From the shape's coordinates to the scene's; it scales the width too. Default: identity.
    TouchupTransform transform;
    // The lengths of a dash, a gap, a dash and so on, as in SVG. The call copies them.
    const double *dash;
    // The number of those lengths. Default: 0, a solid stroke.
    size_t dash_count;
    // How far into the pattern each subpath starts. Default: 0.
    double dash_offset;
    // What to paint with. The draw's colour multiplies it, so white leaves it as it is. Default: the null
    // handle, for the colour alone.
    TouchupPaint paint;
    // With 0, a pixel is painted wholly if its centre is inside, and otherwise not at all. Default: 1.
    uint32_t antialias;
    // A TouchupBlendMode, which acts only within the shape. Default: normal.
    uint32_t blend;
    // A TouchupWidthUnits. Default: the scene's.
    uint32_t width_units;
    // Must be 0.
    uint32_t reserved;
} TouchupStrokeOptions;

// A place on a path.
typedef struct {
    // Where it is.
    TouchupPoint point;
    // The way that the path runs there, with a length of 1. It is 0 on a path without length.
    TouchupPoint direction;
} TouchupPathSample;

// A radius for each corner of a rectangle.
typedef struct {
    double top_left;
    double top_right;
    double bottom_right;
    double bottom_left;
} TouchupCornerRadii;

// Rows of pixels, top row first. Start from TOUCHUP_IMAGE_DATA_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The top left pixel.
    const void *pixels;
    // The bytes at `pixels`. The last row needs no padding.
    size_t length;
    // The bytes from one row to the next, or 0 for rows without padding.
    size_t stride;
    // A TouchupPixelFormat. Default: RGBA8.
    uint32_t format;
    // A TouchupAlphaMode. Default: straight, as image files have it.
    uint32_t alpha;
    // What the values mean. Default: zeros.
    TouchupColorSpace color_space;
    // Must be 0.
    uint32_t reserved;
} TouchupImageData;

// What `touchup_image_get_info` reports.
typedef struct {
    // In pixels.
    uint32_t width;
    // In pixels.
    uint32_t height;
} TouchupImageInfo;

// Says that Touchup no longer reads a buffer. It is called once for each call that lent the buffer
// and succeeded, as a call of the host's returns, on that call's thread. It may call Touchup.
typedef void (*TouchupReleaseCallback)(void *user_data);

// The rows of one plane, top row first.
typedef struct {
    // The top left sample.
    const void *data;
    // The bytes at `data`. The last row needs no padding.
    size_t length;
    // The bytes from one row to the next, or 0 for rows without padding.
    size_t stride;
} TouchupPlane;

// A whole picture in a TouchupPlanarFormat. Start from TOUCHUP_PLANAR_DATA_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The planes, in the format's order.
    const TouchupPlane *planes;
    // As many as the format has.
    size_t plane_count;
    // A TouchupPlanarFormat. Default: NV12.
    uint32_t format;
    // A TouchupYuvMatrix. Default: BT.709.
    uint32_t matrix;
    // A TouchupYuvRange. Default: limited.
    uint32_t range;
    // A TouchupChromaSiting. Default: left.
    uint32_t siting;
    // What the RGB values mean. Default: zeros.
    TouchupColorSpace color_space;
    // Must be 0.
    uint32_t reserved;
} TouchupPlanarData;

// A gradient's colour at one offset.
typedef struct {
    // From 0 to 1, and no less than that of the stop before.
    float offset;
    // The colour there.
    TouchupColor color;
} TouchupStop;

// Start from TOUCHUP_GRADIENT_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupExtend. Default: pad.
    uint32_t extend;
    // 1 mixes colours premultiplied, as CSS does, and 0 straight, as SVG does. Default: 1.
    uint32_t premultiplied;
    // From the gradient's coordinates to the shape's. Default: identity.
    TouchupTransform transform;
    // 1 adds a fine pattern, which hides the bands that rounding to the target's steps leaves. Default: 0.
    uint32_t dither;
    // Must be 0.
    uint32_t reserved;
} TouchupGradientOptions;

// How an image or a pattern covers the plane. Start from TOUCHUP_TILING_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The TouchupExtend across. Default: repeat.
    uint32_t extend_x;
    // The TouchupExtend down. Default: repeat.
    uint32_t extend_y;
    // A TouchupSampling. Default: bilinear.
    uint32_t sampling;
    // Must be 0.
    uint32_t reserved;
    // From the image's pixels, or the pattern's coordinates, to the shape's. Default: identity.
    TouchupTransform transform;
} TouchupTilingOptions;

// Start from TOUCHUP_BOX_SHADOW_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // From the rectangle's coordinates to the scene's. Default: identity.
    TouchupTransform transform;
    // A TouchupBlendMode. With plus, the shadow is a glow. Default: normal.
    uint32_t blend;
    // Not 0 to leave the box itself out, so that no shadow shows through a translucent window. Default: 0.
    uint32_t hollow;
    // Added to `radius`, for each corner. As in CSS, the sums shrink by one factor until no two overlap.
    // Default: zeros.
    TouchupCornerRadii radii;
    // How far the shadow lies from the box. Default: (0, 0).
    TouchupPoint offset;
    // How much larger than the box the shadow is on each side, before its blur. Default: 0.
    double spread;
} TouchupBoxShadowOptions;

// SVG's feConvolveMatrix. Its cells are pixels of the target. Start from TOUCHUP_CONVOLUTION_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // `columns` times `rows` numbers, row by row. The last weighs the top left neighbour.
    const float *kernel;
    // Default: 3.
    uint32_t columns;
    // Default: 3.
    uint32_t rows;
    // The column, among the neighbours, of the pixel that is computed. Default: -1, for the middle.
    int32_t target_x;
    // Its row, likewise.
    int32_t target_y;
    // What the sum is divided by. Default: 0, for the kernel's sum, or for 1 if that is 0.
    float divisor;
    // What is then added. Default: 0.
    float bias;
    // A TouchupEdgeMode. Default: duplicate.
    uint32_t edges;
    // 1 keeps alpha, and convolves only the straight colours. Default: 0.
    uint32_t keep_alpha;
} TouchupConvolution;

// A function of one channel. Zeros give the identity.
typedef struct {
    // A TouchupFunctionKind.
    uint32_t kind;
    // For a gamma.
    float amplitude;
    // For a gamma.
    float exponent;
    // For a gamma.
    float offset;
    // For a table, or a discrete function.
    const float *values;
    // The number of those.
    size_t value_count;
} TouchupTransferFunction;

// SVG's feTurbulence. Start from TOUCHUP_TURBULENCE_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The cycles of the first octave in one of the layer's units, across and down. Default: 0.
    TouchupPoint frequency;
    // Default: 1.
    uint32_t octaves;
    // Picks the noise. Default: 0.
    int32_t seed;
    // 1 sums signed noise, which looks like clouds, and 0 its magnitude. Default: 0.
    uint32_t fractal;
    // 1 makes the noise join up with itself at the edges of the node's region. Default: 0.
    uint32_t stitch;
} TouchupTurbulence;

// SVG's feDiffuseLighting and feSpecularLighting. The z axis points at the viewer, and angles are in
// radians. Start from TOUCHUP_LIGHTING_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupLight. Default: distant.
    uint32_t light;
    // The height of an opaque pixel, in pixels of the target. Default: 1.
    float height;
    // What the reflected light is multiplied by. Default: 1.
    float strength;
    // The exponent of a highlight, which is transparent where it is dark. Default: 0, for an opaque,
    // matt surface.
    float shininess;
    // From the x axis towards the y axis. Default: 0.
    double azimuth;
    // Up from the plane. Default: 0.
    double elevation;
    // Default: the origin.
    double position[3];
    // Default: the origin.
    double target[3];
    // The angle from its axis at which a spot ends. Default: 2, which leaves all that lies ahead.
    double cone;
    // A spot falls off by the cosine of that angle, raised to this. Default: 1.
    float focus;
    // Must be 0.
    uint32_t reserved;
} TouchupLighting;

// One step of a filter, as in SVG. Start from TOUCHUP_FILTER_NODE_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupPrimitive. Default: blur.
    uint32_t primitive;
    // 1 works on linear light, as SVG's filters do, and 0 on sRGB values. Default: 0.
    uint32_t linear;
    // An earlier node's index, or a TouchupFilterInput. Default: previous.
    int32_t input;
    // What `input` is put onto, given likewise. Default: the source.
    int32_t bottom;
    // What a merge stacks, each given likewise.
    const int32_t *inputs;
    // The number of those.
    size_t input_count;
    // The standard deviations across and down. Default: 0.
    TouchupPoint sigma;
    // Default: 0.
    TouchupPoint offset;
    // Default: black.
    TouchupColor color;
    // Four rows of five, which take straight red, green, blue, alpha and 1. Default: zeros.
    float matrix[20];
    // Default: zeros.
    float k[4];
    // A TouchupBlendMode. Default: normal.
    uint32_t blend;
    // 1 cuts the node's result to `region`. Default: 0.
    uint32_t has_region;
    // See `has_region`.
    TouchupBounds region;
    // Across and down. Default: 0.
    TouchupPoint radius;
    // Default: 0.
    double scale;
    // A TouchupChannel. Default: red.
    uint32_t channel_x;
    // A TouchupChannel. Default: green.
    uint32_t channel_y;
    // Default: zeros.
    TouchupBounds tile;
    // Default: the null handle.
    TouchupScene picture;
    // Default: NULL.
    const TouchupConvolution *convolution;
    // Four, for straight red, green, blue and alpha. Default: NULL.
    const TouchupTransferFunction *functions;
    // Default: NULL.
    const TouchupTurbulence *turbulence;
    // Default: NULL.
    const TouchupLighting *lighting;
} TouchupFilterNode;

// What `touchup_scene_get_info` reports.
typedef struct {
    // 1 if nothing is recorded.
    uint32_t empty;
    // A rectangle that holds all that the scene draws; zeros if it draws nothing.
    TouchupBounds bounds;
} TouchupSceneInfo;

// A layer is filtered, masked, faded, and blended within its clip. Start from
// TOUCHUP_LAYER_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // Fades the layer as one picture, from 0 to 1. Default: 1.
    float alpha;
    // The TouchupFillRule of `clip`. Default: non-zero.
    uint32_t clip_rule;
    // Only what lies inside this shows. Default: the null handle, for no clip.
    TouchupPath clip;
    // From the coordinates of `clip` to the scene's. Default: identity.
    TouchupTransform clip_transform;
    // A TouchupBlendMode. An operator such as copy acts on the whole clip. Default: normal.
    uint32_t blend;
    // The TouchupMaskMode of `mask`. Default: alpha.
    uint32_t mask_mode;
    // The layer shows through a snapshot of this. Default: the null handle, for no mask.
    TouchupScene mask;
    // What is done to the layer's pixels. Default: the null handle.
    TouchupFilter filter;
    // What is done first to the pixels under the layer, within its clip. Default: the null handle.
    TouchupFilter backdrop;
    // 1 hides what lies under the layer from blends and backdrops inside it, as fading, blending,
    // masking and filtering do anyway. Default: 0.
    uint32_t isolate;
    // Must be 0.
    uint32_t reserved;
} TouchupLayerOptions;

// Start from TOUCHUP_FILL_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupFillRule. Default: non-zero.
    uint32_t rule;
    // From the shape's coordinates to the scene's. Default: identity.
    TouchupTransform transform;
    // What to paint with. The draw's colour multiplies it, so white leaves it as it is. Default: the null
    // handle, for the colour alone.
    TouchupPaint paint;
    // With 0, a pixel is painted wholly if its centre is inside, and otherwise not at all. Default: 1.
    uint32_t antialias;
    // A TouchupBlendMode, which acts only within the shape. Default: normal.
    uint32_t blend;
} TouchupFillOptions;

// A stroke around each item of a batch or each instance, drawn right after that one's fill. Start from
// TOUCHUP_EDGES_INIT.
//
// Each array is NULL or has an element for each item, which the call copies.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A colour for each.
    const TouchupColor *colors;
    // The stride of `colors`.
    size_t color_stride;
    // A width for each. An instance's own scale and transform do not apply to it.
    const double *widths;
    // The stride of `widths`.
    size_t width_stride;
    // The width of all, where `widths` is NULL. Default: 1.
    double width;
    // The colour of all, where `colors` is NULL. Default: black.
    TouchupColor color;
    // How they are stroked. Its transform must be the identity, since the fill's applies. Default: NULL.
    const TouchupStrokeOptions *options;
} TouchupEdges;

// Copies of one thing, drawn in order. Start from TOUCHUP_INSTANCES_INIT.
//
// Each array is NULL or has `count` elements, which the call copies. A copy is transformed, then
// scaled, then moved to its position, skipping the steps that have no array.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The number of copies.
    size_t count;
    // A transform for each.
    const TouchupTransform *transforms;
    // The stride of `transforms`.
    size_t transform_stride;
    // A scale for each, about the origin.
    const double *scales;
    // The stride of `scales`.
    size_t scale_stride;
    // Where the origin of each goes.
    const TouchupPoint *positions;
    // The stride of `positions`.
    size_t position_stride;
    // A colour for each. It paints a path, and multiplies the colours of a scene.
    const TouchupColor *colors;
    // The stride of `colors`.
    size_t color_stride;
    // The colour of all, where `colors` is NULL. Default: white, which leaves a scene as it is.
    TouchupColor color;
    // For `touchup_scene_fill_instances` only: a stroke after each. Default: NULL, for none.
    const TouchupEdges *edges;
} TouchupInstances;

// Start from TOUCHUP_IMAGE_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // A TouchupSampling. Default: bilinear.
    uint32_t sampling;
    // From 0 to 1. Default: 1.
    float opacity;
    // From the rectangle's coordinates to the scene's. Default: identity.
    TouchupTransform transform;
    // The rectangle of the image that is drawn. No pixel wholly outside it shows, at any scale.
    // Default: NULL, for all.
    const TouchupBounds *source;
    // What the image's colours are multiplied by. Default: white.
    TouchupColor tint;
    // A TouchupBlendMode, which acts only within the rectangle. Default: normal.
    uint32_t blend;
    // Must be 0.
    uint32_t reserved;
} TouchupImageOptions;

// A width for each side of a rectangle.
typedef struct {
    double left;
    double top;
    double right;
    double bottom;
} TouchupInsets;

// How one TouchupPathData divides into paths that are drawn apart, in order. Start from
// TOUCHUP_BATCH_INIT.
//
// Each array has `count` elements, which the call copies. `colors` and `widths` may be NULL.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The number of paths.
    size_t count;
    // How many of the verbs each takes. They add up to all of them, and each path starts with a move.
    const size_t *verb_counts;
    // A colour for each.
    const TouchupColor *colors;
    // The stride of `colors`.
    size_t color_stride;
    // For strokes only: a width for each, in place of the call's.
    const double *widths;
    // The stride of `widths`.
    size_t width_stride;
    // The colour of all, where `colors` is NULL. Default: black.
    TouchupColor color;
    // For fills only: a stroke after each. Default: NULL, for none.
    const TouchupEdges *edges;
    // For fills only. If not 0, paths that share an edge leave no pale line between them. The batch is then
    // blended as one picture, in which the alphas of overlapping paths add up. Default: 0.
    uint32_t seamless;
    // Must be 0.
    uint32_t reserved;
} TouchupBatch;

// Triangles from back to front, as the host's arrays. Start from TOUCHUP_MESH_INIT.
//
// The call copies only the vertices from the least index to the greatest, so many draws can share
// one large array. For an array of structs, point at the first one's fields and give its size as
// each stride.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The number of vertices.
    size_t vertex_count;
    // Each vertex's position.
    const void *positions;
    // The stride of `positions`.
    size_t position_stride;
    // Each vertex's place in the image, as two floats from 0 to 1. Read only if there is an image.
    const void *uvs;
    // The stride of `uvs`.
    size_t uv_stride;
    // Each vertex's colour, which multiplies the image's. May be NULL.
    const void *colors;
    // The stride of `colors`.
    size_t color_stride;
    // Three for each triangle, tightly packed.
    const void *indices;
    // The number of indices.
    size_t index_count;
    // A TouchupPositionType. Default: float.
    uint32_t position_type;
    // A TouchupColorType. Default: RGBA8.
    uint32_t color_type;
    // A TouchupIndexType. Default: 32 bits.
    uint32_t index_type;
    // Must be 0.
    uint32_t reserved;
    // The colour of all, where `colors` is NULL. Default: white, which leaves the image as it is.
    TouchupColor color;
} TouchupMesh;

// Start from TOUCHUP_MESH_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // What the triangles show. Default: the null handle, for their colours alone.
    TouchupImage image;
    // The image's TouchupExtend. Default: pad.
    uint32_t extend;
    // The image's TouchupSampling. Default: bilinear.
    uint32_t sampling;
    // From the positions' coordinates to the scene's. Default: identity.
    TouchupTransform transform;
    // What the triangles show in place of an image, in the positions' coordinates. Their colours multiply
    // it. Default: the null handle.
    TouchupPaint paint;
    // With 1, the outer edge is antialiased, and the triangles are blended as one picture. Default: 0.
    uint32_t antialias;
    // A TouchupBlendMode, which acts only within the triangles. Default: normal.
    uint32_t blend;
} TouchupMeshOptions;

// What a generic font family stands for.
typedef struct {
    // "serif", "sans-serif", "monospace", "cursive" or "fantasy".
    const char *generic;
    // Such as "Noto Serif".
    const char *family;
} TouchupSvgFamily;

// Start from TOUCHUP_SVG_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The width to scale it to. With `height` too, it is made as large as fits both, in its own
    // proportions. Default: 0, for none.
    double width;
    // The height to scale it to. Default: 0, for none.
    double height;
    // The folder outside which no image is read. Paths start there, or else beside the document's
    // file. Default: NULL, with which a file reads only inside its own folder, and bytes read none.
    const char *resource_dir;
    // Folders or files of fonts, which come before the system's.
    const char *const *font_dirs;
    // The number of `font_dirs`. Default: 0.
    size_t font_dir_count;
    // What generic families stand for.
    const TouchupSvgFamily *families;
    // The number of `families`. Default: 0.
    size_t family_count;
    // For text that names no family. Default: NULL, for "serif".
    const char *default_family;
    // What `systemLanguage` is compared with, as in "de, en". Default: NULL, for "en".
    const char *languages;
    // Not 0 to let its text use the system's fonts, which are found once. Default: 1.
    uint32_t system_fonts;
    // Not 0 to prefer the dark colour scheme, in `@media` and `light-dark()`. Default: 0.
    uint32_t prefers_dark;
} TouchupSvgOptions;

// An SVG document that has been read: its drawing, its size and its warnings. It needs no renderer.
//
// Ownership: the host's, until `touchup_svg_destroy`. Scenes keep what they need.
//
// Threads: any. It never changes.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupSvg;

// What `touchup_svg_get_info` reports.
typedef struct {
    // After scaling.
    double width;
    // After scaling.
    double height;
    // Not 0 if something is left out, or drawn otherwise than the document asks.
    uint64_t warning_count;
} TouchupSvgInfo;

// Start from TOUCHUP_DOCUMENT_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The pixels to a unit, in the images that stand for what the format cannot express. Default: 2.
    double resolution;
    // The units to an inch of a PDF's page. Default: 72.
    double dpi;
} TouchupDocumentOptions;

// A PDF or an SVG that has been written: its bytes, and which parts became images. It needs no renderer.
//
// Ownership: the host's, until `touchup_document_destroy`.
//
// Threads: any. It never changes.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupDocument;

// A part of a page that became an image.
typedef struct {
    // The box around it, in the scene's coordinates.
    TouchupBounds bounds;
    // Its page, counting from 0.
    uint32_t page;
    // A TouchupRasterCause.
    uint32_t cause;
} TouchupRasterized;

// One face of a TrueType or OpenType file. It needs no renderer.
//
// Ownership: the host's, until `touchup_font_destroy`. Scenes that use it keep it alive.
//
// Threads: any number at once.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupFont;

// A glyph that `touchup_font_shape` has placed.
typedef struct {
    // Its index in the font.
    uint32_t id;
    // Its origin, from the start of the baseline.
    TouchupPoint position;
} TouchupGlyph;

// One step of a walk. Its handles and pointers end when the callback returns, and it must not destroy them.
// Fields that its kind does not use are zero, or the identity. Later versions add fields at the end.
typedef struct {
    // A TouchupStepKind.
    uint32_t kind;
    // A TouchupFillRule.
    uint32_t rule;
    // The draw's tag, or that of the nearest tagged draw around it.
    uint64_t tag;
    // What is filled or stroked, or a group's clip.
    TouchupPath path;
    // From the path, the glyphs or the pixels to the scene. Transforms do not nest.
    TouchupTransform transform;
    // A TouchupInk.
    uint32_t ink;
    // A group's, from 0 to 1.
    float opacity;
    // The ink's colour.
    TouchupColor color;
    // A gradient's stops, whose colours mix straight.
    const TouchupStop *stops;
    // The number of `stops`.
    size_t stop_count;
    // Where the gradient starts.
    TouchupPoint start;
    // Where it ends.
    TouchupPoint end;
    // The radius of its first circle.
    double start_radius;
    // The radius of its last.
    double end_radius;
    // From the gradient's coordinates to the scene's.
    TouchupTransform ink_transform;
    // A stroke's width.
    double width;
    // Its longest miter, in widths.
    double miter_limit;
    // A TouchupCap.
    uint32_t cap;
    // A TouchupJoin.
    uint32_t join;
    // The lengths of its dashes and gaps.
    const double *dash;
    // The number of those lengths.
    size_t dash_count;
    // How far into them each subpath starts.
    double dash_offset;
    // A text's font.
    TouchupFont font;
    // The size of its em.
    double font_size;
    // Its glyphs, from left to right.
    const TouchupGlyph *glyphs;
    // The number of `glyphs`.
    size_t glyph_count;
    // What they stand for, in reading order. It has no NUL.
    const char *text;
    // The bytes of `text`.
    size_t text_length;
    // An image's straight RGBA8, without padding. Each draw of one image has the same address.
    const uint8_t *pixels;
    // Its columns.
    uint32_t image_width;
    // Its rows.
    uint32_t image_height;
    // 0 if its enlarged pixels are to stay squares.
    uint32_t smooth;
    // 1 if it stands for a part of the scene that no other step can express.
    uint32_t rasterized;
    // A TouchupRasterCause, if it does.
    uint32_t cause;
    // A TouchupBlendMode for a group, which is never an operator.
    uint32_t blend;
    // 1 if the group must start on nothing. If not, it may.
    uint32_t isolated;
    // A TouchupMaskMode.
    uint32_t mask_mode;
} TouchupStep;

// Takes one step of a walk, and returns 0 to go on. It may call Touchup.
typedef uint32_t (*TouchupStepCallback)(void *user_data, const TouchupStep *step);

// What `touchup_font_get_info` reports.
typedef struct {
    // Glyph ids are below this.
    uint32_t glyph_count;
    // Which face of its file it is.
    uint32_t index;
    // 1 if it has glyphs with colours of their own, as emoji fonts do.
    uint32_t has_color;
    // The size that it is hinted at, or 0.
    float hinted_size;
    // Its contrast for small text.
    float contrast;
} TouchupFontInfo;

// What `touchup_font_get_metrics` reports. The three add up to the distance between baselines.
typedef struct {
    // How far a line reaches above its baseline.
    double ascent;
    // How far it reaches below.
    double descent;
    // The space between lines.
    double line_gap;
} TouchupFontMetrics;

// A value for an OpenType feature, or for an axis of a variable font.
typedef struct {
    // Four ASCII characters and a NUL, such as "tnum" or "wght".
    const char *tag;
    // For a feature: 0 is off, 1 is on, and more picks an alternate.
    double value;
} TouchupFontSetting;

// A range over which a variable font varies.
typedef struct {
    // Its name, such as "wght", with a NUL.
    char tag[8];
    // Its least value.
    double min_value;
    // Its value in the file's default instance.
    double default_value;
    // Its greatest value.
    double max_value;
    // Its value in this font.
    double value;
} TouchupFontAxis;

// Start from TOUCHUP_FONT_COLLECTION_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // Not 0 to include the system's fonts, which takes a while. Default: 1.
    uint32_t system_fonts;
    // Leave it 0.
    uint32_t reserved;
} TouchupFontCollectionOptions;

// Fonts by family, for paragraphs to choose from and fall back on. It needs no renderer.
//
// Ownership: the host's, until `touchup_font_collection_destroy`. Paragraphs keep what they need.
//
// Threads: any. Paragraphs are created one at a time from each collection.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupFontCollection;

// Start from TOUCHUP_TEXT_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // From the text's coordinates to the scene's. Default: identity.
    TouchupTransform transform;
    // Where `touchup_scene_draw_text` writes how many characters the font lacks, which show as its
    // missing-glyph box. Default: NULL.
    size_t *out_missing_count;
    // What to paint with. The draw's colour multiplies it, so white leaves it as it is. Default: the null
    // handle, for the colour alone.
    TouchupPaint paint;
    // With 0, a pixel is painted wholly if its centre is inside, and otherwise not at all. Default: 1.
    uint32_t antialias;
    // A TouchupBlendMode, which acts only within the glyphs. Default: normal.
    uint32_t blend;
} TouchupTextOptions;

// Placed glyphs as the host's arrays, which the call copies. Start from TOUCHUP_GLYPH_RUN_INIT.
//
// For an array of TouchupGlyph, point at the first one's two fields and give both strides as
// `sizeof(TouchupGlyph)`.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The number of glyphs.
    size_t count;
    // Each glyph's index in the font.
    const uint32_t *ids;
    // The stride of `ids`.
    size_t id_stride;
    // Each glyph's origin, on its baseline.
    const TouchupPoint *positions;
    // The stride of `positions`.
    size_t position_stride;
} TouchupGlyphRun;

// How a stretch of text looks. Start from TOUCHUP_TEXT_STYLE_INIT, or from a copy of another.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // The first font to try, with its variations. Default: the null handle, for none.
    TouchupFont font;
    // The families to try next, as in CSS: "Inter, sans-serif". Default: NULL, for none.
    const char *family;
    // Units to the em. Default: 14.
    double font_size;
    // From 1 to 1000, where 700 is bold. Default: 0, for that of `font`, or else 400.
    float weight;
    // A TouchupFontStyle. Default: normal.
    uint32_t style;
    // Default: black.
    TouchupColor color;
    // Not 0 for a line under it. Default: 0.
    uint32_t underline;
    // Not 0 for a line through it. Default: 0.
    uint32_t strikethrough;
    // Added after each letter. Default: 0.
    double letter_spacing;
    // The height of its lines, as a multiple of `font_size`. Default: 0, for the font's own.
    double line_height;
    // A BCP 47 tag such as "ja", which picks regional forms and fallback fonts. Default: NULL.
    const char *language;
    // OpenType features.
    const TouchupFontSetting *features;
    // The number of `features`. Default: 0.
    size_t feature_count;
    // Axes, for whichever fonts have them.
    const TouchupFontSetting *variations;
    // The number of `variations`. Default: 0.
    size_t variation_count;
    // What to paint with, in the coordinates that the paragraph is drawn in. `color` multiplies it, so
    // set that to white. Default: the null handle, for the colour alone.
    TouchupPaint paint;
} TouchupTextStyle;

// Some bytes of a paragraph's text, with a style that replaces the paragraph's.
typedef struct {
    // Its first byte.
    size_t start;
    // The byte after its last.
    size_t end;
    // Its whole style.
    const TouchupTextStyle *style;
} TouchupTextSpan;

// Start from TOUCHUP_PARAGRAPH_OPTIONS_INIT.
typedef struct {
    // Set by the initialiser.
    size_t size;
    // Where lines wrap. Default: TOUCHUP_NO_WRAP.
    double width;
    // A TouchupTextAlign, within `width` or else the longest line. Default: start.
    uint32_t align;
    // A TouchupTextDirection. Default: auto.
    uint32_t direction;
    // The pixels to a unit that it will be shown at. With it, lines are whole pixels high, and
    // glyphs are hinted for each view's scale. Default: 0, for no hinting.
    double hinting;
    // Where they overlap, the later one counts.
    const TouchupTextSpan *spans;
    // The number of `spans`. Default: 0.
    size_t span_count;
} TouchupParagraphOptions;

// Text that is shaped and broken into lines. Its top left corner is the origin, and offsets into
// its text are in bytes. It needs no renderer.
//
// Ownership: the host's, until `touchup_paragraph_destroy`. Scenes do not need it.
//
// Threads: any number at once. `touchup_paragraph_set_width` waits for the others.
typedef struct {
    // Opaque; 0 is the null handle.
    uint64_t id;
} TouchupParagraph;

// What `touchup_paragraph_get_metrics` reports.
typedef struct {
    // Of its longest line, without trailing spaces.
    double width;
    // Of all its lines.
    double height;
    // The least width that breaks no word.
    double min_width;
    // The least width that wraps no line.
    double max_width;
    // Where its first baseline is.
    double baseline;
} TouchupParagraphMetrics;

// Some bytes of a text.
typedef struct {
    // The first.
    size_t start;
    // The one after the last.
    size_t end;
} TouchupTextRange;

// One line of a paragraph.
typedef struct {
    // Its bytes, with trailing spaces and its line break.
    TouchupTextRange range;
    // Its box, without trailing spaces.
    TouchupBounds bounds;
    // Where its baseline is.
    double baseline;
} TouchupTextLine;

// A place between characters.
typedef struct {
    // The bytes before it.
    size_t offset;
    // Not 0 if it keeps to the character before it. Where a line wraps or the direction changes,
    // one offset has two places.
    uint32_t upstream;
} TouchupTextPosition;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The message of the last call that failed on this thread, in UTF-8, or "" if none has.
//
// It names the function and the argument. Touchup owns the string, which lasts until the thread
// ends or another of its calls fails. Calls that succeed leave it alone.
const char *touchup_last_error(void);

// The name of a TouchupStatus, such as "TOUCHUP_STATUS_OK", or "unknown status". A static string.
const char *touchup_status_name(uint32_t status);

// The version of the library that is running, packed like TOUCHUP_VERSION.
uint32_t touchup_version(void);

// The version of the library that is running, as "major.minor.patch". A static string.
const char *touchup_version_string(void);

// Sends the whole process's log, from errors down to `max_level` (a TouchupLogLevel), to `callback`.
//
// NULL turns the log off, as it is at first: Touchup never prints. A call that is returning on
// another thread at this moment may still give one message to the previous callback.
TouchupStatus touchup_log_set_callback(TouchupLogCallback callback, uint32_t max_level, void *user_data);

// Saves bytes, such as an encoded scene, as every `_save_` function does: if it fails, a file
// that was there is left as it was. Symbolic links are followed, and the old file's owner and
// permissions stay. A device or a pipe is written directly.
TouchupStatus touchup_file_write(const char *file_name, const void *data, size_t length);

// Opens a device. Pass TOUCHUP_VERSION as `version`, so that a library too old for the program
// says so here.
TouchupStatus touchup_renderer_create(uint32_t version,
                                      const TouchupRendererOptions *options,
                                      TouchupRenderer *out_renderer);

// Ends the handle. The device closes once its canvases and targets are destroyed too.
TouchupStatus touchup_renderer_destroy(TouchupRenderer renderer);

// Reports the back end and the device. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_renderer_get_info(TouchupRenderer renderer,
                                        TouchupRendererInfo *out_info,
                                        size_t out_size);

// Reports memory and submissions as they stand now, without waiting for the GPU. `out_size` is
// `sizeof *out_metrics`.
TouchupStatus touchup_renderer_get_metrics(TouchupRenderer renderer,
                                           TouchupFrameMetrics *out_metrics,
                                           size_t out_size);

// Reports the host memory that prepared chunks take, which `host_cache_budget` is compared
// with. It waits for a frame on another thread.
TouchupStatus touchup_renderer_get_host_cache_bytes(TouchupRenderer renderer, uint64_t *out_bytes);

// Reads the monotonic clock that the timestamps of TouchupFrameMetrics are on.
TouchupStatus touchup_renderer_get_time(TouchupRenderer renderer, uint64_t *out_ns);

// Draws `scene` over `background` into exactly the pixels of `target` that `damage` covers.
//
// The rectangles may overlap, be empty or stick out. NULL with TOUCHUP_WHOLE_TARGET draws
// everything, and a count of 0 nothing. `frame` receives the report, and may be the null handle.
TouchupStatus touchup_renderer_submit(TouchupRenderer renderer,
                                      TouchupScene scene,
                                      TouchupTarget target,
                                      const TouchupRect *damage,
                                      size_t damage_count,
                                      TouchupColor background,
                                      const TouchupRenderOptions *options,
                                      TouchupFrame frame);

// As `touchup_renderer_submit`, over the pixels that the target holds, which blends and backdrops see too.
//
// For TOUCHUP_WHOLE_TARGET, the box around the scene is painted. The target cannot be a host's Vulkan
// image, nor have a colour transform.
TouchupStatus touchup_renderer_submit_over(TouchupRenderer renderer,
                                           TouchupScene scene,
                                           TouchupTarget target,
                                           const TouchupRect *damage,
                                           size_t damage_count,
                                           const TouchupRenderOptions *options,
                                           TouchupFrame frame);

// Says whether the frame with this submission id has finished, without waiting.
TouchupStatus touchup_renderer_poll(TouchupRenderer renderer, uint64_t submission_id, bool *out_finished);

// Waits until the frame with this submission id has finished, or gives TOUCHUP_STATUS_TIMEOUT
// after `timeout_ns`, which may be TOUCHUP_WAIT_FOREVER.
TouchupStatus touchup_renderer_wait(TouchupRenderer renderer, uint64_t submission_id, uint64_t timeout_ns);

// The name of each route, counting from 0, as a static string; NULL after the last. A route is a
// faster way through one stage of the GPU back end, which never changes a byte.
const char *touchup_route_name(uint32_t index);

// The name of a GPU stage, as a static string; NULL if no stage has this id. Ids run from 1 to 32,
// and TouchupOffscreenRenderTiming has a stage's figures at index `id - 1`.
const char *touchup_stage_name(uint32_t id);

// Sets the TouchupRouteMode of the route with this name, for later frames.
TouchupStatus touchup_renderer_set_route(TouchupRenderer renderer, const char *route_name, uint32_t mode);

// Gives the TouchupRouteMode of the route with this name.
TouchupStatus touchup_renderer_get_route(TouchupRenderer renderer,
                                         const char *route_name,
                                         uint32_t *out_mode);

// Waits for the frames in flight, and frees all memory but the targets'. Later frames prepare again
// what they paint.
TouchupStatus touchup_renderer_trim(TouchupRenderer renderer);

// Ends the worker threads of every renderer that has no work for them, and waits until they are gone.
// Each renderer starts new ones when it needs them.
//
// It is for a host that must have only one thread when it forks. A GPU's driver has threads of its own,
// which stay.
TouchupStatus touchup_threads_stop_idle(void);

// Collects the timing of one of the newest 1,024 profiled frames, without waiting. While the frame
// is in flight, `*out_ready` is false and `*out_timing` is left alone. `out_size` is
// `sizeof *out_timing`.
TouchupStatus touchup_renderer_poll_timing(TouchupRenderer renderer,
                                           uint64_t submission_id,
                                           bool *out_ready,
                                           TouchupOffscreenRenderTiming *out_timing,
                                           size_t out_size);

// Lists the bytes of a JSON trace of the newest 1,024 profiled frames, which Perfetto opens. No NUL
// ends it. It grows when a frame in flight finishes.
TouchupStatus touchup_renderer_encode_trace(TouchupRenderer renderer,
                                            uint8_t *out_bytes,
                                            size_t capacity,
                                            size_t *out_count);

// Writes that trace to a file.
TouchupStatus touchup_renderer_save_trace(TouchupRenderer renderer, const char *file_name);

// Reports how far the pipelines are. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_renderer_get_pipeline_info(TouchupRenderer renderer,
                                                 TouchupPipelineInfo *out_info,
                                                 size_t out_size);

// Creates a file descriptor that polls readable once the frame with this submission id has finished,
// or the device is lost. The host closes it, at any time, and need not read it. Unix only.
TouchupStatus touchup_renderer_create_completion_fd(TouchupRenderer renderer,
                                                    uint64_t submission_id,
                                                    int32_t *out_fd);

// Moves the renderer to a new device or to the CPU: after TOUCHUP_STATUS_DEVICE_LOST or
// TOUCHUP_STATUS_OUT_OF_MEMORY, or at any other time. `backend` is a TouchupBackend, and `vulkan` a host's
// device or NULL. The renderer's other options stay as they were.
//
// Every handle stays valid. All targets but host memory lose their pixels, which a canvas's next render
// paints again. An exported target must be exported again, and a Vulkan image updated in whole. Once this
// has returned, and so have the calls that ran beside it, Touchup holds nothing of the old device.
TouchupStatus touchup_renderer_recover(TouchupRenderer renderer,
                                       uint32_t backend,
                                       const TouchupVulkanDevice *vulkan);

// Loses the renderer's device, so that a host can test its recovery. It does nothing on the CPU.
TouchupStatus touchup_renderer_lose_device(TouchupRenderer renderer);

// Sets how long each wait for the GPU inside a render, a read or any other call may take, before that call
// gives TOUCHUP_STATUS_TIMEOUT. At first it is TOUCHUP_WAIT_FOREVER. `touchup_renderer_wait` has its own.
TouchupStatus touchup_renderer_set_timeout(TouchupRenderer renderer, uint64_t timeout_ns);

// Stops the renderer's renders that are under way on other threads. They soon give TOUCHUP_STATUS_CANCELLED,
// and leave their damage pending. This never waits, and does not affect a render that starts later.
TouchupStatus touchup_renderer_cancel(TouchupRenderer renderer);

// The name of each limit on what Touchup accepts, counting from 0, as a static string; NULL after the last.
const char *touchup_limit_name(uint32_t index);

// Reads the limit with this name, such as "target_size": the most that is accepted.
TouchupStatus touchup_limit_get(const char *limit_name, double *out_value);

// Creates a target of `width` by `height` pixels.
TouchupStatus touchup_target_create(TouchupRenderer renderer,
                                    uint32_t width,
                                    uint32_t height,
                                    const TouchupTargetOptions *options,
                                    TouchupTarget *out_target);

// Destroys a target made by `touchup_target_create`. Frames in flight still finish.
TouchupStatus touchup_target_destroy(TouchupTarget target);

// Reports the size and the format. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_target_get_info(TouchupTarget target, TouchupTargetInfo *out_info, size_t out_size);

// Makes the next canvas render into this target repaint `rects`, or everything for NULL with
// TOUCHUP_WHOLE_TARGET. Call it after something else has drawn there.
TouchupStatus touchup_target_invalidate(TouchupTarget target, const TouchupRect *rects, size_t rect_count);

// Copies the pixels inside `rects` from an offscreen target, or all of them for NULL with
// TOUCHUP_WHOLE_TARGET. It waits for frames in flight, and leaves the rest of `pixels` alone.
TouchupStatus touchup_target_read(TouchupTarget target,
                                  const TouchupRect *rects,
                                  size_t rect_count,
                                  TouchupPixels pixels);

// Brings the host's copy of an offscreen target up to date, copying only what frames after the
// submission id `since` wrote. Pass 0 at first, and then what `out_since` received.
TouchupStatus touchup_target_read_changes(TouchupTarget target,
                                          uint64_t since,
                                          TouchupPixels pixels,
                                          uint64_t *out_since);

// Lists what frames after the submission id `since` wrote, as rectangles that do not overlap:
// everything for 0, or for an id too old to be remembered.
TouchupStatus touchup_target_get_damage(TouchupTarget target,
                                        uint64_t since,
                                        TouchupRect *out_rects,
                                        size_t capacity,
                                        size_t *out_count);

// Encodes an offscreen target as a PNG in memory. Asking only for the count encodes it too.
TouchupStatus touchup_target_encode_png(TouchupTarget target,
                                        uint8_t *out_bytes,
                                        size_t capacity,
                                        size_t *out_count);

// Writes an offscreen target, as its last render left it, to a PNG file. See `touchup_file_write`.
TouchupStatus touchup_target_save_png(TouchupTarget target, const char *file_name);

// Creates an image with a copy of the pixels that reading the target gives. On the GPU back end they stay
// on the GPU, without a wait, and only the target's renderer can draw them.
TouchupStatus touchup_target_create_image(TouchupTarget target, TouchupImage *out_image);

// Brings an image from `touchup_target_create_image` up to date. Only what has changed is copied, and
// canvases repaint only where that shows.
TouchupStatus touchup_target_update_image(TouchupTarget target, TouchupImage image);

// Creates a frame that reports zeros until a render fills it.
TouchupStatus touchup_frame_create(TouchupFrame *out_frame);

// Destroys the report. The render that it describes is not affected.
TouchupStatus touchup_frame_destroy(TouchupFrame frame);

// Reports the submission id and the size of the damage. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_frame_get_info(TouchupFrame frame, TouchupFrameInfo *out_info, size_t out_size);

// Lists the pixels that the render wrote, as rectangles that do not overlap, in the buffer's
// coordinates.
TouchupStatus touchup_frame_get_damage(TouchupFrame frame,
                                       TouchupRect *out_rects,
                                       size_t capacity,
                                       size_t *out_count);

// Lists the pixels that differ from the view's previous frame, whichever target that was in: the damage
// to pass on to a display. For a submit they are the caller's. They too do not overlap, and are in the
// buffer's coordinates.
TouchupStatus touchup_frame_get_changes(TouchupFrame frame,
                                        TouchupRect *out_rects,
                                        size_t capacity,
                                        size_t *out_count);

// Reports memory and submissions as they stood when the render returned. `out_size` is
// `sizeof *out_metrics`.
TouchupStatus touchup_frame_get_metrics(TouchupFrame frame,
                                        TouchupFrameMetrics *out_metrics,
                                        size_t out_size);

// Reports where a render that was profiled and waited for spent its time, and fails for any other.
// `out_size` is `sizeof *out_timing`.
TouchupStatus touchup_frame_get_timing(TouchupFrame frame,
                                       TouchupOffscreenRenderTiming *out_timing,
                                       size_t out_size);

// Creates an empty canvas of `width` by `height` pixels.
TouchupStatus touchup_canvas_create(TouchupRenderer renderer,
                                    uint32_t width,
                                    uint32_t height,
                                    const TouchupCanvasOptions *options,
                                    TouchupCanvas *out_canvas);

// Destroys the canvas, and ends the handles of its chunks, its views and its own target.
TouchupStatus touchup_canvas_destroy(TouchupCanvas canvas);

// Reports the size, the background and the view. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_canvas_get_info(TouchupCanvas canvas, TouchupCanvasInfo *out_info, size_t out_size);

// Gives the canvas's own offscreen target: always the same handle, which follows a resize and ends
// with the canvas.
TouchupStatus touchup_canvas_get_target(TouchupCanvas canvas, TouchupTarget *out_target);

// Sets the transform from canvas coordinates to pixels, to pan or zoom.
TouchupStatus touchup_canvas_set_view(TouchupCanvas canvas, TouchupTransform transform);

// Sets what lies under all chunks.
TouchupStatus touchup_canvas_set_background(TouchupCanvas canvas, TouchupColor background);

// Changes the size in pixels of the canvas and of its own target.
TouchupStatus touchup_canvas_resize(TouchupCanvas canvas, uint32_t width, uint32_t height);

// Adds a chunk that shows a snapshot of `scene`, in front of its siblings.
TouchupStatus touchup_canvas_add(TouchupCanvas canvas,
                                 TouchupScene scene,
                                 const TouchupChunkOptions *options,
                                 TouchupChunk *out_chunk);

// Adds an empty group in front of its siblings. Its transform, visibility, clip and opacity apply
// to all below it.
TouchupStatus touchup_canvas_add_group(TouchupCanvas canvas,
                                       const TouchupChunkOptions *options,
                                       TouchupChunk *out_chunk);

// Lists the pixels that the next render into `target` would write, without rendering. `target` is
// the null handle for the canvas's own.
TouchupStatus touchup_canvas_get_pending_damage(TouchupCanvas canvas,
                                                TouchupTarget target,
                                                TouchupRect *out_rects,
                                                size_t capacity,
                                                size_t *out_count);

// Repaints what has changed since `target` last showed this canvas.
//
// `target` is the null handle for the canvas's own. `frame` receives the report, and may be the
// null handle. If the render fails, its damage stays pending for the next.
TouchupStatus touchup_canvas_render(TouchupCanvas canvas,
                                    TouchupTarget target,
                                    const TouchupRenderOptions *options,
                                    TouchupFrame frame);

// Copies the canvas's content, with every edit so far, into `pixels` in a TouchupPixelFormat and a
// TouchupAlphaMode. No target changes, and the next render still reports the damage of those edits.
TouchupStatus touchup_canvas_read(TouchupCanvas canvas,
                                  uint32_t format,
                                  uint32_t alpha,
                                  TouchupPixels pixels);

// Encodes what `touchup_canvas_read` gives as a PNG in memory. Asking only for the count encodes it too.
TouchupStatus touchup_canvas_encode_png(TouchupCanvas canvas,
                                        uint8_t *out_bytes,
                                        size_t capacity,
                                        size_t *out_count);

// Writes what `touchup_canvas_read` gives to a PNG file, as `touchup_file_write` does.
TouchupStatus touchup_canvas_save_png(TouchupCanvas canvas, const char *file_name);

// Adds a view of `width` by `height` upright pixels: before a target's output transform.
TouchupStatus touchup_canvas_add_view(TouchupCanvas canvas,
                                      uint32_t width,
                                      uint32_t height,
                                      const TouchupViewOptions *options,
                                      TouchupView *out_view);

// Removes the view, frees what was prepared for it alone, and ends its handle.
TouchupStatus touchup_view_remove(TouchupView view);

// Reports the size, the background and the transform. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_view_get_info(TouchupView view, TouchupViewInfo *out_info, size_t out_size);

// Sets the transform from canvas coordinates to upright pixels.
TouchupStatus touchup_view_set_transform(TouchupView view, TouchupTransform transform);

// Sets what lies under all chunks.
TouchupStatus touchup_view_set_background(TouchupView view, TouchupColor background);

// Changes the size in upright pixels. Its targets keep theirs, so make new ones.
TouchupStatus touchup_view_resize(TouchupView view, uint32_t width, uint32_t height);

// As `touchup_canvas_hit_test`, in this view's upright pixels.
TouchupStatus touchup_view_hit_test(TouchupView view,
                                    TouchupPoint point,
                                    double tolerance,
                                    TouchupHit *out_hit,
                                    size_t out_size);

// Lists the pixels that the next render into `target` would write, without an age or a cap.
TouchupStatus touchup_view_get_pending_damage(TouchupView view,
                                              TouchupTarget target,
                                              TouchupRect *out_rects,
                                              size_t capacity,
                                              size_t *out_count);

// Repaints what has changed since `target` last showed this view. Turned upright, the target must
// have the view's size. The rest is as in `touchup_canvas_render`.
TouchupStatus touchup_view_render(TouchupView view,
                                  TouchupTarget target,
                                  const TouchupRenderOptions *options,
                                  TouchupFrame frame);

// Lists every chunk that draws within `tolerance` of a point, the topmost first. Both are in the pixels of
// `view`, or for the null handle of the canvas's own.
TouchupStatus touchup_canvas_hit_test_all(TouchupCanvas canvas,
                                          TouchupView view,
                                          TouchupPoint point,
                                          double tolerance,
                                          TouchupHit *out_hits,
                                          size_t capacity,
                                          size_t *out_count);

// Lists the chunks with a scene that have ink inside `area`, from back to front. With `contained`, only those
// that have none outside it. The path is filled by the non-zero rule, in the pixels of `view`, or for the null
// handle of the canvas's own.
TouchupStatus touchup_canvas_get_chunks_in(TouchupCanvas canvas,
                                           TouchupView view,
                                           TouchupPath area,
                                           bool contained,
                                           TouchupChunk *out_chunks,
                                           size_t capacity,
                                           size_t *out_count);

// Lists the chunks of the group `parent`, or for the null handle of the top level, from back to front.
TouchupStatus touchup_canvas_get_children(TouchupCanvas canvas,
                                          TouchupChunk parent,
                                          TouchupChunk *out_chunks,
                                          size_t capacity,
                                          size_t *out_count);

// Creates a scene that draws what `view` shows, or for the null handle the canvas's own, with its size and
// background. The chunks beyond its edges are in it too.
TouchupStatus touchup_scene_create_from_canvas(TouchupCanvas canvas,
                                               TouchupView view,
                                               TouchupScene *out_scene);

// Gives a new handle to a copy of the chunk's scene, for the host to destroy, or the null handle for a group.
TouchupStatus touchup_chunk_get_scene(TouchupChunk chunk, TouchupScene *out_scene);

// Reports the box around what the chunk and its visible descendants draw, in the canvas's coordinates, or
// zeros if that is nothing. It is cut by the chunk's own clip, and not by its groups'.
TouchupStatus touchup_chunk_get_bounds(TouchupChunk chunk, TouchupBounds *out_bounds);

// Gives the chunk a number of the host's, which `touchup_chunk_get_info` reports.
TouchupStatus touchup_chunk_set_host_id(TouchupChunk chunk, uint64_t host_id);

// Sets whether hit tests and `touchup_canvas_get_chunks_in` find the chunk and those below it. Its erasers
// count either way.
TouchupStatus touchup_chunk_set_hittable(TouchupChunk chunk, bool hittable);

// Removes the chunk and all below it, and ends their handles.
TouchupStatus touchup_chunk_remove(TouchupChunk chunk);

// Reports its parent and how it is shown. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_chunk_get_info(TouchupChunk chunk, TouchupChunkInfo *out_info, size_t out_size);

// Makes the chunk show a snapshot of `scene` instead.
TouchupStatus touchup_chunk_replace(TouchupChunk chunk, TouchupScene scene);

// Sets the transform from the chunk's coordinates to its parent's.
TouchupStatus touchup_chunk_set_transform(TouchupChunk chunk, TouchupTransform transform);

// Sets the transform from the chunk's coordinates to its parent's, with perspective.
TouchupStatus touchup_chunk_set_projection(TouchupChunk chunk, TouchupProjection projection);

// Fades the chunk and all below it as one picture, from 0 (unseen) to 1. That fades its backdrops too.
TouchupStatus touchup_chunk_set_opacity(TouchupChunk chunk, float opacity);

// Sets whether the chunk's content starts on nothing, so that its erasers, blends and backdrops stay inside it.
TouchupStatus touchup_chunk_set_isolated(TouchupChunk chunk,
                                         bool isolated);

// Shows or hides the chunk and all below it.
TouchupStatus touchup_chunk_set_visible(TouchupChunk chunk, bool visible);

// Sets the chunk's TouchupSnapping. Chunks below it do not inherit this. It does nothing under a rotation,
// or below a chunk in perspective.
TouchupStatus touchup_chunk_set_snapping(TouchupChunk chunk, uint32_t snapping);

// Sets the chunk's snapping to TOUCHUP_SNAPPING_EDGES, or turns it off.
TouchupStatus touchup_chunk_set_snapped(TouchupChunk chunk, bool snapped);

// Clips the chunk and all below it to `path`, in the chunk's coordinates. The null handle removes
// the clip.
TouchupStatus touchup_chunk_set_clip(TouchupChunk chunk, TouchupPath path, const TouchupClipOptions *options);

// Clips the chunk and all below it to a rectangle, in the chunk's coordinates.
TouchupStatus touchup_chunk_set_clip_rect(TouchupChunk chunk, TouchupBounds rect);

// Sets the TouchupBlendMode by which the chunk and all below it combine with what lies under them.
//
// A group that blends or filters is prepared as one, so an edit inside takes time for each chunk in it.
TouchupStatus touchup_chunk_set_blend(TouchupChunk chunk, uint32_t blend);

// Filters the chunk and all below it, before its clip and opacity. The null handle removes the filter.
TouchupStatus touchup_chunk_set_filter(TouchupChunk chunk, TouchupFilter filter);

// Gives a new handle to the chunk's filter, for the host to destroy, or the null handle if it has none.
TouchupStatus touchup_chunk_get_filter(TouchupChunk chunk, TouchupFilter *out_filter);

// Moves the chunk to the front of the group `parent`, or of the top level for the null handle.
TouchupStatus touchup_chunk_set_parent(TouchupChunk chunk, TouchupChunk parent);

// Moves the chunk to a TouchupPosition among its siblings. `sibling` is the one to go above or
// below, and the null handle for the front and the back.
TouchupStatus touchup_chunk_reorder(TouchupChunk chunk, uint32_t position, TouchupChunk sibling);

// Reports what a device needs for a renderer to borrow it. `out_size` is `sizeof *out_requirements`.
TouchupStatus touchup_vulkan_get_requirements(TouchupVulkanRequirements *out_requirements, size_t out_size);

// Creates an image for `touchup_image_update_vulkan`, of zeros until then. The renderer must borrow
// the host's device, and only it can draw the image. `vulkan_format` and `alpha` are as in
// TouchupVulkanImageOptions.
TouchupStatus touchup_image_create_vulkan(TouchupRenderer renderer,
                                          uint32_t width,
                                          uint32_t height,
                                          uint32_t vulkan_format,
                                          uint32_t alpha,
                                          TouchupImage *out_image);

// The same, for pixels in a colour space.
TouchupStatus touchup_image_create_vulkan_in(TouchupRenderer renderer,
                                             uint32_t width,
                                             uint32_t height,
                                             uint32_t vulkan_format,
                                             uint32_t alpha,
                                             TouchupColorSpace color_space,
                                             TouchupImage *out_image);

// The same, with all options.
TouchupStatus touchup_image_create_vulkan_with(TouchupRenderer renderer,
                                               uint32_t width,
                                               uint32_t height,
                                               const TouchupVulkanImageOptions *options,
                                               TouchupImage *out_image);

// Has the GPU copy `rects` from a VkImage, or all of it for NULL with TOUCHUP_WHOLE_TARGET. Canvases
// repaint only where they show.
//
// It does not wait. The VkImage is free again once `access` signals, or once the submission is
// complete. `out_submission_id` may be NULL.
TouchupStatus touchup_image_update_vulkan(TouchupImage image,
                                          TouchupRenderer renderer,
                                          const TouchupRect *rects,
                                          size_t rect_count,
                                          const TouchupVulkanAccess *access,
                                          uint64_t *out_submission_id);

// Has frames sample a VkImage where it is, without a copy of it. `rects` say where it differs from what
// `image` showed. After each change to it, lend it again. `image` needs the usage SAMPLED, and
// `new_layout` must be SHADER_READ_ONLY_OPTIMAL or GENERAL.
//
// The loan lasts until the next one, an update, `touchup_image_release_buffer` or `touchup_image_destroy`.
// Whenever a frame that draws `image` is rendered during the loan, the VkImage must be in `new_layout`, and
// must live until that frame is complete. A later frame that draws `image` is refused until it has pixels again.
TouchupStatus touchup_image_lend_vulkan(TouchupImage image,
                                        TouchupRenderer renderer,
                                        const TouchupRect *rects,
                                        size_t rect_count,
                                        const TouchupVulkanAccess *access,
                                        uint64_t *out_submission_id);

// Lists the formats and modifiers of the dma-bufs that a renderer takes. The CPU takes linear ones.
TouchupStatus touchup_renderer_get_dmabuf_formats(TouchupRenderer renderer,
                                                  TouchupDmabufFormat *out_formats,
                                                  size_t capacity,
                                                  size_t *out_count);

// Imports a dma-buf. That takes time, so do it once for each buffer.
TouchupStatus touchup_dmabuf_import(TouchupRenderer renderer,
                                    const TouchupDmabufLayout *layout,
                                    TouchupDmabuf *out_dmabuf);

// Closes Touchup's descriptors. Frames and updates in flight still finish, and images keep their pixels.
TouchupStatus touchup_dmabuf_destroy(TouchupDmabuf dmabuf);

// Creates an image with a copy of a dma-buf's pixels. On the GPU back end they stay on the GPU, and only
// that renderer can draw them.
TouchupStatus touchup_image_create_from_dmabuf(TouchupDmabuf dmabuf,
                                               const TouchupDmabufImageOptions *options,
                                               TouchupImage *out_image);

// Copies `rects`, or everything for NULL with TOUCHUP_WHOLE_TARGET, into an image that was made from a
// dma-buf of the same size and format. Up to 2 pixels around each rectangle of YUV are copied too.
//
// The GPU does not wait. It leaves a fence on the buffer, and `touchup_renderer_create_sync_file` gives
// another, for explicit synchronisation.
TouchupStatus touchup_image_update_dmabuf(TouchupImage image,
                                          TouchupDmabuf dmabuf,
                                          const TouchupRect *rects,
                                          size_t rect_count,
                                          const TouchupDmabufImageOptions *options);

// Creates a sync_file that is signalled once all frames and updates so far are complete. KMS can wait on
// it. The host owns it, and closes it.
//
// The CPU has none to give, nor have some drivers. The call then waits, and gives -1.
TouchupStatus touchup_renderer_create_sync_file(TouchupRenderer renderer, int32_t *out_fd);

// Gives a target a copy of a colour transform, or with NULL none. A canvas's next render repaints all of
// it, and so must the next submit.
//
// An overlay, an exported target and a format of floats cannot have one.
TouchupStatus touchup_target_set_color_transform(TouchupTarget target,
                                                 const TouchupColorTransform *transform);

// Creates a target whose frames are shown in a window of `width` by `height` pixels. The renderer
// must be on a GPU of its own. Of the options, `alpha` and `transform` apply: what lies behind the
// window shows through where the window system allows, unless `alpha` is opaque.
TouchupStatus touchup_target_create_window(TouchupRenderer renderer,
                                           const TouchupWindow *window,
                                           uint32_t width,
                                           uint32_t height,
                                           const TouchupTargetOptions *options,
                                           TouchupTarget *out_target);

// Follows a window to a new size in pixels. Resize the canvas too.
TouchupStatus touchup_target_resize_window(TouchupTarget target, uint32_t width, uint32_t height);

// Sets a window's TouchupPresentMode, which is FIFO at first.
TouchupStatus touchup_target_set_present_mode(TouchupTarget target, uint32_t mode);

// Opens a new file descriptor for the memory of an exported target. `out_size` is `sizeof *out_export`.
TouchupStatus touchup_target_export(TouchupTarget target, TouchupExport *out_export, size_t out_size);

// Opens new file descriptors for the two semaphores of an exported target. It gives UNSUPPORTED if
// the driver cannot. `out_size` is `sizeof *out_semaphores`.
TouchupStatus touchup_target_export_semaphores(TouchupTarget target,
                                               TouchupExportedSemaphores *out_semaphores,
                                               size_t out_size);

// Passes an exported target to OpenGL, in GL_LAYOUT_GENERAL_EXT: signals `ready` once the frames so
// far are complete. It does not wait. Renders into the target are refused until it is taken back.
TouchupStatus touchup_target_hand_over(TouchupTarget target);

// Has the GPU wait for `done` before any later frame. OpenGL must have waited for `ready`, signalled
// `done` with GL_LAYOUT_GENERAL_EXT, and flushed. It does not wait.
TouchupStatus touchup_target_take_back(TouchupTarget target);

// Reads a colour of CSS Color Level 4, such as "tomato", "#f634" or "hsl(9 100% 64%)". It may
// lie outside sRGB. `length` may be TOUCHUP_NUL_TERMINATED.
TouchupStatus touchup_color_parse(const char *css, size_t length, TouchupColor *out_color);

// Gives the colour that has these components in a colour space. They are relative to white, so
// `white_nits` matters only to PQ.
TouchupStatus touchup_color_convert(TouchupColor components,
                                    TouchupColorSpace space,
                                    TouchupColor *out_color);

// Creates a path from arrays of verbs and points.
TouchupStatus touchup_path_create(const TouchupPathData *data, TouchupPath *out_path);

// Creates a path from SVG path data, such as "M0 0 L90 0 L0 90 Z".
TouchupStatus touchup_path_create_svg(const char *svg_path, TouchupPath *out_path);

// Creates a rectangle.
TouchupStatus touchup_path_create_rect(TouchupBounds rect, TouchupPath *out_path);

// Creates a rectangle with round corners.
TouchupStatus touchup_path_create_rounded_rect(TouchupBounds rect, double radius, TouchupPath *out_path);

// Creates an ellipse whose axes lie along x and y.
TouchupStatus touchup_path_create_ellipse(TouchupPoint center,
                                          double radius_x,
                                          double radius_y,
                                          TouchupPath *out_path);

// Ends the handle. What was drawn with the path stays as it is.
TouchupStatus touchup_path_destroy(TouchupPath path);

// Reports the counts and the bounds. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_path_get_info(TouchupPath path, TouchupPathInfo *out_info, size_t out_size);

// Lists the path's TouchupVerb values.
TouchupStatus touchup_path_get_verbs(TouchupPath path,
                                     uint8_t *out_verbs,
                                     size_t capacity,
                                     size_t *out_count);

// Lists the path's points.
TouchupStatus touchup_path_get_points(TouchupPath path,
                                      TouchupPoint *out_points,
                                      size_t capacity,
                                      size_t *out_count);

// Creates a copy of a path with each point transformed.
TouchupStatus touchup_path_create_transformed(TouchupPath path,
                                              TouchupTransform transform,
                                              TouchupPath *out_path);

// Creates polygons that cover what a stroke does, when they are filled by the non-zero rule. They may
// overlap. Of `options`, only what shapes the stroke counts, and its width cannot be in pixels.
//
// They stray from its curves by at most `tolerance`, before the transform. With 0, that is 1/100,000 of
// the stroke's size.
TouchupStatus touchup_path_create_stroked(TouchupPath path,
                                          double width,
                                          const TouchupStrokeOptions *options,
                                          double tolerance,
                                          TouchupPath *out_path);

// Reports the length of all of a path's subpaths, with the lines that close them.
TouchupStatus touchup_path_get_length(TouchupPath path, double *out_length);

// Finds the places at `count` distances from a path's start, and writes as many. The gaps between
// subpaths do not count, and a distance beyond an end stops there.
TouchupStatus touchup_path_sample(TouchupPath path,
                                  const double *distances,
                                  size_t count,
                                  TouchupPathSample *out_samples);

// Creates the border of an area that is made from two. `operation` is a TouchupPathOperation, and `rule` is
// a TouchupFillRule that fills each of them. Curves stay curves, and either rule fills the result.
TouchupStatus touchup_path_create_combined(TouchupPath first,
                                           TouchupPath second,
                                           uint32_t operation,
                                           uint32_t rule,
                                           TouchupPath *out_path);

// Creates what a round pen covers on straight lines through `count` points, while its width changes evenly
// from each point's to the next. Fill it by the non-zero rule, since its parts overlap.
TouchupStatus touchup_path_create_variable_stroke(const TouchupPoint *points,
                                                  const double *widths,
                                                  size_t count,
                                                  TouchupPath *out_path);

// Creates a rectangle with a radius for each corner. As in CSS, they shrink together until they fit.
TouchupStatus touchup_path_create_rounded_corners(TouchupBounds rect,
                                                  TouchupCornerRadii radii,
                                                  TouchupPath *out_path);

// Creates a circle.
TouchupStatus touchup_path_create_circle(TouchupPoint center, double radius, TouchupPath *out_path);

// Creates part of an ellipse. Angles are in radians, from the x axis towards the y axis, on the circle
// that is stretched to make it. A sweep of a whole turn or more gives one turn, closed.
TouchupStatus touchup_path_create_arc(TouchupPoint center,
                                      double radius_x,
                                      double radius_y,
                                      double start_angle,
                                      double sweep_angle,
                                      TouchupPath *out_path);

// Creates the slice between such an arc and its centre. That of a whole turn is the ellipse.
TouchupStatus touchup_path_create_pie(TouchupPoint center,
                                      double radius_x,
                                      double radius_y,
                                      double start_angle,
                                      double sweep_angle,
                                      TouchupPath *out_path);

// Creates a line from `start` towards `corner`, and an arc that turns it onto the line from `corner`
// through `towards`, as `arcTo` does on an HTML canvas. If there is no turn or no radius, the line ends
// at `corner`.
TouchupStatus touchup_path_create_corner_arc(TouchupPoint start,
                                             TouchupPoint corner,
                                             TouchupPoint towards,
                                             double radius,
                                             TouchupPath *out_path);

// Decodes the bytes of a PNG, JPEG, GIF, WebP or BMP file: its first frame, turned upright. One that
// lacks pixels, as when it is cut off, gives TOUCHUP_STATUS_INVALID_DATA. A library built
// without the feature `svg` gives TOUCHUP_STATUS_UNSUPPORTED.
TouchupStatus touchup_image_create_from_encoded(const void *data, size_t length, TouchupImage *out_image);

// Creates an image from a copy of the host's pixels.
TouchupStatus touchup_image_create(uint32_t width,
                                   uint32_t height,
                                   const TouchupImageData *data,
                                   TouchupImage *out_image);

// Ends the handle. What was drawn with the image stays as it is. A buffer that it reads is released,
// after being copied if anything still draws it.
TouchupStatus touchup_image_destroy(TouchupImage image);

// Reports the size. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_image_get_info(TouchupImage image, TouchupImageInfo *out_info, size_t out_size);

// Replaces the pixels in `rect`, or all of them if it is NULL. `data` starts at the rectangle's
// corner, and is copied. Canvases repaint only where that part shows.
TouchupStatus touchup_image_update(TouchupImage image, const TouchupRect *rect, const TouchupImageData *data);

// Copies rectangles of a whole picture of the image's size, as one update. They may overlap, be empty
// or stick out, as a Wayland client's damage may. NULL with TOUCHUP_WHOLE_TARGET stands for all of it.
TouchupStatus touchup_image_update_rects(TouchupImage image,
                                         const TouchupRect *rects,
                                         size_t rect_count,
                                         const TouchupImageData *data);

// Creates an image that reads the host's pixels in place, without a copy.
//
// Lifetime: the pixels must stay readable until `release` is called. That happens inside the
// touchup_image_set_buffer, _update, _release_buffer or _destroy that ends the loan; or, if a render
// on another thread is reading them then, as that render returns. `release` may be NULL for a host
// that does not render meanwhile.
//
// The host may write to the pixels between the calls that read them, which are renders, encoding a
// scene and those above. It must then say where, with touchup_image_invalidate. They must not be
// the memory that a render writes.
TouchupStatus touchup_image_create_from_buffer(uint32_t width,
                                               uint32_t height,
                                               const TouchupImageData *data,
                                               TouchupReleaseCallback release,
                                               void *user_data,
                                               TouchupImage *out_image);

// Makes an image read another buffer of the same size, on the terms of
// touchup_image_create_from_buffer. It differs from the picture so far in `rects`, or anywhere for
// NULL with TOUCHUP_WHOLE_TARGET. The buffer before it is released.
TouchupStatus touchup_image_set_buffer(TouchupImage image,
                                       const TouchupImageData *data,
                                       const TouchupRect *rects,
                                       size_t rect_count,
                                       TouchupReleaseCallback release,
                                       void *user_data);

// Says that the host has written to `rects` of the buffer that an image reads, or to all of it for
// NULL with TOUCHUP_WHOLE_TARGET. Canvases repaint only where those parts show.
TouchupStatus touchup_image_invalidate(TouchupImage image, const TouchupRect *rects, size_t rect_count);

// Copies the pixels of the buffer that an image reads, and releases that. It does nothing to an
// image that has its own. It also ends the loan of a VkImage, whose pixels are not copied.
TouchupStatus touchup_image_release_buffer(TouchupImage image);

// Names the rectangles in which an image's alpha counts as full, as a Wayland client does. What
// lies under them is neither painted nor damaged, and a pixel there that is not opaque shows over
// black. They may overlap, be empty or stick out. An image that is opaque all over needs none.
TouchupStatus touchup_image_set_opaque_region(TouchupImage image,
                                              const TouchupRect *rects,
                                              size_t rect_count);

// Creates an opaque image from a copy of the host's planes. P010 keeps 16 bits a channel, and the others 8.
TouchupStatus touchup_image_create_from_planes(uint32_t width,
                                               uint32_t height,
                                               const TouchupPlanarData *data,
                                               TouchupImage *out_image);

// As `touchup_image_update_rects`, from planes. Chroma is interpolated, so up to 2 pixels around each
// rectangle are copied too.
TouchupStatus touchup_image_update_planes(TouchupImage image,
                                          const TouchupRect *rects,
                                          size_t rect_count,
                                          const TouchupPlanarData *data);

// Creates a gradient along a line.
TouchupStatus touchup_paint_create_linear_gradient(TouchupPoint start,
                                                   TouchupPoint end,
                                                   const TouchupStop *stops,
                                                   size_t stop_count,
                                                   const TouchupGradientOptions *options,
                                                   TouchupPaint *out_paint);

// Creates a gradient from one circle to another. For a plain one, give the same centre twice and a
// `start_radius` of 0.
TouchupStatus touchup_paint_create_radial_gradient(TouchupPoint start,
                                                   double start_radius,
                                                   TouchupPoint end,
                                                   double end_radius,
                                                   const TouchupStop *stops,
                                                   size_t stop_count,
                                                   const TouchupGradientOptions *options,
                                                   TouchupPaint *out_paint);

// Creates a gradient round a centre. Angles are in radians, from the x axis towards the y axis. Its
// seam is on the x axis if both lie from 0 to a full turn, and otherwise at `start_angle`.
TouchupStatus touchup_paint_create_sweep_gradient(TouchupPoint center,
                                                  double start_angle,
                                                  double end_angle,
                                                  const TouchupStop *stops,
                                                  size_t stop_count,
                                                  const TouchupGradientOptions *options,
                                                  TouchupPaint *out_paint);

// Creates a paint of an image, with its corner at the origin and a unit to a pixel.
TouchupStatus touchup_paint_create_image(TouchupImage image,
                                         const TouchupTilingOptions *options,
                                         TouchupPaint *out_paint);

// The same for a part of an image, as if that were an image of its own: nothing around it shows.
TouchupStatus touchup_paint_create_image_part(TouchupImage image,
                                              TouchupRect part,
                                              const TouchupTilingOptions *options,
                                              TouchupPaint *out_paint);

// Creates a paint of what a snapshot of `scene` has inside `tile`. It is drawn at the scale that it
// shows at.
TouchupStatus touchup_paint_create_pattern(TouchupScene scene,
                                           TouchupBounds tile,
                                           const TouchupTilingOptions *options,
                                           TouchupPaint *out_paint);

// Creates a paint like `paint`, with a further transform and its opacity multiplied by `opacity`.
TouchupStatus touchup_paint_create_variant(TouchupPaint paint,
                                           TouchupTransform transform,
                                           float opacity,
                                           TouchupPaint *out_paint);

// Ends the handle. What was drawn with the paint stays as it is.
TouchupStatus touchup_paint_destroy(TouchupPaint paint);

// Creates a Gaussian blur with the standard deviation `sigma`.
TouchupStatus touchup_filter_create_blur(double sigma, TouchupFilter *out_filter);

// Creates a filter that puts a picture over a blurred copy of its shape, moved by `offset`.
TouchupStatus touchup_filter_create_drop_shadow(TouchupPoint offset,
                                                double sigma,
                                                TouchupColor color,
                                                TouchupFilter *out_filter);

// Creates a filter from 20 floats: four rows of five, which take straight red, green, blue, alpha and
// 1. Wholly transparent pixels stay so.
TouchupStatus touchup_filter_create_color_matrix(const float *matrix, TouchupFilter *out_filter);

// Creates a filter that applies `first`, then `second`. Neither may have a region.
TouchupStatus touchup_filter_create_chain(TouchupFilter first,
                                          TouchupFilter second,
                                          TouchupFilter *out_filter);

// Ends the handle. What was drawn with the filter stays as it is.
TouchupStatus touchup_filter_destroy(TouchupFilter filter);

// Draws a rounded rectangle under a Gaussian blur with the standard deviation `sigma`, which is half
// of CSS's blur radius. It needs no layer, and costs far less than a filter.
TouchupStatus touchup_scene_draw_box_shadow(TouchupScene scene,
                                            TouchupBounds rect,
                                            double radius,
                                            double sigma,
                                            TouchupColor color,
                                            const TouchupBoxShadowOptions *options);

// Creates a filter from an array of nodes, the last of which gives the result. The source and every
// node are cut to `region`, which may be NULL.
TouchupStatus touchup_filter_create_graph(const TouchupFilterNode *nodes,
                                          size_t node_count,
                                          const TouchupBounds *region,
                                          TouchupFilter *out_filter);

// Creates an empty scene.
TouchupStatus touchup_scene_create(TouchupScene *out_scene);

// Creates a scene that starts as a snapshot of another.
TouchupStatus touchup_scene_clone(TouchupScene scene, TouchupScene *out_scene);

// Destroys the scene. Snapshots of it stay as they are.
TouchupStatus touchup_scene_destroy(TouchupScene scene);

// Empties the scene, to record it anew in the same memory. Snapshots of it stay as they are.
TouchupStatus touchup_scene_clear(TouchupScene scene);

// Reports the bounds. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_scene_get_info(TouchupScene scene, TouchupSceneInfo *out_info, size_t out_size);

// Opens a layer, which holds all that is drawn until its `touchup_scene_pop_layer`.
TouchupStatus touchup_scene_push_layer(TouchupScene scene, const TouchupLayerOptions *options);

// Opens a layer that only clips to a rectangle.
TouchupStatus touchup_scene_push_clip_rect(TouchupScene scene, TouchupBounds rect);

// Closes the newest open layer.
TouchupStatus touchup_scene_pop_layer(TouchupScene scene);

// Applies a transform to all that is drawn until its `touchup_scene_pop_transform`, inside any that
// are open already. Transforms and layers nest: the one that was pushed last is popped first.
TouchupStatus touchup_scene_push_transform(TouchupScene scene, TouchupTransform transform);

// Closes the newest open transform.
TouchupStatus touchup_scene_pop_transform(TouchupScene scene);

// Reports the product of the open transforms.
TouchupStatus touchup_scene_get_transform(TouchupScene scene, TouchupTransform *out_transform);

// Draws a snapshot of `source`, without copying its contents.
TouchupStatus touchup_scene_draw_scene(TouchupScene scene, TouchupScene source, TouchupTransform transform);

// Reports the width and height of its page, as an SVG has one, or two zeros if it has none.
TouchupStatus touchup_scene_get_size(TouchupScene scene, double *out_width, double *out_height);

// Gives it a page from the origin, or with two zeros none. That changes no draw. It is encoded with the
// scene, and cleared with it.
TouchupStatus touchup_scene_set_size(TouchupScene scene, double width, double height);

// Draws a snapshot of `source` in perspective. To do that to a mesh, draw it into `source`.
TouchupStatus touchup_scene_draw_scene_projected(TouchupScene scene,
                                                 TouchupScene source,
                                                 TouchupProjection projection);

// Fills a path given as arrays.
TouchupStatus touchup_scene_fill(TouchupScene scene,
                                 const TouchupPathData *data,
                                 TouchupColor color,
                                 const TouchupFillOptions *options);

// Fills a path, without copying it.
TouchupStatus touchup_scene_fill_path(TouchupScene scene,
                                      TouchupPath path,
                                      TouchupColor color,
                                      const TouchupFillOptions *options);

// Fills a path given as SVG path data, such as "M0 0 L90 0 L0 90 Z".
TouchupStatus touchup_scene_fill_svg_path(TouchupScene scene,
                                          const char *svg_path,
                                          TouchupColor color,
                                          const TouchupFillOptions *options);

// Fills a rectangle.
TouchupStatus touchup_scene_fill_rect(TouchupScene scene,
                                      TouchupBounds rect,
                                      TouchupColor color,
                                      const TouchupFillOptions *options);

// Fills a rectangle with round corners.
TouchupStatus touchup_scene_fill_rounded_rect(TouchupScene scene,
                                              TouchupBounds rect,
                                              double radius,
                                              TouchupColor color,
                                              const TouchupFillOptions *options);

// Fills a circle.
TouchupStatus touchup_scene_fill_circle(TouchupScene scene,
                                        TouchupPoint center,
                                        double radius,
                                        TouchupColor color,
                                        const TouchupFillOptions *options);

// Strokes a path given as arrays.
TouchupStatus touchup_scene_stroke(TouchupScene scene,
                                   const TouchupPathData *data,
                                   TouchupColor color,
                                   double width,
                                   const TouchupStrokeOptions *options);

// Strokes a path, without copying it.
TouchupStatus touchup_scene_stroke_path(TouchupScene scene,
                                        TouchupPath path,
                                        TouchupColor color,
                                        double width,
                                        const TouchupStrokeOptions *options);

// Strokes a path given as SVG path data, such as "M0 0 L90 0 L0 90 Z".
TouchupStatus touchup_scene_stroke_svg_path(TouchupScene scene,
                                            const char *svg_path,
                                            TouchupColor color,
                                            double width,
                                            const TouchupStrokeOptions *options);

// Strokes a rectangle.
TouchupStatus touchup_scene_stroke_rect(TouchupScene scene,
                                        TouchupBounds rect,
                                        TouchupColor color,
                                        double width,
                                        const TouchupStrokeOptions *options);

// Strokes a rectangle with round corners.
TouchupStatus touchup_scene_stroke_rounded_rect(TouchupScene scene,
                                                TouchupBounds rect,
                                                double radius,
                                                TouchupColor color,
                                                double width,
                                                const TouchupStrokeOptions *options);

// Strokes a circle.
TouchupStatus touchup_scene_stroke_circle(TouchupScene scene,
                                          TouchupPoint center,
                                          double radius,
                                          TouchupColor color,
                                          double width,
                                          const TouchupStrokeOptions *options);

// Fills `path` once for each instance. The transform of `options` applies last, to all.
TouchupStatus touchup_scene_fill_instances(TouchupScene scene,
                                           TouchupPath path,
                                           const TouchupInstances *instances,
                                           const TouchupFillOptions *options);

// Strokes `path` once for each instance, whose scale applies to `width` too. The transform of
// `options` applies last, to all.
TouchupStatus touchup_scene_stroke_instances(TouchupScene scene,
                                             TouchupPath path,
                                             const TouchupInstances *instances,
                                             double width,
                                             const TouchupStrokeOptions *options);

// Draws a snapshot of `source` once for each instance.
TouchupStatus touchup_scene_draw_scene_instances(TouchupScene scene,
                                                 TouchupScene source,
                                                 const TouchupInstances *instances);

// Draws an image, or a part of it, stretched over a rectangle.
TouchupStatus touchup_scene_draw_image(TouchupScene scene,
                                       TouchupImage image,
                                       TouchupBounds rect,
                                       const TouchupImageOptions *options);

// Draws a panel without seams. `slices`, in the image's pixels, cut it into corners, edges and a
// middle. The corners take the size of `borders`, which shrink together until they fit `rect`, and the
// rest is stretched between them.
TouchupStatus touchup_scene_draw_nine_slice(TouchupScene scene,
                                            TouchupImage image,
                                            TouchupBounds rect,
                                            TouchupInsets slices,
                                            TouchupInsets borders,
                                            const TouchupImageOptions *options);

// Draws a rectangle of `atlas` for each instance. `sources` has as many elements as there are instances.
// A sprite has its corner at the origin and a unit for each pixel, until its instance places it.
// `options` apply to all, and their `source` must be NULL.
TouchupStatus touchup_scene_draw_sprites(TouchupScene scene,
                                         TouchupImage atlas,
                                         const TouchupBounds *sources,
                                         size_t source_stride,
                                         const TouchupInstances *instances,
                                         const TouchupImageOptions *options);

// Fills each path of a batch, as that many calls to `touchup_scene_fill` would.
TouchupStatus touchup_scene_fill_batch(TouchupScene scene,
                                       const TouchupPathData *data,
                                       const TouchupBatch *batch,
                                       const TouchupFillOptions *options);

// Strokes each path of a batch, as that many calls to `touchup_scene_stroke` would.
TouchupStatus touchup_scene_stroke_batch(TouchupScene scene,
                                         const TouchupPathData *data,
                                         const TouchupBatch *batch,
                                         double width,
                                         const TouchupStrokeOptions *options);

// Draws triangles. A pixel belongs to the triangle that holds its centre, so neighbours meet without a
// seam.
TouchupStatus touchup_scene_draw_mesh(TouchupScene scene,
                                      const TouchupMesh *mesh,
                                      const TouchupMeshOptions *options);

// Creates the path around all that a mesh's triangles cover, by the non-zero rule. With it, a mesh can
// be a clip.
TouchupStatus touchup_path_create_mesh(const TouchupMesh *mesh, TouchupPath *out_path);

// Gives later draws and layers a tag, which hit tests report. A draw whose tag is 0, as at first,
// takes that of the layer or placed scene around it.
TouchupStatus touchup_scene_set_tag(TouchupScene scene, uint64_t tag);

// Reports the tag that the next draw gets.
TouchupStatus touchup_scene_get_tag(TouchupScene scene, uint64_t *out_tag);

// Finds what the scene draws within `tolerance` of a point. `out_size` is `sizeof *out_hit`.
TouchupStatus touchup_scene_hit_test(TouchupScene scene,
                                     TouchupPoint point,
                                     double tolerance,
                                     TouchupHit *out_hit,
                                     size_t out_size);

// Finds the topmost chunk that draws within `tolerance` of a point, both in the view's pixels. It sees
// every edit so far, rendered or not. `out_size` is `sizeof *out_hit`.
TouchupStatus touchup_canvas_hit_test(TouchupCanvas canvas,
                                      TouchupPoint point,
                                      double tolerance,
                                      TouchupHit *out_hit,
                                      size_t out_size);

// Reads the bytes of an SVG file, gzipped or not. It reads no file unless `options` name a folder.
// A library built without the feature `svg` gives TOUCHUP_STATUS_UNSUPPORTED.
TouchupStatus touchup_svg_create(const void *data,
                                 size_t length,
                                 const TouchupSvgOptions *options,
                                 TouchupSvg *out_svg);

// Reads an SVG's file, and the images that it names inside its folder or `resource_dir`.
TouchupStatus touchup_svg_create_from_file(const char *file_name,
                                           const TouchupSvgOptions *options,
                                           TouchupSvg *out_svg);

// Ends the handle.
TouchupStatus touchup_svg_destroy(TouchupSvg svg);

// Reports its size, and whether it has warnings.
TouchupStatus touchup_svg_get_info(TouchupSvg svg, TouchupSvgInfo *out_info, size_t out_size);

// Lists the bytes of its warnings. Each is a line of UTF-8 that ends with a NUL.
TouchupStatus touchup_svg_get_warnings(TouchupSvg svg,
                                       uint8_t *out_warnings,
                                       size_t capacity,
                                       size_t *out_count);

// Creates a scene of what an SVG draws, from the origin to its width and height.
TouchupStatus touchup_scene_create_from_svg(TouchupSvg svg, TouchupScene *out_scene);

// Encodes the scene, with its fonts, in the format of docs/format.md. Asking only for the count
// encodes it too.
TouchupStatus touchup_scene_encode(TouchupScene scene,
                                   uint8_t *out_bytes,
                                   size_t capacity,
                                   size_t *out_count);

// Creates a scene from the bytes of `touchup_scene_encode`. They are checked, so they may be
// untrusted: bad ones give TOUCHUP_STATUS_INVALID_DATA or TOUCHUP_STATUS_LIMIT_EXCEEDED.
TouchupStatus touchup_scene_create_from_bytes(const void *data, size_t length, TouchupScene *out_scene);

// As `touchup_scene_encode`, for an image as it is now.
TouchupStatus touchup_image_encode(TouchupImage image,
                                   uint8_t *out_bytes,
                                   size_t capacity,
                                   size_t *out_count);

// Creates an image from the bytes of `touchup_image_encode`, which may be untrusted.
TouchupStatus touchup_image_create_from_bytes(const void *data, size_t length, TouchupImage *out_image);

// As `touchup_scene_encode`, for a paint as it is now.
TouchupStatus touchup_paint_encode(TouchupPaint paint,
                                   uint8_t *out_bytes,
                                   size_t capacity,
                                   size_t *out_count);

// Creates a paint from the bytes of `touchup_paint_encode`, which may be untrusted.
TouchupStatus touchup_paint_create_from_bytes(const void *data, size_t length, TouchupPaint *out_paint);

// As `touchup_scene_encode`, for a filter as it is now.
TouchupStatus touchup_filter_encode(TouchupFilter filter,
                                    uint8_t *out_bytes,
                                    size_t capacity,
                                    size_t *out_count);

// Creates a filter from the bytes of `touchup_filter_encode`, which may be untrusted.
TouchupStatus touchup_filter_create_from_bytes(const void *data, size_t length, TouchupFilter *out_filter);

// Reports about how many bytes a scene's draws, fonts and images take in memory. What it uses twice counts
// once, and caches do not count.
TouchupStatus touchup_scene_get_memory_bytes(TouchupScene scene, size_t *out_bytes);

// Writes a PDF with a page for each of `count` scenes. A page has its scene's size, or else its bounds.
// A library built without the feature `export` gives TOUCHUP_STATUS_UNSUPPORTED.
TouchupStatus touchup_document_create_pdf(const TouchupScene *pages,
                                          size_t count,
                                          const TouchupDocumentOptions *options,
                                          TouchupDocument *out_document);

// Writes an SVG of a scene, as `touchup_document_create_pdf` does a page.
TouchupStatus touchup_document_create_svg(TouchupScene scene,
                                          const TouchupDocumentOptions *options,
                                          TouchupDocument *out_document);

// Ends the handle.
TouchupStatus touchup_document_destroy(TouchupDocument document);

// Lists the bytes of its file.
TouchupStatus touchup_document_get_bytes(TouchupDocument document,
                                         uint8_t *out_bytes,
                                         size_t capacity,
                                         size_t *out_count);

// Writes its file. If that fails, one that was there is left as it was.
TouchupStatus touchup_document_save(TouchupDocument document, const char *file_name);

// Lists the parts that became images.
TouchupStatus touchup_document_get_rasterized(TouchupDocument document,
                                              TouchupRasterized *out_parts,
                                              size_t capacity,
                                              size_t *out_count);

// Calls `callback` for each of the plain draws that a scene reduces to within its size, from back to front,
// so that a host can write a format of its own. If that returns other than 0, the walk ends with
// TOUCHUP_STATUS_CANCELLED.
TouchupStatus touchup_scene_walk(TouchupScene scene,
                                 const TouchupDocumentOptions *options,
                                 TouchupStepCallback callback,
                                 void *user_data);

// Creates a font from a copy of a file's bytes. `index` picks a face of a collection, and is 0
// otherwise.
TouchupStatus touchup_font_create(const void *data, size_t length, uint32_t index, TouchupFont *out_font);

// As `touchup_font_create`, reading the bytes from a file.
TouchupStatus touchup_font_create_from_file(const char *file_name, uint32_t index, TouchupFont *out_font);

// Ends the handle. What was drawn with the font stays as it is.
TouchupStatus touchup_font_destroy(TouchupFont font);

// Reports what does not depend on a size. `out_size` is `sizeof *out_info`.
TouchupStatus touchup_font_get_info(TouchupFont font, TouchupFontInfo *out_info, size_t out_size);

// Lists the bytes of its family's name, which ends with a NUL.
TouchupStatus touchup_font_get_family(TouchupFont font,
                                      uint8_t *out_name,
                                      size_t capacity,
                                      size_t *out_count);

// Lists the bytes of its file, as they were when it was created.
TouchupStatus touchup_font_get_data(TouchupFont font, uint8_t *out_data, size_t capacity, size_t *out_count);

// Reports the height of a line at `size` units to the em. `out_size` is `sizeof *out_metrics`.
TouchupStatus touchup_font_get_metrics(TouchupFont font,
                                       double size,
                                       TouchupFontMetrics *out_metrics,
                                       size_t out_size);

// Gives the width of the longest line that `touchup_scene_draw_text` would draw.
TouchupStatus touchup_font_measure(TouchupFont font,
                                   double size,
                                   const char *text,
                                   size_t length,
                                   double *out_advance);

// Lists the glyphs of one line of UTF-8, for `touchup_scene_draw_glyphs`. `out_advance` receives
// the line's width, and may be NULL.
TouchupStatus touchup_font_shape(TouchupFont font,
                                 double size,
                                 const char *text,
                                 size_t length,
                                 TouchupGlyph *out_glyphs,
                                 size_t capacity,
                                 size_t *out_count,
                                 double *out_advance);

// Creates a font that shares the file of `font`, with some of its axes moved. A value beyond an
// axis stops at its end.
TouchupStatus touchup_font_create_variation(TouchupFont font,
                                            const TouchupFontSetting *variations,
                                            size_t count,
                                            TouchupFont *out_font);

// Creates a font that shares the file of `font`, with outlines fitted to the pixel rows at `size`
// pixels to the em, or unhinted for 0. Where its text shows at another size, it is hinted for that one.
// Baselines move to the nearest line between two rows.
TouchupStatus touchup_font_create_hinted(TouchupFont font, double size, TouchupFont *out_font);

// Creates a font that shares the file of `font`, with darker small text. `contrast` is from 0, for none,
// to 1. At 1, stems are 0.4 px thicker wherever the text shows at up to 16 px to the em. That fades out
// by 36 px.
TouchupStatus touchup_font_create_with_contrast(TouchupFont font, float contrast, TouchupFont *out_font);

// Lists a font's axes, of which only a variable font has any.
TouchupStatus touchup_font_get_axes(TouchupFont font,
                                    TouchupFontAxis *out_axes,
                                    size_t capacity,
                                    size_t *out_count);

// Creates a collection. A library built without the feature `text` gives TOUCHUP_STATUS_UNSUPPORTED.
TouchupStatus touchup_font_collection_create(const TouchupFontCollectionOptions *options,
                                             TouchupFontCollection *out_fonts);

// Ends the handle.
TouchupStatus touchup_font_collection_destroy(TouchupFontCollection fonts);

// Adds each face of a font's file to its family. Text falls back on the families in this order,
// and then on the system's.
TouchupStatus touchup_font_collection_add(TouchupFontCollection fonts, TouchupFont font);

// Says which family a generic one of CSS stands for, such as "serif", "monospace" or "emoji".
TouchupStatus touchup_font_collection_set_generic(TouchupFontCollection fonts,
                                                  const char *generic,
                                                  const char *family);

// Creates a handle to the face of a family that is nearest to a weight, from 1 to 1000, and a
// TouchupFontStyle. `family` may be a generic one of CSS, such as "sans-serif".
TouchupStatus touchup_font_collection_find(TouchupFontCollection fonts,
                                           const char *family,
                                           float weight,
                                           uint32_t style,
                                           TouchupFont *out_font);

// Lists the bytes of its families' names, sorted. Each name ends with a NUL.
TouchupStatus touchup_font_collection_get_families(TouchupFontCollection fonts,
                                                   uint8_t *out_names,
                                                   size_t capacity,
                                                   size_t *out_count);

// Shapes and draws UTF-8 in one font, at `size` units to the em. Its first baseline starts at
// `origin`, and line breaks start others.
TouchupStatus touchup_scene_draw_text(TouchupScene scene,
                                      TouchupFont font,
                                      double size,
                                      const char *text,
                                      size_t length,
                                      TouchupPoint origin,
                                      TouchupColor color,
                                      const TouchupTextOptions *options);

// Draws glyphs that are already shaped, at `size` units to the em.
TouchupStatus touchup_scene_draw_glyphs(TouchupScene scene,
                                        TouchupFont font,
                                        double size,
                                        const TouchupGlyphRun *glyphs,
                                        TouchupColor color,
                                        const TouchupTextOptions *options);

// Strokes the outlines of what `touchup_scene_draw_text` draws. For outlined text, stroke it and then
// draw it.
TouchupStatus touchup_scene_stroke_text(TouchupScene scene,
                                        TouchupFont font,
                                        double size,
                                        const char *text,
                                        size_t length,
                                        TouchupPoint origin,
                                        TouchupColor color,
                                        double width,
                                        const TouchupStrokeOptions *options);

// Creates the outlines of what `touchup_scene_draw_text` draws, for the non-zero rule. The pictures of
// colour glyphs are left out.
TouchupStatus touchup_path_create_text(TouchupFont font,
                                       double size,
                                       const char *text,
                                       size_t length,
                                       TouchupPoint origin,
                                       TouchupPath *out_path);

// The same for one glyph or more that are already shaped.
TouchupStatus touchup_path_create_glyphs(TouchupFont font,
                                         double size,
                                         const TouchupGlyphRun *glyphs,
                                         TouchupPath *out_path);

// Lays out UTF-8. `style` may be NULL for the defaults. `fonts` may be the null handle, which
// leaves only the fonts that the styles name. A library built without the feature `text` gives
// TOUCHUP_STATUS_UNSUPPORTED.
TouchupStatus touchup_paragraph_create(TouchupFontCollection fonts,
                                       const char *text,
                                       size_t length,
                                       const TouchupTextStyle *style,
                                       const TouchupParagraphOptions *options,
                                       TouchupParagraph *out_paragraph);

// Ends the handle. What was drawn of the paragraph stays as it is.
TouchupStatus touchup_paragraph_destroy(TouchupParagraph paragraph);

// Breaks its lines anew, without shaping it again. `width` may be TOUCHUP_NO_WRAP.
TouchupStatus touchup_paragraph_set_width(TouchupParagraph paragraph, double width);

// Sets where tabs lead, from the start of a line: to the next of `count` rising `stops`, and after those
// to the next multiple of `interval`. A negative one is the default, 8 spaces. With 0, a tab there is as
// wide as a space.
TouchupStatus touchup_paragraph_set_tabs(TouchupParagraph paragraph,
                                         const double *stops,
                                         size_t count,
                                         double interval);

// Shows at most `count` lines, or all for 0. If text is left out, the last line ends before the text does.
// If `ellipsis` is not 0, that line is filled to the last letter that fits, and ends with an ellipsis.
TouchupStatus touchup_paragraph_set_max_lines(TouchupParagraph paragraph, size_t count, uint32_t ellipsis);

// Darkens its small text in later draws, as `touchup_font_create_with_contrast` does.
TouchupStatus touchup_paragraph_set_contrast(TouchupParagraph paragraph, float contrast);

// Reports its size. `out_size` is `sizeof *out_metrics`.
TouchupStatus touchup_paragraph_get_metrics(TouchupParagraph paragraph,
                                            TouchupParagraphMetrics *out_metrics,
                                            size_t out_size);

// Lists its lines, from the top. Even empty text has one.
TouchupStatus touchup_paragraph_get_lines(TouchupParagraph paragraph,
                                          TouchupTextLine *out_lines,
                                          size_t capacity,
                                          size_t *out_count);

// Lists the parts of its text that no font has. They show as missing-glyph boxes.
TouchupStatus touchup_paragraph_get_missing(TouchupParagraph paragraph,
                                            TouchupTextRange *out_ranges,
                                            size_t capacity,
                                            size_t *out_count);

// Gives where a caret stands: a box of no width, as high as its line.
TouchupStatus touchup_paragraph_get_caret(TouchupParagraph paragraph,
                                          TouchupTextPosition position,
                                          TouchupBounds *out_bounds);

// Gives the position nearest to a point, which may lie outside the paragraph.
TouchupStatus touchup_paragraph_get_position(TouchupParagraph paragraph,
                                             TouchupPoint point,
                                             TouchupTextPosition *out_position);

// Gives where a caret goes when a key moves it. `how` is a TouchupCaretMove.
TouchupStatus touchup_paragraph_move_caret(TouchupParagraph paragraph,
                                           TouchupTextPosition position,
                                           uint32_t how,
                                           TouchupTextPosition *out_position);

// As `touchup_paragraph_move_caret`, for a caret that keeps its column through short lines.
//
// A move up or down aims for the x in `*column`. If that is NaN, it is first set to the caret's. Any other
// move sets it to NaN, and so should a click or an edit.
TouchupStatus touchup_paragraph_move_caret_in_column(TouchupParagraph paragraph,
                                                     TouchupTextPosition position,
                                                     uint32_t how,
                                                     double *column,
                                                     TouchupTextPosition *out_position);

// Gives the word nearest to a point, or the spaces or the sign there.
TouchupStatus touchup_paragraph_get_word(TouchupParagraph paragraph,
                                         TouchupPoint point,
                                         TouchupTextRange *out_range);

// Lists the boxes that highlight a range: one for each line, or more where directions mix.
TouchupStatus touchup_paragraph_get_selection(TouchupParagraph paragraph,
                                              TouchupTextRange selection,
                                              TouchupBounds *out_boxes,
                                              size_t capacity,
                                              size_t *out_count);

// Draws a paragraph with its top left corner at `origin`.
TouchupStatus touchup_scene_draw_paragraph(TouchupScene scene,
                                           TouchupParagraph paragraph,
                                           TouchupPoint origin,
                                           const TouchupTextOptions *options);

// Creates the outlines of a paragraph's glyphs, with its top left corner at `origin`. Underlines,
// strikethroughs and the pictures of colour glyphs are left out.
TouchupStatus touchup_path_create_paragraph(TouchupParagraph paragraph,
                                            TouchupPoint origin,
                                            TouchupPath *out_path);

// Writes TOUCHUP_BATCH_INIT.
TouchupStatus touchup_batch_init(TouchupBatch *out, size_t out_size);

// Writes TOUCHUP_BOX_SHADOW_OPTIONS_INIT.
TouchupStatus touchup_box_shadow_options_init(TouchupBoxShadowOptions *out, size_t out_size);

// Writes TOUCHUP_CANVAS_OPTIONS_INIT.
TouchupStatus touchup_canvas_options_init(TouchupCanvasOptions *out, size_t out_size);

// Writes TOUCHUP_CHUNK_OPTIONS_INIT.
TouchupStatus touchup_chunk_options_init(TouchupChunkOptions *out, size_t out_size);

// Writes TOUCHUP_CLIP_OPTIONS_INIT.
TouchupStatus touchup_clip_options_init(TouchupClipOptions *out, size_t out_size);

// Writes TOUCHUP_COLOR_TRANSFORM_INIT.
TouchupStatus touchup_color_transform_init(TouchupColorTransform *out, size_t out_size);

// Writes TOUCHUP_CONVOLUTION_INIT.
TouchupStatus touchup_convolution_init(TouchupConvolution *out, size_t out_size);

// Writes TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT.
TouchupStatus touchup_dmabuf_image_options_init(TouchupDmabufImageOptions *out, size_t out_size);

// Writes TOUCHUP_DMABUF_LAYOUT_INIT.
TouchupStatus touchup_dmabuf_layout_init(TouchupDmabufLayout *out, size_t out_size);

// Writes TOUCHUP_DOCUMENT_OPTIONS_INIT.
TouchupStatus touchup_document_options_init(TouchupDocumentOptions *out, size_t out_size);

// Writes TOUCHUP_EDGES_INIT.
TouchupStatus touchup_edges_init(TouchupEdges *out, size_t out_size);

// Writes TOUCHUP_FILL_OPTIONS_INIT.
TouchupStatus touchup_fill_options_init(TouchupFillOptions *out, size_t out_size);

// Writes TOUCHUP_FILTER_NODE_INIT.
TouchupStatus touchup_filter_node_init(TouchupFilterNode *out, size_t out_size);

// Writes TOUCHUP_FONT_COLLECTION_OPTIONS_INIT.
TouchupStatus touchup_font_collection_options_init(TouchupFontCollectionOptions *out, size_t out_size);

// Writes TOUCHUP_GLYPH_RUN_INIT.
TouchupStatus touchup_glyph_run_init(TouchupGlyphRun *out, size_t out_size);

// Writes TOUCHUP_GRADIENT_OPTIONS_INIT.
TouchupStatus touchup_gradient_options_init(TouchupGradientOptions *out, size_t out_size);

// Writes TOUCHUP_IMAGE_DATA_INIT.
TouchupStatus touchup_image_data_init(TouchupImageData *out, size_t out_size);

// Writes TOUCHUP_IMAGE_OPTIONS_INIT.
TouchupStatus touchup_image_options_init(TouchupImageOptions *out, size_t out_size);

// Writes TOUCHUP_INSTANCES_INIT.
TouchupStatus touchup_instances_init(TouchupInstances *out, size_t out_size);

// Writes TOUCHUP_LAYER_OPTIONS_INIT.
TouchupStatus touchup_layer_options_init(TouchupLayerOptions *out, size_t out_size);

// Writes TOUCHUP_LIGHTING_INIT.
TouchupStatus touchup_lighting_init(TouchupLighting *out, size_t out_size);

// Writes TOUCHUP_MESH_INIT.
TouchupStatus touchup_mesh_init(TouchupMesh *out, size_t out_size);

// Writes TOUCHUP_MESH_OPTIONS_INIT.
TouchupStatus touchup_mesh_options_init(TouchupMeshOptions *out, size_t out_size);

// Writes TOUCHUP_PARAGRAPH_OPTIONS_INIT.
TouchupStatus touchup_paragraph_options_init(TouchupParagraphOptions *out, size_t out_size);

// Writes TOUCHUP_PATH_DATA_INIT.
TouchupStatus touchup_path_data_init(TouchupPathData *out, size_t out_size);

// Writes TOUCHUP_PLANAR_DATA_INIT.
TouchupStatus touchup_planar_data_init(TouchupPlanarData *out, size_t out_size);

// Writes TOUCHUP_RENDER_OPTIONS_INIT.
TouchupStatus touchup_render_options_init(TouchupRenderOptions *out, size_t out_size);

// Writes TOUCHUP_RENDERER_OPTIONS_INIT.
TouchupStatus touchup_renderer_options_init(TouchupRendererOptions *out, size_t out_size);

// Writes TOUCHUP_STROKE_OPTIONS_INIT.
TouchupStatus touchup_stroke_options_init(TouchupStrokeOptions *out, size_t out_size);

// Writes TOUCHUP_SVG_OPTIONS_INIT.
TouchupStatus touchup_svg_options_init(TouchupSvgOptions *out, size_t out_size);

// Writes TOUCHUP_TARGET_OPTIONS_INIT.
TouchupStatus touchup_target_options_init(TouchupTargetOptions *out, size_t out_size);

// Writes TOUCHUP_TEXT_OPTIONS_INIT.
TouchupStatus touchup_text_options_init(TouchupTextOptions *out, size_t out_size);

// Writes TOUCHUP_TEXT_STYLE_INIT.
TouchupStatus touchup_text_style_init(TouchupTextStyle *out, size_t out_size);

// Writes TOUCHUP_TILING_OPTIONS_INIT.
TouchupStatus touchup_tiling_options_init(TouchupTilingOptions *out, size_t out_size);

// Writes TOUCHUP_TURBULENCE_INIT.
TouchupStatus touchup_turbulence_init(TouchupTurbulence *out, size_t out_size);

// Writes TOUCHUP_VIEW_OPTIONS_INIT.
TouchupStatus touchup_view_options_init(TouchupViewOptions *out, size_t out_size);

// Writes TOUCHUP_VULKAN_ACCESS_INIT.
TouchupStatus touchup_vulkan_access_init(TouchupVulkanAccess *out, size_t out_size);

// Writes TOUCHUP_VULKAN_DEVICE_INIT.
TouchupStatus touchup_vulkan_device_init(TouchupVulkanDevice *out, size_t out_size);

// Writes TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT.
TouchupStatus touchup_vulkan_image_options_init(TouchupVulkanImageOptions *out, size_t out_size);

// Writes TOUCHUP_WINDOW_INIT.
TouchupStatus touchup_window_init(TouchupWindow *out, size_t out_size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TOUCHUP_H */
