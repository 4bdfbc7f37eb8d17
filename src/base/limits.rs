//! What Touchup accepts. Past any of these, a call fails at once and names the limit.

use std::ffi::CStr;

/// The widest and tallest target, in pixels. A GPU may allow less.
pub const MAX_TARGET_SIZE: u32 = 16_384;

/// How deeply layers and scenes nest in a scene, and groups in a canvas.
pub const MAX_NESTING: u32 = 512;

/// The most views of a canvas, its own included.
pub const MAX_VIEWS: usize = 64;

/// The most paths, glyphs and layers in a scene, counting every instance.
pub const MAX_DRAWS: u64 = 1 << 24;

/// The most draws that fitting a scene to a view may make for its copies of other scenes.
pub const MAX_FITTED_DRAWS: u32 = 1 << 22;

/// The most pairs of segments whose boxes meet, in two paths that are combined.
pub const MAX_COMBINED_PAIRS: u64 = 1 << 20;

/// The most points on one exported page, with every copy written out. A draw counts as 32 more.
pub const MAX_EXPORTED_POINTS: u64 = 1 << 26;

/// The most pixels in the images that stand for parts of one exported document.
pub const MAX_RASTERIZED_PIXELS: u64 = 1 << 28;

/// The most pixels that the image files in an encoded scene become, beyond 64 for each byte of the scene.
pub const MAX_DECODED_PIXELS: u64 = 1 << 27;

/// The most bytes that a WOFF or WOFF2 font may unpack to.
pub const MAX_UNPACKED_FONT_BYTES: u64 = 1 << 27;

/// The most lines that one chunk's paths may flatten to.
pub const MAX_LINES: usize = 1 << 27;

/// The most lines that the curves and joins of a stroke's subpath may flatten to, along one side.
pub const MAX_STROKE_LINES: usize = 1 << 23;

/// The most lengths in a dash pattern.
pub const MAX_DASH_LENGTHS: usize = 1 << 16;

/// The most times that a dash pattern may repeat along a path.
pub const MAX_DASH_REPEATS: f64 = 1e13;

/// The most lines that the dashes of one stroke may flatten to, on and near the target.
pub const MAX_DASH_LINES: u64 = 1 << 24;

/// The largest magnitude of a coordinate, a length or a transform's coefficient.
pub const MAX_COORDINATE: f64 = 1e39;

/// The largest magnitude that nested transforms may multiply to. Geometry squares such values twice.
pub const MAX_COMPOSED: f64 = 1e72;

/// The most bytes of text in a paragraph.
pub const MAX_PARAGRAPH_BYTES: usize = 1 << 24;

/// The most styled spans in a paragraph.
pub const MAX_SPANS: usize = 1 << 14;

/// The largest size and letter spacing in a paragraph, which is laid out in single precision.
pub const MAX_TEXT_SIZE: f64 = 1e6;

/// The largest size that a font is hinted at, in pixels to the em.
pub const MAX_HINTED_SIZE: f64 = 1024.0;

/// The most entries in the `GSUB` table of a font that is hinted automatically. It is far above any real font's.
pub const MAX_HINTED_SUBSTITUTIONS: usize = 1 << 22;

/// The most threads that a renderer can be asked for.
pub const MAX_THREADS: usize = 1024;

/// The most points that reading an encoded scene may stroke or rotate to find its bounds, counting every
/// instance. [`MAX_DECODED_POINTS_PER_BYTE`] adds to it.
pub const MAX_DECODED_POINTS: u64 = 1 << 26;

/// What each byte of an encoded scene adds to [`MAX_DECODED_POINTS`].
pub const MAX_DECODED_POINTS_PER_BYTE: u64 = 256;

/// The widest and tallest image, in pixels.
pub const MAX_IMAGE_SIZE: u32 = 32_768;

/// The most pixels in an image.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 28;

/// The most pixels in the source rectangles that a frame shrinks by averaging. Those that are the same count once.
pub const MAX_SHRUNK_PIXELS: u64 = 1 << 28;

/// The most rectangles in an image's opaque region.
pub const MAX_OPAQUE_RECTS: usize = 64;

/// The most points in the curves of a colour transform.
pub const MAX_CURVE_POINTS: usize = 1 << 16;

/// The longest side of a colour transform's table.
pub const MAX_TABLE_SIDE: usize = 129;

/// The most stops in a gradient.
pub const MAX_STOPS: usize = 1 << 16;

/// The most primitives in a filter. A merge counts once for each input after its first.
pub const MAX_FILTER_NODES: usize = 256;

/// The most numbers in a convolution's kernel, or in a table of a transfer function.
pub const MAX_FILTER_NUMBERS: usize = 4096;

/// The largest standard deviation of a blur, in pixels of the target.
pub const MAX_BLUR: f64 = 4096.0;

/// The furthest that a filter's primitive moves its input along an axis, in pixels of the target.
pub const MAX_FILTER_OFFSET: f64 = 1e6;

/// How deeply filtered layers and patterns nest.
pub const MAX_EFFECT_NESTING: u32 = 32;

/// The most bytes in an SVG and the SVG images in it, after gunzip and with their entities written out.
pub const MAX_SVG_BYTES: usize = 1 << 28;

/// The most elements in an SVG, counting each copy that a `<use>` makes. It is usvg's own limit.
pub const MAX_SVG_ELEMENTS: u32 = 1_000_000;

