//! Reads a draw's path, with its style and its transforms.
//!
//! Segments share their end points, and the last of a subpath is marked. In a stroke, that last segment is not drawn: a
//! line there says that the subpath is closed, and a curve that it is open. The transform at the segments is the
//! path's, and the transform at the tag `PATH` is the brush's.

use kurbo::{Affine, Point};
use vello_encoding::math::f16_to_f32;
use vello_encoding::{Encoding, PathSegmentType, PathTag, Style as Bits};

use super::streams::Streams;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_STROKE_LINES;
use crate::geometry::{
    Cap, Figure, FillRule, Flattener, Join, OwnedShape, Path, PathView, PolygonSink, Shape, Stroke, Stroker,
    Style, Verb, check_transform,
};

/// How closely the outline of a stroke is followed where it is only a part of a path, in the scene's units.
const PART_TOLERANCE: f64 = 0.01;

/// A path that has been checked.
pub(super) struct ReadPath<'a> {
    pub view: PathView<'a>,
    pub style: Style,
    pub transform: Affine,
    pub brush_transform: Affine,
}

impl ReadPath<'_> {
    pub fn to_clip(&self) -> Result<OwnedShape> {
        OwnedShape::clip(Path::copy_of(self.view), self.style.clone(), self.transform)
    }
}

#[derive(Default)]
struct Arrays {
    verbs: Vec<Verb>,
    points: Vec<Point>,
}

/// How many transforms and styles have been passed. The last of each applies.
#[derive(Clone, Copy, PartialEq)]
struct State {
    transforms: usize,
    styles: usize,
}

/// Working memory.
#[derive(Default)]
pub(super) struct PathReader {
    /// The latest subpaths, which all have one transform and one style.
    part: Arrays,
    /// The area of the parts before, in the scene's space. `vello::Scene` writes only one part, but an encoder may write
    /// several.
    merged: Arrays,
}

impl PathReader {
    pub fn read(&mut self, streams: &Streams, draw: usize) -> Result<ReadPath<'_>> {
        let encoding = streams.encoding;
        let (start, end) = (streams.start(draw), streams.start(draw + 1));
        let mut tags = &encoding.path_tags[start.path_tags..end.path_tags];
        let mut data = &encoding.path_data[start.path_data..end.path_data];
        let mut state = State { transforms: start.transforms, styles: start.styles };
        let mut of_part = None;
        let mut has_parts = false;
        self.part.clear();
        self.merged.clear();
        while let Some(&tag) = tags.first() {
            if !tag.is_path_segment() {
                state.transforms += usize::from(tag == PathTag::TRANSFORM);
                state.styles += usize::from(tag == PathTag::STYLE);
                tags = &tags[1..];
                continue;
            }
            if let Some(earlier) = of_part.replace(state).filter(|earlier| *earlier != state) {
                self.merge(encoding, earlier)?;
                has_parts = true;
            }
            self.part.read_subpath(&mut tags, &mut data, state.is_stroke(encoding)?)?;
        }
        // vello writes an empty clip as a line of no length, even before any transform.
        let is_empty = !has_parts && self.part.points.iter().all(|point| *point == self.part.points[0]);
        let Some(of_part) = of_part.filter(|_| !is_empty) else {
            return Ok(self.merged.filled(FillRule::NonZero, Affine::IDENTITY));
        };
        let brush_transform = state.transform(encoding)?;
        let path = if has_parts {
            self.merge(encoding, of_part)?;
            let rule = if let Style::Fill(rule) = state.style(encoding)? { rule } else { FillRule::NonZero };
            self.merged.filled(rule, brush_transform)
        } else {
            ReadPath {
                view: self.part.view(),
                style: of_part.style(encoding)?,
                transform: of_part.transform(encoding)?,
                brush_transform,
            }
        };
        path.view.check()?;
        Ok(path)
    }

    /// Moves the latest part into `merged`.
    #[cold]
    fn merge(&mut self, encoding: &Encoding, state: State) -> Result<()> {
        let transform = state.transform(encoding)?;
        let style = state.style(encoding)?;
        let figure = Figure::Arrays(self.part.view());
        self.part.view().check()?;
        if let Style::Stroke(stroke) = &style {
            stroke.check(figure)?;
            let flattener =
                Flattener { transform: Affine::IDENTITY, tolerance: PART_TOLERANCE, visible: None };
            let mut stroker = Stroker::default();
            for subpath in self.part.view().subpaths() {
                let shape = Shape::new(Figure::Arrays(subpath), &style, transform);
                shape.flatten(flattener, 1.0, &mut stroker, &mut self.merged)?;
                ensure!(
                    self.merged.points.len() <= MAX_STROKE_LINES,
                    LimitExceeded,
                    "the strokes in its path flatten to over {MAX_STROKE_LINES} lines"
                );
            }
        } else {
            self.merged.verbs.extend(&self.part.verbs);
            // A stroke's polygon starts only after a close.
            self.merged.close();
            self.merged.points.extend(self.part.points.iter().map(|&point| transform * point));
        }
        self.part.clear();
        Ok(())
    }
}

