//! Encoded scenes, against docs/format.md.

use touchup::*;

use crate::support::random::Random;
use crate::support::{BACKENDS, Picture, filled, font, paint, rect_path, renderer, setting, try_paint};

/// Has every record and option of the first version. Never rewrite it.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.scene");
/// Glyph 1 is a square of half an em, on the baseline.
const SQUARE_FONT: &[u8] = include_bytes!("../fixtures/square.ttf");

pub fn record(tag: &str, fields: &[&[u8]]) -> Vec<u8> {
    let content = fields.concat();
    [tag.as_bytes(), &(content.len() as u32).to_le_bytes(), &content].concat()
}

pub fn file(records: &[Vec<u8>]) -> Vec<u8> {
    [&b"\x89TUS\r\n\x1a\n\x01\0\0\0"[..], &records.concat(), &record("DONE", &[])].concat()
}

pub fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn polyline(count: u32) -> Vec<u8> {
    let verbs: Vec<_> = (0..count).map(|index| u8::from(index > 0)).collect();
    let points: Vec<_> = (0..count).flat_map(|index| [index % 2, index / 2]).map(f64::from).collect();
    record("PATH", &[&count.to_le_bytes(), &verbs, &count.to_le_bytes(), &doubles(&points)])
}

/// Fills path 0.
fn fill(options: &[u8]) -> Vec<u8> {
    record("FILL", &[&[0; 5], options])
}

/// A path, inside `levels` scenes that each hold `copies` of the one before.
fn nested(points: u32, levels: u32, copies: u32, transform: Affine) -> Vec<u8> {
    let instance = [doubles(&transform.as_coeffs()), 1f32.to_le_bytes().repeat(4)].concat();
    let mut records = vec![polyline(points), fill(&[])];
    for scene in 0..levels {
        let fields = [&scene.to_le_bytes()[..], &copies.to_le_bytes(), &instance.repeat(copies as usize)];
        records.extend([record("SCEN", &[]), record("INST", &fields)]);
    }
    file(&records)
}

/// The data must end with an `INST`.
pub fn skew_last_instance(mut bytes: Vec<u8>) -> Vec<u8> {
    let transform = bytes.len() - 8 - 64;
    bytes[transform + 8..][..8].copy_from_slice(&0.5f64.to_le_bytes());
    bytes
}

