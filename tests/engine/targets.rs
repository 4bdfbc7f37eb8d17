//! Formats, strides, what a target remembers, and reading it back.

use touchup::*;

use crate::support::*;

const WIDTH: u32 = 37;
const HEIGHT: u32 = 21;
const ALL: Rect = Rect::new(0, 0, WIDTH as i32, HEIGHT as i32);
const SENTINEL: [u8; 4] = [7; 4];

fn sentinels() -> Picture {
    Picture::filled(WIDTH, HEIGHT, SENTINEL)
}

fn host_options() -> TargetOptions {
    let mut options = TargetOptions::new(WIDTH, HEIGHT);
    options.kind = TargetKind::HostMemory;
    options
}

fn into(pixels: Pixels) -> RenderOptions {
    let mut options = RenderOptions::default();
    options.pixels = Some(pixels);
    options
}

/// A black dot of 2 x 2 pixels on white.
struct Dot {
    canvas: Canvas,
    chunk: ChunkId,
}

impl Dot {
    fn new(renderer: &Renderer) -> Self {
        let mut canvas = renderer.canvas(&CanvasOptions::new(WIDTH, HEIGHT)).unwrap();
        canvas.set_background(Color::WHITE).unwrap();
        let chunk = canvas.add(&filled(&rect_path(0.0, 0.0, 2.0, 2.0), Color::BLACK), Affine::IDENTITY, None);
        Self { chunk: chunk.unwrap(), canvas }
    }

    /// Each step is in a column of its own, and they repeat after 12.
    fn rect(step: i32) -> Rect {
        let (x, y) = (3 * (step % 12), 3 * (step % 12 % 7));
        Rect::new(x, y, x + 2, y + 2)
    }

    fn picture(step: i32) -> Picture {
        let black = Picture::filled(WIDTH, HEIGHT, [0, 0, 0, 255]);
        Picture::filled(WIDTH, HEIGHT, [255; 4]).patched(&black, &[Self::rect(step)])
    }

    fn move_to(&mut self, step: i32) {
        let Rect { x0, y0, .. } = Self::rect(step);
        self.canvas.set_transform(self.chunk, Affine::translate((f64::from(x0), f64::from(y0)))).unwrap();
    }
}

#[track_caller]
fn assert_same_pixels(actual: &[Rect], expected: &[Rect]) {
    let marks = |rects| sentinels().patched(&Dot::picture(0), rects);
    assert!(marks(actual) == marks(expected), "{actual:?} for {expected:?}");
}

#[test]
fn each_format_and_alpha_mode_gives_its_bytes() {
    let mut scene = filled(&rect_path(0.0, 0.0, 10.0, 21.0), Color::rgba8(250, 100, 50, 255));
    fill(&mut scene, &rect_path(10.0, 0.0, 20.0, 10.0), Color::rgba8(250, 100, 50, 51));
    let layouts = [
        (PixelFormat::Rgba8, AlphaMode::Premultiplied, [250, 100, 50, 255], [50, 20, 10, 51]),
        (PixelFormat::Rgba8, AlphaMode::Straight, [250, 100, 50, 255], [250, 100, 50, 51]),
        (PixelFormat::Bgra8, AlphaMode::Premultiplied, [50, 100, 250, 255], [10, 20, 50, 51]),
        (PixelFormat::Bgra8, AlphaMode::Straight, [50, 100, 250, 255], [50, 100, 250, 51]),
    ];
    let picture = |opaque, faint| {
        Picture::filled(WIDTH, HEIGHT, [0; 4])
            .patched(&Picture::filled(WIDTH, HEIGHT, opaque), &[Rect::new(0, 0, 10, 21)])
            .patched(&Picture::filled(WIDTH, HEIGHT, faint), &[Rect::new(10, 0, 20, 10)])
    };
    for renderer in BACKENDS.map(renderer) {
        for (format, alpha, opaque, faint) in layouts {
            let (what, expected) = (format!("{format:?} {alpha:?} on {renderer:?}"), picture(opaque, faint));
            let mut options = CanvasOptions::new(WIDTH, HEIGHT);
            (options.format, options.alpha) = (format, alpha);
            let mut canvas = renderer.canvas(&options).unwrap();
            canvas.add(&scene, Affine::IDENTITY, None).unwrap();
            render(&mut canvas);
            Picture::of(canvas.target()).assert_is(&expected, &what);

            let (mut options, mut memory) = (host_options(), sentinels());
            (options.format, options.alpha) = (format, alpha);
            let target = renderer.target(&options).unwrap();
            canvas.render(Some(&target), into(memory.pixels()), &mut Frame::default()).unwrap();
            memory.assert_is(&expected, &format!("{what} in host memory"));

            let file = std::io::Cursor::new(canvas.target().to_png().unwrap());
            png::Decoder::new(file).read_info().unwrap().next_frame(&mut memory.bytes).unwrap();
            memory.assert_is(&picture(layouts[1].2, layouts[1].3), &format!("{what} as a PNG"));
        }
    }
}

