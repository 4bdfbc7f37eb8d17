//! What it costs to read an input, or to refuse one.

use touchup::limits::MAX_LINES;
use touchup::*;

use crate::allocator::count_bytes;

/// A path of `count` curves that each bend by 16,000 px, and so take over 256 lines.
fn loops(count: usize) -> Path {
    let curve = [(16_000.0, 0.0), (0.0, 16_000.0), (0.0, 0.0)].map(Point::from);
    let points = [vec![Point::ZERO], curve.repeat(count)].concat();
    Path::new([vec![Verb::Move], vec![Verb::Cubic; count]].concat(), points).unwrap()
}

#[test]
fn refusing_too_many_lines_does_not_store_them() {
    let mut options = RendererOptions::new(Backend::Cpu);
    options.threads = 1;
    for paths in [1, 16] {
        let path = loops(MAX_LINES / 256 / paths);
        let mut scene = Scene::new();
        for _ in 0..paths {
            scene.fill(&path, Color::BLACK, FillRule::NonZero, Affine::IDENTITY).unwrap();
        }
        if paths > 1 {
            // The paths of an instance are flattened together.
            let content = std::mem::take(&mut scene);
            scene.draw_scene(&content, Affine::IDENTITY).unwrap();
        }
        let mut canvas = Renderer::new(&options).unwrap().canvas(&CanvasOptions::new(16, 16)).unwrap();
        canvas.add(&scene, Affine::IDENTITY, None).unwrap();
        let bytes = count_bytes(|| {
            let refusal = canvas.render(None, RenderOptions::default(), &mut Frame::default()).unwrap_err();
            assert_eq!(refusal.kind(), ErrorKind::LimitExceeded);
        });
        // A stored line takes 8 bytes.
        assert!(bytes < 2 * MAX_LINES, "{bytes} bytes for {paths} paths");
    }
}

#[test]
fn a_pen_costs_no_more_for_reaching_further_out_of_sight() {
    let mut options = RendererOptions::new(Backend::Cpu);
    options.threads = 1;
    let [wide, vast] = [1e5, 1e12].map(|width| {
        let mut scene = Scene::new();
        let path = Path::circle(Point::new(8.0, 8.0), 5.0).unwrap();
        scene.stroke(&path, Color::BLACK, &Stroke::new(width), Affine::IDENTITY).unwrap();
        let mut canvas = Renderer::new(&options).unwrap().canvas(&CanvasOptions::new(16, 16)).unwrap();
        canvas.add(&scene, Affine::IDENTITY, None).unwrap();
        count_bytes(|| canvas.render(None, RenderOptions::default(), &mut Frame::default()).unwrap())
    });
    assert!(vast < 2 * wide, "{wide} bytes, then {vast}");
}

#[cfg(feature = "svg")]
mod svg {
    use std::process::Command;
    use std::sync::atomic::Ordering;

    use touchup::{Svg, SvgOptions};

    use crate::allocator::ALL;

    /// An SVG is read on a thread of its own, so all threads are counted, while no other test runs.
    #[test]
    fn a_long_line_of_text_costs_as_much_as_its_parts() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let output = alone.args(["--ignored", "--exact", "inputs::svg::count_long_lines"]).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(" 1 passed"), "{printed}");
    }

    #[test]
    #[ignore = "run in a process of its own by `a_long_line_of_text_costs_as_much_as_its_parts`"]
    fn count_long_lines() {
        let font = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("long-lines.ttf");
        std::fs::write(&font, dejavu::sans::regular()).unwrap();
        let mut options = SvgOptions::default();
        options.system_fonts = false;
        options.font_dirs.push(font);
        for (text, spans) in [
            ("<text>@</text>", "<tspan fill='red'>word </tspan>"),
            ("<text>@</text>", "<tspan fill='red'>a</tspan><tspan font-weight='bold' dx='1'>b</tspan>"),
            ("<text><tspan x='1' letter-spacing='1'>@</tspan></text>", "one <tspan>two</tspan> "),
            ("<text text-anchor='middle'>@</text>", "<tspan>word </tspan>"),
        ] {
            let [few, many] = [100, 1000].map(|count| {
                let document = format!("<svg>{}</svg>", text.replace('@', &spans.repeat(count)));
                let before = ALL.load(Ordering::Relaxed);
                assert!(!Svg::from_bytes(document.as_bytes(), &options).unwrap().scene.is_empty());
                ALL.load(Ordering::Relaxed) - before
            });
            assert!(many < 12 * few, "{few} allocations, then {many}, for {spans} in {text}");
        }
    }
}
