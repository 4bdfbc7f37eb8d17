//! Sequences of C calls.
#![no_main]

use touchup_fuzz::{Target, prepare, run_calls};

libfuzzer_sys::fuzz_target!(init: prepare(Target::Calls), |bytes: &[u8]| run_calls(bytes));
