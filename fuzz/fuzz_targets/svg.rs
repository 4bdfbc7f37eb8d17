//! The conversion of SVG documents.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| touchup_fuzz::read_svg(bytes));
