//! Buffers by identity and by age, output transforms, formats, both damages, and the cap on rectangles.

use touchup::*;

use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::*;

const PADDING: usize = 13;
const UNTOUCHED: u8 = 0xa5;
const SIZE: (u32, u32) = (101, 75);

/// ARGB8888, XRGB8888 and RGBA.
const FORMATS: [(PixelFormat, AlphaMode); 3] = [
    (PixelFormat::Bgra8, AlphaMode::Premultiplied),
    (PixelFormat::Bgra8, AlphaMode::Opaque),
    (PixelFormat::Rgba8, AlphaMode::Premultiplied),
];

/// What a buffer should hold: flipped, then turned counter-clockwise a quarter at a time, then converted.
fn delivered(upright: &Picture, options: &TargetOptions) -> Picture {
    let remade = |width, height, at: &dyn Fn(i32, i32) -> [u8; 4]| {
        let positions = Picture { width, height, bytes: Vec::new() }.positions();
        Picture { width, height, bytes: positions.flat_map(|(x, y)| at(x, y)).collect() }
    };
    let value = options.transform as u32;
    let mut picture = remade(upright.width, upright.height, &|x, y| {
        let [red, green, blue, alpha] =
            upright.at(if value < 4 { x } else { upright.width as i32 - 1 - x }, y);
        let alpha = if options.alpha == AlphaMode::Opaque { 255 } else { alpha };
        if options.format == PixelFormat::Bgra8 {
            [blue, green, red, alpha]
        } else {
            [red, green, blue, alpha]
        }
    });
    for _ in 0..value % 4 {
        picture = remade(picture.height, picture.width, &|x, y| picture.at(picture.width as i32 - 1 - y, x));
    }
    picture
}

fn host_memory(size: (u32, u32), transform: OutputTransform) -> TargetOptions {
    let (width, height) = transform.size(size);
    let mut options = TargetOptions::new(width, height);
    (options.kind, options.transform) = (TargetKind::HostMemory, transform);
    options
}

fn untouched(options: &TargetOptions) -> Picture {
    Picture::filled(options.width, options.height, [UNTOUCHED; 4])
}

/// Has `paint` write into padded rows of a picture, and returns those rows without their padding.
fn written(options: &TargetOptions, before: &Picture, paint: impl FnOnce(Pixels)) -> Picture {
    let row = 4 * options.width as usize;
    let mut memory = vec![UNTOUCHED; (row + PADDING) * options.height as usize];
    for (padded, pixels) in memory.chunks_mut(row + PADDING).zip(before.bytes.chunks(row)) {
        padded[..row].copy_from_slice(pixels);
    }
    paint(Pixels::new(&mut memory, row + PADDING));
    let rows = memory.chunks(row + PADDING).inspect(|it| assert_eq!(it[row..], [UNTOUCHED; PADDING]));
    Picture { bytes: rows.flat_map(|it| &it[..row]).copied().collect(), ..untouched(options) }
}

fn assert_apart_and_at_most(rects: &[Rect], most: usize) {
    assert!(most == 0 || rects.len() <= most, "{rects:?}");
    for (index, rect) in rects.iter().enumerate() {
        let is_apart = rects[..index].iter().all(|other| other.intersect(*rect).is_empty());
        assert!(is_apart && !rect.is_empty(), "{rects:?}");
    }
}

/// A view with its buffers, and the display that is sent only each frame's changes.
struct Output {
    view: ViewId,
    options: TargetOptions,
    /// Each with its pixels, and the frame that painted it. Its twin is painted over a known byte, which shows every write.
    buffers: Vec<([Target; 2], Picture, Option<u32>)>,
    is_by_age: bool,
    frames: u32,
    display: Picture,
}

impl Output {
    /// Returns whether only a part of the buffer was painted.
    fn check_frame(
        &mut self,
        model: &mut Model,
        renderer: &Renderer,
        random: &mut Random,
        what: &str,
    ) -> bool {
        let index = random.rng.usize(..self.buffers.len());
        let ([target, twin], kept, painted_in) = &mut self.buffers[index];
        if random.one_in(12) {
            let spoiled = random.rects(kept.width, kept.height);
            *kept = kept.patched(&untouched(&self.options), &spoiled);
            target.invalidate(Some(&spoiled));
            twin.invalidate(Some(&spoiled));
        }
        let (max_rects, is_full) = (random.pick(&[0, 0, 1, 2, 5]), random.one_in(30));
        let mut paint = |target: &Target, before: &Picture| {
            let mut frame = Frame::default();
            let after = written(&self.options, before, |pixels| {
                let mut options = RenderOptions::default();
                (options.pixels, options.max_rects, options.full) = (Some(pixels), max_rects, is_full);
                options.age = self.is_by_age.then(|| painted_in.map_or(0, |frame| self.frames + 1 - frame));
                model.canvas.render_view(self.view, target, options, &mut frame).unwrap();
            });
            (after, frame)
        };
        let (painted, frame) = paint(target, kept);
        let (written, _) = paint(twin, &untouched(&self.options));
        // Hosts differ in whether they present a frame without damage.
        if !frame.damage().is_empty() || random.rng.bool() {
            self.frames += 1;
            *painted_in = Some(self.frames);
        }
        let (view, mut fresh) = (model.canvas.view_options(self.view).unwrap(), model.fresh(renderer));
        fresh.resize(view.width, view.height).unwrap();
        fresh.set_view(view.transform).unwrap();
        fresh.set_background(view.background).unwrap();
        render(&mut fresh);
        let expected = delivered(&Picture::of(fresh.target()), &self.options);
        written.assert_is(
            &untouched(&self.options).patched(&written, frame.damage()),
            &format!("{what} as written"),
        );
        *kept = painted;
        kept.assert_is(&expected, what);
        self.display = self.display.patched(kept, frame.changes());
        self.display.assert_is(&expected, &format!("{what} on the display"));
        [frame.damage(), frame.changes()].iter().for_each(|rects| assert_apart_and_at_most(rects, max_rects));
        !frame.is_full() && !frame.damage().is_empty()
    }
}

