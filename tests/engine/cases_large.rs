//! Frames that outgrow fixed buffers are drawn completely.
//!
//! Each runs at full size on the CPU, and with `TOUCHUP_TEST_LARGE=1` on the GPU. A smaller twin always
//! runs on the GPU, both from the smallest buffers and under a limit that splits heavy frames.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use touchup::*;

use crate::support::*;

/// Some thousands of draws.
const SMALL_BUFFER_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Full,
    Twin,
}

impl Size {
    fn pick<T>(self, full: T, twin: T) -> T {
        if self == Self::Full { full } else { twin }
    }
}

/// A scene over white, and what it must look like.
struct Case {
    scene: Scene,
    expected: Picture,
    levels: u8,
}

fn greys((width, height): (u32, u32), grey: impl Fn(i32, i32) -> u8) -> Picture {
    let mut picture = Picture::filled(width, height, [255; 4]);
    for ((x, y), pixel) in picture.positions().zip(picture.bytes.as_chunks_mut::<4>().0) {
        pixel[..3].fill(grey(x, y));
    }
    picture
}

fn black_if(is_inside: bool) -> u8 {
    if is_inside { 0 } else { 255 }
}

fn grey_of(coverage: f64) -> u8 {
    (255.0 * (1.0 - coverage)).round() as u8
}

impl Case {
    /// Draws it by a submit and as a chunk. Returns the submissions that the first took.
    fn check(&self, renderer: &Renderer, what: &str) -> u32 {
        let (width, height) = (self.expected.width, self.expected.height);
        let mut canvas = renderer.canvas(&CanvasOptions::new(width, height)).unwrap();
        let (mut frame, mut options) = (Frame::default(), RenderOptions::default());
        options.profile = Profile::On;
        renderer.submit(&self.scene, canvas.target(), None, Color::WHITE, options, &mut frame).unwrap();
        Picture::of(canvas.target()).assert_near(&self.expected, self.levels, &format!("{what} submitted"));
        let submissions = frame.timing().map(|timing| timing.full_attempts + timing.sparse_submissions);

        renderer
            .submit(&Scene::new(), canvas.target(), None, Color::TRANSPARENT, without_waiting(), &mut frame)
            .unwrap();
        canvas.set_background(Color::WHITE).unwrap();
        canvas.add(&self.scene, Affine::IDENTITY, None).unwrap();
        canvas.render(None, without_waiting(), &mut frame).unwrap();
        Picture::of(canvas.target()).assert_near(&self.expected, self.levels, &format!("{what} as a chunk"));
        submissions.unwrap()
    }
}

/// Checks the full size, and returns the twin once it has been drawn from the smallest buffers.
fn check_growing(what: &str, build: impl Fn(Size) -> Case) -> Case {
    let full = build(Size::Full);
    full.check(renderer(Backend::Cpu), &format!("{what} on the CPU"));
    if setting("LARGE", 0) == 1 {
        full.check(&from_smallest_buffers(Backend::Gpu, 0), &format!("{what} on the GPU"));
    }
    let twin = build(Size::Twin);
    twin.check(&from_smallest_buffers(Backend::Gpu, 0), &format!("{what} from the smallest buffers"));
    twin
}

/// The same, and then with small buffers. Returns whether those split the frame.
fn check(what: &str, build: impl Fn(Size) -> Case) -> bool {
    let twin = check_growing(what, build);
    twin.check(&from_smallest_buffers(Backend::Gpu, SMALL_BUFFER_BYTES), &format!("{what} in small buffers"))
        > 1
}

