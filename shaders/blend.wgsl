// Compositing of four pixels at a time, with the arithmetic of `wide.wgsl`. `src/cpu/blend.rs` has the twin.
//
// The pixels stay packed, because registers are scarce in fine: their number decides how many tiles are painted at
// once.

// A quad of pixels. Each vector has a component for each pixel, with two 16-bit channels in it.
struct Four {
    red_green: vec4u,
    blue_alpha: vec4u,
}

fn repeated(color: Packed) -> Four {
    return Four(color.xxxx, color.yyyy);
}

fn pixel_of(four: Four, lane: i32) -> Packed {
    return Packed(four.red_green[lane], four.blue_alpha[lane]);
}

fn set_pixel(four: ptr<function, Four>, lane: i32, color: Packed) {
    // A store by index would move `four` from registers to memory.
    let is_lane = vec4i(0, 1, 2, 3) == vec4i(lane);
    *four = Four(select((*four).red_green, color.xxxx, is_lane), select((*four).blue_alpha, color.yyyy, is_lane));
}

// Widens a byte of coverage for each pixel to a factor from 0 to ONE.
fn factors(coverage: u32) -> vec4u {
    return unpack_bytes(coverage) * 257u;
}

fn scaled_halves(words: vec4u, by: vec4u) -> vec4u {
    return product(words & vec4u(ONE), by) | product(words >> vec4u(16u), by) << vec4u(16u);
}

fn scaled_four(four: Four, by: vec4u) -> Four {
    if has_floats() {
        return float_four(Four(), by, four, by);
    }
    return Four(scaled_halves(four.red_green, by), scaled_halves(four.blue_alpha, by));
}

fn clipped_sum(a: vec4u, b: vec4u) -> vec4u {
    let low = min((a & vec4u(ONE)) + (b & vec4u(ONE)), vec4u(ONE));
    return low | min((a >> vec4u(16u)) + (b >> vec4u(16u)), vec4u(ONE)) << vec4u(16u);
}

// Only light and PLUS can take a channel out of its range, and the plain variant adds neither.
fn summed(a: Four, b: Four) -> Four {
    if IS_RICH {
        return Four(clipped_sum(a.red_green, b.red_green), clipped_sum(a.blue_alpha, b.blue_alpha));
    }
    return Four(a.red_green + b.red_green, a.blue_alpha + b.blue_alpha);
}

// Takes a share of `old` away, and adds `added`.
fn replaced(old: Four, share: vec4u, added: Four) -> Four {
    let taken = scaled_four(old, share);
    return summed(Four(old.red_green - taken.red_green, old.blue_alpha - taken.blue_alpha), added);
}

fn over(source: Four, backdrop: Four) -> Four {
    if has_floats() {
        return float_four(backdrop, source.blue_alpha >> vec4u(16u), source, vec4u(ONE));
    }
    return replaced(backdrop, source.blue_alpha >> vec4u(16u), source);
}

// Interpolates from `start` to `end`. The result is exactly `start` where the two are equal, so an empty layer
// changes nothing.
fn mixed(start: Four, end: Four, by: vec4u) -> Four {
    if has_floats() {
        return float_four(start, by, end, by);
    }
    return replaced(start, by, scaled_four(end, by));
}
