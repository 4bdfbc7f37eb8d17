//! An image that reads a host's buffer shows what a copy would, and lets go of the buffer when it says.

use std::sync::Arc;

use touchup::*;

use crate::support::random::Random;
use crate::support::*;

fn showing(image: &Image, sampling: Sampling, transform: Affine) -> Scene {
    let (mut scene, bounds) =
        (Scene::new(), Bounds::new(0.0, 0.0, image.width().into(), image.height().into()));
    scene.draw_image(image, bounds, sampling, transform).unwrap();
    scene
}

#[test]
fn every_layout_looks_as_its_copy_does() {
    let mut random = Random::new(150, 60.0);
    let transforms = [1.0, 1.6, 0.7, 0.5, 0.3].map(Affine::scale).into_iter().chain([Affine::rotate(0.3)]);
    for alpha in [AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::Opaque] {
        for (format, stride) in [(PixelFormat::Rgba8, 4 * 76), (PixelFormat::Bgra8, 4 * 76 + 5)] {
            let bytes: Arc<Vec<u8>> = Arc::new((0..stride * 20).map(|_| random.rng.u8(..)).collect());
            let (mut data, mut buffer) =
                (ImageData::new(&bytes, alpha), ImageBuffer::new(bytes.clone(), alpha));
            (data.format, data.stride, buffer.format, buffer.stride) = (format, stride, format, stride);
            let (copy, lent) =
                (Image::new(76, 20, data).unwrap(), Image::from_buffer(76, 20, buffer).unwrap());
            for transform in transforms.clone() {
                let sampling = random.pick(&[Sampling::Bilinear, Sampling::Bilinear, Sampling::Bicubic]);
                let expected =
                    paint(renderer(Backend::Cpu), &showing(&copy, sampling, transform), 90, 40, Color::WHITE);
                let scene = showing(&lent, sampling, transform);
                let stored = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
                for (backend, scene) in
                    [(Backend::Cpu, &scene), (Backend::Gpu, &scene), (Backend::Cpu, &stored)]
                {
                    let what = format!("{backend:?} {format:?} {alpha:?} {transform:?}");
                    paint(renderer(backend), scene, 90, 40, Color::WHITE).assert_is(&expected, &what);
                }
            }
        }
    }
}

/// Damage may be a pixel wider than what changed.
fn assert_damage_near(frame: &touchup::Frame, changed: Rect) {
    let &[damage] = frame.damage() else { panic!("{:?} is not one box", frame.damage()) };
    let widest = Rect::new(changed.x0 - 1, changed.y0 - 1, changed.x1 + 1, changed.y1 + 1);
    assert_eq!((damage.intersect(changed), damage.intersect(widest)), (changed, damage));
}

#[test]
fn a_buffer_is_free_once_another_takes_its_place() {
    for backend in BACKENDS {
        let buffers = [10u8, 20, 30].map(|red| Arc::new([red, 0, 0, 255].repeat(64)));
        let lend = |index: usize| ImageBuffer::new(buffers[index].clone(), AlphaMode::Opaque);
        let lent = || buffers.each_ref().map(|buffer| Arc::strong_count(buffer) > 1);
        let image = Image::from_buffer(8, 8, lend(0)).unwrap();
        let mut canvas = tuning::canvas_of(
            renderer(backend),
            16,
            16,
            &showing(&image, Sampling::Nearest, Affine::IDENTITY),
        );
        render(&mut canvas);

        image.set_buffer(lend(1), None).unwrap();
        assert_eq!(
            (render(&mut canvas).damage(), lent()),
            (&[Rect::new(0, 0, 8, 8)][..], [false, true, false])
        );
        image.invalidate(Some(&[Rect::new(6, 2, 99, 3)])).unwrap();
        assert_damage_near(&render(&mut canvas), Rect::new(6, 2, 8, 3));

        assert_fails(
            image.set_buffer(ImageBuffer::new(Arc::new([0; 255]), AlphaMode::Opaque), None),
            ErrorKind::BufferTooSmall,
            256,
        );
        image
            .update(Some(Rect::new(0, 0, 1, 1)), ImageData::new(&[1, 2, 3, 255], AlphaMode::Straight))
            .unwrap();
        assert_damage_near(&render(&mut canvas), Rect::new(0, 0, 1, 1));
        assert_eq!(lent(), [false; 3]);
        assert_fails(image.invalidate(None), ErrorKind::InvalidArgument, "no buffer");

        image.set_buffer(lend(2), None).unwrap();
        image.release_buffer().unwrap();
        render(&mut canvas);
        assert_eq!((Picture::of(canvas.target()).at(7, 7), lent()), ([30, 0, 0, 255], [false; 3]));
    }
}

#[test]
fn a_pixel_in_the_opaque_region_shows_over_black() {
    let image =
        Image::new(2, 1, ImageData::new(&[200, 100, 0, 102, 200, 100, 0, 102], AlphaMode::Straight)).unwrap();
    image.set_opaque_region(&[Rect::new(-5, 0, 1, 9)]).unwrap();
    for backend in BACKENDS {
        let picture = paint(
            renderer(backend),
            &showing(&image, Sampling::Nearest, Affine::IDENTITY),
            2,
            1,
            Color::WHITE,
        );
        assert_eq!([picture.at(0, 0), picture.at(1, 0)], [[80, 40, 0, 255], [233, 193, 153, 255]]);
    }
    assert_fails(image.set_opaque_region(&[Rect::default(); 65]), ErrorKind::LimitExceeded, 64);
}
