//! Ways to see what a frame does: pending damage, the highlight and the trace.

use serde_json::Value;
use touchup::*;

use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::tuning::*;
use crate::support::*;

const BOX: Rect = Rect::new(3, 3, 21, 5);

fn highlighted() -> RenderOptions<'static> {
    let mut options = RenderOptions::default();
    options.highlight = true;
    options
}

#[test]
fn pending_damage_is_what_the_next_frame_writes() {
    let (renderer, mut random) = (own_renderer(Backend::Cpu, 0), Random::new(7, 75.0));
    let mut model = Model::new(&renderer, 101, 75, 75.0);
    for _ in 0..setting("FRAMES", 300) {
        for _ in 0..random.rng.u32(..3) {
            model.edit(&mut random);
            model.canvas.pending_damage(None).unwrap();
        }
        let id = renderer.metrics().last_submission_id;
        let pending = model.canvas.pending_damage(None).unwrap();
        assert_eq!(renderer.metrics().last_submission_id, id);
        assert_eq!(render(&mut model.canvas).damage(), pending);
        assert_eq!(model.canvas.pending_damage(None).unwrap(), []);
        let mut fresh = model.fresh(&renderer);
        render(&mut fresh);
        Picture::of(model.canvas.target()).assert_is(&Picture::of(fresh.target()), "after asking for damage");
    }
}

#[test]
fn each_target_has_its_own_pending_damage() {
    let renderer = renderer(Backend::Cpu);
    let target = |renderer: &Renderer, side| renderer.target(&TargetOptions::new(side, side)).unwrap();
    let (mut canvas, other) = (canvas_of(renderer, 32, 32, &Scene::new()), target(renderer, 32));
    render(&mut canvas);
    canvas.add(&filled(&Path::rect(BOX.into()).unwrap(), Color::BLACK), Affine::IDENTITY, None).unwrap();
    assert_eq!(canvas.pending_damage(None).unwrap(), [BOX]);
    assert_eq!(canvas.pending_damage(Some(&other)).unwrap(), [Rect::new(0, 0, 32, 32)]);
    assert_fails(canvas.pending_damage(Some(&target(renderer, 8))), ErrorKind::InvalidArgument, "8 x 8");
}

#[test]
fn a_dashboard_recorded_as_one_chunk_damages_only_the_label_that_changed() {
    let dashboard = |value: &str| {
        let mut scene = Scene::new();
        for card in 0..400 {
            let at = Affine::translate((f64::from(card % 20 * 192), f64::from(card / 20 * 108)));
            let panel = Path::rounded_rect(Bounds::new(4.0, 4.0, 188.0, 104.0), 8.0).unwrap();
            scene.fill(&panel, Color::WHITE, FillRule::NonZero, at).unwrap();
            let label = if card == 210 { value } else { "17.5 ms" };
            scene.text(font(), 20.0, label, Point::new(12.0, 40.0), Color::BLACK, at).unwrap();
        }
        scene
    };
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(3840, 2160)).unwrap();
    let chunk = canvas.add(&dashboard("17.5 ms"), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    canvas.replace(chunk, &dashboard("240.1 ms")).unwrap();
    let pixels: u64 = canvas.pending_damage(None).unwrap().iter().map(|rect| rect.area()).sum();
    assert!((1..3840 * 2160 / 1000).contains(&pixels), "{pixels}");
}

#[test]
fn a_highlight_tints_exactly_what_changed_and_spoils_no_later_frame() {
    for (backend, frames) in BACKENDS.into_iter().zip([300, 60]) {
        let mut random = Random::new(8, 75.0);
        let mut model = Model::new(renderer(backend), 101, 75, 75.0);
        // The same edits without a highlight say what changed, and what it should look like.
        let (mut plain, mut plain_random) =
            (Model::new(renderer(Backend::Cpu), 101, 75, 75.0), Random::new(8, 75.0));
        for index in 0..setting("FRAMES", frames) {
            model.edit(&mut random);
            plain.edit(&mut plain_random);
            let (changed, is_on) = (render(&mut plain.canvas), index % 5 < 3);
            render_with(&mut model.canvas, if is_on { highlighted() } else { RenderOptions::default() });
            let mut expected = Picture::of(plain.canvas.target());
            if is_on {
                expected = expected.patched(&tinted(&expected), changed.damage());
            }
            let what = format!("{backend:?} highlight frame {index}");
            Picture::of(model.canvas.target()).assert_near(&expected, u8::from(is_on), &what);
        }
    }
}

