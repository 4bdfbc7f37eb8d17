//! Formats, colour spaces, linear light and dithering, against the published formulas.

use touchup::*;

use crate::support::formulas::*;
use crate::support::spaces::*;
use crate::support::*;

const SIDE: u32 = 32;
const HALVES: PixelFormat = PixelFormat::Rgba16Float;
const LINEAR: ColorSpace = ColorSpace::new(Transfer::Linear, Primaries::Srgb);

/// Dark, middling, saturated, beyond sRGB, and brighter than white.
const COLORS: [Color; 7] = [
    Color::new(0.02, 0.04, 0.1, 1.0),
    Color::new(0.2, 0.5, 0.8, 1.0),
    Color::new(1.0, 0.0, 0.0, 1.0),
    Color::WHITE,
    Color::BLACK,
    Color::new(1.05, -0.1, 0.3, 1.0),
    Color::new(2.0, 1.5, 1.2, 1.0),
];

fn options(format: PixelFormat, color_space: ColorSpace, blend_space: BlendSpace) -> TargetOptions {
    let mut options = TargetOptions::new(SIDE, SIDE);
    (options.format, options.color_space, options.blend_space) = (format, color_space, blend_space);
    options
}

/// Each pixel's values. Both back ends must give the same bytes.
fn values(scene: &Scene, options: &TargetOptions) -> Vec<[f64; 4]> {
    let [cpu, gpu] = BACKENDS.map(renderer).map(|renderer| {
        let (target, mut frame) = (renderer.target(options).unwrap(), Frame::default());
        renderer.submit(scene, &target, None, Color::BLACK, RenderOptions::default(), &mut frame).unwrap();
        Picture::of(&target)
    });
    gpu.assert_is(&cpu, &format!("{:?} {:?} on the GPU", options.format, options.color_space));
    cpu.bytes.chunks(options.format.pixel_bytes()).map(|pixel| unpacked(pixel, options.format)).collect()
}

fn at(values: &[[f64; 4]], x: usize, y: usize) -> [f64; 4] {
    values[y * SIDE as usize + x]
}

#[track_caller]
fn assert_near(actual: [f64; 4], expected: [f64; 3], tolerance: f64, what: &str) {
    let is_near =
        (0..3).all(|at| (actual[at] - expected[at]).abs() <= tolerance * expected[at].abs().max(1.0));
    assert!(is_near, "{what}: {actual:?} is not {expected:?}");
}

fn spaces() -> impl Iterator<Item = ColorSpace> {
    let mut bright = [LINEAR, ColorSpace::new(Transfer::Pq, Primaries::Bt2020)];
    bright.iter_mut().for_each(|space| space.white_nits = 400);
    TRANSFERS
        .into_iter()
        .flat_map(|curve| PRIMARIES.map(|primaries| ColorSpace::new(curve, primaries)))
        .chain(bright)
}

/// Half a step of a format, and what the working values add. PQ is steep near black, and so magnifies that.
fn tolerance(format: PixelFormat, space: ColorSpace) -> f64 {
    let step = match format.pixel_bytes() {
        4 if matches!(format, PixelFormat::Rgba8 | PixelFormat::Bgra8) => 1.0 / 255.0,
        4 => 1.0 / 1023.0,
        _ => 0.0,
    };
    0.5 * step + if format == HALVES || space.transfer == Transfer::Pq { 2e-3 } else { 4e-4 }
}

#[test]
fn the_formulas_give_the_standards_own_figures() {
    // BT.2408 puts reference white at 58% of PQ, and 1,000 nits at 75%.
    assert!((nits_to_pq(203.0) - 0.5806).abs() < 1e-4 && (nits_to_pq(1000.0) - 0.7518).abs() < 1e-4);
    // CSS Color 4 gives sRGB's red as color(display-p3 0.9175 0.2003 0.1386).
    let [r, g, b] = encoded([1.0, 0.0, 0.0], ColorSpace::new(Transfer::Srgb, Primaries::DisplayP3));
    assert_near([r, g, b, 1.0], [0.9175, 0.2003, 0.1386], 1e-4, "red in Display P3");
}

