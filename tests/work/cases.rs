//! The benchmark's cases at a small size: a grid of cards, each on whole tiles, with a caret and a tooltip.

use std::ops::Range;
use std::sync::LazyLock;

use touchup::*;

use crate::allocator::own_allocations;

/// A card's side, and the cards along a side of the target.
const CARD: i32 = 48;
const ACROSS: i32 = 4;
const SIDE: u32 = (CARD * ACROSS) as u32;
const CARD_TILES: u64 = 9;

/// A card has two shapes and four glyphs, of 64 bytes each, and the shapes have under 100 points of 8 bytes.
const CARD_BYTES: u64 = 6 * 64 + 800;
/// What the lists of a frame may take for each card that it paints, and once more.
const LIST_BYTES: u64 = 160;

/// Frames come round after this many.
const CYCLE: usize = 4;

fn shape(scene: &mut Scene, path: Result<Path>, shade: usize) {
    let color = Color::rgba8(50 * (shade % CYCLE) as u8, 90, 200, 200);
    scene.fill(&path.unwrap(), color, FillRule::NonZero, Affine::IDENTITY).unwrap();
}

fn corner(index: i32) -> Point {
    Point::new(f64::from(index % ACROSS * CARD), f64::from(index / ACROSS * CARD))
}

fn draw_card(scene: &mut Scene, index: i32, frame: usize) {
    static FONT: LazyLock<Font> =
        LazyLock::new(|| Font::from_bytes(dejavu::sans::regular().to_vec(), 0).unwrap());
    let Point { x, y } = corner(index);
    shape(scene, Path::rounded_rect(Bounds::new(x + 3.0, y + 3.0, x + 45.0, y + 45.0), 4.0), frame);
    let (text, origin) = (format!("{}", 1000 + frame % CYCLE), Point::new(x + 6.0, y + 20.0));
    scene.text(&FONT, 12.0, &text, origin, Color::WHITE, Affine::IDENTITY).unwrap();
    let line = Path::polyline(vec![(x + 8.0, y + 30.0).into(), (x + 40.0, y + 38.0).into()], false).unwrap();
    scene.stroke(&line, Color::BLACK, &Stroke::new(1.5), Affine::IDENTITY).unwrap();
}

fn cards(indices: Range<i32>, frame: usize) -> Scene {
    let mut scene = Scene::new();
    indices.for_each(|index| draw_card(&mut scene, index, frame));
    scene
}

fn patch(bounds: Bounds, frame: usize) -> Scene {
    let mut scene = Scene::new();
    shape(&mut scene, Path::rect(bounds), frame);
    scene
}

