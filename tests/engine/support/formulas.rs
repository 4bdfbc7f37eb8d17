//! Colours in double precision, as the specifications compute them, and a check of scenes against them.

use std::array::from_fn;

use touchup::*;

use super::{BACKENDS, Picture, rect_path, renderer};

/// Premultiplied, from 0 to 1.
pub type Rgba = [f64; 4];

pub const CLEAR: Rgba = [0.0; 4];
pub const RED: Color = Color::rgba8(255, 0, 0, 255);
pub const BLUE: Color = Color::rgba8(0, 0, 255, 255);

pub fn rgba(Color { r, g, b, a }: Color) -> Rgba {
    [r * a, g * a, b * a, a].map(f64::from)
}

pub fn scaled(color: Rgba, factor: f64) -> Rgba {
    color.map(|value| value * factor)
}

pub fn mix(from: Rgba, to: Rgba, part: f64) -> Rgba {
    from_fn(|at| from[at] + (to[at] - from[at]) * part)
}

pub fn over(top: Rgba, bottom: Rgba) -> Rgba {
    from_fn(|at| top[at] + bottom[at] * (1.0 - top[3]))
}

pub fn straight([r, g, b, a]: Rgba) -> [f64; 4] {
    if a == 0.0 { CLEAR } else { [r / a, g / a, b / a, a] }
}

pub fn premultiplied([r, g, b, a]: [f64; 4]) -> Rgba {
    [r * a, g * a, b * a, a]
}

pub fn is_in([x0, y0, x1, y1]: [f64; 4], Point { x, y }: Point) -> bool {
    (x0..x1).contains(&x) && (y0..y1).contains(&y)
}

/// The weights of a Gaussian at whole distances, which sum to 1.
pub fn gaussian(sigma: f64) -> Vec<(f64, f64)> {
    let reach = (5.0 * sigma).ceil() as i32;
    let height = |tap: f64| if tap == 0.0 { 1.0 } else { (-0.5 * (tap / sigma).powi(2)).exp() };
    let taps = (-reach..=reach).map(f64::from);
    let sum: f64 = taps.clone().map(height).sum();
    taps.map(|tap| (tap, height(tap) / sum)).collect()
}

/// How much of a box of whole pixels a blur carries to a pixel's centre.
pub fn blurred_box([x0, y0, x1, y1]: [f64; 4], sigma: [f64; 2]) -> impl Fn(Point) -> f64 {
    let [across, down] = sigma.map(gaussian);
    let part = |taps: &[(f64, f64)], span: std::ops::Range<f64>, at: f64| -> f64 {
        taps.iter().filter(|(tap, _)| span.contains(&(at + tap))).map(|(_, weight)| weight).sum()
    };
    move |at| part(&across, x0..x1, at.x) * part(&down, y0..y1, at.y)
}

pub fn fill_box(scene: &mut Scene, [x0, y0, x1, y1]: [f64; 4], paint: impl Into<Paint>) {
    scene.fill(&rect_path(x0, y0, x1, y1), paint, FillRule::NonZero, Affine::IDENTITY).unwrap();
}

pub fn boxed(edges: [f64; 4], paint: impl Into<Paint>) -> Scene {
    let mut scene = Scene::new();
    fill_box(&mut scene, edges, paint);
    scene
}

pub fn clip_to([x0, y0, x1, y1]: [f64; 4]) -> Option<Clip> {
    Some(Clip::new(rect_path(x0, y0, x1, y1)))
}

/// `below`, and then `content` in a layer.
pub fn layered(below: &Scene, content: &Scene, change: impl FnOnce(&mut Layer)) -> Scene {
    let (mut scene, mut layer) = (below.clone(), Layer::default());
    change(&mut layer);
    scene.push_layer(layer).unwrap();
    scene.draw_scene(content, Affine::IDENTITY).unwrap();
    scene.pop_layer().unwrap();
    scene
}

pub fn filtered(content: &Scene, filter: Filter) -> Scene {
    layered(&Scene::new(), content, |layer| layer.filter = Some(filter))
}

pub fn placed(content: &Scene, transform: Affine) -> Scene {
    let mut scene = Scene::new();
    scene.draw_scene(content, transform).unwrap();
    scene
}

/// An image of premultiplied pixels.
pub fn image_of(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let mut bytes = vec![0; 4 * (width * height) as usize];
    for (at, slot) in (0..).zip(bytes.as_chunks_mut().0) {
        *slot = pixel(at % width, at / width);
    }
    Image::new(width, height, ImageData::new(&bytes, AlphaMode::Premultiplied)).unwrap()
}

/// Fails unless each pixel for whose centre `expected` has a colour is within `levels` of that.
#[track_caller]
pub fn assert_follows<T: Into<Option<Rgba>>>(
    picture: &Picture,
    levels: u8,
    what: &str,
    expected: impl Fn(Point) -> T,
) {
    let mut known = 0;
    let pixels = picture.positions().flat_map(|(x, y)| {
        let color = expected(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)).into();
        known += u32::from(color.is_some());
        color.map_or(picture.at(x, y), |color| color.map(|value| (255.0 * value).round() as u8))
    });
    picture.assert_near(&Picture { bytes: pixels.collect(), ..*picture }, levels, what);
    assert!(4 * known > picture.width * picture.height, "{what}: only {known} pixels were checked");
}

/// Premultiplied, over nothing.
pub fn paint_clear(renderer: &Renderer, scene: &Scene, side: u32) -> Result<Picture> {
    let mut options = TargetOptions::new(side, side);
    options.alpha = AlphaMode::Premultiplied;
    let (target, mut frame) = (renderer.target(&options)?, Frame::default());
    renderer.submit(scene, &target, None, Color::TRANSPARENT, RenderOptions::default(), &mut frame)?;
    Ok(Picture::of(&target))
}

/// Paints 64 x 64 pixels over nothing. Both back ends must give the same bytes, and follow `expected`.
#[track_caller]
pub fn check<T: Into<Option<Rgba>>>(scene: &Scene, levels: u8, what: &str, expected: impl Fn(Point) -> T) {
    let [cpu, gpu] = BACKENDS.map(|backend| paint_clear(renderer(backend), scene, 64).expect(what));
    assert_follows(&cpu, levels, what, expected);
    gpu.assert_is(&cpu, &format!("{what} on the GPU"));
}

/// All that [`check`] paints.
pub const ALL: [f64; 4] = [0.0, 0.0, 64.0, 64.0];
