//! Exports scenes, with a CPU renderer for the parts that become images.

use super::{Backend, Frame, RenderOptions, Renderer, RendererOptions, TargetKind, TargetOptions};
use crate::base::color::Color;
use crate::base::error::{Result, try_vec};
use crate::base::pixels::{AlphaMode, Pixels};
use crate::export::plain::Page;
use crate::export::{self, Document, DocumentOptions, Render};
use crate::scene::Scene;

/// The renderer is made only if some part needs it.
fn with_renderer<T>(work: impl FnOnce(Render) -> Result<T>) -> Result<T> {
    let renderer = once_cell::unsync::OnceCell::new();
    work(&mut |scene, [width, height]| {
        let renderer = renderer.get_or_try_init(|| Renderer::new(&RendererOptions::new(Backend::Cpu)))?;
        let (kind, alpha) = (TargetKind::HostMemory, AlphaMode::Straight);
        let target = renderer.target(&TargetOptions { kind, alpha, ..TargetOptions::new(width, height) })?;
        let mut pixels = try_vec(0, 4 * width as usize * height as usize, "an image of the document")?;
        let options = RenderOptions { pixels: Some(Pixels::new(&mut pixels, 0)), ..RenderOptions::default() };
        renderer.submit(scene, &target, None, Color::TRANSPARENT, options, &mut Frame::default())?;
        Ok(pixels)
    })
}

impl Document {
    /// A PDF with a page for each scene. A page has its scene's size, or else its bounds. This needs the feature `export`.
    pub fn pdf(pages: &[Scene], options: &DocumentOptions) -> Result<Self> {
        with_renderer(|render| Self::of_pages(pages, options, render))
    }

    /// An SVG of a scene's size, or else of its bounds. This needs the feature `export`.
    pub fn svg(scene: &Scene, options: &DocumentOptions) -> Result<Self> {
        with_renderer(|render| Self::of_drawing(scene, options, render))
    }
}

impl Scene {
    /// What it draws on its page, in a few plain kinds, from which a host can write a format of its own.
    pub fn walk(&self, options: &DocumentOptions) -> Result<Page> {
        with_renderer(|render| export::walk(self, options, render))
    }
}
