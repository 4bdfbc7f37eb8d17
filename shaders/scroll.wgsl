// Scroll: reads a rectangle of one texture, and writes it to another, moved by whole pixels.
//
// This is a shader because some GPUs' own copies between textures take ten times as long.

struct Move {
    // The pixels that are written.
    rect: vec4i,
    by: vec2i,
    padding: vec2i,
}

var<immediate> moved: Move;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(0) var output: texture_storage_2d<rgba8unorm, write>;

// Vulkan promises only 128 threads in a workgroup.
const ROWS_AT_ONCE = 128u / SCROLL_SIDE;

@compute @workgroup_size(SCROLL_SIDE, ROWS_AT_ONCE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    for (var row = 0u; row < SCROLL_SIDE; row += ROWS_AT_ONCE) {
        let pixel = moved.rect.xy + vec2i(workgroup.xy * SCROLL_SIDE + thread.xy + vec2u(0u, row));
        if all(pixel < moved.rect.zw) {
            textureStore(output, pixel, storable(textureLoad(source, pixel - moved.by, 0)));
        }
    }
}
