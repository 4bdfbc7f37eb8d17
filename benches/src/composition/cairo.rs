//! The list as a toolkit on cairo scrolls it: with a `memmove`, and by drawing the rows that come in.

use std::ffi::{c_long, c_ulong};
use std::ptr::null_mut;

use anyhow::{Result, ensure};

use super::Painter;
use super::cases::{SCREEN, Step};
use super::content::{Content, ROW_HEIGHT, ROW_TEXT, ROW_TEXT_SIZE, Row, scrolled};
use super::library::{Handle, library};

const RGB24: i32 = 1;
const NO_HINTING: i32 = 1 << 1;

#[repr(C)]
struct Glyph(c_ulong, f64, f64);

library!(FreeType = "libfreetype.so.6" {
    FT_Init_FreeType(&mut Handle) -> i32;
    FT_New_Memory_Face(Handle, *const u8, c_long, c_long, &mut Handle) -> i32;
});

library!(Library = "libcairo.so.2" {
    cairo_ft_font_face_create_for_ft_face(Handle, i32) -> Handle;
    cairo_image_surface_create_for_data(*mut u8, i32, i32, i32, i32) -> Handle;
    cairo_surface_destroy(Handle);
    cairo_create(Handle) -> Handle;
    cairo_destroy(Handle);
    cairo_set_font_face(Handle, Handle);
    cairo_set_font_size(Handle, f64);
    cairo_translate(Handle, f64, f64);
    cairo_rectangle(Handle, f64, f64, f64, f64);
    cairo_arc(Handle, f64, f64, f64, f64, f64);
    cairo_clip(Handle);
    cairo_fill(Handle);
    cairo_set_source_rgb(Handle, f64, f64, f64);
    cairo_show_glyphs(Handle, *const Glyph, i32);
});

/// cairo's caches outlive any face, so the libraries, the face and its bytes are never freed.
pub struct Cairo<'a> {
    library: &'static Library,
    face: Handle,
    content: &'a Content,
    glyphs: Vec<Vec<Glyph>>,
    scrolled: i32,
}

impl<'a> Cairo<'a> {
    pub fn new(content: &'a Content) -> Result<Self> {
        let (library, free_type) =
            (Box::leak(Box::new(Library::open()?)), Box::leak(Box::new(FreeType::open()?)));
        let (bytes, mut context, mut face) = (content.font.to_vec().leak(), null_mut(), null_mut());
        // SAFETY: the out-pointers are references, and the bytes last for ever.
        let face = unsafe {
            let is_read = (free_type.FT_Init_FreeType)(&mut context) == 0
                && (free_type.FT_New_Memory_Face)(
                    context,
                    bytes.as_ptr(),
                    bytes.len() as c_long,
                    0,
                    &mut face,
                ) == 0;
            ensure!(is_read, "FreeType cannot read the font");
            (library.cairo_ft_font_face_create_for_ft_face)(face, NO_HINTING)
        };
        let of_row =
            |row: &Row| row.glyphs.iter().map(|glyph| Glyph(glyph.id.into(), glyph.x, glyph.y)).collect();
        Ok(Self { library, face, content, glyphs: content.rows.iter().map(of_row).collect(), scrolled: 0 })
    }

    /// Draws the rows that meet these lines of the pane.
    fn draw_rows(&self, pixels: &mut [u8], [left, top, right, _]: [i32; 4], [start, end]: [i32; 2]) {
        let (cairo, width, [x, y, radius]) = (self.library, f64::from(right - left), Row::DISC);
        let rows = (self.scrolled + start) / ROW_HEIGHT..=(self.scrolled + end - 1) / ROW_HEIGHT;
        // SAFETY: the pixels are of the screen's size and outlive the surface, and each count is its array's.
        unsafe {
            let surface = (cairo.cairo_image_surface_create_for_data)(
                pixels.as_mut_ptr(),
                RGB24,
                SCREEN.x1,
                SCREEN.y1,
                4 * SCREEN.x1,
            );
            let context = (cairo.cairo_create)(surface);
            // Its bytes run blue, green, red.
            let set_color = |[r, g, b, _]: [u8; 4]| {
                (cairo.cairo_set_source_rgb)(
                    context,
                    f64::from(b) / 255.0,
                    f64::from(g) / 255.0,
                    f64::from(r) / 255.0,
                )
            };
            (cairo.cairo_rectangle)(context, left.into(), (top + start).into(), width, (end - start).into());
            (cairo.cairo_clip)(context);
            (cairo.cairo_set_font_face)(context, self.face);
            (cairo.cairo_set_font_size)(context, ROW_TEXT_SIZE);
            (cairo.cairo_translate)(
                context,
                left.into(),
                (top + rows.start() * ROW_HEIGHT - self.scrolled).into(),
            );
            for (row, glyphs) in
                rows.map(|row| (&self.content.rows[row as usize], &self.glyphs[row as usize]))
            {
                set_color(row.background);
                (cairo.cairo_rectangle)(context, 0.0, 0.0, width, ROW_HEIGHT.into());
                (cairo.cairo_fill)(context);
                set_color(row.disc);
                (cairo.cairo_arc)(context, x, y, radius, 0.0, std::f64::consts::TAU);
                (cairo.cairo_fill)(context);
                set_color(ROW_TEXT);
                (cairo.cairo_show_glyphs)(context, glyphs.as_ptr(), glyphs.len() as i32);
                (cairo.cairo_translate)(context, 0.0, ROW_HEIGHT.into());
            }
            (cairo.cairo_destroy)(context);
            (cairo.cairo_surface_destroy)(surface);
        }
    }
}

impl Painter for Cairo<'_> {
    fn draw(&mut self, step: &Step, pixels: &mut [u8]) -> Result<()> {
        let ([left, top, right, bottom], by) =
            (step.place, scrolled(step) - std::mem::replace(&mut self.scrolled, scrolled(step)));
        let (height, kept) = (bottom - top, bottom - top - by.abs());
        if step.number == 0 {
            pixels.copy_from_slice(&self.content.wallpaper);
            self.draw_rows(pixels, step.place, [0, height]);
            return Ok(());
        }
        let offset = |line: i32| 4 * ((top + line) * SCREEN.x1 + left) as usize;
        for line in (0..kept).map(|line| if by > 0 { line } else { height - 1 - line }) {
            pixels.copy_within(
                offset(line + by)..offset(line + by) + 4 * (right - left) as usize,
                offset(line),
            );
        }
        self.draw_rows(pixels, step.place, if by > 0 { [kept, height] } else { [0, -by] });
        Ok(())
    }
}
