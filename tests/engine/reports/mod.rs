//! Every field of both reports, in frames whose values are known from geometry or from an invariant.

/// Checks fields of a report against values, and notes that they were checked.
macro_rules! exactly {
    ($seen:expr, $report:expr; $($field:ident: $value:expr),+ $(,)?) => {{
        let report = &$report;
        $(
            assert_eq!(report.$field, $value, stringify!($field));
            $seen.note(stringify!($field), report.$field);
        )+
    }};
}

/// The same against ranges.
macro_rules! within {
    ($seen:expr, $report:expr; $($field:ident: $range:expr),+ $(,)?) => {{
        let report = &$report;
        $(
            let (value, range) = (report.$field, $range);
            assert!(range.contains(&value), "{} is {value}, outside {range:?}", stringify!($field));
            $seen.note(stringify!($field), value);
        )+
    }};
}

mod gpu_time;
mod intermediates;
mod routes;
mod state;
mod threads;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use touchup::*;

use crate::support::tuning::*;
use crate::support::*;

/// Three bins by two. The last is 88 x 44 px.
const WIDTH: u32 = 600;
const HEIGHT: u32 = 300;

/// Two tiles, and 36 pixels.
const SLIVER: Rect = Rect::new(3, 3, 21, 5);

/// The values with which each field has passed a check.
#[derive(Default)]
struct Seen(BTreeMap<&'static str, BTreeSet<String>>);

impl Seen {
    fn note(&mut self, field: &'static str, value: impl Debug) {
        self.0.entry(field).or_default().insert(format!("{value:?}"));
    }
}

/// A renderer with one target.
struct Rig {
    renderer: Renderer,
    target: Target,
}

impl Rig {
    fn new(backend: Backend) -> Self {
        let renderer = own_renderer(backend, 0);
        Self { target: renderer.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap(), renderer }
    }

    fn submit(&self, scene: &Scene, damage: Option<&[Rect]>, options: RenderOptions) -> Frame {
        let mut frame = Frame::default();
        self.renderer.submit(scene, &self.target, damage, Color::WHITE, options, &mut frame).unwrap();
        frame
    }

    fn timing(&self, scene: &Scene, damage: Option<&[Rect]>, profile: Profile) -> OffscreenRenderTiming {
        *self.submit(scene, damage, profiled(profile)).timing().unwrap()
    }
}

/// A new scene, in which each of these clips in turn holds a fill of the target.
fn clipping(clips: impl IntoIterator<Item = Path>) -> Scene {
    let mut scene = Scene::new();
    for path in clips {
        scene.push_layer(Layer::clipped(Clip::new(path))).unwrap();
        fill(&mut scene, &rect_path(0.5, 0.5, WIDTH.into(), HEIGHT.into()), Color::rgba8(0, 0, 200, 100));
        scene.pop_layer().unwrap();
    }
    scene
}

fn rounded() -> Path {
    Path::rounded_rect(Bounds::new(1.0, 1.0, 590.0, 290.0), 8.0).unwrap()
}

/// The fields of a struct, as `Debug` lists them.
fn fields_of(report: impl Debug) -> Vec<String> {
    format!("{report:#?}").lines().filter_map(|line| Some(line.split_once(':')?.0.trim().into())).collect()
}

#[test]
fn on_the_gpu_every_field_is_checked_with_two_values() {
    let (seen, rig) = (&mut Seen::default(), Rig::new(Backend::Gpu));
    state::check(seen, Backend::Gpu);
    threads::check(seen, Backend::Gpu);
    work::check(seen, &rig);
    intermediates::check(seen, &rig);
    routes::check(seen, &rig);
    gpu_time::check(seen, &rig);

    let mut fields =
        [fields_of(FrameMetrics::default()), fields_of(OffscreenRenderTiming::default())].concat();
    assert_eq!(fields.len(), 63, "13 metrics, the flag has_completion_timestamp, and 49 timings");
    fields.retain(|field| seen.0.get(field.as_str()).is_none_or(|values| values.len() < 2));
    assert!(fields.is_empty(), "left out: {fields:?}");
}

#[test]
fn on_the_cpu_the_fields_about_the_gpu_are_zero_and_the_rest_are_true() {
    let (seen, rig) = (&mut Seen::default(), Rig::new(Backend::Cpu));
    state::check(seen, Backend::Cpu);
    threads::check(seen, Backend::Cpu);
    work::check(seen, &rig);
    intermediates::check(seen, &rig);

    set_all_routes(&rig.renderer, RouteMode::On);
    let timing = rig.timing(&clipping([rounded()]), Some(&[SLIVER]), Profile::Stages);
    let expected = OffscreenRenderTiming {
        damage_setup_us: timing.damage_setup_us,
        vello_submit_us: timing.vello_submit_us,
        sparse_submissions: 1,
        sparse_fine_tiles: 2,
        sparse_written_pixels: 36,
        ..Default::default()
    };
    assert_eq!(timing, expected);
}
