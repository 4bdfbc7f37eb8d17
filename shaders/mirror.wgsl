// What deliver and fetch share: reading and writing a *mirror*, a buffer that holds pixels as the host's image does.
// `src/gpu/deliver/mirror.rs` has the constants.

// The twin of `mirror::Params`.
struct Params {
    // The pixels to write, upright.
    rect: vec4i,
    // The picture's size, upright.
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
    // With CONVERTS: the packed codings of the host and of the working space.
    host: vec2u,
    working: vec2u,
    // With RECOLORS: what takes the working space's light to the host's, and the matrix for the other way.
    gain: f32,
    padding: u32,
    red: vec4f,
    green: vec4f,
    blue: vec4f,
}

var<immediate> params: Params;

@group(0) @binding(0) var<storage, read_write> mirror: array<u32>;

fn has(flags: u32) -> bool {
    return (params.flags & flags) != 0u;
}

// Where an upright pixel lies in the mirror.
fn index_of(pixel: vec2u) -> u32 {
    let at = select(pixel, params.size - 1u - pixel, vec2(has(REVERSES_X), has(REVERSES_Y)));
    return select(at.y * params.stride + at.x, at.x * params.stride + at.y, has(SWAPS_AXES));
}

// Loads an 8-bit pixel, and returns it premultiplied with 16 bits a channel.
fn load_bytes(index: u32) -> vec4u {
    var bytes = unpack_bytes(mirror[index]);
    bytes = select(bytes, bytes.bgra, has(IS_BGRA));
    bytes.a = select(bytes.a, 255u, has(IS_OPAQUE));
    return widened(bytes, has(IS_STRAIGHT));
}

fn store_bytes(index: u32, color: vec4u) {
    var bytes = narrowed(color, has(IS_STRAIGHT));
    bytes.a = select(bytes.a, 255u, has(IS_OPAQUE));
    mirror[index] = pack_bytes(select(bytes, bytes.bgra, has(IS_BGRA)));
}

// The bits of each colour, in a format of one word.
fn color_bits() -> u32 {
    return countOneBits(unpack_coding(params.host).color_max);
}

// Loads a pixel of any format, and returns it in the working space.
fn load_converted(index: u32) -> vec4u {
    var codes: vec4u;
    if has(TWO_WORDS) {
        codes = unpack_wide(Packed(mirror[2u * index], mirror[2u * index + 1u]));
    } else {
        codes = (vec4u(mirror[index]) >> (vec4u(0u, 1u, 2u, 3u) * color_bits())) & vec4u((1u << color_bits()) - 1u);
    }
    codes = select(codes, codes.bgra, has(IS_BGRA));
    let rows = array(params.red.xyz, params.green.xyz, params.blue.xyz);
    return converted(codes, unpack_coding(params.host), unpack_coding(params.working), has(RECOLORS), rows);
}

// A target has the primaries of its working space, so this way needs no more than a gain.
fn store_converted(index: u32, color: vec4u) {
    let gain = vec2f(params.gain, 0.0);
    let rows = array(gain.xyy, gain.yxy, gain.yyx);
    var codes = converted(color, unpack_coding(params.working), unpack_coding(params.host), has(RECOLORS), rows);
    codes = select(codes, codes.bgra, has(IS_BGRA));
    if has(TWO_WORDS) {
        mirror[2u * index] = pack_wide(codes).x;
        mirror[2u * index + 1u] = pack_wide(codes).y;
    } else {
        let fields = codes << (vec4u(0u, 1u, 2u, 3u) * color_bits());
        mirror[index] = fields.r | fields.g | fields.b | fields.a;
    }
}
