//! Premultiplied colour above its alpha adds light.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const GREY: Color = Color::rgba8(128, 128, 128, 255);

/// One pixel has no alpha, one has some, and one passes white over grey.
const PIXELS: [[u8; 4]; 3] = [[0, 0, 102, 0], [90, 20, 0, 40], [250, 0, 0, 10]];

fn expected(pixel: [u8; 4]) -> Rgba {
    over(pixel.map(|byte| f64::from(byte) / 255.0), rgba(GREY)).map(|value| value.min(1.0))
}

fn glow(pixel: [u8; 4], sampling: Sampling, scale: f64) -> Scene {
    let paint = Paint::image(&image_of(4, 4, |_, _| pixel), Tiling::new(Extend::Pad, sampling));
    boxed(ALL, paint.transformed(Affine::scale(scale)).unwrap())
}

#[test]
fn an_image_adds_light_however_it_is_sampled() {
    for pixel in PIXELS {
        for (sampling, scale) in [
            (Sampling::Nearest, 1.0),
            (Sampling::Bilinear, 2.5),
            (Sampling::Bilinear, 0.3),
            (Sampling::Bicubic, 2.5),
        ] {
            let scene = layered(&boxed(ALL, GREY), &glow(pixel, sampling, scale), |_| {});
            check(&scene, 1, &format!("{pixel:?} by {sampling:?}"), |_| expected(pixel));
        }
    }
}

#[test]
fn light_passes_through_layers_and_blurs() {
    for pixel in PIXELS {
        let content = placed(&glow(pixel, Sampling::Nearest, 1.0), Affine::scale_about(3.0, (32.0, 32.0)));
        let isolated = layered(&boxed(ALL, GREY), &content, |layer| layer.is_isolated = true);
        check(&isolated, 1, "an isolated layer", |_| expected(pixel));
        let blurred = layered(&boxed(ALL, GREY), &content, |layer| layer.filter = Filter::blur(2.0).ok());
        check(&blurred, 1, "a blur", |_| expected(pixel));
    }
}

#[test]
fn a_premultiplied_vertex_adds_light() {
    for pixel @ [r, g, b, a] in PIXELS {
        let vertex =
            |at: (f64, f64)| Vertex { position: at.into(), color: Color::rgba8(r, g, b, a), uv: Point::ZERO };
        let vertices = [(0.0, 0.0), (200.0, 0.0), (0.0, 200.0)].map(vertex).to_vec();
        let mut scene = boxed(ALL, GREY);
        scene
            .draw_mesh(&Mesh::premultiplied(vertices, vec![0, 1, 2], None).unwrap(), Affine::IDENTITY)
            .unwrap();
        check(&scene, 1, "a triangle", |_| expected(pixel));
        check(&Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap(), 1, "a stored one", |_| {
            expected(pixel)
        });
    }
}

#[test]
fn a_float_frame_adds_the_same_light() {
    let mut options = TargetOptions::new(64, 64);
    options.format = PixelFormat::Rgba16Float;
    for (backend, pixel) in
        BACKENDS.into_iter().flat_map(|backend| [(backend, PIXELS[0]), (backend, PIXELS[1])])
    {
        let (renderer, mut bytes) = (renderer(backend), vec![0; 8 * 64 * 64]);
        let target = renderer.target(&options).unwrap();
        let scene = glow(pixel, Sampling::Bilinear, 2.5);
        renderer
            .submit(&scene, &target, None, GREY, RenderOptions::default(), &mut Frame::default())
            .unwrap();
        target.read(None, Pixels::new(&mut bytes, 0)).unwrap();
        let actual = spaces::unpacked(&bytes[..8], options.format).map(spaces::light_to_srgb);
        assert!(
            (0..4).all(|at| (actual[at] - expected(pixel)[at]).abs() < 0.003),
            "{actual:?} for {pixel:?}"
        );
    }
}

#[test]
fn a_premultiplied_target_keeps_light_and_a_straight_one_drops_it() {
    for backend in BACKENDS {
        for (alpha, wanted) in
            [(AlphaMode::Premultiplied, [90, 20, 0, 40]), (AlphaMode::Straight, [255, 128, 0, 40])]
        {
            let mut options = TargetOptions::new(64, 64);
            options.alpha = alpha;
            let (renderer, scene) = (renderer(backend), glow(PIXELS[1], Sampling::Nearest, 1.0));
            let target = renderer.target(&options).unwrap();
            renderer
                .submit(
                    &scene,
                    &target,
                    None,
                    Color::TRANSPARENT,
                    RenderOptions::default(),
                    &mut Frame::default(),
                )
                .unwrap();
            Picture::of(&target).assert_is(&Picture::filled(64, 64, wanted), "light");
        }
    }
}
