//! What the tests share.

pub mod areas;
pub mod desktop;
mod documents;
pub mod fonts;
pub mod formulas;
pub mod model;
pub mod picture;
mod primitives;
pub mod random;
pub mod rich;
pub mod spaces;
pub mod stock_vello;
pub mod tuning;
pub mod wgpu_host;

use std::sync::LazyLock;

pub use picture::Picture;
use touchup::*;

pub const BACKENDS: [Backend; 2] = [Backend::Cpu, Backend::Gpu];

/// A shared renderer. Without a Vulkan driver the GPU tests fail; they do not skip.
pub fn renderer(backend: Backend) -> &'static Renderer {
    static CPU: LazyLock<Renderer> =
        LazyLock::new(|| Renderer::new(&RendererOptions::new(Backend::Cpu)).unwrap());
    static GPU: LazyLock<Renderer> =
        LazyLock::new(|| Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap());
    if backend == Backend::Cpu { &CPU } else { &GPU }
}

pub fn font() -> &'static Font {
    static FONT: LazyLock<Font> =
        LazyLock::new(|| Font::from_bytes(dejavu::sans::regular().to_vec(), 0).unwrap());
    &FONT
}

/// The value of `TOUCHUP_TEST_<name>`.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(format!("TOUCHUP_TEST_{name}")).map_or(default, |value| value.parse().unwrap())
}

/// A whole scene on a new target.
pub fn paint(renderer: &Renderer, scene: &Scene, width: u32, height: u32, background: Color) -> Picture {
    try_paint(renderer, scene, width, height, background).unwrap()
}

pub fn try_paint(
    renderer: &Renderer,
    scene: &Scene,
    width: u32,
    height: u32,
    background: Color,
) -> Result<Picture> {
    let target = renderer.target(&TargetOptions::new(width, height))?;
    renderer.submit(scene, &target, None, background, RenderOptions::default(), &mut Frame::default())?;
    Ok(Picture::of(&target))
}

/// Renders a canvas into its own target.
pub fn render(canvas: &mut Canvas) -> Frame {
    let mut frame = Frame::default();
    canvas.render(None, RenderOptions::default(), &mut frame).unwrap();
    frame
}

pub fn rect_path(x0: f64, y0: f64, x1: f64, y1: f64) -> Path {
    Path::rect(Bounds::new(x0, y0, x1, y1)).unwrap()
}

/// A scene of one filled path.
pub fn filled(path: &Path, color: Color) -> Scene {
    let mut scene = Scene::new();
    scene.fill(path, color, FillRule::NonZero, Affine::IDENTITY).unwrap();
    scene
}

pub fn fill(scene: &mut Scene, path: &Path, color: Color) {
    scene.fill(path, color, FillRule::NonZero, Affine::IDENTITY).unwrap();
}

pub fn from_smallest_buffers(backend: Backend, max_buffer_bytes: u64) -> Renderer {
    let mut options = RendererOptions::new(backend);
    (options.initial_buffer_bytes, options.max_buffer_bytes) = (1, max_buffer_bytes);
    Renderer::new(&options).unwrap()
}

pub fn without_waiting() -> RenderOptions<'static> {
    let mut options = RenderOptions::default();
    options.wait = false;
    options
}

/// Fails unless the call failed with this kind of error, and with these words in its message.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, words: impl ToString) {
    let Err(error) = result else { panic!("no error about {}", words.to_string()) };
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(&words.to_string()), "{error}");
}

/// A scene as the only chunk of a canvas.
pub fn paint_chunk(
    renderer: &Renderer,
    scene: &Scene,
    transform: Affine,
    side: u32,
    background: Color,
) -> Picture {
    let mut canvas = renderer.canvas(&CanvasOptions::new(side, side)).unwrap();
    canvas.set_background(background).unwrap();
    canvas.add(scene, transform, None).unwrap();
    render(&mut canvas);
    Picture::of(canvas.target())
}
