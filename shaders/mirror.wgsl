// What deliver and fetch share: reading and writing a host's pixels. They lie in a *mirror*, a buffer that is laid out
// as the host's image, or in that image itself: `in_mirror.wgsl` or `in_image.wgsl` reads and writes their codes.
// `src/gpu/deliver/params.rs` has the constants.

// The twin of `HostParams`.
struct Params {
    // The pixels to write, upright.
    rect: vec4i,
    // The size of the picture, upright, or of the part that fetch reads.
    size: vec2u,
    // The size that fetch shrinks the picture to.
    reduced: vec2u,
    flags: u32,
    // The mirror's stride, in pixels.
    stride: u32,
    // The address in the texel buffer where fetch writes the corner of `rect`, and the stride there, in texels.
    address: u32,
    address_stride: u32,
    // The address of the rows' sums in the texel buffer, and the first row that has sums.
    sums: u32,
    first_row: u32,
    // The packed codings of the host and, with CONVERTS, of the working space.
    host: vec2u,
    working: vec2u,
    // With RECOLORS: what takes the working space's light to the host's, and the matrix for the other way. With
    // IN_TWO_STEPS: the gain of the first step, and the matrix of the second.
    gain: f32,
    // Where the part that fetch reads starts in the mirror, packed.
    corner: u32,
    red: vec4f,
    green: vec4f,
    blue: vec4f,
}

var<immediate> params: Params;

// How many of a half's lowest bits each channel lacks, with SHORT_FLOATS.
const LACKING = vec4u(4u, 4u, 5u, 0u);

fn has(flags: u32) -> bool {
    return (params.flags & flags) != 0u;
}

// Where an upright pixel lies among the host's.
fn place_of(pixel: vec2u) -> vec2u {
    let at = select(pixel, params.size - 1u - pixel, vec2(has(REVERSES_X), has(REVERSES_Y)))
        + vec2u(params.corner & 0xffffu, params.corner >> 16u);
    return select(at, at.yx, has(SWAPS_AXES));
}

// Loads an 8-bit pixel, and returns it premultiplied with 16 bits a channel.
fn load_bytes(at: vec2u) -> vec4u {
    let bytes = read_codes(at);
    return widened(vec4u(bytes.rgb, select(bytes.a, 255u, has(IS_OPAQUE))), has(IS_STRAIGHT));
}

fn store_bytes(at: vec2u, color: vec4u) {
    let bytes = narrowed(color, has(IS_STRAIGHT));
    write_codes(at, vec4u(bytes.rgb, select(bytes.a, 255u, has(IS_OPAQUE))));
}

// Loads a pixel of any format, and returns it in the working space.
fn load_converted(at: vec2u) -> vec4u {
    let rows = array(params.red.xyz, params.green.xyz, params.blue.xyz);
    return converted(read_codes(at), unpack_coding(params.host), unpack_coding(params.working), has(RECOLORS), rows);
}

// A target has the primaries of its working space, so this way needs no more than a gain.
fn in_hosts_space(color: vec4u, wanted: Coding) -> vec4u {
    let gain = vec2f(params.gain, 0.0);
    let rows = array(gain.xyy, gain.yxy, gain.yyx);
    return converted(color, unpack_coding(params.working), wanted, has(RECOLORS), rows);
}

fn store_converted(at: vec2u, color: vec4u) {
    var codes = in_hosts_space(color, unpack_coding(params.host));
    if has(SHORT_FLOATS) {
        // The nearest finite floats without a sign. `src/base/encoding.rs` has the twin.
        let rounded = (min(codes + ((vec4u(1u) << LACKING) >> vec4u(1u)), vec4u(0x7bffu)) >> LACKING) << LACKING;
        codes = select(vec4u(0u), rounded, codes < vec4u(0x8000u));
    }
    write_codes(at, codes);
}
