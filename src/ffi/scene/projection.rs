//! Drawing in perspective.

use super::recording::TouchupScene;
use crate::Projection;
use crate::ffi::support::guard::guard;
use crate::ffi::support::status::TouchupStatus;

/// A transform with perspective: a matrix of 3 x 3, row by row. It takes the column (x, y, 1) to
/// (X, Y, w), which stands for (X / w, Y / w). A point whose w is not positive lies behind the eye, and
/// is not drawn.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TouchupProjection {
    /// The identity is 1, 0, 0, 0, 1, 0, 0, 0, 1.
    pub matrix: [f64; 9],
}

impl From<TouchupProjection> for Projection {
    fn from(projection: TouchupProjection) -> Self {
        Self::new(bytemuck::cast(projection.matrix))
    }
}

impl From<Projection> for TouchupProjection {
    fn from(projection: Projection) -> Self {
        Self { matrix: bytemuck::cast(projection.rows()) }
    }
}

/// Draws a snapshot of `source` in perspective. To do that to a mesh, draw it into `source`.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_scene_draw_scene_projected(
    scene: TouchupScene,
    source: TouchupScene,
    projection: TouchupProjection,
) -> TouchupStatus {
    guard(|| {
        let source = source.snapshot("source")?;
        scene.record(|scene| scene.draw_scene_projected(&source, projection.into()))
    })
}
