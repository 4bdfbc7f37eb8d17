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
    padding: vec2u,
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

// Converts half floats by hand, because the built-in conversions need a device feature that the host may lack.
fn from_halves(halves: vec4u) -> vec4f {
    let magnitude = halves & vec4u(0x7fffu);
    let normal = bitcast<vec4f>((magnitude << vec4u(13u)) + (112u << 23u));
    let value = select(normal, vec4f(magnitude) / 16777216.0, magnitude < vec4u(0x400u));
    return select(value, -value, halves >= vec4u(0x8000u));
}

fn to_halves(value: vec4f) -> vec4u {
    let magnitude = min(abs(value), vec4f(65504.0));
    let normal = (bitcast<vec4u>(magnitude) - (112u << 23u) + 0x1000u) >> vec4u(13u);
    let halves = select(normal, vec4u(magnitude * 16777216.0 + 0.5), magnitude < vec4f(1.0 / 16384.0));
    return halves | select(vec4u(0u), vec4u(0x8000u), value < vec4f(0.0));
}

// Loads a pixel of half floats, and returns it premultiplied, in linear light.
fn load_floats(index: u32) -> vec4f {
    let words = vec2u(mirror[2u * index], mirror[2u * index + 1u]);
    var color = from_halves((words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu));
    color.a = select(saturate(color.a), 1.0, has(IS_OPAQUE));
    return select(color, vec4f(color.rgb * color.a, color.a), has(IS_STRAIGHT));
}

fn store_floats(index: u32, premultiplied: vec4f) {
    var color = premultiplied;
    color.a = select(color.a, 1.0, has(IS_OPAQUE));
    if has(IS_STRAIGHT) && color.a > 0.0 {
        color = vec4f(color.rgb / color.a, color.a);
    }
    let halves = to_halves(color);
    mirror[2u * index] = halves.r | halves.g << 16u;
    mirror[2u * index + 1u] = halves.b | halves.a << 16u;
}

// The argument and the result are premultiplied, but the sRGB curve applies to straight colours.
fn to_linear(color: vec4u) -> vec4f {
    let straight = vec3f(color.rgb) / f32(max(color.a, 1u));
    let light = select(pow((straight + 0.055) / 1.055, vec3f(2.4)), straight / 12.92, straight <= vec3f(0.04045));
    return vec4f(light, 1.0) * (f32(color.a) / 65535.0);
}

fn to_srgb(color: vec4f) -> vec4u {
    let light = saturate(color.rgb / max(color.a, 1e-6));
    let curved = 1.055 * pow(max(light, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    let straight = select(curved, light * 12.92, light <= vec3f(0.0031308));
    return vec4u(vec4f(straight, 1.0) * floor(color.a * 65535.0 + 0.5) + 0.5);
}
