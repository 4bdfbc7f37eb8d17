// Stubs that replace `effects.wgsl` in the common variant of filter.

fn is_extended(operation: Operation) -> bool {
    return false;
}

fn extended_color(operation: Operation, at: vec2i) -> vec4u {
    return vec4u(0u);
}
