//! Stands in for paragraphs without the cargo feature `text`, so that the C functions still link.

#![allow(missing_docs, reason = "no value of these types can be made")]

use std::ops::Range;

use kurbo::{Affine, Point};

use crate::base::blend_mode::BlendMode;
use crate::base::error::{Error, Result};
use crate::geometry::{Bounds, Path};
use crate::scene::Scene;
use crate::text::Font;
use crate::text::{CaretMove, FontStyle, ParagraphMetrics, ParagraphOptions, TextLine, TextPosition};

#[derive(Clone, Debug)]
pub enum FontCollection {}

#[derive(Debug)]
pub enum Paragraph {}

/// Methods of a type that has no values.
macro_rules! unreachable_methods {
    ($(fn $name:ident($($argument:ty),*) -> $result:ty;)*) => {
        $(pub fn $name(&self, $(_: $argument),*) -> $result {
            match *self {}
        })*
    };
}

impl FontCollection {
    pub fn new(_system_fonts: bool) -> Result<Self> {
        Err(Error::without_feature("text"))
    }

    unreachable_methods! {
        fn add(&Font) -> Result<()>;
        fn set_generic(&str, &str) -> Result<()>;
        fn find(&str, f32, FontStyle) -> Result<Font>;
        fn families() -> Vec<String>;
    }
}

impl Paragraph {
    pub fn new(_text: &str, _fonts: &FontCollection, _options: ParagraphOptions) -> Result<Self> {
        Err(Error::without_feature("text"))
    }

    unreachable_methods! {
        fn set_width(Option<f64>) -> Result<()>;
        fn set_tabs(&[f64], Option<f64>) -> Result<()>;
        fn set_max_lines(Option<usize>, bool) -> Result<()>;
        fn set_contrast(f32) -> Result<()>;
        fn metrics() -> ParagraphMetrics;
        fn lines() -> Vec<TextLine>;
        fn missing() -> &[Range<usize>];
        fn path(Point) -> Result<Path>;
        fn caret(TextPosition) -> Result<Bounds>;
        fn position_at(Point) -> Result<TextPosition>;
        fn moved(TextPosition, CaretMove) -> Result<TextPosition>;
        fn moved_in_column(TextPosition, CaretMove, &mut Option<f64>) -> Result<TextPosition>;
        fn word_at(Point) -> Result<Range<usize>>;
        fn selection(Range<usize>) -> Result<Vec<Bounds>>;
    }
}

impl Scene {
    pub fn paragraph(&mut self, paragraph: &Paragraph, _origin: Point, _transform: Affine) -> Result<()> {
        match *paragraph {}
    }

    pub(crate) fn blended_paragraph(
        &mut self,
        paragraph: &Paragraph,
        _: Point,
        _: Option<BlendMode>,
        _: Affine,
    ) -> Result<()> {
        match *paragraph {}
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::ptr::null;

    use crate::ffi::*;

    #[test]
    fn the_c_functions_name_the_feature() {
        let mut fonts = Default::default();
        let mut paragraph = Default::default();
        // SAFETY: the pointers are null or valid, and the last error is a C string.
        unsafe {
            assert_eq!(touchup_font_collection_create(null(), &mut fonts), TouchupStatus::Unsupported);
            let created = touchup_paragraph_create(fonts, c"a".as_ptr(), 1, null(), null(), &mut paragraph);
            assert_eq!(created, TouchupStatus::Unsupported);
            assert!(CStr::from_ptr(touchup_last_error()).to_string_lossy().contains("feature `text`"));
        }
    }
}
