//! Seeded random drawings, with every kind of draw and the awkward sizes of each.

use touchup::*;

use super::{font, setting};

pub struct Random {
    pub rng: fastrand::Rng,
    /// Things lie roughly within this distance right of and below the origin.
    pub span: f64,
    /// With any, it draws every kind of paint, layer and document. Without, only in solid colours.
    pub images: Vec<Image>,
    pub has_backdrops: bool,
}

impl Random {
    pub fn new(seed: u64, span: f64) -> Self {
        Self {
            rng: fastrand::Rng::with_seed(seed + 1000 * setting("SEED", 0)),
            span,
            images: Vec::new(),
            has_backdrops: true,
        }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// Often a whole or a half, since edges on the grid take paths of their own.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let value = low + self.rng.f64() * (high - low);
        self.pick(&[value, value, value.round(), (2.0 * value).round() / 2.0])
    }

    pub fn point(&mut self) -> Point {
        Point::new(self.between(-10.0, self.span), self.between(-10.0, self.span))
    }

    pub fn color(&mut self) -> Color {
        let alpha = if self.rng.bool() { 255 } else { self.rng.u8(..) };
        let color = Color::rgba8(self.rng.u8(..), self.rng.u8(..), self.rng.u8(..), alpha);
        let is_beyond = !self.images.is_empty() && self.one_in(12);
        if is_beyond { Color { r: 3.0 * color.r, g: color.g - 0.3, ..color } } else { color }
    }

    pub fn rule(&mut self) -> FillRule {
        self.pick(&[FillRule::NonZero, FillRule::EvenOdd])
    }

    pub fn opacity(&mut self) -> f32 {
        let any = self.rng.f32();
        self.pick(&[1.0, 1.0, any, any, 0.5, 0.0])
    }

    pub fn transform(&mut self) -> Affine {
        let shift = self.point().to_vec2() - kurbo::Vec2::splat(0.3 * self.span);
        let mut factor = || 0.4 + 1.6 * self.rng.f64();
        let (x, y, angle) = (factor(), factor(), 4.0 * factor());
        match self.rng.u32(..8) {
            0 | 1 => Affine::IDENTITY,
            2 => Affine::translate(shift.round()),
            3 | 4 => Affine::translate(shift),
            5 => Affine::translate(shift) * Affine::scale_non_uniform(x, self.pick(&[y, -y, x, 1.25])),
            6 => Affine::translate(shift) * Affine::new([0.0, x, y, 0.0, 0.0, 0.0]),
            _ => Affine::translate(shift) * Affine::rotate(angle) * Affine::scale_non_uniform(x, y),
        }
    }

    /// Sometimes the horizon crosses what it carries.
    pub fn projection(&mut self) -> Projection {
        let most = self.pick(&[0.3, 1.0, 3.0]) / self.span;
        let [across, down] = [0; 2].map(|_| most * (2.0 * self.rng.f64() - 1.0));
        let lean = Projection::new([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [across, down, 1.0]]);
        Projection::from(self.transform()) * lean
    }