#[test]
fn any_stride_and_alignment_leave_padding_untouched() {
    let row = 4 * WIDTH as usize;
    let rects =
        [Rect::new(-5, -5, 9, 3), Rect::new(30, 15, 99, 99), Rect::new(5, 1, 20, 18), Rect::new(9, 9, 2, 2)];
    for renderer in BACKENDS.map(renderer) {
        let mut dot = Dot::new(renderer);
        render(&mut dot.canvas);
        let (scene, host) =
            (filled(&rect_path(0.0, 0.0, 2.0, 2.0), Color::BLACK), renderer.target(&host_options()).unwrap());
        for (stride, skew, rects) in
            [(row, 0, Some(&rects[..])), (row + 1, 1, None), (row + 7, 3, Some(&rects)), (1024, 0, None)]
        {
            // The last row has no padding, and a few bytes follow that are not the target's.
            let end = skew + stride * (HEIGHT as usize - 1) + row;
            let [mut expected, mut read, mut painted] = [(); 3].map(|()| vec![SENTINEL[0]; end + 9]);
            let picture = sentinels().patched(&Dot::picture(0), rects.unwrap_or(&[ALL]));
            for (to, from) in expected[skew..].chunks_mut(stride).zip(picture.bytes.chunks(row)) {
                to[..row].copy_from_slice(from);
            }
            dot.canvas.target().read(rects, Pixels::new(&mut read[skew..end], stride)).unwrap();
            assert!(read == expected, "read at stride {stride} on {renderer:?}");
            let options = into(Pixels::new(&mut painted[skew..], stride));
            renderer.submit(&scene, &host, rects, Color::WHITE, options, &mut Frame::default()).unwrap();
            assert!(painted == expected, "painted at stride {stride} on {renderer:?}");
        }
    }
}

#[test]
fn a_refused_render_or_read_writes_nothing_and_keeps_its_damage() {
    let stranger = Renderer::new(&RendererOptions::new(Backend::Cpu)).unwrap();
    let foreign = stranger.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap();
    for renderer in BACKENDS.map(renderer) {
        let (mut dot, mut memory, mut frame) = (Dot::new(renderer), sentinels(), Frame::default());
        let host = renderer.target(&host_options()).unwrap();
        let small = renderer.target(&TargetOptions::new(WIDTH, 5)).unwrap();
        dot.canvas.render(Some(&host), into(memory.pixels()), &mut frame).unwrap();
        dot.move_to(1);

        let (invalid, short) = (ErrorKind::InvalidArgument, ErrorKind::BufferTooSmall);
        let row = 4 * WIDTH as usize;
        for (skipped, stride, kind, words) in [
            (1, 0, short, "pixels"),
            (0, row + 1, short, "pixels"),
            (0, usize::MAX, short, "pixels"),
            (0, row - 1, invalid, "stride"),
        ] {
            let options = into(Pixels::new(&mut memory.bytes[skipped..], stride));
            assert_fails(dot.canvas.render(Some(&host), options, &mut frame), kind, words);
            assert_fails(
                dot.canvas.target().read(None, Pixels::new(&mut memory.bytes[skipped..], stride)),
                kind,
                words,
            );
        }
        assert_fails(dot.canvas.render(Some(&host), RenderOptions::default(), &mut frame), invalid, "pixels");
        assert_fails(dot.canvas.render(None, into(memory.pixels()), &mut frame), invalid, "pixels");
        assert_fails(
            dot.canvas.render(Some(&small), RenderOptions::default(), &mut frame),
            invalid,
            "37 x 5",
        );
        assert_fails(
            dot.canvas.render(Some(&foreign), RenderOptions::default(), &mut frame),
            ErrorKind::WrongOwner,
            "target",
        );
        assert_fails(host.read(None, memory.pixels()), invalid, "host memory");
        memory.assert_is(&Dot::picture(0), "memory after refused calls");

        dot.canvas.render(Some(&host), into(memory.pixels()), &mut frame).unwrap();
        assert_same_pixels(frame.damage(), &[0, 1].map(Dot::rect));
        memory.assert_is(&Dot::picture(1), "the frame after refused ones");
    }
}

#[test]
fn invalidated_pixels_are_painted_again_once() {
    for renderer in BACKENDS.map(renderer) {
        let (mut dot, mut memory, mut frame) = (Dot::new(renderer), sentinels(), Frame::default());
        let host = renderer.target(&host_options()).unwrap();
        let some = [Rect::new(1, 1, 20, 4), Rect::new(10, -9, 12, 99), Rect::new(5, 5, 5, 5)];
        let widest = [Rect::new(i32::MIN, i32::MIN, i32::MAX, i32::MAX)];
        let very_many = some.repeat(5000);
        for rects in [None, Some(&some[..]), Some(&[]), Some(&widest), Some(&very_many), None] {
            let spoiled = rects.unwrap_or(&[ALL]);
            memory = memory.patched(&sentinels(), spoiled);
            host.invalidate(rects);
            dot.canvas.render(Some(&host), into(memory.pixels()), &mut frame).unwrap();
            assert_same_pixels(frame.damage(), spoiled);
            memory.assert_is(&Dot::picture(0), "invalidated memory");
        }
    }
}

