// Perlin noise. `src/cpu/effects/noise.rs` has the twin.

// Where the shuffled cells and the gradients start in the table, after the seams.
const CELLS = LATTICE + 4u;
const GRADIENTS = CELLS + NOISE_CELLS;

fn shuffled(operation: Operation, index: u32) -> u32 {
    return word(operation, CELLS + index % NOISE_CELLS);
}

// What the gradients of a cell's corner give the four channels, at `offset` from that corner.
fn from_corner(operation: Operation, cell: vec2u, offset: vec2f) -> vec4f {
    let first = GRADIENTS + 2u * shuffled(operation, shuffled(operation, cell.x) + cell.y);
    let at = first + vec4u(0u, 2u, 4u, 6u) * NOISE_CELLS;
    let across = vec4f(factor(operation, at.x), factor(operation, at.y), factor(operation, at.z), factor(operation, at.w));
    let down = vec4f(
        factor(operation, at.x + 1u), factor(operation, at.y + 1u), factor(operation, at.z + 1u), factor(operation, at.w + 1u),
    );
    return add_each(mul_each(offset.xxxx, across), mul_each(offset.yyyy, down));
}

// Interpolates with a level start and end.
fn eased(start: vec4f, end: vec4f, part: f32) -> vec4f {
    let share = mul(mul(part, part), sub(3.0, mul(part, 2.0)));
    return add_each(start, mul_each(vec4f(share), add_each(end, -start)));
}

fn noise(operation: Operation, at: vec2i) -> vec4f {
    let is_fractal = operation.arguments.y != 0;
    var place = lattice_position(operation, at);
    var seams = rect_at(operation, LATTICE);
    var sums = vec4f(0.0);
    var strength = 1.0;
    for (var octave = 0; octave < operation.arguments.x; octave++) {
        let near = place.whole.xyxy + vec4i(0, 0, 1, 1);
        let cells = vec4u(select(near, near - seams.ywyw, near >= seams.xzxz)) % NOISE_CELLS;
        let part = vec2f(place.fraction >> vec2u(16u)) * (1.0 / 65536.0);
        let offsets = add_each(part.xyxy, vec4f(0.0, 0.0, -1.0, -1.0));
        let upper = eased(from_corner(operation, cells.xy, offsets.xy), from_corner(operation, cells.zy, offsets.zy), part.x);
        let lower = eased(from_corner(operation, cells.xw, offsets.xw), from_corner(operation, cells.zw, offsets.zw), part.x);
        let signed = eased(upper, lower, part.y);
        sums = add_each(sums, mul_each(select(abs(signed), signed, is_fractal), vec4f(strength)));
        place = sum_of(place, place);
        seams <<= vec4u(1u);
        strength *= 0.5;
    }
    return premultiplied_of(saturate(select(sums, add_each(mul_each(sums, vec4f(0.5)), vec4f(0.5)), is_fractal)));
}