#[track_caller]
pub fn assert_refused(bytes: &[u8], kind: ErrorKind, cause: &str) {
    let Err(error) = Scene::from_bytes(bytes) else { panic!("accepted, despite: {cause}") };
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

pub fn count_of(tag: &str, bytes: &[u8]) -> usize {
    let (mut rest, mut count) = (&bytes[12..], 0);
    while let Some((head, later)) = rest.split_first_chunk::<8>() {
        count += usize::from(head.starts_with(tag.as_bytes()));
        rest = &later[u32::from_le_bytes(*head.last_chunk().unwrap()) as usize..];
    }
    count
}

#[test]
fn the_version_1_file_draws_its_rectangles() {
    let (white, black, grey) = ([255; 4], [0, 0, 0, 255], [204, 204, 204, 255]);
    let rectangles = [
        // An even-odd ring.
        (Rect::new(0, 0, 8, 8), [255, 0, 0, 255]),
        (Rect::new(2, 2, 6, 6), white),
        // A line from (11, 2) to (15, 2), 2 wide, with square caps.
        (Rect::new(10, 1, 16, 3), [0, 0, 255, 255]),
        // Two glyphs at size 8.
        (Rect::new(18, 1, 22, 5), black),
        (Rect::new(24, 1, 28, 5), black),
        // Two tinted instances of a square, the second twice as wide.
        (Rect::new(0, 10, 4, 14), [0, 255, 0, 255]),
        (Rect::new(6, 10, 14, 14), [255, 0, 255, 255]),
        // A black bar at an opacity of 0.2, clipped to the ring.
        (Rect::new(20, 8, 28, 12), grey),
        (Rect::new(22, 10, 26, 12), white),
    ];
    let expected = rectangles.iter().fold(Picture::filled(32, 16, white), |picture, &(rect, pixel)| {
        picture.patched(&Picture::filled(32, 16, pixel), &[rect])
    });
    let scene = Scene::from_bytes(VERSION_1).unwrap();
    for backend in BACKENDS {
        paint(renderer(backend), &scene, 32, 16, Color::WHITE).assert_is(&expected, "the version 1 file");
    }
    assert!(scene.to_bytes().unwrap() == VERSION_1);
}

#[test]
fn a_round_trip_keeps_the_pixels_and_the_bytes() {
    for seed in 0..setting("FRAMES", 60) {
        let mut random = Random::new(seed, 90.0);
        let mut scene = random.scene();
        if random.one_in(3) {
            scene.push_layer(Layer::clipped(random.clip())).unwrap();
            random.draw(&mut scene, 1);
        }
        let bytes = scene.to_bytes().unwrap();
        let copy = Scene::from_bytes(&bytes).unwrap();
        assert!(copy.to_bytes().unwrap() == bytes, "seed {seed}");
        assert_eq!(copy.bounds(), scene.bounds(), "seed {seed}");
        for &backend in &BACKENDS[..if seed % 10 == 0 { 2 } else { 1 }] {
            let [original, decoded] =
                [&scene, &copy].map(|scene| paint(renderer(backend), scene, 90, 90, Color::WHITE));
            decoded.assert_is(&original, &format!("the round trip of seed {seed}"));
        }
    }
}

#[test]
fn an_empty_scene_is_a_header_and_an_end() {
    assert_eq!(Scene::new().to_bytes().unwrap(), file(&[]));
    assert!(Scene::from_bytes(&file(&[])).unwrap().is_empty());
}

#[test]
fn equal_fonts_paths_and_scenes_are_stored_once() {
    let mut scene = Scene::new();
    for _ in 0..3 {
        let reloaded = Font::from_bytes(font().data().to_vec(), 0).unwrap();
        let square = rect_path(0.0, 0.0, 4.0, 4.0);
        for font in [font(), &reloaded] {
            scene.text(font, 9.0, "a", Point::ZERO, Color::BLACK, Affine::IDENTITY).unwrap();
            scene.stroke(&square, Color::BLACK, &Stroke::new(1.0), Affine::IDENTITY).unwrap();
            scene.draw_scene(&filled(&square, Color::BLACK), Affine::IDENTITY).unwrap();
        }
    }
    let bytes = scene.to_bytes().unwrap();
    let counts = ["FONT", "PATH", "SCEN", "GLYF", "STRK", "INST"].map(|tag| count_of(tag, &bytes));
    assert_eq!(counts, [1, 1, 1, 6, 6, 6]);
}

#[test]
fn every_truncation_is_refused() {
    assert_refused(&[], ErrorKind::InvalidData, "empty");
    for length in 1..VERSION_1.len() {
        assert_refused(&VERSION_1[..length], ErrorKind::InvalidData, "cut short");
    }
}

#[test]
fn every_corruption_is_refused_or_renders() {
    check_corruptions(VERSION_1);
}

pub fn check_corruptions(sample: &[u8]) {
    let (mut refused, mut rendered) = (0, 0);
    for (offset, &byte) in sample.iter().enumerate() {
        let flips = (0..8).map(|bit| byte ^ (1 << bit));
        for wrong in flips.chain([0, 0x47, 0x7f, 0xff]).filter(|&wrong| wrong != byte) {
            let mut bytes = sample.to_vec();
            bytes[offset] = wrong;
            match Scene::from_bytes(&bytes) {
                Ok(scene) => {
                    rendered += 1;
                    let backend = if rendered % 200 == 0 { Backend::Gpu } else { Backend::Cpu };
                    if let Err(error) = try_paint(renderer(backend), &scene, 32, 16, Color::WHITE) {
                        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "byte {offset}: {error}");
                    }
                    let again = scene.to_bytes().unwrap();
                    assert!(Scene::from_bytes(&again).unwrap().to_bytes().unwrap() == again, "byte {offset}");
                }
                Err(error) => {
                    refused += 1;
                    assert!(
                        matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::LimitExceeded),
                        "{error:?}"
                    );
                }
            }
        }
    }
    assert!(refused > 1000 && rendered > 1000, "{refused} were refused and {rendered} rendered");
}