    pub fn bounds(&mut self) -> Bounds {
        let (a, b) = (self.point(), self.point());
        let bounds = [a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y)];
        let [x0, y0, x1, y1] = if self.rng.bool() { bounds.map(f64::round) } else { bounds };
        Bounds::new(x0, y0, x1, y1)
    }

    pub fn path(&mut self) -> Path {
        let points = |random: &mut Self, count| (0..count).map(|_| random.point()).collect::<Vec<_>>();
        let path = match self.rng.u32(..20) {
            0..5 => Path::rect(self.bounds()),
            5 => Path::rounded_corners(self.bounds(), [0; 4].map(|_| self.between(0.0, 20.0))),
            8 => {
                let (make, [start, sweep]) =
                    (self.pick(&[Path::arc, Path::pie]), [0; 2].map(|_| self.between(-7.0, 7.0)));
                make(self.point(), self.between(0.0, 40.0), self.between(1.0, 40.0), start, sweep)
            }
            6 | 7 => Path::rounded_rect(self.bounds(), self.between(0.0, 12.0)),
            9 => Path::ellipse(self.point(), self.between(0.0, 40.0), self.between(1.0, 40.0)),
            10..14 => {
                let count = self.rng.usize(1..7);
                Path::polyline(points(self, count), self.rng.bool())
            }
            14 => {
                // Too large for one outline.
                let far = Point::new(self.between(-1e6, 1e6), self.between(-1e6, 1e6));
                let verbs = vec![Verb::Move, Verb::Quad, Verb::Line];
                Path::new(verbs, vec![self.point(), self.point(), far, self.point()])
            }
            15 => self.long_path(),
            _ => {
                let mut verbs = vec![Verb::Move];
                let choices = [Verb::Line, Verb::Quad, Verb::Cubic, Verb::Cubic, Verb::Close, Verb::Move];
                verbs.extend((0..4).map(|_| self.pick(&choices)));
                let count = verbs.iter().map(|verb| verb.point_count()).sum();
                Path::new(verbs, points(self, count))
            }
        };
        path.unwrap()
    }

    /// Enough lines, in enough subpaths, to need a tree.
    fn long_path(&mut self) -> Result<Path> {
        let (count, subpath) = (self.pick(&[200, 300, 700]), self.pick(&[4, 50, 1000]));
        let mut at = self.point();
        let points = (0..count).map(|_| {
            at += (self.between(-5.0, 5.0), self.between(-5.0, 5.0));
            at
        });
        let verbs = (0..count).map(|index| if index % subpath == 0 { Verb::Move } else { Verb::Line });
        Path::new(verbs.collect(), points.collect())
    }

    pub fn clip(&mut self) -> Clip {
        let transform = if self.one_in(3) { self.transform() } else { Affine::IDENTITY };
        Clip { path: self.path(), rule: self.rule(), transform }
    }

    pub fn stroke(&mut self) -> Stroke {
        let widest = self.pick(&[3.0, 3.0, 20.0]);
        Stroke::new(self.between(0.2, widest))
            .with_cap(self.pick(&[Cap::Butt, Cap::Round, Cap::Square]))
            .with_join(self.pick(&[Join::Miter, Join::Round, Join::Bevel, Join::MiterClip]))
            .with_miter_limit(self.pick(&[4.0, 4.0, 1.0, 1.5, 20.0]))
            .with_dash(if self.one_in(3) { self.dash() } else { None })
    }

    /// Sometimes with dots, and sometimes finer than a pixel.
    pub fn dash(&mut self) -> Option<Dash> {
        let unit = self.pick(&[1.0, 1.0, 1.0, 5.0, 1e-3]);
        let mut lengths = vec![self.pick(&[0.0, 1.0, 4.5]), self.between(2.0, 9.0)];
        lengths.extend((0..self.rng.usize(..3)).map(|_| self.between(0.0, 6.0)));
        lengths.iter_mut().for_each(|length| *length *= unit);
        Dash::new(&lengths, self.between(-20.0, 20.0)).unwrap()
    }

    pub fn instances(&mut self, most: usize) -> Vec<Instance> {
        (0..self.rng.usize(1..=most))
            .map(|_| Instance { transform: self.transform(), color: self.color() })
            .collect()
    }

    pub fn scene(&mut self) -> Scene {
        let mut scene = Scene::new();
        for _ in 0..self.rng.usize(..6) {
            self.draw(&mut scene, 2);
        }
        scene
    }

    /// Adds one draw, with at most `depth` levels of scenes and layers inside it.
    pub fn draw(&mut self, scene: &mut Scene, depth: u32) {
        let (color, transform, is_rich) = (self.paint(depth), self.transform(), !self.images.is_empty());
        let drawn = match self.rng.u32(..if depth == 0 { 10 } else { 14 }) {
            0 if is_rich && self.one_in(6) => scene.draw_mesh_projected(&self.mesh(), self.projection()),
            0 if is_rich && self.rng.bool() => scene.draw_mesh(&self.mesh(), transform),
            2 if is_rich && self.one_in(3) => self.fill_mesh(scene, color, transform),
            3 if is_rich && self.rng.bool() => self.draw_image(scene, transform),
            4 if is_rich && self.rng.bool() => {
                let (radius, sigma) = (self.between(0.0, 20.0), self.between(0.0, 6.0));
                scene.box_shadow(self.bounds(), radius, sigma, self.color(), transform)
            }
            1 | 7 | 8 if is_rich && self.rng.bool() => self.document(scene, color, transform),
            0..4 => scene.fill(&self.path(), color, self.rule(), transform),
            5 if is_rich && self.rng.bool() => scene.stroke(
                &self.path(),
                color,
                &self.stroke().with_width_units(WidthUnits::Pixels),
                transform,
            ),
            4..7 => scene.stroke(&self.path(), color, &self.stroke(), transform),
            7 | 8 => {
                let text = self.pick(&[
                    "Touchup 42",
                    "fjord @ Å",
                    "سلام abc",
                    "forty glyphs, which is over one group's",
                ]);
                let (size, contrast) = if is_rich {
                    self.pick(&[(0.0, 0.0), (13.0, 0.0), (13.0, 1.0), (0.0, 0.5)])
                } else {
                    (0.0, 0.0)
                };
                let font = font().hinted(size).and_then(|font| font.with_contrast(contrast)).unwrap();
                scene.text(&font, self.between(4.0, 30.0), text, self.point(), color, transform).map(drop)
            }
            9 => scene.fill_instances(&self.path(), self.rule(), self.instances(4)),
            10 => {
                let mut inner = Scene::new();
                (0..2).for_each(|_| self.draw(&mut inner, depth - 1));
                match self.rng.bool() {
                    true if is_rich && self.rng.bool() => {
                        scene.draw_scene_projected(&inner, self.projection())
                    }
                    true => scene.draw_scene(&inner, transform),
                    false => scene.draw_scene_instances(&inner, self.instances(3)),
                }
            }
            _ => {
                let layers = self.pick(&[1, 1, 1, 1, 2, 6]);
                for _ in 0..layers {
                    let mut layer = Layer::faded(if layers > 2 { 0.9 } else { self.opacity() });
                    layer.clip = (self.rng.u32(..layers + 1) == 0).then(|| self.clip());
                    if is_rich && layers <= 2 {
                        self.enrich(&mut layer, depth - 1);
                    }
                    scene.push_layer(layer).unwrap();
                    self.draw(scene, if layers > 1 { 0 } else { depth - 1 });
                }
                (0..layers).try_for_each(|_| scene.pop_layer())
            }
        };
        drawn.unwrap();
    }

    /// Rectangles that may overlap, be empty or inverted, or stick out of a target of this size.
    pub fn rects(&mut self, width: u32, height: u32) -> Vec<Rect> {
        let mut rect = |_| {
            let (x, y) = (self.rng.i32(-20..width as i32), self.rng.i32(-20..height as i32));
            let most = self.pick(&[4, 30, 200]);
            Rect::new(x, y, x + self.rng.i32(-1..most), y + self.rng.i32(-1..most))
        };
        let mut rects: Vec<_> = (0..6).map(&mut rect).collect();
        rects.truncate(self.rng.usize(..7));
        rects
    }
}