#[test]
fn many_full_screen_rectangles_are_all_drawn() {
    check("full-screen rectangles", |size| {
        let (width, height) = size.pick((3840, 2160), (300, 270));
        let mut scene = Scene::new();
        for index in 0..21 {
            // Each leaves a column of the one before it showing.
            let path = rect_path(index.into(), -0.5, width.into(), height.into());
            fill(&mut scene, &path, Color::rgba8(10 * index, 10 * index, 10 * index, 255));
        }
        Case { scene, expected: greys((width, height), |x, _| 10 * x.min(20) as u8), levels: 0 }
    });
    check("translucent full-screen rectangles", |size| {
        let (width, height) = size.pick((3840, 2160), (300, 270));
        let mut scene = Scene::new();
        for _ in 0..21 {
            fill(&mut scene, &rect_path(0.0, 0.0, width.into(), height.into()), Color::rgba8(0, 0, 0, 16));
        }
        // One rectangle less would be over 4 levels lighter.
        let grey = grey_of(1.0 - (239.0_f64 / 255.0).powi(21));
        Case { scene, expected: greys((width, height), |_, _| grey), levels: 2 }
    });
}

#[test]
fn many_long_diagonals_are_all_drawn() {
    check("diagonals", |size| {
        let (width, height, pitch) = size.pick((3840, 2160, 24), (540, 270, 4));
        let mut scene = Scene::new();
        for index in 0..65 {
            let ends = [-2, height as i32 + 2].map(|y| Point::new(f64::from(index * pitch + y), y.into()));
            let path = Path::polyline(ends.to_vec(), false).unwrap();
            scene.stroke(&path, Color::BLACK, &Stroke::new(1.0), Affine::IDENTITY).unwrap();
        }
        // A line misses two corners of the pixels that it runs through, and takes one of each neighbour.
        let (through, beside) = (grey_of(1.0 - (1.0 - FRAC_1_SQRT_2).powi(2)), grey_of(0.25));
        let is_line = |offset: i32| offset % pitch == 0 && (0..65).contains(&(offset / pitch));
        let expected = greys((width, height), |x, y| match x - y {
            offset if is_line(offset) => through,
            offset if is_line(offset - 1) || is_line(offset + 1) => beside,
            _ => 255,
        });
        Case { scene, expected, levels: 2 }
    });
}

#[test]
fn nested_full_size_layers_are_all_drawn() {
    check("nested layers", |_| {
        let mut scene = Scene::new();
        for index in 0..21 {
            scene.push_layer(Layer::faded(0.99)).unwrap();
            // Each shows a band of its own, and the innermost all the rest.
            let bottom = if index == 20 { 256.0 } else { f64::from(index + 1) };
            fill(&mut scene, &rect_path(0.0, index.into(), 256.0, bottom), Color::BLACK);
        }
        // Each layer may round by half a level.
        let expected = greys((256, 256), |_, y| grey_of(0.99_f64.powi(y.min(20) + 1)));
        Case { scene, expected, levels: 11 }
    });
}

/// The first `count` points of a grid, which is `columns` wide.
fn grid(count: i32, columns: i32, pitch: i32) -> impl Iterator<Item = (f64, f64)> {
    (0..count).map(move |index| (f64::from(index % columns * pitch), f64::from(index / columns * pitch)))
}

/// The index of the grid's cell that holds a pixel, and the pixel's place in it.
fn grid_cell(x: i32, y: i32, columns: i32, pitch: i32) -> (i32, (i32, i32)) {
    (y / pitch * columns + x / pitch, (x % pitch, y % pitch))
}

#[test]
fn many_one_pixel_rectangles_are_all_drawn() {
    let is_split = check("one-pixel rectangles", |size| {
        let (side, count, pitch) = size.pick((1024_u32, 131_073, 2), (512, 6145, 6));
        let columns = side.div_ceil(pitch as u32) as i32;
        let mut scene = Scene::new();
        for (x, y) in grid(count, columns, pitch) {
            fill(&mut scene, &rect_path(x, y, x + 1.0, y + 1.0), Color::BLACK);
        }
        let expected = greys((side, side), |x, y| {
            let (index, place) = grid_cell(x, y, columns, pitch);
            black_if(index < count && place == (0, 0))
        });
        Case { scene, expected, levels: 0 }
    });
    assert!(is_split);
}