impl Arrays {
    fn clear(&mut self) {
        self.verbs.clear();
        self.points.clear();
    }

    fn view(&self) -> PathView<'_> {
        PathView { verbs: &self.verbs, points: &self.points }
    }

    fn filled(&self, rule: FillRule, brush_transform: Affine) -> ReadPath<'_> {
        ReadPath { view: self.view(), style: Style::Fill(rule), transform: Affine::IDENTITY, brush_transform }
    }

    /// Takes one subpath from the front of `tags` and `data`. The tags end with `PATH`.
    fn read_subpath(&mut self, tags: &mut &[PathTag], data: &mut &[u32], is_stroke: bool) -> Result<()> {
        let is_f32 = tags[0].is_f32();
        let continues = |tag: &PathTag| tag.is_path_segment() && tag.is_f32() == is_f32;
        let count = tags.iter().take_while(|tag| continues(tag) && !tag.is_subpath_end()).count();
        let last = tags[count];
        ensure!(continues(&last), InvalidData, "a subpath of its path has no end");
        let drawn = &tags[..count + usize::from(!is_stroke)];
        *tags = &tags[count + 1..];

        let points_of = |tag: &PathTag| usize::from(tag.path_segment_type().0);
        let drawn_points = 1 + drawn.iter().map(points_of).sum::<usize>();
        let all_points = drawn_points + if is_stroke { points_of(&last) } else { 0 };
        let words;
        (words, *data) = data.split_at(all_points << u8::from(is_f32));
        if drawn.is_empty() {
            return Ok(());
        }
        if is_f32 {
            self.push_points::<f32>(words, drawn_points);
        } else {
            self.push_points::<i16>(words, drawn_points);
        }
        self.verbs.push(Verb::Move);
        self.verbs.extend(drawn.iter().map(|tag| [Verb::Line, Verb::Quad, Verb::Cubic][points_of(tag) - 1]));
        if is_stroke && last.path_segment_type() == PathSegmentType::LINE_TO {
            self.verbs.push(Verb::Close);
        }
        Ok(())
    }

    fn push_points<T: bytemuck::Pod + Into<f64>>(&mut self, words: &[u32], count: usize) {
        let pairs = &bytemuck::cast_slice::<_, [T; 2]>(words)[..count];
        self.points.extend(pairs.iter().map(|&[x, y]| Point::new(x.into(), y.into())));
    }
}

impl PolygonSink for Arrays {
    fn point(&mut self, point: Point) {
        self.verbs.push(if matches!(self.verbs.last(), None | Some(Verb::Close)) {
            Verb::Move
        } else {
            Verb::Line
        });
        self.points.push(point);
    }

    fn close(&mut self) {
        if !matches!(self.verbs.last(), None | Some(Verb::Close)) {
            self.verbs.push(Verb::Close);
        }
    }
}

impl State {
    fn transform(self, encoding: &Encoding) -> Result<Affine> {
        let transform = encoding.transforms[..self.transforms].last();
        let transform =
            transform.ok_or_else(|| error!(InvalidData, "no transform comes before its path"))?.to_kurbo();
        check_transform(transform, "transform")?;
        Ok(transform)
    }

    fn bits(self, encoding: &Encoding) -> Result<Bits> {
        encoding.styles[..self.styles]
            .last()
            .copied()
            .ok_or_else(|| error!(InvalidData, "no style comes before its path"))
    }

    fn is_stroke(self, encoding: &Encoding) -> Result<bool> {
        Ok(self.bits(encoding)?.flags_and_miter_limit & Bits::FLAGS_STYLE_BIT != 0)
    }

    fn style(self, encoding: &Encoding) -> Result<Style> {
        let Bits { flags_and_miter_limit: flags, line_width } = self.bits(encoding)?;
        if !self.is_stroke(encoding)? {
            return Ok(Style::Fill(if flags & Bits::FLAGS_FILL_BIT == 0 {
                FillRule::NonZero
            } else {
                FillRule::EvenOdd
            }));
        }
        let field = |mask: u32| ((flags & mask) >> mask.trailing_zeros()) as usize;
        let unknown = || error!(InvalidData, "its stroke's flags {flags:#x} name an unknown cap or join");
        let cap = |mask| [Cap::Butt, Cap::Square, Cap::Round].get(field(mask)).copied().ok_or_else(unknown);
        let (start_cap, end_cap) = (cap(Bits::FLAGS_START_CAP_MASK)?, cap(Bits::FLAGS_END_CAP_MASK)?);
        let join = [Join::Bevel, Join::Miter, Join::Round].get(field(Bits::FLAGS_JOIN_MASK)).copied();
        let miter_limit = f16_to_f32(field(Bits::MITER_LIMIT_MASK) as u16);
        Ok(Style::Stroke(Stroke {
            cap: start_cap,
            end_cap: (end_cap != start_cap).then_some(end_cap),
            join: join.ok_or_else(unknown)?,
            miter_limit: miter_limit.clamp(1.0, f32::MAX).into(),
            ..Stroke::new(line_width.into())
        }))
    }
}