#[test]
fn a_canvas_paints_over_what_others_left_in_its_target() {
    for renderer in BACKENDS.map(renderer) {
        let (mut dot, mut other, mut frame) = (Dot::new(renderer), Dot::new(renderer), Frame::default());
        render(&mut dot.canvas);
        let (target, patch) = (dot.canvas.target().clone(), [Rect::new(1, 1, 9, 9)]);
        renderer
            .submit(&Scene::new(), &target, Some(&patch), Color::BLACK, without_waiting(), &mut frame)
            .unwrap();
        assert_eq!(render(&mut dot.canvas).damage(), patch);
        Picture::of(&target).assert_is(&Dot::picture(0), "canvas after a submit");

        other.move_to(3);
        other.canvas.render(Some(&target), without_waiting(), &mut frame).unwrap();
        Picture::of(&target).assert_is(&Dot::picture(3), "another canvas");
        assert!(render(&mut dot.canvas).is_full());
        Picture::of(&target).assert_is(&Dot::picture(0), "canvas after another");
    }
}

#[test]
fn each_of_three_buffers_gets_the_damage_that_it_missed() {
    for renderer in BACKENDS.map(renderer) {
        let (mut dot, mut frame) = (Dot::new(renderer), Frame::default());
        let targets = [(); 3].map(|()| renderer.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap());
        let mut shown = [None; 3];
        for step in 0..40 {
            // The third rests for a long while.
            let index = step as usize % if (9..35).contains(&step) { 2 } else { 3 };
            dot.move_to(step);
            dot.canvas.render(Some(&targets[index]), without_waiting(), &mut frame).unwrap();
            let missed =
                shown[index].replace(step).map_or(vec![ALL], |last| (last..=step).map(Dot::rect).collect());
            assert_same_pixels(frame.damage(), &missed);
            Picture::of(&targets[index]).assert_is(&Dot::picture(step), "rotated buffer");
        }
    }
}

#[test]
fn a_buffer_older_than_the_history_is_still_brought_up_to_date() {
    let renderer = renderer(Backend::Cpu);
    let (mut dot, mut frame, mut copy) = (Dot::new(renderer), Frame::default(), sentinels());
    let rested = renderer.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap();
    dot.canvas.render(Some(&rested), RenderOptions::default(), &mut frame).unwrap();
    render(&mut dot.canvas);
    let since = dot.canvas.target().read_changes(0, copy.pixels()).unwrap();
    for step in 0..20_000 {
        dot.move_to(1 + step % 2);
        render(&mut dot.canvas);
    }
    dot.canvas.render(Some(&rested), RenderOptions::default(), &mut frame).unwrap();
    Picture::of(&rested).assert_is(&Dot::picture(2), "rested buffer");
    dot.canvas.target().read_changes(since, copy.pixels()).unwrap();
    copy.assert_is(&Dot::picture(2), "rested copy");
}

#[test]
fn reading_changes_copies_only_what_was_written_since() {
    for renderer in BACKENDS.map(renderer) {
        let (mut dot, mut frame) = (Dot::new(renderer), Frame::default());
        let target = dot.canvas.target().clone();
        let read = |since| {
            let mut copy = sentinels();
            (target.read_changes(since, copy.pixels()).unwrap(), copy)
        };
        read(0).1.assert_is(&Picture::filled(WIDTH, HEIGHT, [0; 4]), "a new target");
        let first = render(&mut dot.canvas).submission_id();
        assert!(read(0) == (first, Dot::picture(0)) && read(first) == (first, sentinels()));

        for step in [4, 9] {
            dot.move_to(step);
            dot.canvas.render(None, without_waiting(), &mut frame).unwrap();
        }
        let (written, (newest, copy)) = ([0, 4, 9].map(Dot::rect), read(first));
        assert_eq!(newest, frame.submission_id());
        assert_same_pixels(&target.damage_since(first), &written);
        copy.assert_is(&sentinels().patched(&Dot::picture(9), &written), "changes of two frames");
        assert!(read(u64::MAX) == (newest, Dot::picture(9)), "an id that was never issued knows nothing");

        dot.canvas.resize(5, 5).unwrap();
        dot.canvas.resize(WIDTH, HEIGHT).unwrap();
        read(newest).1.assert_is(&Picture::filled(WIDTH, HEIGHT, [0; 4]), "a resized target");
        assert!(render(&mut dot.canvas).is_full());
        read(newest).1.assert_is(&Dot::picture(9), "changes after a resize");
    }
}