#[test]
fn a_refusal_names_its_cause() {
    let transform = |x| record("xfrm", &[&doubles(&[1.0, 0.0, 0.0, 1.0, x, 0.0])]);
    let font = |data: &[u8]| record("FONT", &[&[0; 4], &(data.len() as u32).to_le_bytes(), data]);
    let glyph_2 = record("GLYF", &[&[0; 4], &doubles(&[8.0]), &[1, 0, 0, 0, 2], &[0; 19]]);
    let mut boastful = SQUARE_FONT.to_vec();
    let glyph_count = boastful.len() - 28;
    boastful[glyph_count] = 0xff;
    let cases = [
        (b"<svg/>".to_vec(), "not an encoded Touchup scene"),
        (b"\x89TUS\r\n\x1a\n\x02\0\0\0".to_vec(), "format version 2"),
        ([file(&[]), vec![0]].concat(), "1 bytes after its end"),
        (file(&[record("N\nEW", &[])]), "at byte 12: unknown record \"N\\nEW\""),
        (file(&[polyline(3), fill(&record("news", &[]))]), "unknown option \"news\""),
        (file(&[polyline(3), fill(&transform(1.0).repeat(2))]), "\"xfrm\" is repeated"),
        (file(&[polyline(3), fill(&[0])]), "1 bytes too many"),
        (file(&[polyline(3), fill(&transform(f64::NAN))]), "transform is"),
        (file(&[polyline(3), record("FILL", &[&[0, 0, 0, 0, 2]])]), "unknown fill rule 2"),
        (file(&[fill(&[]), polyline(3)]), "path 0, which no earlier record defines"),
        (file(&[record("INST", &[&[0; 8]]), record("SCEN", &[])]), "scene 0, which no earlier"),
        (file(&[record("PATH", &[&[0; 4], &[0xff; 4]])]), "cut short"),
        (file(&[record("POPL", &[])]), "no open layer"),
        (file(&[record("PUSH", &[])]), "ends inside a layer"),
        (file(&[font(b"nonsense")]), "not a TrueType"),
        (file(&[font(&boastful)]), "too short for its 65282 glyphs"),
        (file(&[font(SQUARE_FONT), glyph_2]), "the font has 2 glyphs"),
    ];
    for (bytes, cause) in cases {
        assert_refused(&bytes, ErrorKind::InvalidData, cause);
    }
}

#[test]
fn nesting_and_copies_stop_at_the_limits() {
    for (levels, copies) in [(limits::MAX_NESTING, 1), (limits::MAX_DRAWS.ilog2(), 2)] {
        let largest = nested(3, levels, copies, Affine::IDENTITY);
        assert!(Scene::from_bytes(&largest).unwrap().to_bytes().unwrap() == largest);
        assert_refused(
            &nested(3, levels + 1, copies, Affine::IDENTITY),
            ErrorKind::LimitExceeded,
            "the limit",
        );
    }
    assert_refused(&file(&vec![record("PUSH", &[]); 100_000]), ErrorKind::LimitExceeded, "513 deep");
}

#[test]
fn a_small_file_cannot_ask_for_endless_measuring() {
    // 10 million draws are within the limit, but have 10^10 points.
    let bytes = nested(1000, 7, 10, Affine::IDENTITY);
    Scene::from_bytes(&bytes).unwrap();
    assert_refused(&skew_last_instance(bytes), ErrorKind::LimitExceeded, "strokes or rotates");
}

#[test]
fn stroked_curves_count_for_more_unless_the_pen_is_round() {
    let rotated_copies = |stroke| {
        let mut scene = Scene::new();
        let circle = Path::ellipse(Point::ZERO, 4.0, 4.0).unwrap();
        scene.stroke(&circle, Color::BLACK, &stroke, Affine::IDENTITY).unwrap();
        for _ in 0..17 {
            let copy = Instance { transform: Affine::IDENTITY, color: Color::WHITE };
            let inner = std::mem::take(&mut scene);
            scene.draw_scene_instances(&inner, vec![copy; 2]).unwrap();
        }
        skew_last_instance(scene.to_bytes().unwrap())
    };
    // Each half has 2^16 copies of 25 points.
    let flat = Stroke::new(1.0);
    Scene::from_bytes(&rotated_copies(flat.clone().with_cap(Cap::Round).with_join(Join::Round))).unwrap();
    assert_refused(&rotated_copies(flat), ErrorKind::LimitExceeded, "strokes or rotates");
}