#[test]
fn many_sibling_clips_are_all_drawn() {
    let is_split = check("sibling clips", |size| {
        let (side, count, pitch) = size.pick((1023, 70_000, 3), (512, 1000, 16));
        let (columns, all) = (side as i32 / pitch, rect_path(0.0, 0.0, side.into(), side.into()));
        let mut scene = Scene::new();
        for (x, y) in grid(count, columns, pitch) {
            // A triangle, because a clip of whole pixels needs no layer.
            let corners = [(x, y), (x + 2.0, y), (x, y + 2.0)].map(Point::from).to_vec();
            scene.push_layer(Layer::clipped(Clip::new(Path::polyline(corners, true).unwrap()))).unwrap();
            fill(&mut scene, &all, Color::BLACK);
            scene.pop_layer().unwrap();
        }
        let expected = greys((side, side), |x, y| match grid_cell(x, y, columns, pitch) {
            (index, (0, 0)) if index < count => 0,
            (index, (0, 1) | (1, 0)) if index < count => 128,
            _ => 255,
        });
        Case { scene, expected, levels: 2 }
    });
    assert!(is_split);
}

#[test]
fn many_glyphs_are_all_drawn() {
    // Marks that fit in 4 x 4 pixels, so that none hides another, each with its picture when drawn alone.
    let marks = ["°", ".", "-", ",", "'", "·", "`"].map(|text| {
        let glyph = font().shape(text, 10.0).unwrap().glyphs[0];
        let alone = |glyph| {
            let mut scene = Scene::new();
            scene.glyphs(font(), 10.0, vec![glyph], Color::BLACK, Affine::IDENTITY).unwrap();
            scene
        };
        let bounds = alone(glyph).bounds().unwrap();
        let glyph = Glyph { x: 0.25 - bounds.x0, y: 0.25 - bounds.y0, ..glyph };
        let picture = paint(renderer(Backend::Cpu), &alone(glyph), 4, 4, Color::WHITE);
        assert!(picture.bytes.iter().any(|&byte| byte < 200), "{text} is blank");
        (glyph, picture)
    });
    let is_split = check("glyphs", |size| {
        let (width, height, count, pitch) = size.pick((1920, 1080, 120_000, 4), (768, 512, 6000, 8));
        let columns = width as i32 / pitch;
        let glyphs = grid(count, columns, pitch).zip(marks.iter().cycle());
        let glyphs = glyphs.map(|((x, y), (mark, _))| Glyph { x: x + mark.x, y: y + mark.y, ..*mark });
        let mut scene = Scene::new();
        scene.glyphs(font(), 10.0, glyphs.collect(), Color::BLACK, Affine::IDENTITY).unwrap();
        let expected = greys((width, height), |x, y| match grid_cell(x, y, columns, pitch) {
            (index, (x @ ..4, y @ ..4)) if index < count => marks[index as usize % marks.len()].1.at(x, y)[0],
            _ => 255,
        });
        Case { scene, expected, levels: 1 }
    });
    assert!(is_split);
}

/// A square, and then one pixel `count` times, the last time in grey.
fn crowded(count: u32, side: u32) -> Case {
    let (mut scene, pixel) = (Scene::new(), rect_path(100.0, 100.0, 101.0, 101.0));
    fill(&mut scene, &rect_path(0.0, 0.0, 8.0, 8.0), Color::BLACK);
    (1..count).for_each(|_| fill(&mut scene, &pixel, Color::BLACK));
    fill(&mut scene, &pixel, Color::rgba8(77, 77, 77, 255));
    let grey = |x, y| if (x, y) == (100, 100) { 77 } else { black_if(x < 8 && y < 8) };
    Case { scene, expected: greys((side, side), grey), levels: 0 }
}

#[test]
fn a_draw_survives_many_later_ones() {
    check_growing("later draws outside the target", |size| crowded(size.pick(262_144, 10_000), 64));
    // lavapipe ends a shader's loops after 65,535 turns in all, which some thousands of draws in a tile take.
    check_growing("later draws on one pixel", |size| crowded(size.pick(262_144, 2000), 128));
}

