// Premultiplied 8-bit compositing of four packed pixels at a time. `src/cpu/blend.rs` has the twin.

const EVEN_BYTES = vec4u(0x00ff00ffu);

fn even_channels(colors: vec4u) -> vec4u {
    return colors & EVEN_BYTES;
}

fn odd_channels(colors: vec4u) -> vec4u {
    return (colors >> vec4u(8u)) & EVEN_BYTES;
}

// Divides each 16-bit channel by 255, to the nearest, and packs them again.
fn divided(even_products: vec4u, odd_products: vec4u) -> vec4u {
    let even = even_products + 0x00800080u;
    let odd = odd_products + 0x00800080u;
    return odd_channels(even + odd_channels(even)) | ((odd + odd_channels(odd)) & ~EVEN_BYTES);
}

fn scaled(colors: vec4u, by: vec4u) -> vec4u {
    return divided(even_channels(colors) * by, odd_channels(colors) * by);
}

fn over(source: vec4u, backdrop: vec4u) -> vec4u {
    return source + scaled(backdrop, 255u - (source >> vec4u(24u)));
}

// Exactly `start` where the two are equal, so an empty layer changes nothing.
fn mixed(start: vec4u, end: vec4u, by: vec4u) -> vec4u {
    let rest = 255u - by;
    return divided(
        even_channels(start) * rest + even_channels(end) * by,
        odd_channels(start) * rest + odd_channels(end) * by,
    );
}

fn faded_channel(colors: vec4u, shift: u32, opacity: u32) -> vec4u {
    let product = ((colors >> vec4u(shift)) & vec4u(0xffu)) * opacity + (1u << (OPACITY_BITS - 1u));
    return (product >> vec4u(OPACITY_BITS)) << vec4u(shift);
}

fn faded(colors: vec4u, opacity: u32) -> vec4u {
    return faded_channel(colors, 0u, opacity) | faded_channel(colors, 8u, opacity)
        | faded_channel(colors, 16u, opacity) | faded_channel(colors, 24u, opacity);
}
