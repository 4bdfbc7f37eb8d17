// Blend modes and Porter-Duff operators on one premultiplied pixel. `src/cpu/composite.rs` has the twin.
//
// A blend is found times both alphas, in 255ths squared, so that no colour is ever divided by its alpha.

fn channels_of(color: u32) -> vec4i {
    return vec4i((vec4u(color) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
}

// Keeps the colour within its alpha.
fn color_of(channels: vec4i) -> u32 {
    let alpha = clamp(channels.a, 0, 255);
    let kept = vec4u(clamp(channels, vec4i(0), vec4i(alpha))) << vec4u(0u, 8u, 16u, 24u);
    return kept.r | kept.g | kept.b | kept.a;
}

fn tinted(color: u32, tint: u32) -> u32 {
    return color_of((channels_of(color) * channels_of(tint) + 127) / 255);
}

fn hard_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    return select(sa * da - 2 * (da - d) * (sa - s), 2 * s * d, 2 * s <= sa);
}

fn soft_light(s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let shade = d * 4096 / da;
    if 2 * s <= sa {
        return d * sa - (sa - 2 * s) * d * (4096 - shade) / 4096;
    }
    var lifted = ((16 * shade - 12 * 4096) * shade / 4096 + 4 * 4096) * shade / 4096;
    if shade > 1024 {
        lifted = i32(steps(root(f32(shade) / 4096.0), 4096.0));
    }
    return d * sa + (2 * s - sa) * da * (lifted - shade) / 4096;
}

fn separable(mode: u32, s: i32, sa: i32, d: i32, da: i32) -> i32 {
    let both = sa * da;
    switch mode {
        case MULTIPLY: { return s * d; }
        case SCREEN: { return s * da + d * sa - s * d; }
        case OVERLAY: { return hard_light(d, da, s, sa); }
        case DARKEN: { return min(s * da, d * sa); }
        case LIGHTEN: { return max(s * da, d * sa); }
        case COLOR_DODGE: { return select(min(both, d * sa * sa / max(sa - s, 1)), both, s == sa && d > 0); }
        case COLOR_BURN: { return select(both - min(both, (da - d) * sa * sa / max(s, 1)), 0, s == 0 && d < da); }
        case HARD_LIGHT: { return hard_light(s, sa, d, da); }
        case SOFT_LIGHT: { return soft_light(s, sa, d, da); }
        case DIFFERENCE: { return abs(s * da - d * sa); }
        default: { return s * da + d * sa - 2 * s * d; }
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
    let factor = (highest(model) - lowest(model)) * 4096 / max(highest(color) - lowest(color), 1);
    return (color - lowest(color)) * factor / 4096;
}

// Pulls the colour towards grey until it lies from 0 to `full`.
fn with_luminosity(color: vec3i, model: vec3i, full: i32) -> vec3i {
    let grey = luminosity(model);
    let tone = color - luminosity(color);
    let room = vec2i(grey, full - grey) * 4096;
    let reach = vec2i(-lowest(tone), highest(tone));
    let factors = select(vec2i(4096), room / max(reach, vec2i(1)), reach * 4096 > room);
    return grey + tone * min(factors.x, factors.y) / 4096;
}

fn blend(mode: u32, s: vec4i, d: vec4i) -> vec3i {
    if mode < HUE {
        var result: vec3i;
        for (var channel = 0; channel < 3; channel++) {
            result[channel] = separable(mode, s[channel], s.a, d[channel], d.a);
        }
        return result;
    }
    let source = s.rgb * d.a;
    let below = d.rgb * s.a;
    var color = select(source, below, mode == SATURATION || mode == LUMINOSITY);
    if mode <= SATURATION {
        color = with_saturation(color, select(source, below, mode == HUE));
    }
    return with_luminosity(color, select(below, source, mode == LUMINOSITY), s.a * d.a);
}

// How much of the source and of the destination an operator keeps.
fn fractions(mode: u32, s: vec4i, da: i32) -> vec2i {
    let sa = s.a;
    switch mode {
        case CLEAR: { return vec2i(0, 0); }
        case COPY: { return vec2i(255, 0); }
        case DESTINATION: { return vec2i(0, 255); }
        case DESTINATION_OVER: { return vec2i(255 - da, 255); }
        case SOURCE_IN: { return vec2i(da, 0); }
        case DESTINATION_IN: { return vec2i(0, sa); }
        case SOURCE_OUT: { return vec2i(255 - da, 0); }
        case DESTINATION_OUT: { return vec2i(0, 255 - sa); }
        case SOURCE_ATOP: { return vec2i(da, 255 - sa); }
        case DESTINATION_ATOP: { return vec2i(255 - da, sa); }
        case XOR: { return vec2i(255 - da, 255 - sa); }
        case PLUS: { return vec2i(255, 255); }
        case LUMINANCE_IN: { return vec2i(0, (2125 * s.r + 7154 * s.g + 721 * s.b + 5000) / 10000); }
        default: { return vec2i(255, 255 - sa); }
    }
}

fn composite(mode: u32, source: u32, destination: u32) -> u32 {
    let s = channels_of(source);
    let d = channels_of(destination);
    if mode == NORMAL || mode >= CLEAR || s.a == 0 || d.a == 0 {
        let kept = fractions(mode, s, d.a);
        return color_of((s * kept.x + d * kept.y + 127) / 255);
    }
    return color_of((s * (255 - d.a) + d * (255 - s.a) + vec4i(blend(mode, s, d), s.a * d.a) + 127) / 255);
}
