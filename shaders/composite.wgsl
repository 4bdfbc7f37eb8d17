// Blend modes and Porter-Duff operators on one premultiplied pixel. `src/cpu/composite.rs` has the twin.
//
// Each blend function returns its result multiplied by both alphas. That spares dividing a faint colour by its alpha,
// which would lose precision. `s` and `sa` are the source and its alpha, and `d` and `da` the destination's.

// ONE, for signed arithmetic.
const UNIT = i32(ONE);

// Clamps alpha to its range, and each colour channel to alpha.
fn color_of(channels: vec4i) -> vec4u {
    return vec4u(clamp(channels, vec4i(0), vec4i(clamp(channels.a, 0, UNIT))));
}

// Here and in `ratio`, each argument is from 0 to UNIT.
fn times(a: i32, b: i32) -> i32 {
    return i32(scaled(vec4u(u32(a)), u32(b)).x);
}

fn times_each(color: vec3i, by: i32) -> vec3i {
    return vec3i(scaled(vec4u(color.rgbb), u32(by)).rgb);
}

// `value * above / below`, but no more than `most`.
fn ratio(value: i32, above: i32, below: i32, most: i32) -> i32 {
    return i32(min(u32(value) * u32(above) / u32(max(below, 1)), u32(most)));
}

fn hard_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    return select(times(sa, da) - 2 * times(da - d, sa - s), 2 * times(s, d), 2 * s <= sa);
}

fn soft_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let shade = ratio(d, UNIT, da, UNIT);
    if 2 * s <= sa {
        return times(d, sa) - times(times(sa - 2 * s, d), UNIT - shade);
    }
    let square = times(shade, shade);
    var lifted = 16 * times(square, shade) - 12 * square + 4 * shade;
    if 4 * shade > UNIT {
        lifted = i32(steps(root(unit_of(u32(shade))), 65535.0));
    }
    return times(d, sa) + times(times(2 * s - sa, da), max(lifted - shade, 0));
}

fn separable(mode: u32, s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let source = times(s, da);
    let below = times(d, sa);
    switch mode {
        case MULTIPLY: { return times(s, d); }
        case SCREEN: { return source + below - times(s, d); }
        case OVERLAY: { return hard_light(d, da, s, sa); }
        case DARKEN: { return min(source, below); }
        case LIGHTEN: { return max(source, below); }
        case COLOR_DODGE: { return times(sa, select(ratio(d, sa, sa - s, da), da, s == sa && d > 0)); }
        case COLOR_BURN: { return times(sa, select(da - ratio(da - d, sa, s, da), 0, s == 0 && d < da)); }
        case HARD_LIGHT: { return hard_light(s, sa, d, da); }
        case SOFT_LIGHT: { return soft_light(s, sa, d, da); }
        case DIFFERENCE: { return abs(source - below); }
        default: { return source + below - 2 * times(s, d); }
    }
}

fn lowest(color: vec3i) -> i32 {
    return min(color.r, min(color.g, color.b));
}

fn highest(color: vec3i) -> i32 {
    return max(color.r, max(color.g, color.b));
}

fn luminosity(color: vec3i) -> i32 {
    return (30 * color.r + 59 * color.g + 11 * color.b) / 100;
}

fn with_saturation(color: vec3i, model: vec3i) -> vec3i {
    let stretched = vec3u(color - lowest(color)) * u32(highest(model) - lowest(model));
    return vec3i(stretched / u32(max(highest(color) - lowest(color), 1)));
}

// The factor, at most UNIT, that shrinks `reach` to fit in `room`.
fn fitting(room: i32, reach: i32) -> i32 {
    return select(UNIT, ratio(room, UNIT, reach, UNIT), reach > room);
}

// Pulls the colour towards grey until it lies from 0 to `full`.
fn with_luminosity(color: vec3i, model: vec3i, full: i32) -> vec3i {
    let grey = luminosity(model);
    let tone = color - luminosity(color);
    let factor = min(fitting(grey, -lowest(tone)), fitting(full - grey, highest(tone)));
    return grey + sign(tone) * times_each(abs(tone), factor);
}

fn blend(mode: u32, s: vec4i, d: vec4i) -> vec3i {
    if mode < HUE {
        var result: vec3i;
        for (var channel = 0; channel < 3; channel++) {
            result[channel] = separable(mode, s[channel], s.a, d[channel], d.a);
        }
        return result;
    }
    let source = times_each(s.rgb, d.a);
    let below = times_each(d.rgb, s.a);
    var color = select(source, below, mode == SATURATION || mode == LUMINOSITY);
    if mode <= SATURATION {
        color = with_saturation(color, select(source, below, mode == HUE));
    }
    return with_luminosity(color, select(below, source, mode == LUMINOSITY), times(s.a, d.a));
}

// How much of the source and of the destination an operator keeps.
fn fractions(mode: u32, s: vec4u, da: u32) -> vec2u {
    let sa = s.a;
    switch mode {
        case CLEAR: { return vec2u(0u, 0u); }
        case COPY: { return vec2u(ONE, 0u); }
        case DESTINATION: { return vec2u(0u, ONE); }
        case DESTINATION_OVER: { return vec2u(ONE - da, ONE); }
        case SOURCE_IN: { return vec2u(da, 0u); }
        case DESTINATION_IN: { return vec2u(0u, sa); }
        case SOURCE_OUT: { return vec2u(ONE - da, 0u); }
        case DESTINATION_OUT: { return vec2u(0u, ONE - sa); }
        case SOURCE_ATOP: { return vec2u(da, ONE - sa); }
        case DESTINATION_ATOP: { return vec2u(ONE - da, sa); }
        case XOR: { return vec2u(ONE - da, ONE - sa); }
        case PLUS: { return vec2u(ONE, ONE); }
        case DISJOINT_OVER: { return vec2u(ONE, select((ONE - sa) * ONE / max(da, 1u), ONE, sa + da <= ONE)); }
        case LUMINANCE_IN: { return vec2u(0u, (2125u * s.r + 7154u * s.g + 721u * s.b + 5000u) / 10000u); }
        default: { return vec2u(ONE, ONE - sa); }
    }
}

// An operator may have a blend mode in its bits from MIX_SHIFT up, which mixes the source's colours first.
fn composite_without_light(mode: u32, s: vec4u, d: vec4u) -> vec4u {
    var kept = fractions(mode % (1u << MIX_SHIFT), s, d.a);
    var source = s;
    var both = vec4i(0);
    let mixing = select(mode >> MIX_SHIFT, mode, mode < CLEAR);
    if mixing != NORMAL && s.a != 0u && d.a != 0u {
        both = vec4i(blend(mixing, vec4i(s), vec4i(d)), times(i32(s.a), i32(d.a)));
        if mode < CLEAR {
            kept = vec2u(ONE - d.a, ONE - s.a);
        } else {
            source = color_of(vec4i(scaled(s, ONE - d.a)) + both);
            both = vec4i(0);
            kept = fractions(mode % (1u << MIX_SHIFT), source, d.a);
        }
    }
    return color_of(vec4i(scaled(source, kept.x) + scaled(d, kept.y)) + both);
}

// Light takes no part in mixing. Each side keeps as much of it as an operator keeps of that side.
fn composite(mode: u32, source: vec4u, below: vec4u) -> vec4u {
    let s = without_light(source);
    let d = without_light(below);
    let kept = fractions(mode % (1u << MIX_SHIFT), s, d.a);
    let light = scaled(source - s, kept.x) + scaled(below - d, kept.y);
    return min(composite_without_light(mode, s, d) + light, vec4u(ONE));
}
