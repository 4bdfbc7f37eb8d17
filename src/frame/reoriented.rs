//! Has the CPU paint a frame upright, and delivers it into host memory that is turned or flipped.

use super::engine::{Engine, Job};
use crate::base::error::{Result, try_zeroed};
use crate::base::pixels::{BYTES_PER_PIXEL, Rows};
use crate::profile::report::{Phase, Report};

/// Delivery gets a thread for each so many pixels, and threads take bands of this many rows.
const PIXELS_PER_THREAD: u64 = 200_000;
const BAND: i32 = 64;

impl Engine {
    pub(crate) fn render_reoriented(
        &mut self,
        job: &mut Job,
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<u64> {
        let width = job.size.width();
        let area = job.size.area() as usize;
        let mut upright = std::mem::take(&mut self.upright);
        if upright.len() < area {
            upright = try_zeroed(area, "the upright frame")?;
        }
        let id = self.render_on_cpu(job, &mut Rows::painted(&mut upright[..area], width), report)?;
        let threads = (job.damage.area() / PIXELS_PER_THREAD) as usize;
        let damage = job.damage.rects();
        self.workers.for_each(threads, &mut Vec::<()>::new(), rows.bands(0, BAND), |(), mut band| {
            for &rect in damage {
                let from_corner = &upright[rect.y0 as usize * width as usize + rect.x0 as usize..];
                band.write(rect, bytemuck::cast_slice(from_corner), width as usize * BYTES_PER_PIXEL);
            }
        });
        self.upright = upright;
        report.lap(Phase::CopySubmit);
        Ok(id)
    }
}
