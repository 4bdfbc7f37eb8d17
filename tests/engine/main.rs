//! Tests of the engine through its Rust API. One binary, because linking wgpu is slow.
//!
//! `TOUCHUP_TEST_FRAMES` sets the frames of each property test, `TOUCHUP_TEST_SEED` their seed, and
//! `TOUCHUP_TEST_LARGE=1` runs the large cases on the GPU at full size, which needs real hardware.

mod support;

mod accuracy;
mod blending;
mod budget;
mod cancelling;
mod cases;
mod cases_large;
mod color_glyphs;
mod color_transforms;
mod colors;
mod compositors;
mod conversions;
mod covers;
mod curves;
mod damage;
mod dashes;
mod draw_blending;
mod editors;
mod effects_damage;
mod effects_limits;
mod encoding;
mod encoding_effects;
mod filters;
mod fitting;
mod font_variants;
mod frames;
mod gradients;
mod hard_edges;
mod heavy_tiles;
mod hits;
mod host_budget;
mod image_parts;
mod images;
mod inspection;
mod large_scenes;
mod lending;
mod light;
mod limits;
mod many_backdrops;
mod memory;
mod mesh_paints;
mod meshes;
mod oracle;
mod overlaps;
mod pacing;
mod paragraphs;
mod part_damage;
mod paths;
mod perspective;
mod planes;
mod precision;
mod primitives;
mod random_edits;
mod random_submits;
mod recovery;
mod reports;
mod routes;
mod scrolling;
mod shortcuts;
mod snapping;
#[cfg(feature = "svg")]
mod svg;
mod svg_paths;
mod target_images;
mod targets;
mod text;
mod text_paths;
mod textures;
mod transform_stack;
#[cfg(feature = "vello")]
mod vello_scenes;
mod views;
mod vulkan;
mod zoom;
