//! Further views of a canvas, such as one for each monitor.

use kurbo::{Affine, Point};

use super::{Canvas, Frame, RenderOptions, Target};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::canvas::{ChunkId, View, ViewId};
use crate::frame::job::Subject;
use crate::geometry::{Rect, check_transform};
use crate::scene::Hit;
use crate::target::options::check_size;

/// A size, a background and a transform onto a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewOptions {
    /// In pixels, upright: before a target's output transform.
    pub width: u32,
    /// In pixels, upright.
    pub height: u32,
    /// What lies under all chunks.
    pub background: Color,
    /// From the canvas to pixels: an output's place and scale.
    pub transform: Affine,
}

impl ViewOptions {
    /// A transparent background, and the identity.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, background: Color::TRANSPARENT, transform: Affine::IDENTITY }
    }

    fn checked(&self) -> Result<View> {
        let Self { width, height, background, transform } = *self;
        check_size(width, height)?;
        background.check("background")?;
        check_transform(transform, "transform")?;
        Ok(View { size: Rect::of_size(width, height), background, transform })
    }
}

impl Canvas {
    /// Adds a view, with its own damage and its own prepared chunks. It has no target of its own.
    pub fn add_view(&mut self, options: &ViewOptions) -> Result<ViewId> {
        self.chunks.add_view(options.checked()?)
    }

    /// Removes a view, and frees what was prepared for it alone.
    pub fn remove_view(&mut self, view: ViewId) -> Result<()> {
        let users = self.chunks.remove_view(view)?;
        self.renderer.0.engine.lock().forget(users);
        Ok(())
    }

    /// A view's size, background and transform.
    pub fn view_options(&self, view: ViewId) -> Result<ViewOptions> {
        let View { size, background, transform } = *self.chunks.view(view)?;
        Ok(ViewOptions { width: size.width(), height: size.height(), background, transform })
    }

    /// Changes a view's size, background or transform.
    pub fn set_view_options(&mut self, view: ViewId, options: &ViewOptions) -> Result<()> {
        *self.chunks.view_mut(view)? = options.checked()?;
        Ok(())
    }

    /// [`Self::hit_test`], in a view's upright pixels.
    pub fn hit_test_view(
        &self,
        view: ViewId,
        point: Point,
        tolerance: f64,
    ) -> Result<Option<(ChunkId, Hit)>> {
        Ok(self.chunks.hit_test(self.chunks.view(view)?, point, tolerance, 1)?.pop())
    }

    /// The pixels that the next render of a view into a target would write, without an age or a cap.
    pub fn pending_view_damage(&mut self, view: ViewId, target: &Target) -> Result<Vec<Rect>> {
        target.pending_damage(&self.renderer, Subject::Canvas(self.chunks.through(view)?))
    }

    /// Paints whatever a target does not yet show of a view. The target's upright size must be the view's.
    pub fn render_view(
        &mut self,
        view: ViewId,
        target: &Target,
        options: RenderOptions,
        frame: &mut Frame,
    ) -> Result<()> {
        let viewed = self.chunks.through(view)?;
        let background = viewed.view().background;
        target.render(&self.renderer, Subject::Canvas(viewed), background, options, frame)
    }
}
