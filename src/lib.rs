//! Touchup is a 2D vector renderer that repaints only what changed.
//!
//! Record a [`Scene`], place it on a [`Canvas`], and render. Later renders find the damage themselves.
//!
//! ```
//! use touchup::*;
//!
//! let renderer = Renderer::new(&RendererOptions::default())?;
//! let mut canvas = renderer.canvas(&CanvasOptions::new(640, 480))?;
//! let mut scene = Scene::new();
//! let square = Path::rect(Bounds::new(0.0, 0.0, 10.0, 10.0))?;
//! scene.fill(&square, Color::BLACK, FillRule::NonZero, Affine::IDENTITY)?;
//! let chunk = canvas.add(&scene, Affine::IDENTITY, None)?;
//!
//! let mut frame = Frame::default();
//! canvas.render(None, RenderOptions::default(), &mut frame)?;
//! canvas.set_transform(chunk, Affine::translate((100.0, 0.0)))?;
//! canvas.render(None, RenderOptions::default(), &mut frame)?;
//! assert_eq!(frame.damage(), [Rect::new(0, 0, 10, 10), Rect::new(100, 0, 110, 10)]);
//! # Ok::<(), Error>(())
//! ```

// Dependencies point down this list. `docs/architecture.md` has the exceptions.
pub mod ffi;

mod renderer;

mod target;

mod frame;

mod interop;

mod cpu;
mod gpu;

mod canvas;
mod prepare;

mod export;
mod format;
mod import;

mod text;

mod scene;

mod damage;
mod filter;
mod geometry;
mod image;
mod outline;

mod profile;

mod base;

pub use ash;
pub use base::blend_mode::BlendMode;
pub use base::color::Color;
pub use base::color_space::{BlendSpace, ColorSpace, Primaries, Transfer};
pub use base::error::{Error, ErrorKind, Result};
pub use base::grade::ColorTransform;
pub use base::limits;
pub use base::pixels::{AlphaMode, PixelFormat, Pixels};
pub use base::workers::stop_idle_threads;
pub use canvas::{ChunkId, Position, ViewId};
pub use export::{Document, DocumentOptions, RasterCause, Rasterized, plain};
pub use filter::{
    Channel, Convolution, EdgeMode, Filter, FilterInput, FilterNode, FilterPicture, Light, Lighting,
    Primitive, TransferFunction, Turbulence,
};
pub use geometry::{
    Bounds, Cap, Dash, FillRule, Join, OutputTransform, Path, PathBuilder, PathOperation, PathSample,
    Projection, Rect, Snapping, Stroke, Verb, WidthUnits,
};
pub use gpu::{AdapterChoice, PipelineBuild, PipelineInfo, QueueLock};
#[cfg(debug_assertions)]
#[doc(hidden)]
pub use gpu::{DeviceStep, Fault};
pub use image::{
    ChromaSiting, Extend, Image, ImageBuffer, ImageData, PlanarData, PlanarFormat, PlaneData, Sampling,
    YuvMatrix, YuvRange,
};
pub use import::svg::{Svg, SvgOptions};
pub use interop::dmabuf::{DmabufFormat, DmabufLayout, DmabufPlane};
pub use interop::{
    Export, ExportedSemaphores, PresentMode, VulkanAccess, VulkanDevice, VulkanImageOptions, VulkanSemaphore,
    WgpuDevice, Window,
};
pub use kurbo::{Affine, Point, Vec2};
pub use profile::metrics::{FrameMetrics, OffscreenRenderTiming};
pub use profile::report::Profile;
pub use profile::routes::{Route, RouteMode};
pub use profile::stage::Stage;
pub use renderer::{
    Backend, Canvas, CanvasOptions, Dmabuf, DmabufImageOptions, Frame, RenderOptions, Renderer,
    RendererOptions, Target, TargetKind, TargetOptions, ViewOptions,
};
pub use scene::{
    Clip, Gradient, GradientShape, Hit, ImageOptions, Insets, Instance, Layer, Mask, MaskMode, Mesh, Paint,
    Scene, ShadowOptions, Sprite, Stop, Tiling, Vertex,
};
pub use text::font::settings::{FontAxis, FontSetting};
pub use text::{
    CaretMove, FontCollection, FontStyle, Paragraph, ParagraphMetrics, ParagraphOptions, TextAlign,
    TextDirection, TextLine, TextPosition, TextSpan, TextStyle,
};
pub use text::{Font, FontMetrics, Glyph, ShapedLine};
#[cfg(feature = "vello")]
pub use {import::vello::VelloImporter, renderer::VelloRenderer, vello, vello_encoding};
pub use {kurbo, raw_window_handle, wgpu};

/// The library's version, as `major.minor.patch`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
