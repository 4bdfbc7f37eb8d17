//! Images from YUV and RGB565, against the standards' formulas, and updates of many rectangles.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

/// Odd, so that the last chroma has only one column and one row of pixels.
const SIZE: [usize; 2] = [37, 23];
const CHROMA: [usize; 2] = [19, 12];

/// Random codes of Y, Cb and Cr, of which many lie outside RGB.
struct Video {
    format: PlanarFormat,
    codes: [Vec<u16>; 3],
}

impl Video {
    fn new(format: PlanarFormat, seed: u64) -> Self {
        let (mut rng, end) =
            (fastrand::Rng::with_seed(seed), if format == PlanarFormat::P010 { 1024 } else { 256 });
        Self {
            format,
            codes: [SIZE, CHROMA, CHROMA].map(|[w, h]| (0..w * h).map(|_| rng.u16(..end)).collect()),
        }
    }

    /// Calls `work` with planes whose rows are padded.
    fn lend<T>(&self, work: impl FnOnce(PlanarData) -> T) -> T {
        let [y, cb, cr] = self.codes.clone();
        let planes = match self.format {
            PlanarFormat::Yuv420 => vec![(y, SIZE[0]), (cb, CHROMA[0]), (cr, CHROMA[0])],
            _ => vec![
                (y, SIZE[0]),
                (cb.iter().zip(cr).flat_map(|(&cb, cr)| [cb, cr]).collect(), 2 * CHROMA[0]),
            ],
        };
        let stored = |&code: &u16| match self.format {
            PlanarFormat::P010 => (code << 6 | 21).to_ne_bytes().to_vec(),
            _ => vec![code as u8],
        };
        let padded = planes.iter().map(|(codes, width)| {
            let rows: Vec<Vec<u8>> =
                codes.chunks(*width).map(|row| row.iter().flat_map(stored).collect()).collect();
            (rows.join(&[9; 3][..]), rows[0].len() + 3)
        });
        let padded: Vec<_> = padded.collect();
        let planes: Vec<_> =
            padded.iter().map(|(bytes, stride)| PlaneData { bytes, stride: *stride }).collect();
        work(PlanarData::new(self.format, &planes))
    }

    /// `weights` are those of red and blue, and `site` is where chroma lies, in pixels from the first one's centre.
    fn color(&self, at: Point, [red, blue]: [f64; 2], range: YuvRange, site: [f64; 2]) -> Rgba {
        let [x, y] = [at.x, at.y].map(|it| it as usize);
        if x >= SIZE[0] || y >= SIZE[1] {
            return [0.0; 4];
        }
        let neighbours = |pixel: usize, axis: usize| {
            let place = ((pixel as f64 - site[axis]) / 2.0).clamp(0.0, CHROMA[axis] as f64 - 1.0);
            [(place.floor() as usize, 1.0 - place.fract()), (place.ceil() as usize, place.fract())]
        };
        let chroma = |codes: &[u16]| -> f64 {
            let row = |(row, down): (usize, f64)| {
                neighbours(x, 0)
                    .map(|(column, across)| down * across * f64::from(codes[row * CHROMA[0] + column]))
            };
            neighbours(y, 1).into_iter().flat_map(row).sum()
        };
        let step = if self.format == PlanarFormat::P010 { 4.0 } else { 1.0 };
        let (black, luma_span, chroma_span) = match range {
            YuvRange::Limited => (16.0 * step, 219.0 * step, 224.0 * step),
            _ => (0.0, 256.0 * step - 1.0, 256.0 * step - 1.0),
        };
        let luma = (f64::from(self.codes[0][y * SIZE[0] + x]) - black) / luma_span;
        let [cb, cr] = [1, 2].map(|plane| (chroma(&self.codes[plane]) - 128.0 * step) / chroma_span);
        let (r, b) = (luma + 2.0 * (1.0 - red) * cr, luma + 2.0 * (1.0 - blue) * cb);
        [r, (luma - red * r - blue * b) / (1.0 - red - blue), b, 1.0].map(|value| value.clamp(0.0, 1.0))
    }
}

fn showing(image: &Image) -> Scene {
    let (mut scene, rect) =
        (Scene::new(), Bounds::new(0.0, 0.0, image.width().into(), image.height().into()));
    scene.draw_image(image, rect, Sampling::Nearest, Affine::IDENTITY).unwrap();
    scene
}

const FORMATS: [PlanarFormat; 3] = [PlanarFormat::Nv12, PlanarFormat::P010, PlanarFormat::Yuv420];
const SITINGS: [(ChromaSiting, [f64; 2]); 6] = [
    (ChromaSiting::Left, [0.0, 0.5]),
    (ChromaSiting::Center, [0.5, 0.5]),
    (ChromaSiting::TopLeft, [0.0, 0.0]),
    (ChromaSiting::Top, [0.5, 0.0]),
    (ChromaSiting::BottomLeft, [0.0, 1.0]),
    (ChromaSiting::Bottom, [0.5, 1.0]),
];

