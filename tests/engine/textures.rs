//! A host's wgpu device: its textures as targets and as images.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use touchup::*;
use wgpu::{Texture, TextureFormat, TextureUsages};

use crate::support::formulas::*;
use crate::support::wgpu_host::WgpuHost;
use crate::support::*;

const WIDTH: u32 = 70;
const HEIGHT: u32 = 50;
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

fn into(texture: &Texture) -> RenderOptions<'_> {
    let mut options = RenderOptions::default();
    options.texture = Some(texture);
    options
}

/// It needs the shaders for gradients, clips and filters.
fn drawing() -> Scene {
    let stops = vec![Stop { offset: 0.0, color: RED }, Stop { offset: 1.0, color: Color { a: 0.4, ..BLUE } }];
    let line = GradientShape::Linear { start: Point::ZERO, end: Point::new(60.0, 20.0) };
    let below = boxed([3.5, 4.0, 60.0, 41.25], Paint::gradient(Gradient::new(line, stops)).unwrap());
    layered(&below, &boxed([20.0, 20.0, 50.0, 48.0], Color::BLACK), |layer| {
        layer.clip = clip_to([10.5, 10.5, 66.0, 49.0]);
        layer.filter = Some(Filter::blur(2.0).unwrap());
    })
}

fn submit(renderer: &Renderer, target: &Target, texture: &Texture) -> Result<()> {
    renderer.submit(&drawing(), target, None, Color::TRANSPARENT, into(texture), &mut Frame::default())
}

fn on_cpu(scene: &Scene, format: PixelFormat, alpha: AlphaMode) -> Picture {
    let mut options = TargetOptions::new(WIDTH, HEIGHT);
    (options.format, options.alpha) = (format, alpha);
    let cpu = renderer(Backend::Cpu);
    let target = cpu.target(&options).unwrap();
    cpu.submit(scene, &target, None, Color::TRANSPARENT, RenderOptions::default(), &mut Frame::default())
        .unwrap();
    Picture::of(&target)
}

fn plainly_on_cpu(scene: &Scene) -> Picture {
    on_cpu(scene, PixelFormat::Rgba8, AlphaMode::Premultiplied)
}

#[test]
fn each_format_gets_the_bytes_of_the_cpu() {
    let (host, renderer) = (WgpuHost::shared(), WgpuHost::renderer());
    let formats = [
        (TextureFormat::Rgba8Unorm, PixelFormat::Rgba8),
        (TextureFormat::Rgba8UnormSrgb, PixelFormat::Rgba8),
        (TextureFormat::Bgra8Unorm, PixelFormat::Bgra8),
        (TextureFormat::Bgra8UnormSrgb, PixelFormat::Bgra8),
    ];
    for (format, order) in formats {
        for alpha in [AlphaMode::Premultiplied, AlphaMode::Straight] {
            let texture = host.texture(WIDTH, HEIGHT, format);
            let mut options = TargetOptions::for_texture(&texture);
            options.alpha = alpha;
            submit(renderer, &renderer.target(&options).unwrap(), &texture).unwrap();
            host.read(&texture)
                .assert_is(&on_cpu(&drawing(), order, alpha), &format!("{format:?} {alpha:?}"));
        }
    }
}

#[test]
fn half_floats_get_linear_light() {
    let (host, renderer) = (WgpuHost::shared(), WgpuHost::renderer());
    let texture = host.texture(3, 2, TextureFormat::Rgba16Float);
    let target = renderer.target(&TargetOptions::for_texture(&texture)).unwrap();
    let background = Color::rgba8(255, 188, 0, 255);
    renderer.submit(&Scene::new(), &target, None, background, into(&texture), &mut Frame::default()).unwrap();
    let halves: Vec<_> =
        host.read(&texture).bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect();
    // 188 is 0.5029 of the light, and 0x3800 is a half.
    for pixel in halves.as_chunks::<4>().0 {
        assert!(matches!(pixel, [0x3c00, 0x3805..=0x3807, 0, 0x3c00]), "{pixel:x?}");
    }
}

