//! A host that makes whatever C calls its input asks for, and compares partial repaints with full ones.

use std::ffi::CStr;
use std::ptr::null;

use touchup::ffi::*;

use crate::input::Input;

pub fn succeeded(status: TouchupStatus) -> bool {
    // SAFETY: the last error is a C string, and no call is made while it is borrowed.
    assert_ne!(status, TouchupStatus::Internal, "{:?}", unsafe { CStr::from_ptr(touchup_last_error()) });
    status == TouchupStatus::Ok
}

/// Handles stay in their pools once they are destroyed.
#[derive(Default)]
pub struct Host {
    pub renderer: TouchupRenderer,
    pub canvas: TouchupCanvas,
    pub chunks: Vec<TouchupChunk>,
    pub scenes: Vec<TouchupScene>,
    pub paths: Vec<TouchupPath>,
    pub paints: Vec<TouchupPaint>,
    pub images: Vec<TouchupImage>,
    pub filters: Vec<TouchupFilter>,
    pub fonts: Vec<TouchupFont>,
    /// Besides the canvas's own, as a host with several buffers has.
    targets: Vec<TouchupTarget>,
}

/// Runs the C calls that the bytes stand for, on the CPU back end.
pub fn run_calls(bytes: &[u8]) {
    let mut host = Host::run(bytes);
    host.compare(&mut Input(&[0, 0, 1]));
}

impl Host {
    pub fn run(bytes: &[u8]) -> Self {
        let (mut host, mut input) = (Self::default(), Input(bytes));
        let backend = TouchupBackend::Cpu as u32;
        let options = TouchupRendererOptions { backend, threads: 1, ..Default::default() };
        assert!(call!(touchup_renderer_create(TOUCHUP_VERSION, &options, &mut host.renderer)));
        assert!(call!(touchup_canvas_create(host.renderer, 37, 35, null(), &mut host.canvas)));
        create!(host.scenes, touchup_scene_create());
        while !input.0.is_empty() {
            match input.below(16) {
                0..3 => host.make_resource(&mut input),
                3..8 => host.draw(&mut input),
                8..14 => host.edit(&mut input),
                _ => host.compare(&mut input),
            }
        }
        host
    }

    /// Renders into a target that may be frames behind, and in full into a new one.
    fn compare(&mut self, input: &mut Input) {
        let mut info = TouchupCanvasInfo::default();
        assert!(call!(touchup_canvas_get_info(self.canvas, &mut info, size_of_val(&info))));
        let (mut target, mut fresh) = (input.maybe(&self.targets), TouchupTarget::default());
        let partial = TouchupRenderOptions { max_rects: input.below(4), ..Default::default() };
        if !call!(touchup_canvas_render(self.canvas, target, &partial, TouchupFrame::default())) {
            return;
        }
        if target.id == 0 {
            assert!(call!(touchup_canvas_get_target(self.canvas, &mut target)));
        }
        // Without its caches, the full repaint shares nothing with the partial one.
        if input.below(4) == 1 {
            assert!(call!(touchup_renderer_trim(self.renderer)));
        }
        assert!(call!(touchup_target_create(self.renderer, info.width, info.height, null(), &mut fresh)));
        self.targets.push(fresh);
        let full = TouchupRenderOptions { full: 1, ..Default::default() };
        if !call!(touchup_canvas_render(self.canvas, fresh, &full, TouchupFrame::default())) {
            return;
        }
        let [partial, full] = [target, fresh].map(|target| {
            let mut bytes = vec![0u8; (4 * info.width * info.height) as usize];
            let pixels = TouchupPixels { data: bytes.as_mut_ptr().cast(), length: bytes.len(), stride: 0 };
            assert!(call!(touchup_target_read(target, null(), TOUCHUP_WHOLE_TARGET, pixels)));
            bytes
        });
        crate::scenes::assert_same(&partial, &full, info.width);
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        call!(touchup_renderer_destroy(self.renderer));
        call!(touchup_canvas_destroy(self.canvas));
        self.scenes.iter().for_each(|&scene| _ = call!(touchup_scene_destroy(scene)));
        self.paths.iter().for_each(|&path| _ = call!(touchup_path_destroy(path)));
        self.paints.iter().for_each(|&paint| _ = call!(touchup_paint_destroy(paint)));
        self.images.iter().for_each(|&image| _ = call!(touchup_image_destroy(image)));
        self.filters.iter().for_each(|&filter| _ = call!(touchup_filter_destroy(filter)));
        self.fonts.iter().for_each(|&font| _ = call!(touchup_font_destroy(font)));
        self.targets.iter().for_each(|&target| _ = call!(touchup_target_destroy(target)));
    }
}
