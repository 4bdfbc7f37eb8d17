// Stubs that replace `extended.wgsl` and `float_composite.wgsl` in the other variants of fine.

fn has_floats() -> bool {
    return false;
}

fn float_four(old: Four, share: vec4u, added: Four, weight: vec4u) -> Four {
    return old;
}

fn float_composite(mode: u32, s: vec4u, d: vec4u) -> vec4u {
    return d;
}
