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

// Each module uses only those in the groups below it.
pub mod ffi;

mod renderer;

mod interop;

mod cpu;
mod gpu;

mod canvas;

mod prepare;
mod report;

mod svg;
mod text;

mod scene;

mod filter;
mod image;
mod outline;

mod damage;
mod geometry;
mod pixels;
mod timeline;
mod workers;

mod blend_mode;
mod color;
mod error;
mod font_settings;
pub mod limits;
mod metrics;
mod ranges;
mod routes;
mod spike;
mod stage;

pub use ash;
pub use blend_mode::BlendMode;
pub use canvas::{ChunkId, Position, ViewId};
pub use color::Color;
pub use error::{Error, ErrorKind, Result};
pub use filter::{Filter, FilterInput, FilterNode, Primitive};
pub use font_settings::{FontAxis, FontSetting};
pub use geometry::{Bounds, Cap, Dash, FillRule, Join, OutputTransform, Path, Rect, Stroke, Verb};
pub use gpu::{AdapterChoice, PipelineBuild, PipelineInfo, QueueLock};
#[doc(hidden)]
pub use gpu::{DeviceStep, Fault};
pub use image::{Extend, Image, ImageData, Sampling};
pub use interop::{Export, PresentMode, VulkanAccess, VulkanDevice, VulkanSemaphore, Window};
pub use kurbo::{Affine, Point};
pub use metrics::{FrameMetrics, OffscreenRenderTiming};
pub use pixels::{AlphaMode, PixelFormat, Pixels};
pub use renderer::{
    Backend, Canvas, CanvasOptions, Frame, RenderOptions, Renderer, RendererOptions, Target, TargetKind,
    TargetOptions, ViewOptions,
};
pub use report::Profile;
pub use routes::{Route, RouteMode};
pub use scene::{
    Clip, Font, FontMetrics, Glyph, Gradient, GradientShape, Hit, Instance, Layer, Mask, MaskMode, Mesh,
    Paint, Scene, ShapedLine, Stop, Tiling, Vertex,
};
pub use stage::Stage;
pub use svg::{Svg, SvgOptions};
pub use text::{
    CaretMove, FontCollection, FontStyle, Paragraph, ParagraphMetrics, ParagraphOptions, TextAlign,
    TextDirection, TextLine, TextPosition, TextSpan, TextStyle,
};
pub use wgpu::rwh as raw_window_handle;

/// The library's version, as `major.minor.patch`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
