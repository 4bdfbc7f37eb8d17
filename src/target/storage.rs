//! What a target holds on its renderer's device. A recovery frees it, and the target's next use creates it again.

use std::sync::Arc;

use parking_lot::Mutex;

use super::options::{TargetKind, TargetOptions};
use super::outlet::{HostImage, Kind, Lent, Outlet, Painted};
use crate::base::error::Result;
use crate::base::wide::Wide;
use crate::damage::{History, Region};
use crate::frame::engine::Engine;
use crate::frame::job::{Submitted, Surface};
use crate::frame::needs_gpu;
use crate::frame::overlay::Underlay;
use crate::interop::{Handover, Loan, Swapchain, Turns};
use crate::profile::interludes;
use crate::profile::report::{Phase, Report};

/// A target's pixels on the device, and their way to the host.
#[derive(Default)]
pub(crate) struct Storage {
    /// False from a recovery until the target's next use. There is then neither a surface nor an outlet.
    pub is_attached: bool,
    pub surface: Option<Surface>,
    /// Carries the surface's pixels on to a host's image, an exported texture or a window.
    pub outlet: Option<Box<Outlet>>,
    /// A window's swapchain, while no outlet holds it.
    pub idle_swapchain: Option<Swapchain>,
    /// Whether the memory that the host imported belongs to a former device, so that the host must export again.
    pub awaits_export: bool,
}

impl Storage {
    /// Creates the surface and the outlet, unless they exist. If that fails, the next call tries again.
    pub fn attach(&mut self, engine: &Mutex<Engine>, options: TargetOptions) -> Result<()> {
        if self.is_attached {
            return Ok(());
        }
        let mut engine = interludes::lock(engine);
        let _shield = engine.backends.gpu.as_ref().and_then(|gpu| gpu.device().shield_host());
        if let Some(swapchain) = &mut self.idle_swapchain {
            swapchain.move_to(engine.backends.gpu.as_ref().ok_or_else(needs_gpu)?.device(), options.alpha)?;
        }
        let is_offscreen = options.kind != TargetKind::HostMemory;
        self.surface = engine.add_target(options.size(), options.is_deep(), is_offscreen)?;
        self.is_attached = true;
        if is_offscreen && options.kind != TargetKind::Offscreen {
            let outlet = Outlet::new(&mut engine, &options, &mut self.idle_swapchain);
            self.outlet = Some(Box::new(outlet.inspect_err(|_| self.detach(&mut engine))?));
        }
        Ok(())
    }

    /// Frees the surface and the outlet.
    pub fn detach(&mut self, engine: &mut Engine) {
        if let Some(swapchain) = self.swapchain() {
            self.idle_swapchain = swapchain.take();
        }
        if let Some(swapchain) = &mut self.idle_swapchain {
            swapchain.close();
        }
        if let Some(outlet) = self.outlet.take() {
            outlet.destroy(engine);
        }
        if std::mem::take(&mut self.is_attached) {
            engine.remove_target(self.surface.take());
        }
    }

    pub fn swapchain(&mut self) -> Option<&mut Option<Swapchain>> {
        if let Kind::Window(swapchain, _) = &mut self.outlet.as_mut()?.kind { Some(swapchain) } else { None }
    }

    /// Whose turn it is at an exported target.
    pub fn turns(&mut self) -> Option<&mut Turns> {
        if let Kind::Exported(image, _) = &mut self.outlet.as_mut()?.kind {
            Some(&mut image.turns)
        } else {
            None
        }
    }

    /// Whether the target is blended over the host's pixels.
    pub fn is_overlay(&self) -> bool {
        matches!(self.outlet.as_deref(), Some(Outlet { kind: Kind::Overlay(_), .. }))
    }

    /// Takes a host's image for one frame. [`Self::deliver`] must follow, to give the image back.
    pub fn borrow_image(&mut self, loan: Loan, damage: &Region, background: Wide) -> Option<Lent> {
        let outlet = self.outlet.as_mut()?;
        let access = match loan {
            Loan::Vulkan(access) => access,
            Loan::Wgpu(texture) => return Some(Lent::Plain(HostImage::Wgpu(texture))),
        };
        let handover = Handover::new(access, Arc::clone(&outlet.mirror));
        Some(match &mut outlet.kind {
            Kind::Overlay(overlay) => {
                Lent::Under(overlay.begin(handover, outlet.transform, damage, background))
            }
            _ => Lent::Plain(HostImage::Vulkan(handover)),
        })
    }

    /// Delivers a frame, and updates `painted.outcome` to cover both painting and delivery. Returns whether a window
    /// was given a new image.
    pub fn deliver(
        &mut self,
        engine: &Mutex<Engine>,
        damage: &Region,
        written: &mut History,
        lent: Option<Lent>,
        painted: Painted,
        report: &mut Report,
    ) -> bool {
        // The frame closes when this call returns, with the last submission that it has by then.
        let mut open = painted.outcome.as_mut().and_then(|outcome| outcome.as_mut().ok()?.open.take());
        let (Some(outlet), Some(Surface::Gpu(picture))) = (&mut self.outlet, &self.surface) else {
            return false;
        };
        let lent = lent.map(|lent| match (lent, &mut outlet.kind) {
            (Lent::Under(underlay), Kind::Overlay(overlay)) => {
                HostImage::Vulkan(overlay.end(underlay, painted.is_submit))
            }
            (Lent::Under(Underlay { handover, .. }), _) => HostImage::Vulkan(handover),
            (Lent::Plain(image), _) => image,
        });
        let delivered = outlet.deliver(engine, (picture, damage), lent, &painted);
        if let Ok(Some(id)) = delivered {
            written.record(id, &[]);
            if let Some(frame) = &mut open {
                frame.id = id;
            }
        }
        let is_presented = matches!((&outlet.kind, &delivered), (Kind::Window(..), Ok(Some(_))));
        match (delivered.transpose(), painted.outcome) {
            (None, _) | (_, Some(Err(_))) => {}
            (Some(Ok(id)), Some(Ok(submitted))) => submitted.id = id,
            (Some(id), outcome) => {
                *outcome =
                    Some(id.map(|id| Submitted { id, was_split: false, samples: Vec::new(), open: None }))
            }
        }
        report.lap(match outlet.kind {
            _ if outlet.region.is_empty() => Phase::DamageSetup,
            // Recording and submitting are interludes. The rest is spent on the swapchain, which waits for the display.
            Kind::Window(..) => Phase::OtherWait,
            _ => Phase::CopySubmit,
        });
        is_presented
    }
}
