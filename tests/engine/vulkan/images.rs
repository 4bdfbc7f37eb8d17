//! Images that come from the host's.

use super::*;

fn showing(renderer: &Renderer, image: &Image) -> Canvas {
    let mut canvas = renderer.canvas(&CanvasOptions::new(SIZE.0, 200)).unwrap();
    // At its own size, at two reductions, and so small that rows are summed first.
    for [x0, y0, x1, y1] in [[0, 0, 301, 83], [0, 90, 120, 130], [130, 90, 160, 170], [170, 90, 173, 92]] {
        let (mut scene, bounds) = (Scene::new(), Rect::new(x0, y0, x1, y1).into());
        scene.draw_image(image, bounds, Sampling::Bilinear, Affine::IDENTITY).unwrap();
        canvas.add(&scene, Affine::IDENTITY, None).unwrap();
    }
    canvas
}

#[test]
fn it_shows_and_damages_as_an_image_in_host_memory_does() {
    let host = Host::new(false);
    let gpu = host.renderer();
    for (format, order, alpha) in [
        (Format::R8G8B8A8_SRGB, PixelFormat::Rgba8, AlphaMode::Premultiplied),
        (Format::B8G8R8A8_UNORM, PixelFormat::Bgra8, AlphaMode::Straight),
        (Format::B8G8R8A8_SRGB, PixelFormat::Bgra8, AlphaMode::Opaque),
    ] {
        let mut random = fastrand::Rng::with_seed(3);
        let mut bytes = vec![0; (4 * SIZE.0 * SIZE.1) as usize];
        let source = host.image(SIZE, format, &bytes);
        let on_gpu = gpu.vulkan_image(SIZE.0, SIZE.1, format, alpha).unwrap();
        let in_memory = Image::new(SIZE.0, SIZE.1, ImageData::new(&bytes, alpha)).unwrap();
        let mut canvases = [showing(&gpu, &on_gpu), showing(renderer(Backend::Cpu), &in_memory)];
        for rect in [Rect::new(0, 0, 301, 83), Rect::new(40, 9, 77, 30), Rect::new(300, 82, 301, 83)] {
            random.fill(&mut bytes);
            source.write(&bytes);
            let id = gpu.update_vulkan_image(&on_gpu, Some(&[rect]), source.lend()).unwrap();
            // From here on the host's image is its own again.
            gpu.wait(id, None).unwrap();
            source.write(&noise(SIZE, 0).bytes);
            let mut data = ImageData::new(&bytes[4 * (rect.y0 * SIZE.0 as i32 + rect.x0) as usize..], alpha);
            (data.stride, data.format) = (4 * SIZE.0 as usize, order);
            in_memory.update(Some(rect), data).unwrap();
            let frames = canvases.each_mut().map(render);
            assert_eq!(frames[0].damage(), frames[1].damage());
            Picture::of(canvases[0].target()).assert_is(&Picture::of(canvases[1].target()), "a vulkan image");
        }
        gpu.trim().unwrap();
        canvases[0].target().invalidate(None);
        render(&mut canvases[0]);
        Picture::of(canvases[0].target()).assert_is(&Picture::of(canvases[1].target()), "after a trim");
    }
    gpu.trim().unwrap();
    assert_eq!(gpu.metrics().physical_total_bytes, 0);
}

#[test]
fn a_float_image_is_read_as_linear_light() {
    let host = Host::new(false);
    let (gpu, format) = (host.renderer(), Format::R16G16B16A16_SFLOAT);
    // 2, 0.25, 0 and 0.5. Straight, the green is 0.5, which is 187.5 in sRGB.
    let source = host.image(SIZE, format, &half_pixels([0x4000, 0x3400, 0, 0x3800], SIZE));
    let image = gpu.vulkan_image(SIZE.0, SIZE.1, format, AlphaMode::Premultiplied).unwrap();
    gpu.update_vulkan_image(&image, None, source.lend()).unwrap();
    let mut canvas = showing(&gpu, &image);
    render(&mut canvas);
    assert_eq!(Picture::of(canvas.target()).at(50, 50), [128, 94, 0, 128]);
}

#[test]
fn only_its_renderer_can_read_it_and_it_may_outlive_the_device() {
    let host = Host::new(false);
    let (gpu, format) = (host.renderer(), Format::R8G8B8A8_UNORM);
    let (bytes, alpha) = (noise(SIZE, 0).bytes, AlphaMode::Opaque);
    let (source, image) =
        (host.image(SIZE, format, &bytes), gpu.vulkan_image(SIZE.0, SIZE.1, format, alpha).unwrap());
    let mut scene = Scene::new();
    scene.draw_image(&image, Bounds::new(0.0, 0.0, 9.0, 9.0), Sampling::Nearest, Affine::IDENTITY).unwrap();
    let in_memory = Image::new(SIZE.0, SIZE.1, ImageData::new(&bytes, alpha)).unwrap();
    assert_fails(
        gpu.update_vulkan_image(&in_memory, None, source.lend()),
        ErrorKind::InvalidArgument,
        "host memory",
    );
    assert_fails(
        host.renderer().update_vulkan_image(&image, None, source.lend()),
        ErrorKind::WrongOwner,
        "image",
    );
    drop((gpu, source));
    drop(host);
    assert_fails(
        image.update(None, ImageData::new(&bytes, alpha)),
        ErrorKind::InvalidArgument,
        "Vulkan image",
    );
    assert_fails(scene.to_bytes(), ErrorKind::Unsupported, "Vulkan image");
    for backend in BACKENDS {
        assert_fails(
            try_paint(renderer(backend), &scene, 9, 9, Color::BLACK),
            ErrorKind::Unsupported,
            "Vulkan image",
        );
    }
}
