// The codes of a host's pixels in a mirror. `src/base/encoding.rs` has the twin.

@group(0) @binding(0) var<storage, read_write> mirror: array<u32>;

// Where each channel starts, in a format of one word.
fn field_starts() -> vec4u {
    let bits = countOneBits(unpack_coding(params.host).color_max);
    let starts = select(vec4u(0u, 1u, 2u, 3u), vec4u(2u, 1u, 0u, 3u), has(IS_BGRA)) * bits;
    return select(starts, vec4u(0u, 11u, 22u, 0u), has(SHORT_FLOATS));
}

fn read_codes(at: vec2u) -> vec4u {
    let index = at.y * params.stride + at.x;
    if has(TWO_WORDS) {
        return unpack_wide(Packed(mirror[2u * index], mirror[2u * index + 1u]));
    }
    let fields = vec4u(mirror[index]) >> field_starts();
    if has(SHORT_FLOATS) {
        return vec4u(((fields << LACKING) & vec4u(0x7fffu)).rgb, 0x3c00u);
    }
    return fields & vec4u(unpack_coding(params.host).color_max);
}

fn write_codes(at: vec2u, codes: vec4u) {
    let index = at.y * params.stride + at.x;
    if has(TWO_WORDS) {
        mirror[2u * index] = pack_wide(codes).x;
        mirror[2u * index + 1u] = pack_wide(codes).y;
        return;
    }
    let fields = select(codes, vec4u((codes >> LACKING).rgb, 0u), has(SHORT_FLOATS)) << field_starts();
    mirror[index] = fields.r | fields.g | fields.b | fields.a;
}
