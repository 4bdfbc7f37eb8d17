// Deliver: puts a rectangle of the picture into a mirror, reoriented and converted to the host's format.
//
// Reads the picture's texture. Writes the mirror, and with BLENDS reads it too, to blend the picture over it.

@group(0) @binding(1) var picture: texture_2d<f32>;

fn picture_word(pixel: vec2u) -> u32 {
    return pack4x8unorm(textureLoad(picture, pixel, 0));
}

// A deep picture has two texels for each pixel.
fn deliver_deep(pixel: vec2u, index: u32) {
    var color = unpack_wide(Packed(picture_word(pixel * vec2u(2u, 1u)), picture_word(pixel * vec2u(2u, 1u) + vec2u(1u, 0u))));
    if has(BLENDS) {
        if color.a == 0u {
            return;
        }
        let frame = load_converted(index);
        color = select(frame - scaled(frame, color.a) + color, float_replaced(frame, color.a, color, ONE), has(IS_FLOAT));
    }
    store_converted(index, color);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(params.rect.xy) + id.xy;
    if any(pixel >= vec2u(params.rect.zw)) {
        return;
    }
    let index = index_of(pixel);
    if has(CONVERTS) {
        deliver_deep(pixel, index);
        return;
    }
    let color = widened(unpack_bytes(picture_word(pixel)), has(FROM_STRAIGHT));
    if !has(BLENDS) {
        store_bytes(index, color);
    } else if color.a != 0u {
        // Where nothing is stored, the host's pixel keeps its exact bits.
        let frame = load_bytes(index);
        store_bytes(index, frame - scaled(frame, color.a) + color);
    }
}
