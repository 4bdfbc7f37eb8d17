//! The C functions for scenes, and for what they are recorded from.
//!
//! `recording.rs` creates scenes and their layers. `shapes.rs`, `instances.rs`, `image_draws.rs`, `batch.rs` and
//! `mesh.rs` draw into them, `hit.rs` queries them, and `svg.rs` and `encoding.rs` read them from bytes.
//! `document.rs` and `walk.rs` export them. The other files each have one kind of value that draws take, such as paths, paints, images and filters.

// The header lists functions in this order.
pub(super) mod color;
pub(super) mod color_space;

pub(super) mod path;

mod path_geometry;

pub(super) mod arcs;

pub(super) mod image;

pub(super) mod image_buffer;
pub(super) mod image_planes;

pub(super) mod paint;

pub(super) mod blend;

pub(super) mod filter;

pub(super) mod filter_details;
pub(super) mod filter_graph;

pub(super) mod recording;

pub(super) mod projection;
pub(super) mod shapes;

mod edges;

pub(super) mod instances;

pub(super) mod image_draws;

pub(super) mod batch;

pub(super) mod mesh;

pub(super) mod hit;

pub(super) mod svg;

pub(super) mod encoding;

pub(super) mod document;

mod walk;

pub use arcs::*;
pub use batch::*;
pub use blend::*;
pub use color::*;
pub use color_space::*;
pub use document::*;
pub use edges::*;
pub use encoding::*;
pub use filter::*;
pub use filter_details::*;
pub use filter_graph::*;
pub use hit::*;
pub use image::*;
pub use image_buffer::*;
pub use image_draws::*;
pub use image_planes::*;
pub use instances::*;
pub use mesh::*;
pub use paint::*;
pub use path::*;
pub use path_geometry::*;
pub use projection::*;
pub use recording::*;
pub use shapes::*;
pub use svg::*;
pub use walk::*;
