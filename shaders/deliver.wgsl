// Deliver: puts a rectangle of the picture into a mirror, reoriented and converted to the host's format.
//
// Reads the picture's texture. Writes the mirror, and with BLENDS reads it too, to blend the picture over it.

@group(0) @binding(1) var picture: texture_2d<f32>;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(params.rect.xy) + id.xy;
    if any(pixel >= vec2u(params.rect.zw)) {
        return;
    }
    let index = index_of(pixel);
    let color = widened(unpack_bytes(pack4x8unorm(textureLoad(picture, pixel, 0))), has(FROM_STRAIGHT));
    if !has(BLENDS) {
        if has(IS_FLOAT) {
            store_floats(index, to_linear(vec4u(color.rgb, select(color.a, ONE, has(IS_OPAQUE)))));
        } else {
            store_bytes(index, color);
        }
    } else if color.a == 0u {
        // Nothing is stored, so the host's pixel keeps its exact bits.
    } else if has(IS_FLOAT) {
        let light = to_linear(color);
        store_floats(index, light + load_floats(index) * (1.0 - light.a));
    } else {
        let frame = load_bytes(index);
        store_bytes(index, frame - scaled(frame, color.a) + color);
    }
}