#[test]
fn yuv_follows_each_matrix_range_and_siting() {
    let matrices = [
        (YuvMatrix::Bt601, [0.299, 0.114]),
        (YuvMatrix::Bt709, [0.2126, 0.0722]),
        (YuvMatrix::Bt2020, [0.2627, 0.0593]),
    ];
    for (format, round) in FORMATS.into_iter().flat_map(|it| (0..6).map(move |round| (it, round))) {
        let (video, (matrix, weights), (siting, site)) =
            (Video::new(format, round as u64), matrices[round / 2], SITINGS[round]);
        let range = [YuvRange::Limited, YuvRange::Full][round % 2];
        let image = video.lend(|mut data| {
            (data.matrix, data.range, data.siting) = (matrix, range, siting);
            Image::from_planes(SIZE[0] as u32, SIZE[1] as u32, &data).unwrap()
        });
        check(&showing(&image), 1, &format!("{format:?} {round}"), |at| {
            video.color(at, weights, range, site)
        });
    }
}

#[test]
fn an_update_of_some_rectangles_gives_the_whole_new_frame() {
    let rects = [
        Rect::new(3, 3, 8, 6),
        Rect::new(6, 4, 11, 9),
        Rect::new(30, 18, 99, i32::MAX),
        Rect::new(-5, 14, 2, 15),
    ];
    for (format, (siting, site)) in FORMATS.into_iter().flat_map(|it| SITINGS.map(|siting| (it, siting))) {
        let (mut video, new) = (Video::new(format, 1), Video::new(format, 2));
        let image = video.lend(|mut data| {
            data.siting = siting;
            Image::from_planes(SIZE[0] as u32, SIZE[1] as u32, &data).unwrap()
        });
        let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(64, 64)).unwrap();
        canvas.add(&showing(&image), Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        for (x, y) in (0..SIZE[0] * SIZE[1]).map(|at| (at % SIZE[0], at / SIZE[0])) {
            if rects.iter().any(|rect| rect.contains_pixel(x as i32, y as i32)) {
                let places = [y * SIZE[0] + x, y / 2 * CHROMA[0] + x / 2, y / 2 * CHROMA[0] + x / 2];
                (0..3).for_each(|plane| video.codes[plane][places[plane]] = new.codes[plane][places[plane]]);
            }
        }
        video.lend(|mut data| {
            data.siting = siting;
            image.update_planes(Some(&rects), &data).unwrap();
        });
        assert!(!render(&mut canvas).damage().iter().any(|rect| rect.contains_pixel(20, 12)));
        assert_follows(&Picture::of(canvas.target()), 1, &format!("{format:?} {siting:?}"), |at| {
            video.color(at, [0.2126, 0.0722], YuvRange::Limited, site)
        });
    }
}

#[test]
fn rgb565_gives_the_nearest_bytes() {
    let word = |x: u16, y: u16| (x / 2) << 11 | y << 5 | (31 - x / 2);
    let bytes: Vec<u8> = (0..64 * 64).flat_map(|at| word(at % 64, at / 64).to_ne_bytes()).collect();
    let planes = [PlaneData { bytes: &bytes, stride: 0 }];
    let image = Image::from_planes(64, 64, &PlanarData::new(PlanarFormat::Rgb565, &planes)).unwrap();
    check(&showing(&image), 0, "RGB565", |at| {
        let red = (at.x / 2.0).floor() / 31.0;
        [red, at.y.floor() / 63.0, 1.0 - red, 1.0]
    });
}

#[test]
fn planes_that_are_missing_or_short_are_refused_and_change_nothing() {
    let (image, bytes) = (image_of(5, 3, |_, _| [255, 0, 0, 255]), [0; 15]);
    let plane = |length: usize, stride| PlaneData { bytes: &bytes[..length], stride };
    for (planes, kind, words) in [
        (vec![plane(15, 0)], ErrorKind::InvalidArgument, "Nv12 takes 2"),
        (vec![plane(15, 0), plane(11, 0)], ErrorKind::BufferTooSmall, "planes[1] holds 11 bytes"),
        (vec![plane(15, 0), plane(15, 5)], ErrorKind::InvalidArgument, "planes[1].stride"),
        (vec![plane(15, usize::MAX), plane(12, 0)], ErrorKind::BufferTooSmall, "planes[0]"),
    ] {
        assert_fails(image.update_planes(None, &PlanarData::new(PlanarFormat::Nv12, &planes)), kind, words);
    }
    check(&showing(&image), 0, "as before", |at| scaled(rgba(RED), is_in([0.0, 0.0, 5.0, 3.0], at).into()));
}

#[test]
fn one_update_copies_and_damages_only_its_rectangles() {
    let rects =
        [Rect::new(2, 3, 9, 7), Rect::new(5, 5, 12, 9), Rect::new(60, -4, 99, 4), Rect::new(9, 30, 3, 40)];
    let bytes: Vec<u8> = (0..64 * 64).flat_map(|at| [(at % 64) as u8, (at / 64) as u8, 0, 255]).collect();
    for backend in BACKENDS {
        let image = image_of(64, 64, |_, _| [0, 0, 255, 255]);
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        canvas.add(&showing(&image), Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        image.update_rects(&rects, ImageData::new(&bytes, AlphaMode::Opaque)).unwrap();
        assert!(!render(&mut canvas).damage().iter().any(|rect| rect.contains_pixel(30, 4)));
        assert_follows(&Picture::of(canvas.target()), 0, "an update", |at| {
            match rects.iter().any(|rect| rect.contains_pixel(at.x as i32, at.y as i32)) {
                true => [at.x.floor() / 255.0, at.y.floor() / 255.0, 0.0, 1.0],
                false => [0.0, 0.0, 1.0, 1.0],
            }
        });
    }
}