#[test]
fn each_of_several_textures_gets_what_it_lacks_and_no_more() {
    let (host, renderer) = (WgpuHost::shared(), WgpuHost::renderer());
    let textures = [(); 3].map(|()| host.texture(WIDTH, HEIGHT, FORMAT));
    let target = renderer.target(&TargetOptions::for_texture(&textures[0])).unwrap();
    let mut canvas = renderer.canvas(&CanvasOptions::new(WIDTH, HEIGHT)).unwrap();
    canvas.add(&drawing(), Affine::IDENTITY, None).unwrap();
    let dot = boxed([0.0, 0.0, 3.0, 3.0], Color::WHITE);
    let chunk = canvas.add(&dot, Affine::IDENTITY, None).unwrap();
    let marked = Picture::filled(WIDTH, HEIGHT, [1, 2, 3, 4]);
    let mut frame = Frame::default();
    for step in 0..9 {
        let place = Affine::translate((f64::from(5 * step), 7.0));
        canvas.set_transform(chunk, place).unwrap();
        let mut whole = drawing();
        whole.draw_scene(&dot, place).unwrap();
        let texture = &textures[step as usize % 3];
        let is_marked = step >= 6;
        if is_marked {
            host.write(texture, &marked);
        }
        canvas.render(Some(&target), into(texture), &mut frame).unwrap();
        let area: u32 = frame.damage().iter().map(|rect| rect.width() * rect.height()).sum();
        assert_eq!(area, if step < 3 { WIDTH * HEIGHT } else { 4 * 9 }, "step {step}");
        let whole = plainly_on_cpu(&whole);
        let expected = if is_marked { marked.patched(&whole, frame.damage()) } else { whole };
        host.read(texture).assert_is(&expected, &format!("texture at step {step}"));
    }
    let newest = frame.submission_id();
    canvas.render(Some(&target), into(&textures[2]), &mut frame).unwrap();
    assert!(frame.damage().is_empty() && frame.submission_id() >= newest);
}

#[test]
fn a_submit_writes_exactly_its_damage() {
    let (host, renderer) = (WgpuHost::shared(), WgpuHost::renderer());
    let texture = host.texture(WIDTH, HEIGHT, FORMAT);
    let marked = Picture::filled(WIDTH, HEIGHT, [1, 2, 3, 4]);
    host.write(&texture, &marked);
    let damage: Vec<_> = (0..45).map(|at| Rect::new(at + 5, at, at + 7, at + 1)).collect();
    let target = renderer.target(&TargetOptions::for_texture(&texture)).unwrap();
    renderer
        .submit(&drawing(), &target, Some(&damage), Color::TRANSPARENT, into(&texture), &mut Frame::default())
        .unwrap();
    host.read(&texture)
        .assert_is(&marked.patched(&plainly_on_cpu(&drawing()), &damage), "a submit to a texture");
}

