//! So many backdrops that later ones start from checkpoints, against a model that moves whole pixels.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const SIDE: i32 = 64;
const WHOLE: Rect = Rect::new(0, 0, SIDE, SIDE);

/// A scene, and the opaque pixels that it must give.
struct Model {
    scene: Scene,
    pixels: Picture,
    rng: fastrand::Rng,
}

impl Model {
    fn any_rect(&mut self) -> Rect {
        let [x, y] = [(); 2].map(|()| self.rng.i32(4..24));
        Rect::new(x, y, x + self.rng.i32(20..36), y + self.rng.i32(20..36))
    }

    fn set(&mut self, rect: Rect, color: impl Fn(&Picture, i32, i32) -> [u8; 4]) {
        let before = self.pixels.clone();
        for ((x, y), pixel) in before.positions().zip(self.pixels.bytes.as_chunks_mut().0) {
            if rect.contains_pixel(x, y) {
                *pixel = color(&before, x, y);
            }
        }
    }

    fn fill(&mut self, rect: Rect) {
        let [r, g, b] = [(); 3].map(|()| self.rng.u8(..));
        fill(&mut self.scene, &Path::rect(rect.into()).unwrap(), Color::rgba8(r, g, b, 255));
        self.set(rect, |_, _, _| [r, g, b, 255]);
    }

    /// A small mark, and a backdrop that moves what lies under it.
    fn backdrop(&mut self) {
        let Rect { x0, y0, .. } = self.any_rect();
        self.fill(Rect::new(x0 + 12, y0 + 12, x0 + 15, y0 + 15));
        let rect = self.any_rect();
        let [right, down] = [(); 2].map(|()| self.rng.i32(-2..=2));
        let offset = Primitive::Offset { input: FilterInput::Source, offset: [right, down].map(f64::from) };
        let mut layer = Layer::clipped(Clip::new(Path::rect(rect.into()).unwrap()));
        layer.backdrop = Some(Filter::new(vec![offset.into()], None).unwrap());
        self.scene.push_layer(layer).unwrap();
        self.scene.pop_layer().unwrap();
        self.set(rect, |before, x, y| before.at(x - right, y - down));
    }

    /// Backdrops, some of them in layers. Each layer's clip is an L of whole pixels, for which no scissor will do.
    fn backdrops(&mut self, count: usize, depth: u32) {
        for _ in 0..count {
            if depth == 2 || self.rng.u8(..12) > 0 {
                self.backdrop();
                continue;
            }
            let cut = self.rng.i32(20..40);
            let path = Path::from_svg(&format!("M{cut} 0H{SIDE}V{SIDE}H0V{cut}H{cut}Z")).unwrap();
            let mut layer = Layer::clipped(Clip::new(path));
            layer.is_isolated = self.rng.bool();
            let outside = self.pixels.clone();
            self.scene.push_layer(layer.clone()).unwrap();
            if layer.is_isolated {
                self.fill(WHOLE);
            }
            let count = *self.rng.choice(&[1, 2, 20]).unwrap();
            self.backdrops(count, depth + 1);
            self.scene.pop_layer().unwrap();
            self.set(Rect::new(0, 0, cut, cut), |_, x, y| outside.at(x, y));
        }
    }
}

#[test]
fn each_of_many_backdrops_sees_all_that_lies_under_it() {
    for seed in 0..12 {
        let pixels = Picture::filled(SIDE as u32, SIDE as u32, [0; 4]);
        let mut model = Model { scene: Scene::new(), pixels, rng: fastrand::Rng::with_seed(seed) };
        model.fill(WHOLE);
        model.backdrops(50, 0);
        for backend in &BACKENDS[..if seed < 2 { 2 } else { 1 }] {
            let picture = paint_clear(renderer(*backend), &model.scene, SIDE as u32).unwrap();
            picture.assert_is(&model.pixels, &format!("backdrops {seed} on {backend:?}"));
        }
    }
}

/// Each backdrop shows what lies 20 px to its left, which is the one before. A mark at the start reaches the last.
#[test]
fn damage_travels_along_a_chain_of_backdrops() {
    let offset = Primitive::Offset { input: FilterInput::Source, offset: [20.0, 0.0] };
    let link = layered(&Scene::new(), &Scene::new(), |layer| {
        layer.clip = clip_to([0.0, 0.0, 20.0, 8.0]);
        layer.backdrop = Filter::new(vec![offset.into()], None).ok();
    });
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(1000, 8)).unwrap();
    let mark = canvas.add(&boxed([4.0, 2.0, 6.0, 4.0], RED), Affine::IDENTITY, None).unwrap();
    for index in 1..50 {
        canvas.add(&link, Affine::translate((20.0 * f64::from(index), 0.0)), None).unwrap();
    }
    render(&mut canvas);
    canvas.replace(mark, &boxed([4.0, 2.0, 6.0, 4.0], BLUE)).unwrap();
    let expected: Vec<_> = (0..50).map(|index| Rect::new(20 * index + 4, 2, 20 * index + 6, 4)).collect();
    assert_eq!(render(&mut canvas).damage(), expected);
    assert_eq!(Picture::of(canvas.target()).at(984, 2), [0, 0, 255, 255]);
}