#[test]
fn a_target_holds_each_colour_in_its_own_space() {
    let mut scene = Scene::new();
    for (color, x) in COLORS.into_iter().zip(0..) {
        fill_box(&mut scene, [x.into(), 0.0, f64::from(x + 1), 1.0], color);
    }
    for (format, space) in FORMATS.into_iter().flat_map(|format| spaces().map(move |space| (format, space))) {
        for blend_space in [BlendSpace::Srgb, BlendSpace::Linear] {
            let row = values(&scene, &options(format, space, blend_space));
            for (color, actual) in COLORS.into_iter().zip(row) {
                let mut expected = encoded(light_of(color), space);
                if format != HALVES {
                    expected = expected.map(|value| value.clamp(0.0, 1.0));
                }
                let what = format!("{color:?} in {format:?}, {space:?}, {blend_space:?}");
                assert_near(actual, expected, tolerance(format, space), &what);
            }
        }
    }
}

#[test]
fn an_image_shows_the_light_that_its_values_stand_for() {
    let light = [0.1, 0.35, 0.7];
    for (format, space) in FORMATS.into_iter().flat_map(|format| spaces().map(move |space| (format, space))) {
        // Integers cannot hold light above 80 nits, except as PQ.
        if space.white_nits != 0 && space.transfer != Transfer::Pq && format != HALVES {
            continue;
        }
        let [r, g, b] = encoded(light, space);
        let bytes = packed([r, g, b, 1.0], format);
        let mut data = ImageData::new(&bytes, AlphaMode::Straight);
        (data.format, data.color_space) = (format, space);
        let scene = boxed(ALL, Paint::image(&Image::new(1, 1, data).unwrap(), Tiling::default()));
        // A step of PQ is eight times as much light.
        let most = tolerance(format, space) * if space.transfer == Transfer::Pq { 8.0 } else { 2.5 };
        let what = format!("an image in {format:?}, {space:?}");
        for (target, blend_space) in [(HALVES, BlendSpace::Linear), (PixelFormat::Rgba16, BlendSpace::Srgb)] {
            assert_near(values(&scene, &options(target, LINEAR, blend_space))[0], light, most, &what);
        }
    }
}

#[test]
fn a_colour_from_another_space_has_the_same_light() {
    for (space, color) in spaces().flat_map(|space| COLORS.map(|color| (space, color))) {
        let mut relative = space;
        relative.white_nits *= u32::from(space.transfer == Transfer::Pq);
        if space.transfer == Transfer::Pq && color.g < 0.0 {
            continue;
        }
        let parts = encoded(light_of(color), relative).map(|value| value as f32);
        let [r, g, b] = light_of(Color::from_space(parts, 1.0, space));
        assert_near([r, g, b, 1.0], light_of(color), 5e-4, &format!("{color:?} from {space:?}"));
    }
}

#[test]
fn the_blend_space_decides_what_is_mixed() {
    let stops = [(0.0, Color::BLACK), (1.0, Color::WHITE)].map(|(offset, color)| Stop { offset, color });
    let shape = GradientShape::Linear { start: Point::new(0.5, 0.0), end: Point::new(2.5, 0.0) };
    let stripes = image_of(2, 1, |x, _| [255 * x as u8, 255 * x as u8, 255 * x as u8, 255]);
    let halves = [
        ("alpha", boxed(ALL, Color::new(1.0, 1.0, 1.0, 0.5))),
        ("coverage", boxed([1.5, 0.0, 9.0, 9.0], Color::WHITE)),
        ("a layer", layered(&Scene::new(), &boxed(ALL, Color::WHITE), |layer| layer.alpha = 0.5)),
        ("a gradient", boxed(ALL, Paint::gradient(Gradient::new(shape, stops.to_vec())).unwrap())),
        (
            "an image",
            placed(&boxed(ALL, Paint::image(&stripes, Tiling::default())), Affine::translate((0.5, 0.0))),
        ),
    ];
    for ((what, scene), format) in halves.iter().flat_map(|half| FORMATS.map(|format| (half, format))) {
        for (blend_space, expected) in [(BlendSpace::Srgb, 0.5), (BlendSpace::Linear, light_to_srgb(0.5))] {
            let space = ColorSpace::new(Transfer::Srgb, Primaries::Srgb);
            let actual = at(&values(scene, &options(format, space, blend_space)), 1, 1);
            assert_near(actual, [expected; 3], 2.6e-3, &format!("{what} in {format:?}, {blend_space:?}"));
        }
    }
}

