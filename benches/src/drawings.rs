//! Workloads of real content, in the format of `make_workloads.py`.

use std::f64::consts::TAU;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kurbo::{Affine, BezPath, Point, Rect, Shape};
use serde_json::{Value, json};
use usvg::tiny_skia_path::{self, PathSegment};

const WIDTH: f64 = 3840.0;
const HEIGHT: f64 = 2160.0;
const PROSE: &str = include_str!("../../LICENSE-APACHE");

fn workload(chunks: Vec<Value>, case: &str, frames: impl Iterator<Item = [f64; 3]>) -> Value {
    let frames: Vec<_> = frames.map(|view| json!({ "view": view })).collect();
    let (width, height, background) = (WIDTH as u32, HEIGHT as u32, [255; 4]);
    json!({ "width": width, "height": height, "background": background, "chunks": chunks, "cases": { case: frames } })
}

/// Two columns of prose, with over 10,000 glyphs in view, that scroll down and back by 37 px a frame.
pub fn page(scale: u32) -> Value {
    const LETTERS: usize = 104;
    const PITCH: f64 = 34.0;
    const LINES: u32 = 8;
    let mut words = PROSE.split_whitespace().cycle().peekable();
    let mut next_line = || {
        let mut line = String::new();
        while let Some(word) = words.next_if(|word| line.len() + word.len() <= LETTERS) {
            line.extend([word, " "]);
        }
        line
    };
    let paragraphs =
        [40.0, 1960.0].into_iter().flat_map(|x| (0..16 * scale).map(move |row| (x, row * LINES)));
    let chunks = paragraphs.map(|(x, first)| {
        let y = |line: u32| f64::from(line) * PITCH;
        let ops: Vec<_> = (first..first + LINES)
            .map(|line| {
                let (color, y) = ([20, 20, 24, 255], y(line) + 26.0);
                json!({ "op": "text", "color": color, "size": 26, "x": x, "y": y, "text": next_line() })
            })
            .collect();
        json!({ "bounds": [x - 4.0, y(first), x + 1880.0, y(first + LINES) + 2.0], "ops": ops })
    });
    workload(
        chunks.collect(),
        "scroll",
        (-48..48).map(|step: i32| [1.0, 0.0, f64::from(37 * (step.abs() - 48))]),
    )
}

/// A document as one chunk, that fills the target and zooms to twice that about its centre.
pub fn svg(file: &Path) -> Result<Value> {
    let tree = usvg::Tree::from_data(&std::fs::read(file)?, &usvg::Options::default())?;
    let area = tree.root().abs_stroke_bounding_box().context("it is empty")?;
    let area = Rect::new(area.left().into(), area.top().into(), area.right().into(), area.bottom().into());
    let fit = Affine::translate(-area.center().to_vec2())
        .then_scale((WIDTH / area.width()).min(HEIGHT / area.height()))
        .then_translate((WIDTH / 2.0, HEIGHT / 2.0).into());
    let mut ops = Vec::new();
    add_group(tree.root(), fit, &mut ops)?;
    let views = (0..32).map(|step| {
        let scale = 1.5 - 0.5 * (f64::from(step) * TAU / 32.0).cos();
        [scale, (1.0 - scale) * WIDTH / 2.0, (1.0 - scale) * HEIGHT / 2.0]
    });
    Ok(workload(
        vec![json!({ "bounds": [-64.0, -64.0, WIDTH + 64.0, HEIGHT + 64.0], "ops": ops })],
        "zoom",
        views,
    ))
}

/// Every fill takes the non-zero rule, and every stroke round caps and joins, as the format has no others.
fn add_group(group: &usvg::Group, fit: Affine, ops: &mut Vec<Value>) -> Result<()> {
    ensure!(!group.should_isolate(), "it has a clip, mask, filter or group opacity");
    for node in group.children() {
        let source = match node {
            usvg::Node::Group(inner) => {
                add_group(inner, fit, ops)?;
                continue;
            }
            usvg::Node::Path(path) => path,
            _ => bail!("it has an image or text"),
        };
        let usvg::Transform { sx, ky, kx, sy, tx, ty } = source.abs_transform();
        let transform = fit * Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from));
        let outline = transform * cubic_path(source.data());
        let path = outline.to_svg().replace(',', " ");
        if let Some(fill) = source.fill().filter(|_| outline.bounding_box().area() > 0.0) {
            ops.push(json!({ "op": "fill", "color": color(fill.paint(), fill.opacity())?, "path": path }));
        }
        if let Some(stroke) = source.stroke() {
            let width = f64::from(stroke.width().get()) * transform.determinant().abs().sqrt();
            let color = color(stroke.paint(), stroke.opacity())?;
            ops.push(json!({ "op": "stroke", "color": color, "width": width, "path": path }));
        }
    }
    Ok(())
}

fn color(paint: &usvg::Paint, opacity: usvg::Opacity) -> Result<[u8; 4]> {
    let usvg::Paint::Color(color) = paint else { bail!("it has a gradient or a pattern") };
    Ok([color.red, color.green, color.blue, opacity.to_u8()])
}

fn cubic_path(data: &tiny_skia_path::Path) -> BezPath {
    let (mut path, point) =
        (BezPath::new(), |at: tiny_skia_path::Point| Point::new(at.x.into(), at.y.into()));
    for segment in data.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.move_to(point(to)),
            PathSegment::LineTo(to) => path.line_to(point(to)),
            PathSegment::QuadTo(control, to) => {
                let from = path.current_position().unwrap_or_default();
                let cubic = kurbo::QuadBez::new(from, point(control), point(to)).raise();
                path.curve_to(cubic.p1, cubic.p2, cubic.p3);
            }
            PathSegment::CubicTo(first, second, to) => path.curve_to(point(first), point(second), point(to)),
            PathSegment::Close => path.close_path(),
        }
    }
    path
}