/// Every transform in every format, three outputs to a canvas.
fn check_random_edits(backend: Backend, frames: u64) {
    let (renderer, mut partial, mut total) = (renderer(backend), 0, 0);
    for (round, transform) in OutputTransform::ALL.into_iter().enumerate() {
        let mut random = Random::new(100 + round as u64, SIZE.1.into());
        let mut model = Model::new(renderer, SIZE.0, SIZE.1, SIZE.1.into());
        model.snaps = true;
        if round % 4 < 2 {
            model.enrich(&mut random);
        }
        (0..6).for_each(|_| model.add(&mut random));
        let mut outputs = Vec::new();
        for (index, (format, alpha)) in FORMATS.into_iter().enumerate() {
            let mut view = ViewOptions::new(SIZE.0 + 9 * index as u32, SIZE.1);
            view.transform = Affine::scale([1.0, 1.25, 140.0 / 120.0][(round + index) % 3]);
            let mut options = host_memory((view.width, view.height), transform);
            (options.format, options.alpha) = (format, alpha);
            let pair = || [(); 2].map(|()| renderer.target(&options).unwrap());
            let (is_by_age, shared) = ((round / 4 + index) % 2 == 1, pair());
            let target = || if is_by_age { shared.clone() } else { pair() };
            let buffers = (0..=(round + index) % 4).map(|_| (target(), untouched(&options), None)).collect();
            let (view, display) = (model.canvas.add_view(&view).unwrap(), untouched(&options));
            outputs.push(Output { view, options, buffers, is_by_age, frames: 0, display });
        }
        for frame in 0..frames {
            for (index, output) in outputs.iter_mut().enumerate() {
                (0..random.rng.u32(..2)).for_each(|_| model.edit(&mut random));
                if random.one_in(25) {
                    let mut view = model.canvas.view_options(output.view).unwrap();
                    view.transform =
                        view.transform.then_translate((random.rng.f64() * 8.0 - 4.0, 1.0).into());
                    view.background = if random.one_in(3) { random.color() } else { view.background };
                    model.canvas.set_view_options(output.view, &view).unwrap();
                }
                if !random.one_in(6) {
                    let what = format!("{backend:?} {transform:?} output {index} frame {frame}");
                    partial += u64::from(output.check_frame(&mut model, renderer, &mut random, &what));
                    total += 1;
                }
            }
        }
    }
    assert!(partial > total / 4, "only {partial} of {total} frames tested a partial repaint");
}

#[test]
fn random_edits_on_the_cpu() {
    check_random_edits(Backend::Cpu, setting("FRAMES", 600) / 8);
}

#[test]
fn random_edits_on_the_gpu() {
    check_random_edits(Backend::Gpu, setting("FRAMES", 128) / 8);
}

#[test]
fn submits_and_reads_take_the_buffers_coordinates() {
    // Large enough for several threads and bands.
    let (size, mut random) = ((701, 603), Random::new(9, 600.0));
    let (scene, background) = (random.scene(), Color::rgba8(10, 90, 200, 160));
    let upright = paint(renderer(Backend::Cpu), &scene, size.0, size.1, background);
    for transform in OutputTransform::ALL {
        let mut options = host_memory(size, transform);
        let expected = delivered(&upright, &options);
        for backend in BACKENDS {
            let far = Rect::new(i32::MIN, 590, 50, i32::MAX);
            let rects = [
                Rect::new(3, 5, 40, 20),
                if backend == Backend::Cpu { Rect::new(0, 9, 999, 999) } else { far },
            ];
            let expected = untouched(&options).patched(&expected, &rects);
            for kind in [TargetKind::HostMemory, TargetKind::Offscreen] {
                options.kind = kind;
                let (target, mut frame) = (renderer(backend).target(&options).unwrap(), Frame::default());
                let written = written(&options, &untouched(&options), |pixels| {
                    let (mut options, mut pixels) = (RenderOptions::default(), Some(pixels));
                    options.pixels = pixels.take_if(|_| kind == TargetKind::HostMemory);
                    renderer(backend)
                        .submit(&scene, &target, Some(&rects), background, options, &mut frame)
                        .unwrap();
                    pixels.into_iter().for_each(|pixels| target.read(Some(frame.changes()), pixels).unwrap());
                });
                written.assert_is(&expected, &format!("{backend:?} {kind:?} {transform:?}"));
            }
        }
    }
}

