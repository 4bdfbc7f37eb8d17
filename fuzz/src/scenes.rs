//! Untrusted scenes and SVGs: whatever is accepted must encode, and paint the same in parts as in one go.

use std::{panic, thread};

use touchup::*;

const SIDE: u32 = 48;
pub const FONT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/fonts/DejaVuSans.ttf");

/// Reads the bytes as an encoded scene.
pub fn read_scene(bytes: &[u8]) {
    accepted(Scene::from_bytes(bytes)).inspect(check);
}

/// Touchup turns a panic of usvg into an error, but libFuzzer's hook would abort first.
pub fn allow_parser_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_own = info.location().is_some_and(|place| place.file().starts_with("src/"));
        if is_own || thread::current().name() != Some("touchup-svg") {
            abort(info);
        }
    }));
}

/// Reads the bytes as an SVG, which can name no file.
pub fn read_svg(bytes: &[u8]) {
    let mut options = SvgOptions::default();
    (options.width, options.height) = (Some(SIDE.into()), Some(SIDE.into()));
    options.system_fonts = false;
    options.font_dirs = vec![FONT.into()];
    assert!(options.font_dirs[0].exists(), "run `make target/fonts/DejaVuSans.ttf` first");
    accepted(Svg::from_bytes(bytes, &options)).inspect(|svg| check(&svg.scene));
}

pub fn accepted<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert_ne!(error.kind(), ErrorKind::Internal, "{error}")).ok()
}

pub fn check(scene: &Scene) {
    let Some(bytes) = accepted(scene.to_bytes()) else { return };
    let copy = match Scene::from_bytes(&bytes) {
        Err(error) if error.kind() == ErrorKind::LimitExceeded => return,
        copy => copy.expect("what was written can be read"),
    };
    accepted(scene.hit_test(Point::new(20.0, 20.0), 1.0));
    let side = SIDE as i32;
    let parts = [Rect::new(0, 0, 21, 13), Rect::new(21, 0, side, 13), Rect::new(0, 13, side, side)];
    if let Some(full) = accepted(paint(scene, &[Rect::new(0, 0, side, side)]))
        && let Some(partial) = accepted(paint(&copy, &parts))
    {
        assert_same(&partial, &full, SIDE);
    }
}

/// One submit for each rectangle, on a new renderer.
fn paint(scene: &Scene, rects: &[Rect]) -> Result<Vec<u8>> {
    let mut options = RendererOptions::new(Backend::Cpu);
    options.threads = 1;
    let (renderer, mut frame) = (Renderer::new(&options)?, Frame::default());
    let target = renderer.target(&TargetOptions::new(SIDE, SIDE))?;
    for &rect in rects {
        renderer.submit(scene, &target, Some(&[rect]), Color::WHITE, RenderOptions::default(), &mut frame)?;
    }
    let mut bytes = vec![0; (4 * SIDE * SIDE) as usize];
    target.read(None, Pixels::new(&mut bytes, 0))?;
    Ok(bytes)
}

pub fn assert_same(partial: &[u8], full: &[u8], width: u32) {
    if partial != full {
        let pairs = (0u32..).zip(partial.chunks(4).zip(full.chunks(4)));
        let wrong: Vec<_> = pairs.filter(|(_, (partial, full))| partial != full).collect();
        let (at, (partial, full)) = wrong[0];
        let (count, x, y) = (wrong.len(), at % width, at / width);
        panic!("{count} pixels differ, first ({x}, {y}): {partial:?} in part, {full:?} in full");
    }
}
