//! What a target holds on its renderer's device. A recovery frees it, and the target's next use creates it again.

use std::sync::Arc;

use parking_lot::Mutex;

use super::in_place::InPlace;
use super::options::{TargetKind, TargetOptions};
use super::outlet::{HostImage, Kind, Lent, Outlet, Painted};
use crate::base::error::Result;
use crate::base::grade::Grade;
use crate::base::wide::Wide;
use crate::damage::{History, Region};
use crate::frame::engine::Engine;
use crate::frame::job::{Submitted, Surface};
use crate::frame::needs_gpu;
use crate::gpu::Counted;
use crate::interop::{self, Handover, Loan, Swapchain, Turns};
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
    /// Takes the place of both, if the host's images are painted.
    pub in_place: Option<Box<InPlace>>,
    /// A window's swapchain, while no outlet holds it.
    pub idle_swapchain: Option<Swapchain>,
    /// Whether the memory that the host imported belongs to a former device, so that the host must export again.
    pub awaits_export: bool,
    /// The colour transform, which outlasts a recovery, and its copy on the GPU.
    pub grade: Option<Arc<Grade>>,
    pub gpu_grade: Option<Counted<wgpu::Buffer>>,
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
        if options.paints_in_place() {
            let painter = engine.backends.gpu.as_ref().ok_or_else(needs_gpu)?;
            interop::check_format(painter.device(), options.vulkan_format)?;
            self.in_place = Some(Box::default());
        }
        let is_mapped = options.kind == TargetKind::Dmabuf && engine.backends.gpu.is_none();
        let is_offscreen = options.kind != TargetKind::HostMemory && !is_mapped && self.in_place.is_none();
        self.surface = engine.add_target(options.size(), options.is_deep(), is_offscreen)?;
        self.is_attached = true;
        if is_offscreen && options.kind != TargetKind::Offscreen {
            let outlet = Outlet::new(&mut engine, &options, &mut self.idle_swapchain);
            self.outlet = Some(Box::new(outlet.inspect_err(|_| self.detach(&mut engine))?));
        }
        let graded = self.grade.clone().map_or(Ok(()), |grade| self.set_grade(&mut engine, grade, options));
        graded.inspect_err(|_| self.detach(&mut engine))
    }

    /// Replaces the colour transform of a target that is attached, and was made for one.
    pub fn set_grade(
        &mut self,
        engine: &mut Engine,
        grade: Arc<Grade>,
        options: TargetOptions,
    ) -> Result<()> {
        // Host memory is graded by the CPU, on either back end.
        if let Some(painter) = engine.backends.gpu.as_mut().filter(|_| self.surface.is_some()) {
            let buffer = painter.upload_grade(&grade, options.size())?;
            if let Some(outlet) = &mut self.outlet {
                outlet.grade = Some((*buffer).clone());
            }
            painter.retire(self.gpu_grade.replace(buffer));
        }
        self.grade = Some(grade);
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
        if let Some((grade, painter)) = self.gpu_grade.take().zip(engine.backends.gpu.as_mut()) {
            painter.retire(grade);
        }
        self.in_place = None;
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
            Loan::Dmabuf(handover) => return Some(Lent::Plain(HostImage::Vulkan(*handover))),
            Loan::Wgpu(texture) => return Some(Lent::Plain(HostImage::Wgpu(texture))),
        };
        let handover = Handover::new(access);
        Some(match &mut outlet.kind {
            Kind::Overlay(overlay) => Lent::Under(overlay.begin(
                (handover, outlet.way.clone()),
                outlet.transform,
                damage,
                background,
            )),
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
        let delivered = match (lent, &mut self.outlet, &self.surface) {
            (Some(Lent::InPlace(image)), ..) => image
                .give_back(engine, self.in_place.as_mut().expect("it paints in place"), &painted)
                .map(Some),
            (lent, Some(outlet), Some(Surface::Gpu(picture))) => {
                let lent = lent.and_then(|lent| match (lent, &mut outlet.kind) {
                    (Lent::Under(underlay), Kind::Overlay(overlay)) => {
                        Some(HostImage::Vulkan(overlay.end(underlay, painted.is_submit)))
                    }
                    (Lent::Plain(image), _) => Some(image),
                    _ => None,
                });
                outlet.deliver(engine, (picture, damage), lent, &painted)
            }
            _ => return false,
        };
        let outlet = self.outlet.as_deref();
        let is_window = matches!(outlet, Some(Outlet { kind: Kind::Window(..), .. }));
        if let Ok(Some(id)) = delivered {
            written.record(id, &[]);
            if let Some(frame) = &mut open {
                frame.id = id;
            }
        }
        let is_presented = is_window && matches!(delivered, Ok(Some(_)));
        match (delivered.transpose(), painted.outcome) {
            (None, _) | (_, Some(Err(_))) => {}
            (Some(Ok(id)), Some(Ok(submitted))) => submitted.id = id,
            (Some(id), outcome) => {
                *outcome =
                    Some(id.map(|id| Submitted { id, was_split: false, samples: Vec::new(), open: None }))
            }
        }
        report.lap(match is_window {
            _ if outlet.map_or(damage, |outlet| &outlet.region).is_empty() => Phase::DamageSetup,
            // Recording and submitting are interludes. The rest is spent on the swapchain, which waits for the display.
            true => Phase::OtherWait,
            false => Phase::CopySubmit,
        });
        is_presented
    }
}
