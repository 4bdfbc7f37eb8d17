//! Opens a renderer's device, and replaces it under the objects that were made from the renderer.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Backend, Renderer, RendererOptions, TargetKind};
use crate::base::error::{ErrorKind, Result, ensure, error, try_vec};
use crate::base::pixels::{Rows, words_per_pixel};
use crate::base::workers::Workers;
use crate::frame::engine::Engine;
use crate::frame::job::Surface;
use crate::gpu;
use crate::interop::{VulkanDevice, WgpuDevice};
use crate::profile::timeline::Timeline;
use crate::target::TargetState;

/// Opens the GPU that the options ask for. Returns `None` if the CPU is to paint.
pub(super) fn open(
    options: &RendererOptions,
    timeline: &Arc<Timeline>,
    workers: &Arc<Workers>,
) -> Result<Option<(Arc<gpu::Device>, gpu::Painter)>> {
    let (vulkan, wgpu) = (options.vulkan.as_ref(), options.wgpu.as_ref());
    ensure!(vulkan.is_none() || wgpu.is_none(), InvalidArgument, "both vulkan and wgpu are set");
    let host = vulkan.map(|_| "vulkan").or(wgpu.map(|_| "wgpu"));
    let open_gpu = |accepts_software| -> Result<_> {
        let [memory_budget, initial_buffer_bytes, max_buffer_bytes] =
            [options.memory_budget, options.initial_buffer_bytes, options.max_buffer_bytes]
                .map(|bytes| (bytes > 0).then_some(bytes));
        let options = gpu::Options {
            accepts_software,
            adapter: options.adapter,
            pipeline_build: options.pipeline_build,
            pipeline_cache: options.pipeline_cache.clone(),
            memory_budget,
            initial_buffer_bytes,
            max_buffer_bytes,
        };
        let device = Arc::new(match (vulkan, wgpu) {
            (Some(host), _) => host.adopt(&options, Arc::clone(timeline))?,
            (_, Some(host)) => host.adopt(&options, Arc::clone(timeline))?,
            _ => gpu::Device::open(&options, Arc::clone(timeline))?,
        });
        let _shield = device.shield_host();
        device.probe();
        device.check_alive()?;
        let painter = gpu::Painter::new(Arc::clone(&device), Arc::clone(workers), &options)?;
        Ok((device, painter))
    };
    match options.backend {
        Backend::Gpu => open_gpu(true).map(Some),
        Backend::Auto if host.is_some() => open_gpu(true).map(Some),
        Backend::Cpu if let Some(host) = host => {
            Err(error!(InvalidArgument, "backend is the CPU, but {host} is set"))
        }
        Backend::Cpu => Ok(None),
        Backend::Auto => {
            Ok(open_gpu(false).inspect_err(|cause| log::info!("painting on the CPU: {cause}")).ok())
        }
    }
}

impl Renderer {
    /// Moves to a new device or to the CPU, after [`ErrorKind::DeviceLost`], [`ErrorKind::OutOfMemory`], or at any
    /// other time. `backend` and `vulkan` are as in [`RendererOptions`], whose other fields stay as they were.
    ///
    /// Every object stays valid. All targets but host memory lose their pixels, which a canvas's next render paints
    /// again. An exported target must be exported again, and a Vulkan image updated in whole. Once this has
    /// returned, and so have the calls that ran beside it, Touchup holds nothing of the old device.
    pub fn recover(&self, backend: Backend, vulkan: Option<VulkanDevice>) -> Result<()> {
        self.move_to(RendererOptions { backend, vulkan, ..self.0.options.clone() })
    }

    /// As [`Self::recover`], onto a host's wgpu device. An image of a texture must then be updated in whole.
    pub fn recover_on_wgpu(&self, device: WgpuDevice) -> Result<()> {
        self.move_to(RendererOptions { backend: Backend::Gpu, wgpu: Some(device), ..self.0.options.clone() })
    }

    /// Opens the GPU again. The host has not asked for that, so targets keep their pixels.
    pub(super) fn reopen(&self) -> Result<()> {
        let is_exported = |state: &Mutex<TargetState>| state.lock().options.kind == TargetKind::Exported;
        ensure!(
            !self.0.targets.lock().iter().any(|(_, state)| is_exported(state)),
            Unsupported,
            "the GPU must be opened again for Wayland, which would end an exported target; create the window first"
        );
        self.move_with(RendererOptions { backend: Backend::Gpu, ..self.0.options.clone() }, true)
    }

    fn move_to(&self, options: RendererOptions) -> Result<()> {
        self.move_with(options, false)
    }

