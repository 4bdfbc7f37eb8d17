//! The GPU and CPU painters, each with the rasters in its texel buffer.

use std::sync::Arc;

use foldhash::HashMap;

use super::HAS_GPU;
use super::attempt::{Attempt, Output};
use super::gpu_images::GpuImages;
use super::rasters::Rasters;
use crate::base::cancellation::Cancellation;
use crate::base::error::Result;
use crate::base::space::Look;
use crate::base::workers::Workers;
use crate::profile::routes::RouteModes;
use crate::{cpu, gpu, interop};

/// Both back ends. A method that takes an [`Attempt`] acts on the one that the attempt paints with.
pub(crate) struct Backends {
    pub gpu: Option<gpu::Painter>,
    /// Paints where there is no GPU, and frames that are too heavy for the GPU.
    pub cpu: cpu::Painter,
    pub workers: Arc<Workers>,
    /// Those of the render under way.
    pub cancellation: Cancellation,
    pub look: Look,
    pub route_modes: RouteModes,
    pub gpu_rasters: Rasters,
    pub cpu_rasters: Rasters,
    pub gpu_images: GpuImages,
    pub host_kernels: interop::Kernels,
    /// By the buffers' ids.
    pub dmabufs: HashMap<u64, Arc<interop::dmabuf::Imported>>,
}

impl Backends {
    pub fn new(gpu: Option<gpu::Painter>, workers: Arc<Workers>) -> Self {
        Self {
            gpu,
            cpu: cpu::Painter::new(),
            workers,
            cancellation: Cancellation::default(),
            look: Look::default(),
            route_modes: RouteModes::default(),
            gpu_rasters: Rasters::default(),
            cpu_rasters: Rasters::default(),
            gpu_images: GpuImages::default(),
            host_kernels: Default::default(),
            dmabufs: HashMap::default(),
        }
    }

    /// The rasters of the back end that is painting.
    pub fn rasters(&mut self, attempt: &Attempt) -> &mut Rasters {
        match attempt.output {
            Output::Gpu(_) => &mut self.gpu_rasters,
            Output::Cpu(_) => &mut self.cpu_rasters,
        }
    }

    /// The size of the painting back end's texel buffer, and its limit, in words.
    pub fn texel_sizes(&self, attempt: &Attempt) -> (u32, u32) {
        match attempt.output {
            Output::Gpu(_) => self.gpu.as_ref().expect(HAS_GPU).texel_sizes(),
            Output::Cpu(_) => self.cpu.texel_sizes(),
        }
    }

    pub fn resize_texels(&mut self, count: u32, attempt: &Attempt) -> Result<()> {
        self.rasters(attempt).reset(0);
        match attempt.output {
            Output::Gpu(_) => self.gpu.as_mut().expect(HAS_GPU).resize_texels(count)?,
            Output::Cpu(_) => self.cpu.resize_texels(count)?,
        }
        self.rasters(attempt).reset(count);
        Ok(())
    }

    pub fn settle_gpu(&mut self) {
        if let Some(gpu) = &mut self.gpu {
            gpu.set_texels_used(self.gpu_rasters.used());
            gpu.settle();
        }
    }

    /// Ends the rasters' frame, and frees a texel buffer that has long been far larger than frames need.
    pub fn age_rasters(&mut self, views: u64) {
        self.gpu_rasters.end_frame(views);
        self.cpu_rasters.end_frame(views);
        if self.cpu_rasters.is_oversized() {
            self.cpu.release_texels();
            self.cpu_rasters.reset(0);
        }
        if self.gpu_rasters.is_oversized() {
            if let Some(gpu) = &mut self.gpu {
                gpu.release_texels();
            }
            self.gpu_rasters.reset(0);
        }
        if self.gpu_rasters.capacity() > 0 {
            self.settle_gpu();
        }
    }

    /// Frees the mirrors of images that are gone.
    pub fn sweep_gpu_images(&mut self) {
        self.gpu_images.sweep(&mut self.gpu);
    }
}
