//! The frame loop, and its statistics.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::renderers::Subject;
use crate::stage::Stage;
use crate::statistics::{median, percentile};
use crate::workload::Frame;

/// How long a run of frames lasts.
#[derive(Clone, Copy, Serialize)]
pub struct Limit {
    pub max_frames: usize,
    /// These are played however long they take.
    pub min_frames: usize,
    pub seconds: f64,
}

impl Limit {
    pub fn exactly(frames: usize) -> Self {
        Self { max_frames: frames, min_frames: frames, seconds: 0.0 }
    }

    pub fn run<T>(&self, mut step: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
        let (mut samples, began) = (Vec::new(), Instant::now());
        while samples.len() < self.max_frames
            && (samples.len() < self.min_frames || began.elapsed().as_secs_f64() < self.seconds)
        {
            samples.push(step()?);
        }
        Ok(samples)
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Schedule {
    pub warm_up: Limit,
    pub timed: Limit,
    /// Idle time before each frame.
    pub pause_seconds: f64,
}

impl Schedule {
    pub fn new(frames: usize, seconds: f64, paced: bool) -> Self {
        Self {
            warm_up: Limit { max_frames: frames.div_ceil(4), min_frames: 1, seconds: seconds / 3.0 },
            timed: Limit { max_frames: frames, min_frames: 3, seconds },
            pause_seconds: if paced { 0.016 } else { 0.0 },
        }
    }

    /// Warms up, then returns what the timed steps return.
    pub fn run<T>(&self, mut step: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
        let mut paced_step = || {
            std::thread::sleep(Duration::from_secs_f64(self.pause_seconds));
            step()
        };
        self.warm_up.run(&mut paced_step)?;
        self.timed.run(paced_step)
    }
}

/// Feeds a cycle of frames to one renderer.
pub struct Player<'w> {
    pub stage: Stage<'w>,
    cycle: &'w [Frame],
    played: usize,
}

impl<'w> Player<'w> {
    pub fn new(stage: Stage<'w>, cycle: &'w [Frame]) -> Self {
        Self { stage, cycle, played: 0 }
    }

    pub fn advance(&mut self) -> &'w Frame {
        let frame = &self.cycle[self.played % self.cycle.len()];
        self.played += 1;
        self.stage.apply(frame);
        frame
    }

    pub fn time(&mut self, subject: &mut dyn Subject, schedule: &Schedule) -> Result<Samples> {
        let samples = schedule.run(|| {
            let frame = self.advance();
            let record_us = micros(|| subject.record(&self.stage, frame))?;
            subject.cull(&self.stage);
            Ok((micros(|| subject.draw(&self.stage, frame))?, record_us))
        })?;
        let (frame_us, record_us) = samples.into_iter().unzip();
        Ok(Samples { played: self.played, frame_us, record_us })
    }
}

#[derive(Deserialize)]
pub struct Samples {
    /// Frames since the start, warm-up included: this tells what the target should show.
    pub played: usize,
    pub frame_us: Vec<f64>,
    record_us: Vec<f64>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Summary {
    pub median_us: f64,
    pub p99_us: f64,
    pub record_us: f64,
    pub frames: usize,
}

impl Samples {
    /// Puts recording on each frame's clock.
    pub fn count_recording(&mut self) {
        self.frame_us.iter_mut().zip(&self.record_us).for_each(|(frame, record)| *frame += record);
    }
    pub fn summary(&self) -> Summary {
        Summary {
            median_us: median(self.frame_us.iter().copied()),
            p99_us: percentile(self.frame_us.iter().copied(), 99),
            record_us: median(self.record_us.iter().copied()),
            frames: self.frame_us.len(),
        }
    }
}

pub fn micros(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_nanos() as f64 / 1e3)
}
