// Blend modes and Porter-Duff operators on one pixel of a float frame. `src/cpu/composite.rs` has the twin.

fn has_floats() -> bool {
    return (params.pixels & ARE_FLOATS) != 0u;
}

// As `blend`. A mode that is defined only from 0 to 1 works on the clipped colours.
fn float_blend(mode: u32, s: vec4f, d: vec4f) -> vec4f {
    let source = mul_each(s, d.aaaa);
    let below = mul_each(d, s.aaaa);
    switch mode {
        case MULTIPLY: { return mul_each(s, d); }
        case SCREEN: { return add_each(add_each(source, below), -min(mul_each(s, d), min(source, below))); }
        case DARKEN: { return min(source, below); }
        case LIGHTEN: { return max(source, below); }
        case DIFFERENCE: { return abs(add_each(source, -below)); }
        default: {
            let clipped = blend(mode, vec4i(color_from(s, false)), vec4i(color_from(d, false)));
            return mul_each(vec4f(clipped.rgbb), vec4f(1.0 / 65535.0));
        }
    }
}

fn float_composite(mode: u32, s: vec4u, d: vec4u) -> vec4u {
    var source = floats_of(s, true);
    let below = floats_of(d, true);
    let mixing = select(mode >> MIX_SHIFT, mode, mode < CLEAR);
    if mixing != NORMAL && s.a != 0u && d.a != 0u {
        let both = add_each(mul_each(source, vec4f(unit_of(ONE - d.a))), float_blend(mixing, source, below));
        source = vec4f(both.rgb, source.a);
    }
    let kept = fractions(mode % (1u << MIX_SHIFT), color_from(source, false), d.a);
    let sums = add_each(mul_each(source, vec4f(unit_of(kept.x))), mul_each(below, vec4f(unit_of(kept.y))));
    return vec4u(to_halves(sums).rgb, min(scaled(s, kept.x).a + scaled(d, kept.y).a, ONE));
}