#[test]
fn a_texture_draws_as_its_pixels_do_and_damages_where_it_is_updated() {
    let (host, renderer) = (WgpuHost::shared(), WgpuHost::renderer());
    let mut rng = fastrand::Rng::with_seed(3);
    let [first, second] = [(); 2].map(|()| Picture {
        width: 9,
        height: 7,
        bytes: (0..9 * 7 * 4).map(|_| rng.u8(..)).collect(),
    });
    let scene_of = |image: &Image| {
        let mut scene = Scene::new();
        scene
            .draw_image(image, Bounds::new(10.0, 10.0, 46.0, 38.0), Sampling::Nearest, Affine::IDENTITY)
            .unwrap();
        scene
    };
    let expected = |picture: &Picture| {
        plainly_on_cpu(&scene_of(
            &Image::new(9, 7, ImageData::new(&picture.bytes, AlphaMode::Straight)).unwrap(),
        ))
    };
    let texture = host.texture(9, 7, FORMAT);
    host.write(&texture, &first);
    let image = renderer.texture_image(&texture, AlphaMode::Straight).unwrap();
    let mut canvas = renderer.canvas(&CanvasOptions::new(WIDTH, HEIGHT)).unwrap();
    canvas.add(&scene_of(&image), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    Picture::of(canvas.target()).assert_is(&expected(&first), "a texture as an image");

    let changed = [Rect::new(2, 3, 5, 4)];
    host.write(&texture, &second);
    renderer.update_texture_image(&image, Some(&changed), &texture).unwrap();
    let frame = render(&mut canvas);
    assert!(
        frame.damage().iter().all(|rect| rect.intersect(Rect::new(17, 21, 31, 27)) == *rect),
        "{:?}",
        frame.damage()
    );
    Picture::of(canvas.target())
        .assert_is(&expected(&first.patched(&second, &changed)), "an updated texture");
}

#[test]
fn unfit_textures_are_refused() {
    use ErrorKind::InvalidArgument;
    let (host, on_host) = (WgpuHost::shared(), WgpuHost::renderer());
    let good = host.texture(WIDTH, HEIGHT, FORMAT);
    let options = TargetOptions::for_texture(&good);
    let target = on_host.target(&options).unwrap();
    let sampled = host.texture_for(WIDTH, HEIGHT, FORMAT, TextureUsages::TEXTURE_BINDING);
    assert_fails(submit(on_host, &target, &sampled), InvalidArgument, "COPY_DST");
    assert_fails(on_host.texture_image(&sampled, AlphaMode::Straight), InvalidArgument, "COPY_SRC");
    assert_fails(submit(on_host, &target, &host.texture(8, 8, FORMAT)), InvalidArgument, "texture is 8 x 8");
    let swapped = host.texture(WIDTH, HEIGHT, TextureFormat::Bgra8Unorm);
    assert_fails(submit(on_host, &target, &swapped), InvalidArgument, "Bgra8Unorm");
    let grey = host.texture(WIDTH, HEIGHT, TextureFormat::R8Unorm);
    assert_fails(on_host.target(&TargetOptions::for_texture(&grey)), InvalidArgument, "R8Unorm");
    let bare = on_host.submit(
        &drawing(),
        &target,
        None,
        Color::BLACK,
        RenderOptions::default(),
        &mut Frame::default(),
    );
    assert_fails(bare, InvalidArgument, "texture is needed");
    let offscreen = on_host.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap();
    assert_fails(submit(on_host, &offscreen, &good), InvalidArgument, "only for wgpu targets");
    assert_fails(renderer(Backend::Gpu).target(&options), InvalidArgument, "wgpu device");
    assert_fails(
        on_host.vulkan_image(1, 1, ash::vk::Format::R8G8B8A8_UNORM, AlphaMode::Straight),
        InvalidArgument,
        "vulkan",
    );
    assert_fails(
        on_host.update_texture_image(&image_of(1, 1, |_, _| [0; 4]), None, &good),
        InvalidArgument,
        "host memory",
    );

    let destroyed = host.texture(WIDTH, HEIGHT, FORMAT);
    destroyed.destroy();
    assert_fails(submit(on_host, &target, &destroyed), InvalidArgument, "destroyed");
    assert_fails(on_host.texture_image(&destroyed, AlphaMode::Straight), InvalidArgument, "destroyed");

    submit(on_host, &target, &good).unwrap();
    host.read(&good).assert_is(&plainly_on_cpu(&drawing()), "after refusals");
}

#[test]
fn a_device_needs_what_is_required_and_no_more() {
    let without_features = WgpuHost::open(|descriptor| descriptor.required_features = Default::default());
    assert_fails(without_features.new_renderer(), ErrorKind::Unsupported, "IMMEDIATES");
    let with_default_limits = WgpuHost::open(|descriptor| descriptor.required_limits = Default::default());
    assert_fails(with_default_limits.new_renderer(), ErrorKind::Unsupported, "max_immediate_size");

    let host = WgpuHost::open(|descriptor| {
        descriptor.required_features = WgpuDevice::REQUIRED_FEATURES;
        descriptor.required_limits = WgpuDevice::REQUIRED_LIMITS;
    });
    let mut options = RendererOptions::on_wgpu(&host.device, &host.queue);
    options.pipeline_build = PipelineBuild::Ahead;
    let renderer = Renderer::new(&options).unwrap();
    let texture = host.texture(WIDTH, HEIGHT, FORMAT);
    submit(&renderer, &renderer.target(&TargetOptions::for_texture(&texture)).unwrap(), &texture).unwrap();
    host.read(&texture).assert_is(&plainly_on_cpu(&drawing()), "the least device");
    options.backend = Backend::Cpu;
    assert_fails(Renderer::new(&options), ErrorKind::InvalidArgument, "wgpu is set");
}

#[test]
fn the_host_keeps_its_handlers_and_a_lost_device_is_reported_to_both() {
    let host = WgpuHost::open(|_| {});
    let [errors, losses] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    let (count_error, count_loss) = (Arc::clone(&errors), Arc::clone(&losses));
    host.device.on_uncaptured_error(Arc::new(move |_| _ = count_error.fetch_add(1, Ordering::Relaxed)));
    host.device.set_device_lost_callback(move |_, _| _ = count_loss.fetch_add(1, Ordering::Relaxed));
    let renderer = host.new_renderer().unwrap();
    let texture = host.texture(WIDTH, HEIGHT, FORMAT);
    let target = renderer.target(&TargetOptions::for_texture(&texture)).unwrap();

    host.texture(0, 0, FORMAT);
    assert_eq!(errors.load(Ordering::Relaxed), 1);
    submit(&renderer, &target, &texture).unwrap();

    host.device.destroy();
    assert_fails(submit(&renderer, &target, &texture), ErrorKind::DeviceLost, "lost");
    _ = host.device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!([&errors, &losses].map(|count| count.load(Ordering::Relaxed)), [1, 1]);

    assert_fails(renderer.recover(Backend::Gpu, None), ErrorKind::InvalidArgument, "recover_on_wgpu");
    let host = WgpuHost::shared();
    renderer.recover_on_wgpu(WgpuDevice::new(&host.device, &host.queue)).unwrap();
    let texture = host.texture(WIDTH, HEIGHT, FORMAT);
    submit(&renderer, &target, &texture).unwrap();
    host.read(&texture).assert_is(&plainly_on_cpu(&drawing()), "on a new device");
}

#[test]
fn waiting_for_a_frame_of_a_lost_device_fails() {
    for polls in [false, true] {
        let host = WgpuHost::open(|_| {});
        let renderer = host.new_renderer().unwrap();
        let texture = host.texture(WIDTH, HEIGHT, FORMAT);
        let target = renderer.target(&TargetOptions::for_texture(&texture)).unwrap();
        submit(&renderer, &target, &texture).unwrap();
        host.device.destroy();
        _ = host.device.poll(wgpu::PollType::wait_indefinitely());
        let result = if polls { renderer.poll(1).map(drop) } else { renderer.wait(1, None) };
        assert_fails(result, ErrorKind::DeviceLost, "lost");
    }
}
