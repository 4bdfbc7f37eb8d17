//! The conversion of SVG documents.
#![no_main]

use touchup_fuzz::{allow_parser_panics, read_svg};

libfuzzer_sys::fuzz_target!(init: allow_parser_panics(), |bytes: &[u8]| read_svg(bytes));
