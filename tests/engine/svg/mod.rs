//! SVG documents. Each is 40 x 30 unless it says otherwise, and expected values come from its geometry.

mod drawing;
mod filters;
mod input;
mod long_text;
mod styles;

use touchup::*;

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

fn document(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30'>{body}</svg>")
}

fn without_fonts() -> SvgOptions {
    let mut options = SvgOptions::default();
    options.system_fonts = false;
    options
}

fn read(body: &str) -> Result<Svg> {
    Svg::from_bytes(document(body).as_bytes(), &without_fonts())
}

/// On white, on each back end, which must agree.
#[track_caller]
fn picture(svg: &Svg) -> Picture {
    let [cpu, gpu] = BACKENDS.map(|backend| paint(renderer(backend), &svg.scene, 48, 32, Color::WHITE));
    gpu.assert_near(&cpu, 1, "an SVG on both back ends");
    cpu
}

/// The picture of a document that gives no warning.
#[track_caller]
fn shown(body: &str) -> Picture {
    let svg = read(body).unwrap();
    assert_eq!(svg.warnings, [""; 0]);
    picture(&svg)
}

/// Whole-pixel boxes on white, from back to front.
fn boxes(boxes: &[([i32; 4], [u8; 4])]) -> Picture {
    boxes.iter().fold(Picture::filled(48, 32, WHITE), |below, &([x0, y0, x1, y1], color)| {
        below.patched(&Picture::filled(48, 32, color), &[Rect::new(x0, y0, x1, y1)])
    })
}

#[track_caller]
fn assert_pixel(actual: [u8; 4], expected: [f64; 3]) {
    let is_near =
        actual.iter().zip(expected).all(|(&level, wanted)| (f64::from(level) - wanted).abs() <= 1.5);
    assert!(is_near, "{actual:?} is not {expected:?}");
}

#[track_caller]
fn assert_warns(svg: &Svg, words: &str) {
    assert!(svg.warnings.iter().any(|line| line.contains(words)), "{words:?} is not in {:?}", svg.warnings);
}

fn data_url(bytes: &[u8]) -> String {
    bytes.iter().fold("data:,".into(), |url, byte| format!("{url}%{byte:02x}"))
}

/// A red pixel beside a blue one.
fn two_pixel_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data([RED, BLUE].as_flattened()).unwrap();
    bytes
}
