//! The reader of encoded scenes.
#![no_main]

use touchup_fuzz::{Target, prepare, read_scene};

libfuzzer_sys::fuzz_target!(init: prepare(Target::Scene), |bytes: &[u8]| read_scene(bytes));
