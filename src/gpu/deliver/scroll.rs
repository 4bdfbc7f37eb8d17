//! Moves a surface's pixels. A texture cannot be copied onto itself, so the pixels are copied to a spare texture. If
//! only a pane scrolls, its pixels are then copied back. If the whole picture does, the textures are swapped.

use crate::base::error::Result;
use crate::damage::Scroll;
use crate::geometry::Rect;
use crate::gpu::memory::MIN_ROOM;
use crate::gpu::memory::ledger::texture_bytes;
use crate::gpu::paint::pipelines::Variant;
use crate::gpu::paint::shaders::SCROLL_SIDE;
use crate::gpu::{Painter, Surface};
use crate::profile::report::{Phase, Report};

/// A spare is freed after this many frames without a use.
const MAX_IDLE_FRAMES: u32 = 240;

pub(crate) struct Spare {
    surface: Surface,
    idle_frames: u32,
}

impl Painter {
    /// Scrolls an area of a surface. The pixels that the move exposes are left undefined. Returns false, having done
    /// nothing, if the budget has no room for a spare texture.
    pub fn scroll(&mut self, surface: &mut Surface, scroll: &Scroll, report: &mut Report) -> Result<bool> {
        let (size, is_deep) = (surface.size(), surface.is_deep);
        let bytes = texture_bytes(surface.texels(size));
        let is_alike = |spare: &Spare| (spare.surface.size(), spare.surface.is_deep) == (size, is_deep);
        let pipeline = self.pipelines.get(Variant::Scroll)?;
        report.lap(Phase::Submit);
        let mut spare = match self.spares.iter().position(is_alike) {
            Some(index) => self.spares.swap_remove(index).surface,
            // A spare may take at most half of the room that the targets leave for frames.
            None if self.device.ledger.fixed() + 2 * bytes > self.device.ledger.budget => {
                return Ok(false);
            }
            None => {
                let Ok(spare) = self.create_surface(size, is_deep) else { return Ok(false) };
                report.counters.damage_target_creations += 1;
                spare
            }
        };
        report.lap(Phase::DamageSetup);
        let mut encoder = self.device.encoder();
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&pipeline);
        self.copy_moved(&mut pass, surface, &spare, scroll.kept(), scroll.by);
        if scroll.area != size {
            self.copy_moved(&mut pass, &mut spare, surface, scroll.kept(), [0, 0]);
        }
        drop(pass);
        self.device.enqueue(encoder.finish())?;
        report.lap(Phase::CopySubmit);
        if scroll.area == size {
            if surface.to_mirror.get_mut().is_none() {
                // The spare's bindings are from another target, and would keep that target's mirror alive.
                *spare.to_mirror.get_mut() = None;
            }
            std::mem::swap(surface, &mut spare);
        }
        self.spares.push(Spare { surface: spare, idle_frames: 0 });
        Ok(true)
    }

    fn copy_moved(
        &self,
        pass: &mut wgpu::ComputePass,
        from: &mut Surface,
        to: &Surface,
        rect: Rect,
        by: [i32; 2],
    ) {
        let rect = to.texels(rect);
        let by = [by[0] << u32::from(to.is_deep), by[1]];
        let source =
            from.as_source.get_or_insert_with(|| self.pipelines.bind_source(&self.device, &from.texture));
        pass.set_bind_group(0, &*source, &[]);
        pass.set_bind_group(1, &to.bindings, &[]);
        pass.set_immediates(0, bytemuck::bytes_of(&[rect.x0, rect.y0, rect.x1, rect.y1, by[0], by[1], 0, 0]));
        pass.dispatch_workgroups(rect.width().div_ceil(SCROLL_SIDE), rect.height().div_ceil(SCROLL_SIDE), 1);
    }

    /// Call after each frame.
    pub fn age_spares(&mut self) {
        for spare in &mut self.spares {
            spare.idle_frames += 1;
        }
        while let Some(index) = self.spares.iter().position(|spare| spare.idle_frames > MAX_IDLE_FRAMES) {
            self.memory.retire(&self.device, self.spares.swap_remove(index));
        }
    }

    /// Makes room for pixels that no frame can free. Frees the spare textures if room is short.
    pub(crate) fn make_lasting_room(&mut self, size: Rect, bytes: u64) -> Result<()> {
        if self.device.ledger.free() < bytes + MIN_ROOM {
            self.release_spares();
        }
        self.memory.make_lasting_room(&self.device, size, bytes)
    }

    /// Frees the spare textures, and returns whether there were any.
    pub fn release_spares(&mut self) -> bool {
        let had_any = !self.spares.is_empty();
        for spare in self.spares.drain(..) {
            self.memory.retire(&self.device, spare);
        }
        had_any
    }
}