#[test]
fn a_frame_that_cannot_be_split_enough_fails_and_keeps_its_damage() {
    let renderer = from_smallest_buffers(Backend::Gpu, SMALL_BUFFER_BYTES);
    let mut canvas = renderer.canvas(&CanvasOptions::new(128, 128)).unwrap();
    canvas.set_background(Color::WHITE).unwrap();
    let (light, heavy) = (crowded(10, 128), crowded(10_000, 128));
    render(&mut canvas);

    canvas.add(&light.scene, Affine::IDENTITY, None).unwrap();
    let chunk = canvas.add(&heavy.scene, Affine::translate((10.0, 10.0)), None).unwrap();
    match canvas.render(None, RenderOptions::default(), &mut Frame::default()) {
        Ok(()) => assert_eq!(Picture::of(canvas.target()).at(110, 110), [77, 77, 77, 255]),
        Err(error) => assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}"),
    }
    canvas.remove(chunk, drop).unwrap();
    render(&mut canvas);
    Picture::of(canvas.target()).assert_is(&light.expected, "the frame after a failed one");
}

#[test]
fn a_very_large_target_is_filled_to_its_last_row() {
    check("large target", |size| {
        let (width, height) = size.pick((8192, 4112), (20, 4112));
        let scene = filled(&rect_path(-0.5, 0.0, width.into(), height.into()), Color::BLACK);
        Case { scene, expected: Picture::filled(width, height, [0, 0, 0, 255]), levels: 0 }
    });
}

#[test]
fn a_path_of_very_many_points_is_drawn() {
    // A comb of one-pixel teeth, in rows that wind to and fro, so that every line shows in its own pixels.
    let comb = |points: i32, width: u32| {
        let teeth_per_row = width as i32 / 2 - 1;
        let rows = (points as u32).div_ceil(4 * teeth_per_row as u32) as i32;
        let mut corners = vec![(0, 0)];
        for top in (0..rows).map(|row| 4 * row) {
            corners.push((1, top));
            corners.push((1, top + 2));
            for left in (1..=teeth_per_row).map(|tooth| 2 * tooth) {
                corners.extend([(left, top + 2), (left, top + 1), (left + 1, top + 1), (left + 1, top + 2)]);
            }
            corners.extend([(width as i32, top + 2), (width as i32, top + 3), (1, top + 3), (1, top + 4)]);
        }
        corners.push((0, 4 * rows));
        let corners = corners.into_iter().map(|(x, y)| Point::new(x.into(), y.into()));
        let scene = filled(&Path::polyline(corners.collect(), true).unwrap(), Color::BLACK);
        let is_inside = |x, y| x == 0 || y % 4 == 2 || (y % 4 == 1 && x % 2 == 0);
        Case { scene, expected: greys((width, 4 * rows as u32), |x, y| black_if(is_inside(x, y))), levels: 0 }
    };
    check("5,000 points", |_| comb(5000, 100));
    check_growing("300,000 points", |_| comb(300_000, 800));
}

#[test]
fn a_stroke_of_very_many_points_is_drawn() {
    for count in [5000, 300_000] {
        check_growing("long stroke", |_| {
            let turn = |index| kurbo::Vec2::from_angle(TAU * f64::from(index) / f64::from(count));
            let points = (0..count).map(|index| Point::new(64.0, 64.0) + 50.0 * turn(index));
            let (path, mut scene) = (Path::polyline(points.collect(), true).unwrap(), Scene::new());
            scene.stroke(&path, Color::BLACK, &Stroke::new(9.0), Affine::IDENTITY).unwrap();
            let expected = greys((128, 128), |x, y| {
                let samples = grid(32 * 32, 32, 1).filter(|(across, down)| {
                    let place = |pixel, step| f64::from(pixel - 64) + (step + 0.5) / 32.0;
                    (45.5..54.5).contains(&f64::hypot(place(x, across), place(y, down)))
                });
                let is_near = (44.0..56.0).contains(&f64::from(x - 64).hypot(f64::from(y - 64)));
                if is_near { grey_of(samples.count() as f64 / 1024.0) } else { 255 }
            });
            // The samples place an edge to 1/64 px, which is 4 levels.
            Case { scene, expected, levels: 6 }
        });
    }
}