/// A canvas with a 10 px square, and a way to render it into host memory.
fn moving_square() -> (Canvas, ChunkId, impl Fn(&mut Canvas, &Target, Option<u32>) -> Frame) {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(200, 10)).unwrap();
    let square = filled(&rect_path(0.0, 0.0, 10.0, 10.0), Color::BLACK);
    let chunk = canvas.add(&square, Affine::IDENTITY, None).unwrap();
    (canvas, chunk, |canvas, target, age| {
        let (mut memory, mut frame, mut options) =
            (vec![0; 8000], Frame::default(), RenderOptions::default());
        (options.pixels, options.age) = (Some(Pixels::new(&mut memory, 0)), age);
        canvas.render(Some(target), options, &mut frame).unwrap();
        frame
    })
}

#[test]
fn damage_spans_a_buffers_absence_and_changes_span_one_frame() {
    let squares = |steps: std::ops::RangeInclusive<i32>| -> Vec<_> {
        steps.map(|step| Rect::new(20 * step, 0, 20 * step + 10, 10)).collect()
    };
    for is_by_age in [false, true] {
        let (mut canvas, chunk, render) = moving_square();
        let target =
            |_| renderer(Backend::Cpu).target(&host_memory((200, 10), OutputTransform::Normal)).unwrap();
        let targets: Vec<_> = (0..if is_by_age { 1 } else { 3 }).map(target).collect();
        for step in 0..12 {
            canvas.set_transform(chunk, Affine::translate((20.0 * f64::from(step.min(7)), 0.0))).unwrap();
            let age = is_by_age.then_some(if step < 3 { 0 } else { 3 });
            let frame = render(&mut canvas, &targets[step as usize % targets.len()], age);
            match step {
                0..3 => assert!(frame.is_full()),
                3..10 => assert_eq!(frame.damage(), squares(step - 3..=step.min(7))),
                _ => assert_eq!(frame.damage(), []),
            }
            match step {
                0 => assert_eq!(frame.changes(), [Rect::new(0, 0, 200, 10)]),
                1..8 => assert_eq!(frame.changes(), squares(step - 1..=step)),
                _ => assert_eq!(frame.changes(), []),
            }
        }
        assert!(!is_by_age || render(&mut canvas, &targets[0], Some(u32::MAX)).is_full());
    }
}

#[test]
fn an_age_needs_host_memory() {
    let (mut canvas, ..) = moving_square();
    let mut options = RenderOptions::default();
    options.age = Some(1);
    assert_fails(canvas.render(None, options, &mut Frame::default()), ErrorKind::InvalidArgument, "age");
}

#[test]
fn a_cap_merges_neighbours_and_leaves_the_gaps_between_clusters() {
    let renderer = renderer(Backend::Cpu);
    let target = renderer.target(&TargetOptions::new(1000, 1000)).unwrap();
    let clusters = [(10, 10), (900, 40), (450, 500), (30, 950)].map(|(x, y)| Rect::new(x, y, x + 45, y + 45));
    let dots = |cluster: Rect| (0..25).map(move |dot| (cluster.x0 + dot % 5 * 10, cluster.y0 + dot / 5 * 10));
    let dots: Vec<_> =
        clusters.into_iter().flat_map(dots).map(|(x, y)| Rect::new(x, y, x + 5, y + 5)).collect();
    let capped = |max_rects| {
        let (mut frame, mut options) = (Frame::default(), RenderOptions::default());
        options.max_rects = max_rects;
        renderer.submit(&Scene::new(), &target, Some(&dots), Color::BLACK, options, &mut frame).unwrap();
        frame.damage().to_vec()
    };
    assert_eq!(capped(1), [Rect::new(10, 10, 945, 995)]);
    assert_eq!(capped(4), clusters);
    assert_eq!(capped(100).len(), 100);
}

#[test]
fn an_opaque_image_ignores_its_fourth_byte() {
    let mut data = ImageData::new(&[30, 20, 10, 0], AlphaMode::Opaque);
    data.format = PixelFormat::Bgra8;
    let (mut scene, rect) = (Scene::new(), Bounds::new(0.0, 0.0, 1.0, 1.0));
    scene.draw_image(&Image::new(1, 1, data).unwrap(), rect, Sampling::Nearest, Affine::IDENTITY).unwrap();
    assert_eq!(paint(renderer(Backend::Cpu), &scene, 1, 1, Color::TRANSPARENT).at(0, 0), [10, 20, 30, 255]);
}
