//! Where Touchup's time and memory go, from frames that are played after the timed ones.

use anyhow::Result;
use touchup::ffi::*;
use touchup::{OffscreenRenderTiming, Stage};

use super::Touchup;
use super::handles::report;
use crate::renderers::Subject;
use crate::report::Profile;
use crate::statistics::median;
use crate::timing::{Player, Schedule, micros};

/// A report's fields, each under its own name.
macro_rules! fields {
    ($report:expr, $($field:ident),* $(,)?) => {
        [$((stringify!($field), $report.$field as f64)),*]
    };
}

impl Touchup<'_> {
    /// The median of each figure.
    pub fn profile(&mut self, player: &mut Player, schedule: &Schedule) -> Result<Profile> {
        let frames = schedule.run(|| self.profile_frame(player))?;
        let median_of = |index: usize| median(frames.iter().map(|figures| figures[index].1));
        let mut profile: Profile =
            frames[0].iter().enumerate().map(|(index, &(name, _))| (name.into(), median_of(index))).collect();
        // Timing the stages splits the pass, so it gets frames of its own.
        let timings = schedule.run(|| self.play(player, TouchupProfile::Stages))?;
        profile.extend(Stage::ALL.map(|stage| {
            let index = stage.id() as usize - 1;
            let times = timings.iter().map(|timing| timing.gpu_dispatch_timestamp_stage_duration_ns[index]);
            (format!("stage_{}_us", stage.name()), median(times.map(|ns| ns as f64 / 1e3)))
        }));
        Ok(profile)
    }

    /// Plays the next frame, profiled.
    pub fn play(&mut self, player: &mut Player, profile: TouchupProfile) -> Result<OffscreenRenderTiming> {
        let frame = player.advance();
        self.record(&player.stage, frame)?;
        self.cull(&player.stage);
        self.edit(&player.stage, frame)?;
        self.render(&player.stage, profile)?;
        report(touchup_frame_get_timing, self.frame.handle)
    }

    fn profile_frame(&mut self, player: &mut Player) -> Result<Vec<(&'static str, f64)>> {
        let frame = player.advance();
        let shape = || frame.replace.iter().try_for_each(|replace| self.recorder.shape(&replace.content.ops));
        let shape_us = micros(shape)?;
        let record_us = micros(|| self.record(&player.stage, frame))?;
        self.cull(&player.stage);
        let edit_us = micros(|| self.edit(&player.stage, frame))?;
        let render_us = micros(|| self.render(&player.stage, TouchupProfile::On))?;
        let timing = report(touchup_frame_get_timing, self.frame.handle)?;
        let metrics = report(touchup_frame_get_metrics, self.frame.handle)?;

        let mut figures = vec![
            ("shape_us", shape_us),
            ("record_us", record_us),
            ("edit_us", edit_us),
            ("render_us", render_us),
        ];
        figures.extend(fields!(
            timing,
            damage_setup_us,
            vello_submit_us,
            copy_submit_us,
            settle_wait_us,
            host_copy_us,
            gpu_timestamp_span_ns,
            gpu_timestamp_last_pass_ns,
            full_attempts,
            sparse_submissions,
            sparse_fine_tiles,
            sparse_written_pixels,
        ));
        figures.extend(fields!(
            metrics,
            tracked_chunks,
            derived_cache_gpu_bytes,
            derived_cache_peak_gpu_bytes,
            physical_buffer_bytes,
            physical_texture_bytes,
            physical_peak_bytes,
        ));
        Ok(figures)
    }
}
