//! The stand-in for `vello::Renderer`.

use touchup::VelloRenderer;
use wgpu::TextureFormat;

use super::*;
use crate::support::wgpu_host::WgpuHost;

fn new_renderer() -> VelloRenderer {
    VelloRenderer::with_renderer(WgpuHost::renderer()).unwrap()
}

fn with_dot(x: f64) -> vello::Scene {
    scene(|scene| {
        fill(scene, BLUE, &Rect::new(8.0, 8.0, 40.0, 40.0));
        fill(scene, RED, &Rect::from_origin_size((x, 30.0), (4.0, 4.0)));
    })
}

#[test]
fn a_texture_gets_what_stock_vello_would_write_and_then_only_the_changes() {
    let host = WgpuHost::shared();
    let mut renderer = new_renderer();
    for side in [SIDE, 50] {
        let texture = host.texture(side, side, TextureFormat::Rgba8Unorm);
        let mut show = |x: f64, base_color: Color| {
            let damage =
                renderer.render_to_texture(&with_dot(x), &texture, base_color).unwrap().damage().to_vec();
            host.read(&texture).assert_near(
                &stock_vello::paint(&with_dot(x), side, base_color),
                LEVELS,
                "a vello texture",
            );
            damage
        };
        let whole = [touchup::Rect::new(0, 0, side as i32, side as i32)];
        assert_eq!(show(10.0, Color::TRANSPARENT), whole);
        assert_eq!(show(10.0, Color::TRANSPARENT), []);
        assert_eq!(
            show(38.0, Color::TRANSPARENT),
            [touchup::Rect::new(10, 30, 14, 34), touchup::Rect::new(38, 30, 42, 34)]
        );
        assert_eq!(show(38.0, GREEN), whole);

        host.write(&texture, &Picture::filled(side, side, [9; 4]));
        renderer.invalidate();
        renderer.render_to_texture(&with_dot(38.0), &texture, GREEN).unwrap();
        host.read(&texture).assert_near(
            &stock_vello::paint(&with_dot(38.0), side, GREEN),
            LEVELS,
            "an invalid texture",
        );
    }
}

#[test]
fn a_registered_texture_draws_as_its_pixels_do_in_stock_vello() {
    let host = WgpuHost::shared();
    let mut renderer = new_renderer();
    let [source, texture] = [8, SIDE].map(|side| host.texture(side, side, TextureFormat::Rgba8Unorm));
    let registered = renderer.register_texture(source.clone()).unwrap();
    let showing = |image: &ImageData| {
        scene(|scene| scene.draw_image(image, Affine::new([4.0, 0.0, 0.0, 4.0, 8.0, 8.0])))
    };
    for seed in [1, 2] {
        let pixels = noise(seed, 8, 8);
        host.write(&source, &Picture { width: 8, height: 8, bytes: pixels.data.data().to_vec() });
        if seed == 2 {
            renderer.mark_override_image_dirty(&registered);
        }
        let frame = renderer.render_to_texture(&showing(&registered), &texture, GREEN).unwrap();
        assert_eq!(frame.is_full(), seed == 1);
        host.read(&texture).assert_near(
            &stock_vello::paint(&showing(&pixels), SIDE, GREEN),
            LEVELS,
            "a registered texture",
        );
    }
    assert!(renderer.render_to_texture(&showing(&registered), &texture, GREEN).unwrap().damage().is_empty());
    renderer.unregister_texture(&registered);
    assert!(renderer.render_to_texture(&showing(&registered), &texture, GREEN).is_err());
}

#[test]
fn a_registered_texture_is_read_only_if_the_scene_draws_it() {
    let host = WgpuHost::shared();
    let mut renderer = new_renderer();
    let [source, texture] = [8, SIDE].map(|side| host.texture(side, side, TextureFormat::Rgba8Unorm));
    let registered = renderer.register_texture(source.clone()).unwrap();
    source.destroy();
    renderer.render_to_texture(&vello::Scene::new(), &texture, GREEN).unwrap();
    let showing = scene(|scene| scene.draw_image(&registered, IDENTITY));
    assert!(renderer.render_to_texture(&showing, &texture, GREEN).is_err());
}
