// Planes: turns a rectangle of YUV 4:2:0 or RGB565 into opaque RGBA in a mirror. `src/image/yuv.rs` and
// `src/image/planar.rs` have the twins.
//
// Reads a buffer that holds the planes one below the other, with one stride.

@group(0) @binding(0) var<storage, read_write> mirror: array<u32>;
@group(0) @binding(1) var<storage, read> planes: array<u32>;

// The twin of `PlaneParams`.
struct Params {
    rect: vec4i,
    // Of Cr for red, of Cb and Cr for green, and of Cb for blue.
    chroma_factors: vec4i,
    chroma_size: vec2i,
    siting: vec2i,
    // The scaled codes of black and of no colour.
    zeros: vec2i,
    luma_factor: i32,
    format: u32,
    // The row where chroma starts.
    chroma_row: i32,
    // In bytes.
    planes_stride: u32,
    // In pixels.
    mirror_stride: u32,
    padding: u32,
}

var<immediate> params: Params;

fn bits_at(row: i32, byte: u32) -> u32 {
    let offset = u32(row) * params.planes_stride + byte;
    return planes[offset / 4u] >> (8u * (offset % 4u));
}

// `index` counts the values in a row.
fn code(row: i32, index: i32) -> i32 {
    if params.format == P010 {
        return i32((bits_at(row, 2u * u32(index)) & 0xffffu) >> 6u);
    }
    return i32(bits_at(row, u32(index)) & 0xffu);
}

// Cb and Cr of one sample. The picture's edges carry on outwards.
fn chroma_sample(place: vec2i) -> vec2i {
    let at = clamp(place, vec2i(0), params.chroma_size - 1);
    let row = params.chroma_row + at.y;
    if params.format == YUV420 {
        return vec2i(code(row, at.x), code(row + params.chroma_size.y, at.x));
    }
    return vec2i(code(row, 2 * at.x), code(row, 2 * at.x + 1));
}

// Cb and Cr at a pixel, times SCALE.
fn chroma(pixel: vec2i) -> vec2i {
    let quarters = 2 * pixel - params.siting;
    let first = quarters >> vec2u(2u);
    let part = quarters & vec2i(3);
    let above = chroma_sample(first) * (4 - part.x) + chroma_sample(first + vec2i(1, 0)) * part.x;
    let below = chroma_sample(first + vec2i(0, 1)) * (4 - part.x) + chroma_sample(first + 1) * part.x;
    return above * (4 - part.y) + below * part.y;
}

fn from_yuv(pixel: vec2i, bits: u32) -> vec3u {
    let shift = SUM_BITS - bits;
    let grey = (code(pixel.y, pixel.x) * SCALE - params.zeros.x) * params.luma_factor + (1i << (shift - 1u));
    let terms = (chroma(pixel) - params.zeros.y).yxyx * params.chroma_factors;
    let sums = grey + vec3i(terms.x, terms.y + terms.z, terms.w);
    return vec3u(clamp(sums >> vec3u(shift), vec3i(0), vec3i((1i << bits) - 1)));
}

fn from_565(pixel: vec2i) -> vec3u {
    let most = vec3u(31u, 63u, 31u);
    let fields = (vec3u(bits_at(pixel.y, 2u * u32(pixel.x))) >> vec3u(11u, 5u, 0u)) & most;
    return (fields * 255u + most / 2u) / most;
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = params.rect.xy + vec2i(id.xy);
    if any(pixel >= params.rect.zw) {
        return;
    }
    let index = u32(pixel.y) * params.mirror_stride + u32(pixel.x);
    var color: vec3u;
    if params.format == RGB565 {
        color = from_565(pixel);
    } else {
        color = from_yuv(pixel, select(8u, 16u, params.format == P010));
    }
    if params.format == P010 {
        mirror[2u * index] = color.r | color.g << 16u;
        mirror[2u * index + 1u] = color.b | 0xffff0000u;
    } else {
        mirror[index] = color.r | color.g << 8u | color.b << 16u | 0xff000000u;
    }
}
