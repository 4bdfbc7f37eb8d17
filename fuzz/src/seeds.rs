//! Sets a target's process up, and generates its first inputs.

use std::path::Path;
use std::{env, fs, panic};

use touchup::ffi::*;

use crate::host::Host;

/// A target whose seeds are generated. Those of `svg` are in `seeds/`.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Target {
    Calls,
    Scene,
    Vello,
}

/// If `TOUCHUP_FUZZ_SEEDS` names a folder, writes the target's seeds there.
pub fn prepare(target: Target) {
    // The first C call would send panics to the log. libFuzzer's hook reports where they happen.
    let hook = panic::take_hook();
    call!(touchup_frame_destroy(TouchupFrame::default()));
    panic::set_hook(hook);

    let Some(folder) = env::var_os("TOUCHUP_FUZZ_SEEDS") else { return };
    for seed in 0..200 {
        // The highest bytes stand for extreme values, which are the fuzzer's to find.
        let mut rng = fastrand::Rng::with_seed(seed);
        let calls: Vec<_> = (0..100 + 3 * seed).map(|_| rng.u8(..252)).collect();
        let bytes = match target {
            Target::Calls | Target::Vello => calls,
            Target::Scene => largest_scene(&calls),
        };
        fs::write(Path::new(&folder).join(format!("seed-{seed}")), bytes).expect("the folder can be written");
    }
}

fn largest_scene(calls: &[u8]) -> Vec<u8> {
    let encode = |&scene| {
        let (mut bytes, mut count) = (vec![0; 8192], 0);
        call!(touchup_scene_encode(scene, bytes.as_mut_ptr(), bytes.len(), &mut count));
        bytes.truncate(count);
        bytes
    };
    Host::run(calls).scenes.iter().map(encode).max_by_key(Vec::len).unwrap_or_default()
}