/// The most curves that an SVG's arcs and circles become, beyond the 16 that each may. Only vast radii take more.
pub const MAX_SVG_ARC_CURVES: u64 = 1 << 20;

/// The most curves that one arc in an SVG's path becomes. A whole circle reaches this at a radius of 1e17.
pub const MAX_SVG_CURVES_PER_ARC: u64 = 1024;

/// The most steps that applying an SVG's styles takes, beyond 1,024 for each element. A step tests one element.
pub const MAX_SVG_STYLE_STEPS: u64 = 1 << 26;

/// The most steps that an SVG's text takes, beyond 128 for each character. A step shapes one glyph. Only a very long
/// line that cannot be laid out in pieces takes more.
pub const MAX_SVG_TEXT_STEPS: u64 = 1 << 23;

/// How deeply an SVG's elements nest, counting those that they refer to.
pub const MAX_SVG_NESTING: u32 = 1024;

/// How deeply SVG images nest in an SVG.
pub const MAX_SVG_IMAGE_NESTING: u32 = 4;

/// The most pixels in all of an SVG's images.
pub const MAX_SVG_IMAGE_PIXELS: u64 = 1 << 27;

/// The most warnings that an SVG lists. One more then says that there are others.
pub const MAX_SVG_WARNINGS: usize = 100;

/// The widest and tallest bitmap of a glyph, in pixels. It is far above any real strike.
pub const MAX_GLYPH_BITMAP_SIZE: u32 = 2048;

/// The most elements in an array, or bytes in a string, that a C function takes. A garbage count is refused by
/// this before anything is allocated or read.
pub const MAX_ARRAY_LENGTH: usize = 1 << 26;

/// The most bytes of a font that a C function takes from memory.
pub const MAX_FONT_BYTES: usize = i32::MAX as usize;

/// Every limit above, by the name that C, Python and `docs/errors.md` know it by.
pub const BY_NAME: &[(&CStr, f64)] = &[
    (c"target_size", MAX_TARGET_SIZE as f64),
    (c"nesting", MAX_NESTING as f64),
    (c"views", MAX_VIEWS as f64),
    (c"draws", MAX_DRAWS as f64),
    (c"fitted_draws", MAX_FITTED_DRAWS as f64),
    (c"combined_pairs", MAX_COMBINED_PAIRS as f64),
    (c"exported_points", MAX_EXPORTED_POINTS as f64),
    (c"rasterized_pixels", MAX_RASTERIZED_PIXELS as f64),
    (c"decoded_pixels", MAX_DECODED_PIXELS as f64),
    (c"unpacked_font_bytes", MAX_UNPACKED_FONT_BYTES as f64),
    (c"lines", MAX_LINES as f64),
    (c"stroke_lines", MAX_STROKE_LINES as f64),
    (c"dash_lengths", MAX_DASH_LENGTHS as f64),
    (c"dash_repeats", MAX_DASH_REPEATS),
    (c"dash_lines", MAX_DASH_LINES as f64),
    (c"coordinate", MAX_COORDINATE),
    (c"composed", MAX_COMPOSED),
    (c"paragraph_bytes", MAX_PARAGRAPH_BYTES as f64),
    (c"spans", MAX_SPANS as f64),
    (c"text_size", MAX_TEXT_SIZE),
    (c"hinted_size", MAX_HINTED_SIZE),
    (c"hinted_substitutions", MAX_HINTED_SUBSTITUTIONS as f64),
    (c"threads", MAX_THREADS as f64),
    (c"decoded_points", MAX_DECODED_POINTS as f64),
    (c"decoded_points_per_byte", MAX_DECODED_POINTS_PER_BYTE as f64),
    (c"image_size", MAX_IMAGE_SIZE as f64),
    (c"image_pixels", MAX_IMAGE_PIXELS as f64),
    (c"shrunk_pixels", MAX_SHRUNK_PIXELS as f64),
    (c"opaque_rects", MAX_OPAQUE_RECTS as f64),
    (c"curve_points", MAX_CURVE_POINTS as f64),
    (c"table_side", MAX_TABLE_SIDE as f64),
    (c"stops", MAX_STOPS as f64),
    (c"filter_nodes", MAX_FILTER_NODES as f64),
    (c"filter_numbers", MAX_FILTER_NUMBERS as f64),
    (c"blur", MAX_BLUR),
    (c"filter_offset", MAX_FILTER_OFFSET),
    (c"effect_nesting", MAX_EFFECT_NESTING as f64),
    (c"svg_bytes", MAX_SVG_BYTES as f64),
    (c"svg_elements", MAX_SVG_ELEMENTS as f64),
    (c"svg_arc_curves", MAX_SVG_ARC_CURVES as f64),
    (c"svg_curves_per_arc", MAX_SVG_CURVES_PER_ARC as f64),
    (c"svg_style_steps", MAX_SVG_STYLE_STEPS as f64),
    (c"svg_text_steps", MAX_SVG_TEXT_STEPS as f64),
    (c"svg_nesting", MAX_SVG_NESTING as f64),
    (c"svg_image_nesting", MAX_SVG_IMAGE_NESTING as f64),
    (c"svg_image_pixels", MAX_SVG_IMAGE_PIXELS as f64),
    (c"svg_warnings", MAX_SVG_WARNINGS as f64),
    (c"glyph_bitmap_size", MAX_GLYPH_BITMAP_SIZE as f64),
    (c"array_length", MAX_ARRAY_LENGTH as f64),
    (c"font_bytes", MAX_FONT_BYTES as f64),
];
