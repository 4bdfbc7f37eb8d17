//! Submits that draw over a target's pixels. Those become an image, which lies under the scene.

use kurbo::{Affine, Point};

use super::{DmabufImageOptions, Frame, RenderOptions, Renderer, Target, TargetKind, TargetOptions};
use crate::base::color::Color;
use crate::base::error::{Result, ensure, error};
use crate::base::pixels::{Pixels, check_rows};
use crate::damage::{Cap, Region};
use crate::geometry::{Bounds, Rect};
use crate::image::{Image, ImageData, Sampling};
use crate::scene::{ImageOptions, Scene};

/// Host memory is copied in at most this many rectangles.
const MAX_COPIES: usize = 16;

impl Renderer {
    /// As [`Self::submit`], over the pixels that the target holds, which blends and backdrops see too.
    /// Without `damage`, the box around the scene is painted.
    ///
    /// The target cannot be a host's Vulkan image or texture, nor have a colour transform.
    pub fn submit_over(
        &self,
        scene: &Scene,
        target: &Target,
        damage: Option<&[Rect]>,
        options: RenderOptions,
        frame: &mut Frame,
    ) -> Result<()> {
        let state = target.state_for(self)?;
        let (settings, is_tinted) = (state.options, !state.tinted.is_empty());
        drop(state);
        ensure!(
            !settings.is_graded,
            InvalidArgument,
            "target has a colour transform, which its pixels would get twice"
        );
        let buffer = Rect::of_size(settings.width, settings.height);
        // Pixels that the scene cannot touch are not written, so they are not rounded again.
        let reach = scene.snapshot().fitted(Affine::IDENTITY).bounds.rounded_out();
        let touched = [reach.transformed(to_upright(settings).inverse()).pixels_within(buffer)];
        let damage = damage.or(Some(&touched));
        let copies = match (settings.kind, &options.pixels, &options.dmabuf) {
            (TargetKind::HostMemory, Some(pixels), _) => {
                let widens = options.full || options.age.is_some() || options.max_rects > 0 || is_tinted;
                let reads_beyond = widens || scene.snapshot().extent.has_backdrops;
                copy_host_memory(pixels, settings, damage.filter(|_| !reads_beyond).unwrap_or(&[buffer]))?
            }
            (TargetKind::Dmabuf, _, Some(dmabuf)) => {
                let (wait_fd, color_space) = (options.wait_fd, settings.color_space);
                vec![(
                    buffer,
                    dmabuf.to_image(&DmabufImageOptions { wait_fd, color_space, ..Default::default() })?,
                )]
            }
            // The submit says what is missing.
            (TargetKind::HostMemory | TargetKind::Dmabuf, ..) => Vec::new(),
            (TargetKind::Offscreen | TargetKind::Window | TargetKind::Exported, ..) => {
                vec![(buffer, target.kept_copy()?)]
            }
            _ => {
                return Err(error!(
                    InvalidArgument,
                    "target is the host's own image; to draw over that, use an overlay"
                ));
            }
        };
        let mut both = Scene::new();
        let drawn = ImageOptions {
            sampling: Sampling::Nearest,
            transform: to_upright(settings),
            ..Default::default()
        };
        for (rect, image) in copies {
            both.draw_image_with(&image, Bounds::from(rect), &drawn)?;
        }
        both.draw_scene(scene, Affine::IDENTITY)?;
        self.submit(&both, target, damage, Color::TRANSPARENT, options, frame)
    }
}

fn to_upright(TargetOptions { width, height, transform, .. }: TargetOptions) -> Affine {
    let map = |x, y| transform.inverse().point(Point::new(x, y), (width, height));
    let (origin, across, down) =
        (map(0.0, 0.0), map(1.0, 0.0) - map(0.0, 0.0), map(0.0, 1.0) - map(0.0, 0.0));
    Affine::new([across.x, across.y, down.x, down.y, origin.x, origin.y])
}

fn copy_host_memory(pixels: &Pixels, settings: TargetOptions, rects: &[Rect]) -> Result<Vec<(Rect, Image)>> {
    let TargetOptions { width, height, format, alpha, color_space, .. } = settings;
    let size = Rect::of_size(width, height);
    let (stride, _) = check_rows(size, format, pixels.stride, pixels.bytes.len())?;
    let mut region = Region::default();
    region.set(rects.iter().copied(), size);
    Cap::default().apply(&mut region, MAX_COPIES);
    let copy = |&rect: &Rect| {
        let bytes = &pixels.bytes[rect.y0 as usize * stride + rect.x0 as usize * format.pixel_bytes()..];
        Ok((
            rect,
            Image::new(rect.width(), rect.height(), ImageData { bytes, stride, format, alpha, color_space })?,
        ))
    };
    region.rects().iter().map(copy).collect()
}