#[test]
fn a_path_of_very_many_subpaths_is_drawn() {
    for rule in [FillRule::NonZero, FillRule::EvenOdd] {
        check_growing("many subpaths", |size| {
            let (side, count) = size.pick((1024, 65_000), (512, 9000));
            let (columns, edge) = (side as i32 / 4, f64::from(side));
            // Holes in a square, in no order.
            let mut holes: Vec<_> = grid(count, columns, 4).collect();
            fastrand::Rng::with_seed(1).shuffle(&mut holes);
            let holes =
                holes.into_iter().map(|(x, y)| [(x, y), (x, y + 3.0), (x + 2.0, y + 3.0), (x + 2.0, y)]);
            let squares = holes.chain([[(0.0, 0.0), (edge, 0.0), (edge, edge), (0.0, edge)]]);
            let verbs = [Verb::Move, Verb::Line, Verb::Line, Verb::Line].repeat(count as usize + 1);
            let path = Path::new(verbs, squares.flatten().map(Point::from).collect()).unwrap();
            let mut scene = Scene::new();
            scene.fill(&path, Color::BLACK, rule, Affine::IDENTITY).unwrap();
            let expected = greys((side, side), |x, y| {
                let (index, (x, y)) = grid_cell(x, y, columns, 4);
                black_if(index >= count || x >= 2 || y >= 3)
            });
            Case { scene, expected, levels: 0 }
        });
    }
}

/// Images of one grey each with a black last pixel, whose last 4 x 1 pixels are shown side by side.
fn image_ends(count: u32, width: u32, height: u32) -> Case {
    let (mut scene, grey) = (Scene::new(), |index| 255 - 3 * index as u8);
    for index in 0..count {
        let mut bytes = [grey(index), grey(index), grey(index), 255].repeat((width * height) as usize);
        *bytes.last_chunk_mut().unwrap() = [0, 0, 0, 255];
        let image = Image::new(width, height, ImageData::new(&bytes, AlphaMode::Premultiplied)).unwrap();
        let right = f64::from(4 * index + 4);
        let corner = Affine::translate((right - f64::from(width), 1.0 - f64::from(height)));
        let paint = Paint::image(&image, Tiling::default()).transformed(corner).unwrap();
        formulas::fill_box(&mut scene, [right - 4.0, 0.0, right, 1.0], paint);
    }
    let expected = greys((4 * count, 1), |x, _| if x % 4 == 3 { 0 } else { grey(x as u32 / 4) });
    Case { scene, expected, levels: 0 }
}

#[test]
fn wide_large_and_many_images_are_all_drawn() {
    check_growing("a wide image", |_| image_ends(1, 8193, 1));
    check_growing("large images", |size| image_ends(2, 4097, size.pick(4097, 65)));
    check_growing("many images", |size| image_ends(65, size.pick(1024, 8), 1024));
}

#[test]
fn many_distinct_gradients_are_all_drawn() {
    check_growing("gradients", |size| {
        let (count, mut scene) = (size.pick(16_385, 4000), Scene::new());
        let ends = |index: i32| [2 * (index % 128) as u8, (index / 128) as u8 & !1];
        for (index, (x, y)) in (0..).zip(grid(count, 150, 2)) {
            let stop = |(offset, grey)| Stop { offset, color: Color::rgba8(grey, grey, grey, 255) };
            let stops = [0.0, 1.0].into_iter().zip(ends(index)).map(stop).collect();
            let shape = GradientShape::Linear { start: Point::new(x, y), end: Point::new(x + 1.0, y) };
            let paint = Paint::gradient(Gradient::new(shape, stops)).unwrap();
            formulas::fill_box(&mut scene, [x, y, x + 1.0, y + 1.0], paint);
        }
        let expected = greys((300, 220), |x, y| match grid_cell(x, y, 150, 2) {
            (index, (0, 0)) if index < count => ends(index)[0].midpoint(ends(index)[1]),
            _ => 255,
        });
        Case { scene, expected, levels: 0 }
    });
}
