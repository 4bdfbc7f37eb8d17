//! Animates a `vello::Scene` into a wgpu texture, and prints how little of it each frame repaints.
//!
//! Run it with `cargo run --release --example vello`. With a folder as its argument, it also saves the last frame there,
//! as a picture and as a scene that C, C++ and Python can read.

use std::path::PathBuf;

use anyhow::Result;
use touchup::{Scene, VelloRenderer, WgpuDevice};
use vello::kurbo::{Affine, Arc, Cap, Circle, Point, Rect, Stroke, Vec2};
use vello::peniko::{Color, Fill, Gradient};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const FRAMES: u32 = 60;
const BACKGROUND: Color = Color::from_rgb8(236, 239, 244);

fn main() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&WgpuDevice::descriptor(&adapter)))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });

    let mut renderer = VelloRenderer::new(&device, &queue)?;
    let mut scene = vello::Scene::new();
    for number in 0..FRAMES {
        // As in any vello program, the whole scene is encoded again.
        scene.reset();
        draw(&mut scene, f64::from(number) / f64::from(FRAMES));
        let frame = renderer.render_to_texture(&scene, &texture, BACKGROUND)?;
        let pixels: u32 = frame.damage().iter().map(|rect| rect.width() * rect.height()).sum();
        let share = 100.0 * f64::from(pixels) / f64::from(WIDTH * HEIGHT);
        println!("frame {number:2}: repainted {pixels:6} px, {share:6.2}% of the texture");
    }

    if let Some(folder) = std::env::args_os().nth(1).map(PathBuf::from) {
        save(&renderer, &Scene::from_vello(&scene)?, &folder)?;
    }
    Ok(())
}

/// A grid of gauges, of which one fills as `time` runs from 0 to 1.
fn draw(scene: &mut vello::Scene, time: f64) {
    let card = Rect::new(10.0, 10.0, 150.0, 170.0);
    let center = Point::new(80.0, 90.0);
    let ring = Stroke::new(12.0).with_caps(Cap::Round);
    let colors = [Color::from_rgb8(40, 110, 240), Color::from_rgb8(230, 60, 140)];
    let gradient = Gradient::new_linear((30.0, 0.0), (130.0, 0.0)).with_stops(colors);
    for index in 0..32 {
        let place = Affine::translate((f64::from(index % 8) * 160.0, f64::from(index / 8) * 180.0));
        let level = if index == 11 { time } else { f64::from(index * 7 % 19 + 1) / 20.0 };
        let arc = Arc::new(center, (48.0, 48.0), 2.4, 4.6 * level, 0.0);
        scene.draw_blurred_rounded_rect(
            place,
            card + Vec2::new(0.0, 2.0),
            Color::BLACK.with_alpha(0.25),
            12.0,
            3.0,
        );
        scene.fill(Fill::NonZero, place, Color::WHITE, None, &card.to_rounded_rect(12.0));
        scene.stroke(&ring, place, &gradient, None, &arc);
        scene.fill(Fill::NonZero, place, colors[0], None, &Circle::new(center, 4.0 + 14.0 * level));
    }
}

fn save(renderer: &VelloRenderer, scene: &Scene, folder: &std::path::Path) -> Result<()> {
    std::fs::write(folder.join("gauges.scene"), scene.to_bytes()?)?;
    let renderer = renderer.renderer();
    let target = renderer.target(&touchup::TargetOptions::new(WIDTH, HEIGHT))?;
    renderer.submit(scene, &target, None, BACKGROUND.into(), Default::default(), &mut Default::default())?;
    Ok(target.save_png(folder.join("gauges.png"))?)
}
