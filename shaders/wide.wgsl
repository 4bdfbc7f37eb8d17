// Pixels as they are composited: premultiplied, with 16 bits a channel. `src/base/wide.rs` has the twin.

// Red and green, then blue and alpha. A pixel is kept like this, and unpacked for arithmetic.
alias Packed = vec2u;

// A channel's value for one.
const ONE = 65535u;

fn unpack_wide(pixel: Packed) -> vec4u {
    return vec4u(pixel.x & ONE, pixel.x >> 16u, pixel.y & ONE, pixel.y >> 16u);
}

fn pack_wide(color: vec4u) -> Packed {
    return color.xz | color.yw << vec2u(16u);
}

fn unpack_bytes(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

fn pack_bytes(bytes: vec4u) -> u32 {
    return bytes.r | bytes.g << 8u | bytes.b << 16u | bytes.a << 24u;
}

// Multiplies channels as fractions of ONE, rounding to the nearest. A product is exact where either factor is ONE.
fn product(a: vec4u, b: vec4u) -> vec4u {
    let whole = a * b;
    return (whole + (whole >> vec4u(16u)) + 0x8001u) >> vec4u(16u);
}

fn scaled(color: vec4u, by: u32) -> vec4u {
    return product(color, vec4u(by));
}

fn widened(bytes: vec4u, is_straight: bool) -> vec4u {
    let color = bytes * 257u;
    return select(color, scaled(vec4u(color.rgb, ONE), color.a), is_straight);
}

// What a colour has above its alpha is *light*, which is added to what lies under it.
fn without_light(color: vec4u) -> vec4u {
    return min(color, color.aaaa);
}

// Rounds a colour to bytes, with straight alpha if `is_straight`. Where that alpha rounds to 0, so does the colour.
fn narrowed(color: vec4u, is_straight: bool) -> vec4u {
    let bytes = (color + 128u) / 257u;
    if !is_straight || color.a == ONE {
        return bytes;
    }
    return select(vec4u((without_light(color).rgb * 255u + color.a / 2u) / max(color.a, 1u), bytes.a), vec4u(0u), bytes.a == 0u);
}
