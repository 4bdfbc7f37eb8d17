//! The reader of vello's encodings.
#![no_main]

use touchup_fuzz::{Target, import_vello, prepare};

libfuzzer_sys::fuzz_target!(init: prepare(Target::Vello), |bytes: &[u8]| import_vello(bytes));