    fn move_with(&self, options: RendererOptions, keeps_pixels: bool) -> Result<()> {
        let shared = &*self.0;
        let targets = shared.targets.lock();
        let old = self.device();
        let opens_own = options.vulkan.is_none() && options.wgpu.is_none() && options.backend != Backend::Cpu;
        if let Some(old) = old.as_ref().filter(|old| old.is_borrowed() && opens_own) {
            let way =
                if matches!(old.origin, gpu::Origin::Wgpu) { "call recover_on_wgpu" } else { "pass vulkan" };
            return Err(error!(
                InvalidArgument,
                "renderer borrows the host's device; {way}, or the CPU as backend"
            ));
        }
        let mut states: Vec<_> = targets.iter().map(|(_, state)| state.lock()).collect();
        // Closing a device waits for it without a timeout, so wait here first, where the host's timeout applies.
        match old.map(|old| old.wait_in_call(shared.timeline.newest())) {
            Some(Err(cause)) if cause.kind() == ErrorKind::Timeout => return Err(cause),
            _ => {}
        }
        let (device, painter) = open(&options, &shared.timeline, &shared.workers)?.unzip();

        let mut engine = shared.engine.lock();
        let newest = shared.timeline.newest();
        let mut carried = Vec::new();
        for (index, state) in states.iter().enumerate().filter(|_| keeps_pixels) {
            let Some(surface) = &state.storage.surface else { continue };
            let (size, is_deep) = (state.size(), state.options.is_deep());
            let mut pixels =
                try_vec(0, size.area() as usize * words_per_pixel(is_deep), "a target's pixels")?;
            engine.read(surface, size, &[size], &mut Rows::painted(&mut pixels, size.width(), is_deep))?;
            carried.push((index, pixels));
        }
        for state in &mut states {
            state.leave_device(&mut engine, newest);
        }
        shared.timeline.complete(newest);
        #[cfg(unix)]
        let mut watcher = shared.watcher.lock();
        #[cfg(unix)]
        drop(std::mem::replace(&mut *watcher, super::completion::Watcher::IDLE));
        shared.profiles.lock().stop_waiting();
        let mut new = Engine::new(
            painter,
            Arc::clone(&shared.workers),
            Arc::clone(&shared.timeline),
            shared.options.host_cache_budget,
        );
        std::mem::swap(&mut new.backends.route_modes, &mut engine.backends.route_modes);
        new.backends.gpu_images = std::mem::take(&mut engine.backends.gpu_images).without_pixels();
        shared.tally.keep_peaks(self.last_seen_metrics());
        *shared.device.write() = device;
        *engine = new;
        drop(engine);
        for (index, pixels) in carried {
            let state = &mut states[index];
            state.attach(&shared.engine)?;
            if let (Some(Surface::Gpu(surface)), Some(gpu)) =
                (&state.storage.surface, &mut shared.engine.lock().backends.gpu)
            {
                gpu.write(surface, &[state.size()], &pixels)?;
            }
        }
        Ok(())
    }

    /// Loses the device, so that a host can test its recovery. It does nothing on the CPU.
    pub fn lose_device(&self) {
        if let Some(device) = &self.device() {
            device.lose();
        }
    }

    /// Makes the GPU fail once, after this many allocations, submits and waits, for tests. `kind` is a lost device,
    /// a timeout, or lack of memory.
    #[cfg(debug_assertions)]
    #[doc(hidden)]
    pub fn inject_failure(&self, kind: ErrorKind, after_steps: u32) {
        if let Some(device) = &self.device() {
            device.inject(kind, after_steps);
        }
    }

    /// Ends [`Self::inject_failure`], and returns the step that failed.
    #[cfg(debug_assertions)]
    #[doc(hidden)]
    pub fn end_injection(&self) -> Option<gpu::DeviceStep> {
        self.device()?.end_injection()
    }

    /// Lowers the GPU's work for one tile and for one submission, for tests.
    #[cfg(debug_assertions)]
    #[doc(hidden)]
    pub fn limit_iterations(&self, tile: u64, submission: u64) {
        if let Some(painter) = &mut self.0.engine.lock().backends.gpu {
            painter.limit_iterations(tile, submission);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Color, Frame, PixelFormat, Pixels, RenderOptions, Scene, TargetOptions};

    #[test]
    fn offscreen_targets_keep_their_pixels_when_the_gpu_is_opened_again() {
        let renderer = Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap();
        let options = TargetOptions { format: PixelFormat::Bgra8, ..TargetOptions::new(3, 2) };
        let target = renderer.target(&options).unwrap();
        let color = Color::rgba8(10, 20, 30, 255);
        renderer
            .submit(&Scene::new(), &target, None, color, RenderOptions::default(), &mut Frame::default())
            .unwrap();
        renderer.reopen().unwrap();
        let mut bytes = [0; 24];
        target.read(None, Pixels::new(&mut bytes, 0)).unwrap();
        assert_eq!(bytes[..], [30, 20, 10, 255].repeat(6));
    }
}
