//! pixman, given the damage, as a compositor drives it. It reads each buffer in place.

use std::ptr::null_mut;

use anyhow::Result;

use super::Painter;
use super::cases::{Case, Item, SCREEN, STOPS, Step};
use super::content::Content;
use super::library::{Handle, library};

/// Its formats whose bytes run red, green, blue, without alpha and with it.
const X8B8G8R8: u32 = 0x2003_0888;
const A8B8G8R8: u32 = 0x2003_8888;

const SOURCE: u32 = 1;
const OVER: u32 = 3;
const BILINEAR: u32 = 4;
const PAD: u32 = 2;

#[repr(C)]
struct Stop(i32, [u16; 4]);

library!(Library = "libpixman-1.so.0" {
    pixman_image_create_bits(u32, i32, i32, *const u8, i32) -> Handle;
    pixman_image_create_solid_fill(&[u16; 4]) -> Handle;
    pixman_image_create_linear_gradient(&[i32; 2], &[i32; 2], &[Stop; 3], i32) -> Handle;
    pixman_image_create_radial_gradient(&[i32; 2], &[i32; 2], i32, i32, &[Stop; 3], i32) -> Handle;
    pixman_image_create_conical_gradient(&[i32; 2], i32, &[Stop; 3], i32) -> Handle;
    pixman_image_set_transform(Handle, &[i32; 9]) -> i32;
    pixman_image_set_filter(Handle, u32, *const i32, i32) -> i32;
    pixman_image_set_repeat(Handle, u32);
    pixman_image_composite32(u32, Handle, Handle, Handle, i32, i32, i32, i32, i32, i32, i32, i32);
    pixman_image_unref(Handle) -> i32;
});

pub struct Pixman<'a> {
    library: Library,
    case: &'a Case,
    content: &'a Content,
}

fn fixed(value: f64) -> i32 {
    (65_536.0 * value).round() as i32
}

impl<'a> Pixman<'a> {
    pub fn draws(case: &Case) -> bool {
        matches!(case.item, Item::Image { .. } | Item::Linear | Item::Radial | Item::Sweep)
    }

    pub fn new(case: &'a Case, content: &'a Content) -> Result<Self> {
        Ok(Self { library: Library::open()?, case, content })
    }

    /// The caller must release it before the content goes.
    unsafe fn source(&self, step: &Step) -> Handle {
        let (library, [width, height]) = (&self.library, self.case.size.map(f64::from));
        let stops = |order: [usize; 3]| {
            [0, 1, 2].map(|at| Stop(fixed(0.5 * at as f64), STOPS[order[at]].map(|it| 257 * u16::from(it))))
        };
        let center = [width / 2.0, height / 2.0].map(fixed);
        // SAFETY: every pointer is a reference, or is to a buffer of the size that goes with it.
        unsafe {
            let source = match self.case.item {
                Item::Image { size: [across, down], alpha, .. } => {
                    let format = if alpha == 255 { X8B8G8R8 } else { A8B8G8R8 };
                    let bytes = self.content.buffers[self.case.content(step)].as_ptr();
                    let image = (library.pixman_image_create_bits)(format, across, down, bytes, 4 * across);
                    if [across, down] == self.case.size {
                        return image;
                    }
                    let scales = [f64::from(across) / width, f64::from(down) / height].map(fixed);
                    (library.pixman_image_set_transform)(
                        image,
                        &[scales[0], 0, 0, 0, scales[1], 0, 0, 0, fixed(1.0)],
                    );
                    (library.pixman_image_set_filter)(image, BILINEAR, std::ptr::null(), 0);
                    image
                }
                Item::Linear => (library.pixman_image_create_linear_gradient)(
                    &[0, 0],
                    &[width, height].map(fixed),
                    &stops([0, 1, 2]),
                    3,
                ),
                Item::Radial => (library.pixman_image_create_radial_gradient)(
                    &center,
                    &center,
                    0,
                    center[0],
                    &stops([0, 1, 2]),
                    3,
                ),
                // Its angles run the other way round.
                _ => (library.pixman_image_create_conical_gradient)(&center, 0, &stops([2, 1, 0]), 3),
            };
            (library.pixman_image_set_repeat)(source, PAD);
            source
        }
    }
}

impl Painter for Pixman<'_> {
    fn draw(&mut self, step: &Step, pixels: &mut [u8]) -> Result<()> {
        let library = &self.library;
        // SAFETY: both buffers are of the screen's size, and every image is released before they go.
        unsafe {
            let screenful = |format, bytes: *const u8| {
                (library.pixman_image_create_bits)(format, SCREEN.x1, SCREEN.y1, bytes, 4 * SCREEN.x1)
            };
            let (target, wallpaper) = (
                screenful(X8B8G8R8, pixels.as_mut_ptr()),
                screenful(X8B8G8R8, self.content.wallpaper.as_ptr()),
            );
            for &[x0, y0, x1, y1] in &step.bare {
                (library.pixman_image_composite32)(
                    SOURCE,
                    wallpaper,
                    null_mut(),
                    target,
                    x0,
                    y0,
                    0,
                    0,
                    x0,
                    y0,
                    x1 - x0,
                    y1 - y0,
                );
            }
            let mask = match self.case.item {
                Item::Image { opacity: opacity @ ..1.0, .. } => {
                    (library.pixman_image_create_solid_fill)(&[0, 0, 0, (65_535.0 * opacity) as u16])
                }
                _ => null_mut(),
            };
            let (source, [x, y, ..], [width, height]) = (self.source(step), step.place, self.case.size);
            let operator = if self.case.is_opaque() { SOURCE } else { OVER };
            (library.pixman_image_composite32)(
                operator, source, mask, target, 0, 0, 0, 0, x, y, width, height,
            );
            for image in [source, mask, wallpaper, target].into_iter().filter(|image| !image.is_null()) {
                (library.pixman_image_unref)(image);
            }
        }
        Ok(())
    }
}
