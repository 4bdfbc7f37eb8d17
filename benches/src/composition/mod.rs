//! Times the CPU back end on images, gradients and composition, on one thread, beside pixman, Skia, vello_cpu and cairo.

mod cairo;
mod cases;
mod content;
mod library;
mod pixman;
mod touchup;
mod vello_cpu;

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use self::cairo::Cairo;
use self::cases::{CASES, Case, Item, SCREEN, Step};
use self::content::Content;
use self::pixman::Pixman;
use self::touchup::Touchup;
use self::vello_cpu::VelloCpu;
use crate::options::Options;
use crate::picture::Picture;
use crate::python;
use crate::statistics::median;
use crate::table::{cells, table};
use crate::timing::{Samples, micros};

/// The first is Touchup, and so is the second, which copies each frame of a video. The rest are its peers.
const PAINTERS: [&str; 6] = ["touchup", "touchup-copying", "pixman", "skia", "vello-cpu", "cairo"];

trait Painter {
    /// Brings a screenful of RGBA up to date. All of it is on the clock.
    fn draw(&mut self, step: &Step, pixels: &mut [u8]) -> Result<()>;
}

/// The median microseconds of each painter that draws a case, or why it has none.
#[derive(Serialize)]
pub struct Composed {
    case: &'static str,
    times: BTreeMap<&'static str, Result<f64, String>>,
}

impl Composed {
    pub fn has_touchup_failed(&self) -> bool {
        PAINTERS[..2].iter().any(|name| self.times.get(name).is_some_and(Result::is_err))
    }

    /// The best peer's time over Touchup's.
    fn lead(&self) -> Option<f64> {
        let time = |name: &&str| self.times.get(name)?.as_ref().ok().copied();
        Some(PAINTERS[2..].iter().filter_map(time).reduce(f64::min)? / time(&PAINTERS[0])?)
    }
}

pub fn run(options: &Options, font: &Arc<Vec<u8>>) -> Result<Vec<Composed>> {
    let mut all = Vec::new();
    for case in CASES.iter().filter(|case| options.wants_composition(case.name)) {
        eprintln!("timing {}", case.name);
        let content = Content::of(case, font, options.seed)?;
        let times = PAINTERS.into_iter().filter(|name| draws(name, case)).map(|name| {
            (name, time_and_check(name, case, &content, options).map_err(|error| format!("{error:#}")))
        });
        all.push(Composed { case: case.name, times: times.collect() });
    }
    anyhow::ensure!(
        !all.is_empty(),
        "no such case among {:?}",
        CASES.iter().map(|case| case.name).collect::<Vec<_>>()
    );
    print(&all);
    Ok(all)
}

fn draws(name: &str, case: &Case) -> bool {
    match name {
        "touchup-copying" => matches!(case.item, Item::Image { .. }) && !case.is_dragged,
        "pixman" => Pixman::draws(case),
        "skia" => case.item != Item::List,
        "vello-cpu" => VelloCpu::draws(case),
        "cairo" => case.item == Item::List,
        _ => true,
    }
}

fn blank() -> Picture {
    Picture::blank(SCREEN.x1 as u16, SCREEN.y1 as u16)
}

fn time_and_check(name: &str, case: &Case, content: &Content, options: &Options) -> Result<f64> {
    let (times, last, mut picture) = match name {
        "skia" => time_skia(case, content, options)?,
        "pixman" => time(Pixman::new(case, content)?, case, options)?,
        "vello-cpu" => time(VelloCpu::new(case, content), case, options)?,
        "cairo" => time(Cairo::new(content)?, case, options)?,
        _ => time(Touchup::new(case, content, name == PAINTERS[0])?, case, options)?,
    };
    if matches!(name, "pixman" | "cairo") {
        // Their fourth byte means nothing.
        picture.bytes.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
    }
    if let Some(directory) = &options.png {
        picture.save_png(&directory.join(format!("{}-{name}.png", case.name.replace('/', "-"))))?;
    }
    let mut fresh = blank();
    Touchup::new(case, content, true)?.draw(&case.step(last), &mut fresh.bytes)?;
    let mismatch = if PAINTERS[..2].contains(&name) {
        picture.differs_from(&fresh)
    } else {
        picture.strays_from(&fresh)
    };
    if let Some(mismatch) = mismatch.filter(|_| !options.unchecked) {
        bail!("it is unlike a full render by Touchup in {mismatch}");
    }
    Ok(median(times))
}

/// Returns each frame's time, the last one's number, and its picture.
fn time(mut painter: impl Painter, case: &Case, options: &Options) -> Result<(Vec<f64>, usize, Picture)> {
    let (mut picture, mut number) = (blank(), 0);
    painter.draw(&case.step(0), &mut picture.bytes)?;
    let times = options.schedule().run(|| {
        number += 1;
        let step = case.step(number);
        micros(|| painter.draw(&step, &mut picture.bytes))
    })?;
    Ok((times, number, picture))
}

fn time_skia(case: &Case, content: &Content, options: &Options) -> Result<(Vec<f64>, usize, Picture)> {
    let folder = tempfile::tempdir()?;
    let description = serde_json::json!({
        "case": case,
        "steps": (0..=Case::CYCLE).map(|number| case.step(number)).collect::<Vec<_>>(),
        "schedule": options.schedule(),
        "meshes": content.meshes,
        "atlas": content::ATLAS,
        "stops": cases::STOPS,
        "shadow": cases::SHADOW,
        "radius": cases::RADIUS,
        "sigma": cases::SIGMA,
    });
    std::fs::write(folder.path().join("case.json"), description.to_string())?;
    for (name, bytes) in
        [("wallpaper", &content.wallpaper), ("0", &content.buffers[0]), ("1", &content.buffers[1])]
    {
        std::fs::write(folder.path().join(name), &**bytes)?;
    }
    let output = python::run(&options.python, python::SKIA_COMPOSITION, &[folder.path().as_os_str()])?;
    let (mut output, mut line, mut picture) = (output.as_slice(), String::new(), blank());
    output.read_line(&mut line)?;
    output.read_exact(&mut picture.bytes).context("the script's output is malformed")?;
    let samples: Samples = serde_json::from_str(&line)?;
    Ok((samples.frame_us, samples.played, picture))
}

fn print(all: &[Composed]) {
    let mut lines = vec![cells("case", PAINTERS.into_iter().chain(["lead"]))];
    for composed in all {
        let times = PAINTERS.map(|name| match composed.times.get(name) {
            Some(Ok(time)) => format!("{time:.1}"),
            Some(Err(_)) => "no time".into(),
            None => String::new(),
        });
        let lead = composed.lead().map(|lead| format!("{lead:.2}")).unwrap_or_default();
        lines.push(cells(composed.case, times.into_iter().chain([lead])));
    }
    println!("Median microseconds, on one thread\n{}", table(&lines, 1));
    for composed in all {
        let failures = composed.times.iter().filter_map(|(name, time)| Some((name, time.as_ref().err()?)));
        failures.for_each(|(name, reason)| println!("{name} on {}: {reason}", composed.case));
    }
}