const CARET: Bounds = Bounds::new(20.0, 16.0, 22.0, 32.0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Case {
    Idle,
    Caret,
    /// This many are replaced.
    Cards(i32),
    Submit,
    Tooltip,
    Pan,
    Zoom,
}

struct Host {
    renderer: Renderer,
    canvas: Canvas,
    cards: Vec<ChunkId>,
    caret: ChunkId,
    tooltip: ChunkId,
    frame: Frame,
}

impl Host {
    /// All screens but the first lie below the target.
    fn new(backend: Backend, screens: i32) -> Self {
        let mut options = RendererOptions::new(backend);
        options.threads = 1;
        let renderer = Renderer::new(&options).unwrap();
        let mut canvas = renderer.canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
        let mut add = |scene: Scene| canvas.add(&scene, Affine::IDENTITY, None).unwrap();
        let cards = (0..screens * ACROSS * ACROSS).map(|index| add(cards(index..index + 1, 0))).collect();
        let (caret, tooltip) = (add(patch(CARET, 0)), add(patch(Bounds::new(96.0, 96.0, 128.0, 112.0), 0)));
        Self { renderer, canvas, cards, caret, tooltip, frame: Frame::default() }
    }

    fn record(case: Case, frame: usize) -> Vec<Scene> {
        match case {
            Case::Caret => vec![patch(CARET, frame)],
            Case::Cards(count) => (0..count).map(|index| cards(index..index + 1, frame)).collect(),
            Case::Submit => vec![cards(0..ACROSS * ACROSS, frame)],
            _ => Vec::new(),
        }
    }

    fn draw(&mut self, case: Case, frame: usize, scenes: &[Scene], profile: Profile) {
        let (canvas, swing) = (&mut self.canvas, (frame % 2) as f64);
        let mut options = RenderOptions::default();
        (options.profile, options.wait) = (profile, profile != Profile::Off);
        let edited = match case {
            Case::Idle | Case::Submit => Ok(()),
            Case::Caret => canvas.replace(self.caret, &scenes[0]),
            Case::Cards(_) => {
                self.cards.iter().zip(scenes).try_for_each(|(&id, new)| canvas.replace(id, new))
            }
            Case::Tooltip => canvas.set_transform(self.tooltip, Affine::translate((16.0 * swing, 0.0))),
            Case::Pan => canvas.set_view(Affine::translate((2.0 * swing, 0.0))),
            Case::Zoom => canvas.set_view(Affine::scale(1.1 + 0.1 * swing)),
        };
        let damage = Some(&[Rect::new(0, 0, CARD, CARD)][..]);
        let rendered = match case {
            Case::Submit => self.renderer.submit(
                &scenes[0],
                canvas.target(),
                damage,
                Color::WHITE,
                options,
                &mut self.frame,
            ),
            _ => canvas.render(None, options, &mut self.frame),
        };
        edited.and(rendered).and(self.renderer.wait(self.frame.submission_id(), None)).unwrap();
    }

    fn play(&mut self, case: Case, frames: Range<usize>, profile: Profile) {
        frames.for_each(|frame| self.draw(case, frame, &Self::record(case, frame), profile));
    }
}

/// Each case with the tiles that it shades if it is sparse, and the most bytes that it may upload.
const CASES: [(Case, Option<u64>, u64); 9] = [
    (Case::Idle, Some(0), 0),
    (Case::Caret, Some(1), 64 + LIST_BYTES),
    (Case::Cards(1), Some(CARD_TILES), CARD_BYTES + 2 * LIST_BYTES),
    (Case::Submit, Some(CARD_TILES), CARD_BYTES + 2 * LIST_BYTES),
    (Case::Cards(5), Some(5 * CARD_TILES), 5 * CARD_BYTES + 6 * LIST_BYTES),
    (Case::Cards(16), Some(16 * CARD_TILES), 16 * CARD_BYTES + 17 * LIST_BYTES),
    (Case::Tooltip, Some(3), 2 * LIST_BYTES),
    (Case::Pan, Some(SIDE as u64 / 16), 5 * LIST_BYTES),
    // Only records go up again, and no outline. The gaps between cards give half the tiles a mask.
    (Case::Zoom, None, 16 * (6 * 64 + CARD_TILES * (8 + 32 / 2)) + 17 * LIST_BYTES),
];

#[test]
fn each_case_does_its_own_work_whatever_lies_off_screen() {
    for screens in [1, 10] {
        let mut host = Host::new(Backend::Gpu, screens);
        for (case, tiles, most_bytes) in CASES {
            host.play(case, 0..CYCLE, Profile::Off);
            let uploaded = host.frame.metrics().upload_in_flight_bytes;
            assert!(
                uploaded <= most_bytes && (uploaded == 0) == (case == Case::Idle),
                "{case:?}: {uploaded} bytes"
            );

            host.play(case, 0..1, Profile::Stages);
            let timing = host.frame.timing().unwrap();
            let is_drawn = u32::from(case != Case::Idle);
            assert_eq!(timing.full_attempts + timing.sparse_submissions, is_drawn, "{case:?}");
            let dispatches: u32 = timing.gpu_dispatch_timestamp_stage_dispatch_count.iter().sum();
            assert!((is_drawn..=2 * is_drawn).contains(&dispatches), "{case:?}");
            assert!(tiles.is_none_or(|tiles| tiles == timing.sparse_fine_tiles), "{case:?}: {timing:?}");
        }
    }
}

#[test]
fn steady_frames_allocate_nothing_and_create_no_buffer_or_texture() {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut host = Host::new(backend, 1);
        for (case, ..) in CASES {
            host.play(case, 0..10 * CYCLE, Profile::Off);
            let held = host.renderer.metrics().physical_total_bytes;
            for frame in 0..CYCLE {
                let scenes = Host::record(case, frame);
                let culprits = own_allocations(|| host.draw(case, frame, &scenes, Profile::Off));
                assert_eq!(culprits, [""; 0], "{case:?} on {backend:?}");
                assert_eq!(host.frame.metrics().physical_total_bytes, held, "{case:?}");
            }
        }
    }
}
