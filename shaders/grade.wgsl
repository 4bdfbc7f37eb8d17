// A target's colour transform. `src/base/grade.rs` has the twin, and lays out the buffer.

struct Grade {
    // The points of the first curves, the table's side, the points of the last curves, and whether there is a matrix.
    counts: vec4u,
    // The matrix's rows, and then the first curves, the table and the last curves. All are triples.
    numbers: array<f32>,
}

@group(0) @binding(2) var<storage, read> grade: Grade;

const GRADES = true;

fn triple(index: u32) -> vec4f {
    return vec4f(grade.numbers[3u * index], grade.numbers[3u * index + 1u], grade.numbers[3u * index + 2u], 0.0);
}

// The last of `count` even steps that is not above a value, and how far the value lies towards the next.
struct Between {
    index: u32,
    part: f32,
}

fn locate(value: f32, count: u32) -> Between {
    let place = mul(saturate(value), f32(count - 1u));
    let index = min(u32(place), count - 2u);
    return Between(index, sub(place, f32(index)));
}

fn through_curves(colors: vec3f, start: u32, count: u32) -> vec3f {
    var result = colors;
    for (var channel = 0; channel < 3 && count > 0u; channel++) {
        let at = locate(colors[channel], count);
        let low = triple(start + at.index)[channel];
        result[channel] = add(low, mul(sub(triple(start + at.index + 1u)[channel], low), at.part));
    }
    return result;
}

// Walks from a cell's first corner to its last, along the axis with the largest part first.
fn through_table(colors: vec3f, start: u32, side: u32) -> vec3f {
    let strides = vec3u(1u, side, side * side);
    var index = start;
    var parts: vec3f;
    for (var axis = 0; axis < 3; axis++) {
        let at = locate(colors[axis], side);
        index += at.index * strides[axis];
        parts[axis] = at.part;
    }
    var result = triple(index);
    for (var turn = 0; turn < 3; turn++) {
        let axis = select(select(2, 1, parts.y >= parts.z), 0, parts.x >= max(parts.y, parts.z));
        let change = add_each(triple(index + strides[axis]), -triple(index));
        result = add_each(result, mul_each(change, vec4f(parts[axis])));
        index += strides[axis];
        parts[axis] = -1.0;
    }
    return result.rgb;
}

fn graded(given: vec3f) -> vec3f {
    let side = grade.counts.y;
    let table = 3u + grade.counts.x;
    var colors = through_curves(given, 3u, grade.counts.x);
    if grade.counts.w != 0u {
        let before = vec4f(colors, 0.0);
        for (var row = 0u; row < 3u; row++) {
            let terms = mul_each(before, triple(row));
            colors[row] = add(add(terms.x, terms.y), terms.z);
        }
    }
    if side > 0u {
        colors = through_table(colors, table, side);
    }
    return saturate(through_curves(colors, table + side * side * side, grade.counts.z));
}
