// Picks a record's paint in the rich variant of fine. The extended variant has a `shade` of its own.

// A record's colour at a pixel of the target. `from_anchor` counts from the pixel that holds its translation.
fn shade(record: Record, raster: Raster, pixel: vec2i, from_anchor: vec2i) -> vec4u {
    let shading = load_shading(record.paint.x);
    let at = position(shading, from_anchor);
    var color = vec4u(ONE);
    var tint = shading.tint;
    if shading.kind == KIND_IMAGE {
        color = sample_image(shading, raster, at);
    } else if shading.kind == KIND_BOX_SHADOW {
        color = vec4u(box_shadow(shading, at));
    } else if shading.kind == KIND_TRIANGLE {
        tint = triangle(shading, at);
    } else {
        color = gradient(shading, at);
    }
    if (shading.options & TINTED_BY_NEXT) != 0u {
        let next = load_shading(record.paint.x + 4u);
        tint = triangle(next, position(next, from_anchor));
    }
    return product(color, tint);
}