/// Under magenta at an alpha of 80.
fn tinted(picture: &Picture) -> Picture {
    let over = |(&byte, tint): (&u8, &u32)| (tint + (u32::from(byte) * 175 + 127) / 255) as u8;
    Picture {
        bytes: picture.bytes.iter().zip([80, 0, 80, 80].iter().cycle()).map(over).collect(),
        ..*picture
    }
}

#[test]
fn the_submit_after_a_highlight_repaints_the_tint_too() {
    for renderer in BACKENDS.map(renderer) {
        let (target, mut frame) = (renderer.target(&TargetOptions::new(32, 32)).unwrap(), Frame::default());
        let mut submit = |damage, options| {
            renderer.submit(&Scene::new(), &target, damage, Color::WHITE, options, &mut frame).unwrap();
            (frame.damage().to_vec(), Picture::of(&target).at(3, 3))
        };
        submit(None, RenderOptions::default());
        assert_eq!(submit(Some(&[BOX]), highlighted()), (vec![BOX], [255, 175, 255, 255]));
        assert_eq!(submit(Some(&[]), highlighted()), (vec![BOX], [255; 4]));
        assert_eq!(submit(Some(&[]), RenderOptions::default()), (vec![], [255; 4]));
    }
}

/// A slice's start and end, in nanoseconds.
fn span(event: &Value) -> (u64, u64) {
    let [start, duration] = ["ts", "dur"].map(|key| (event[key].as_f64().unwrap() * 1000.0).round() as u64);
    (start, start + duration)
}

#[test]
fn the_trace_has_each_profiled_frame_with_its_phases_and_stages() {
    for backend in BACKENDS {
        let renderer = own_renderer(backend, 0);
        let events = || {
            serde_json::from_str::<Value>(&renderer.trace()).unwrap()["traceEvents"]
                .as_array()
                .unwrap()
                .clone()
        };
        assert!(events().iter().all(|event| event["ph"] == "M"));
        let mut canvas =
            canvas_of(&renderer, 32, 32, &filled(&rect_path(0.5, 0.5, 30.0, 30.0), Color::BLACK));
        let frames = [Profile::Off, Profile::On, Profile::Stages].map(|profile| {
            canvas.target().invalidate(Some(&[BOX]));
            render_with(&mut canvas, profiled(profile))
        });
        let events = events();
        assert!(events.iter().any(|event| event["args"]["name"] == renderer.device_name()));
        let named = |name: &str| events.iter().filter(|event| event["name"] == name).collect::<Vec<_>>();
        assert_eq!((named("frame").len(), named("bytes").len()), (2, 2));

        for (frame, event) in frames[1..].iter().zip(named("frame")) {
            assert_eq!(event["args"]["id"], frame.submission_id());
            assert_eq!(event["args"]["sparse_written_pixels"], 36);
            let ((start, end), timing) = (span(event), frame.timing().unwrap());
            assert!((start..end).contains(&frame.metrics().submission_timestamp_ns));
            let inside = |name| {
                let spans = named(name).into_iter().map(span).filter(|span| start <= span.0 && span.1 <= end);
                spans.map(|span| span.1 - span.0).sum::<u64>().div_ceil(1000)
            };
            assert_eq!(
                ["damage_setup", "vello_submit", "settle_wait"].map(inside),
                [timing.damage_setup_us, timing.vello_submit_us, timing.settle_wait_us]
            );
        }

        let on_gpu =
            events.iter().filter(|event| event["ph"] == "X" && event["tid"] != named("frame")[0]["tid"]);
        let passes: Vec<_> = on_gpu
            .clone()
            .map(|event| (event["name"].as_str().unwrap(), span(event).1 - span(event).0))
            .collect();
        let (whole, stages) = (
            frames[1].timing().unwrap(),
            frames[2].timing().unwrap().gpu_dispatch_timestamp_stage_duration_ns,
        );
        let expected = [("pass", whole.gpu_timestamp_pass_ns), ("coarse", stages[1]), ("fine", stages[2])];
        assert_eq!(passes, if backend == Backend::Gpu { &expected[..] } else { &[] });
        assert!(on_gpu.map(span).is_sorted_by(|earlier, later| earlier.1 <= later.0));
    }
}