#[test]
fn a_backdrop_keeps_highlights() {
    let bright = Color::from_space([12.0, 3.0, 0.5], 1.0, LINEAR);
    let scene = layered(&boxed([0.0, 0.0, 16.0, 32.0], bright), &Scene::new(), |layer| {
        (layer.clip, layer.backdrop) = (clip_to(ALL), Some(Filter::blur(2.0).unwrap()));
    });
    let all = values(&scene, &options(HALVES, LINEAR, BlendSpace::Linear));
    let blurred = blurred_box([-99.0, -99.0, 16.0, 99.0], [2.0; 2]);
    for x in [2, 13, 15, 16, 18] {
        let share = blurred(Point::new(x as f64 + 0.5, 16.5));
        assert_near(
            at(&all, x, 16),
            [12.0, 3.0, 0.5].map(|light| light * share),
            0.01,
            &format!("column {x}"),
        );
    }
}

#[test]
fn dithering_keeps_a_gradients_mean_between_two_levels() {
    let stops = [(0.0, 100), (1.0, 102)]
        .map(|(offset, grey)| Stop { offset, color: Color::rgba8(grey, grey, grey, 255) });
    let shape = GradientShape::Linear { start: Point::ZERO, end: Point::new(32.0, 0.0) };
    for blend_space in [BlendSpace::Srgb, BlendSpace::Linear] {
        let worst = [false, true].map(|is_dithered| {
            let mut gradient = Gradient::new(shape, stops.to_vec());
            gradient.is_dithered = is_dithered;
            let scene = boxed(ALL, Paint::gradient(gradient).unwrap());
            let all = values(&scene, &options(PixelFormat::Rgba8, ColorSpace::default(), blend_space));
            let error = |x: usize, y: usize| 255.0 * at(&all, x, y)[0] - (100.0 + (x as f64 + 0.5) / 16.0);
            assert!((0..32).all(|x| (0..32).all(|y| error(x, y).abs() < 1.0)));
            let mean = |left: usize| (0..64).map(|at| error(left + at % 8, at / 8)).sum::<f64>() / 64.0;
            [0, 8, 16, 24].map(mean).into_iter().fold(0.0, |worst, mean| mean.abs().max(worst))
        });
        assert!(worst[0] > 0.2 && worst[1] < 0.07, "{blend_space:?}: the means are off by {worst:?}");
    }
}

#[test]
fn a_png_keeps_sixteen_bits_and_the_colour_space() {
    let color = Color::new(0.123_45, 0.5, 1.1, 1.0);
    for space in [
        ColorSpace::new(Transfer::Srgb, Primaries::DisplayP3),
        ColorSpace::new(Transfer::Pq, Primaries::Bt2020),
    ] {
        let (cpu, mut frame) = (renderer(Backend::Cpu), Frame::default());
        let target = cpu.target(&options(PixelFormat::Rgba16, space, BlendSpace::Srgb)).unwrap();
        cpu.submit(&Scene::new(), &target, None, color, RenderOptions::default(), &mut frame).unwrap();
        let file = target.to_png().unwrap();
        // The header's bit depth, and the code points of ITU-T H.273.
        let points =
            if space.transfer == Transfer::Pq { b"cICP\x09\x10\x00\x01" } else { b"cICP\x0c\x0d\x00\x01" };
        assert!(file[24] == 16 && file.windows(8).any(|bytes| bytes == points));
        let scene = boxed(ALL, Paint::image(&Image::from_encoded(&file).unwrap(), Tiling::default()));
        let again = values(&scene, &options(PixelFormat::Rgba16, space, BlendSpace::Srgb))[0];
        assert_near(
            again,
            encoded(light_of(color), space).map(|value| value.min(1.0)),
            5e-4,
            "a PNG read back",
        );
    }
}

#[test]
fn colours_and_whites_past_their_range_are_refused() {
    let (mut scene, square) = (Scene::new(), rect_path(0.0, 0.0, 1.0, 1.0));
    for color in
        [Color::new(255.0, 0.0, 0.0, 1.0), Color::new(0.0, -9.0, 0.0, 1.0), Color::new(0.0, 0.0, 0.0, 1.1)]
    {
        let filled = scene.fill(&square, color, FillRule::NonZero, Affine::IDENTITY);
        assert_fails(filled, ErrorKind::InvalidArgument, "from 0 to 1");
    }
    let mut space = LINEAR;
    space.white_nits = 10_001;
    let target = renderer(Backend::Cpu).target(&options(HALVES, space, BlendSpace::Srgb));
    assert_fails(target, ErrorKind::InvalidArgument, "white_nits");
}
