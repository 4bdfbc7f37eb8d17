//! Stock vello, as an oracle.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use parking_lot::Mutex;
use vello::peniko::Color;

use super::Picture;
use super::wgpu_host::WgpuHost;

/// A square picture, with straight alpha.
pub fn paint(scene: &vello::Scene, side: u32, base_color: Color) -> Picture {
    static RENDERER: LazyLock<Mutex<vello::Renderer>> = LazyLock::new(|| {
        let options = vello::RendererOptions {
            antialiasing_support: vello::AaSupport::area_only(),
            num_init_threads: NonZeroUsize::new(1),
            ..Default::default()
        };
        Mutex::new(vello::Renderer::new(&WgpuHost::shared().device, options).unwrap())
    });
    let host = WgpuHost::shared();
    let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
    let texture = host.texture_for(side, side, wgpu::TextureFormat::Rgba8Unorm, usage);
    let view = texture.create_view(&Default::default());
    let params = vello::RenderParams {
        base_color,
        width: side,
        height: side,
        antialiasing_method: vello::AaConfig::Area,
    };
    let mut renderer = RENDERER.lock();
    renderer.render_to_texture(&host.device, &host.queue, scene, &view, &params).unwrap();
    host.read(&texture)
}
