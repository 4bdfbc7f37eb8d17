//! Encoded paints, meshes, layers and filters, against docs/format.md.

use touchup::*;

use crate::encoding::{
    assert_refused, check_corruptions, count_of, doubles, file, record, skew_last_instance,
};
use crate::support::random::Random;
use crate::support::rich::Bitmap;
use crate::support::*;

/// Has every record and option of paints, meshes, layers and filters. Never rewrite it.
const EFFECTS: &[u8] = include_bytes!("../fixtures/effects.scene");

/// Each cell is 4 px square, in rows of 8. These are the colours at their pixel (2, 2), over white.
const CELLS: [[u8; 3]; 15] = [
    // Gradients from red to blue. The linear one is moved by a pixel, and the sweep turns a quarter.
    [159, 0, 96],
    [210, 0, 45],
    [128, 0, 128],
    // The second of an image's two pixels; a pattern of green; the middle of a faint box shadow.
    [0, 255, 255],
    [0, 255, 0],
    [204, 204, 204],
    // An aliased triangle through the pixel's middle; a yellow triangle with the image.
    [0, 0, 0],
    [0, 255, 0],
    // Cyan multiplied onto yellow; black through a mask of green; white inverted by half, as a backdrop.
    [0, 255, 0],
    [73, 73, 73],
    [128, 128, 128],
    // Cyan's difference from nothing; a red shadow from the cell after; its black square.
    [0, 255, 255],
    [255, 0, 0],
    [0, 0, 0],
    // Half of a blue flood, plus half of the layer's red.
    [128, 0, 128],
];

#[test]
fn the_sample_draws_its_cells() {
    let scene = Scene::from_bytes(EFFECTS).unwrap();
    for backend in BACKENDS {
        let picture = paint(renderer(backend), &scene, 32, 8, Color::WHITE);
        for (index, expected) in (0..).zip(CELLS) {
            let actual = picture.at(index % 8 * 4 + 2, index / 8 * 4 + 2);
            let is_near =
                actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= 1);
            assert!(is_near, "cell {index} is {actual:?}, not {expected:?}");
        }
    }
    assert!(scene.to_bytes().unwrap() == EFFECTS);
}

#[test]
fn every_truncation_is_refused() {
    for length in 1..EFFECTS.len() {
        assert_refused(&EFFECTS[..length], ErrorKind::InvalidData, "cut short");
    }
}

#[test]
fn every_corruption_is_refused_or_renders() {
    check_corruptions(EFFECTS);
}

#[test]
fn a_round_trip_keeps_the_pixels_and_the_bytes() {
    for seed in 0..setting("FRAMES", 150) {
        let mut random = Random::new(seed, 90.0);
        random.images = random.bitmaps().iter().map(Bitmap::image).collect();
        let mut scene = random.scene();
        scene.set_tag(seed % 3);
        random.draw(&mut scene, 2);
        let bytes = scene.to_bytes().unwrap();
        let copy = Scene::from_bytes(&bytes).unwrap();
        assert!(copy.to_bytes().unwrap() == bytes, "seed {seed}");
        assert_eq!(copy.bounds(), scene.bounds(), "seed {seed}");
        for &backend in &BACKENDS[..if seed % 25 == 0 { 2 } else { 1 }] {
            let [original, decoded] =
                [&scene, &copy].map(|scene| paint(renderer(backend), scene, 90, 90, Color::WHITE));
            decoded.assert_is(&original, &format!("the rich round trip of seed {seed}"));
        }
    }
}

#[test]
fn equal_images_shaders_meshes_and_filters_are_stored_once() {
    let mut scene = Scene::new();
    for _ in 0..3 {
        let image = Image::new(1, 1, ImageData::new(&[1, 2, 3, 4], AlphaMode::Straight)).unwrap();
        let vertex = |(x, y)| Vertex { position: Point::new(x, y), color: Color::WHITE, uv: Point::ZERO };
        let vertices = [(0.0, 0.0), (4.0, 0.0), (0.0, 4.0)].map(vertex).to_vec();
        let mesh = Mesh::new(vertices, vec![0, 1, 2], Some((&image, Tiling::default()))).unwrap();
        scene.push_layer(Layer::filtered(Filter::blur(1.0).unwrap())).unwrap();
        scene.draw_mesh(&mesh, Affine::IDENTITY).unwrap();
        scene
            .draw_image(&image, Bounds::new(0.0, 0.0, 4.0, 4.0), Sampling::Nearest, Affine::IDENTITY)
            .unwrap();
        scene.pop_layer().unwrap();
    }
    let bytes = scene.to_bytes().unwrap();
    let counts = ["IMAG", "SHAD", "MESH", "FILT", "TRIS"].map(|tag| count_of(tag, &bytes));
    assert_eq!(counts, [1, 1, 1, 1, 3]);
}

#[test]
fn an_image_is_stored_as_it_is_at_the_time() {
    let data = |pixel| ImageData::new(pixel, AlphaMode::Straight);
    let (image, mut scene) = (Image::new(1, 1, data(&[255, 0, 0, 255])).unwrap(), Scene::new());
    scene.draw_image(&image, Bounds::new(0.0, 0.0, 1.0, 1.0), Sampling::Nearest, Affine::IDENTITY).unwrap();
    image.update(None, data(&[0, 255, 0, 255])).unwrap();
    let copy = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    image.update(None, data(&[0, 0, 255, 255])).unwrap();
    assert_eq!(paint(renderer(Backend::Cpu), &copy, 1, 1, Color::WHITE).at(0, 0), [0, 255, 0, 255]);
}

#[test]
fn patterns_and_masks_make_the_trip_at_the_deepest_nesting() {
    let square = rect_path(0.0, 0.0, 4.0, 4.0);
    let in_pattern = |inner: &Scene, outer: &mut Scene| {
        let paint = Paint::pattern(inner, Bounds::new(0.0, 0.0, 4.0, 4.0), Tiling::default())?;
        outer.fill(&square, paint, FillRule::NonZero, Affine::IDENTITY)
    };
    let in_mask = |inner: &Scene, outer: &mut Scene| {
        let mut layer = Layer::default();
        layer.mask = Some(Mask::new(inner, MaskMode::Alpha));
        outer.push_layer(layer).map(|()| fill(outer, &square, Color::BLACK))
    };
    for wrap in [&in_pattern as &dyn Fn(&Scene, &mut Scene) -> Result<()>, &in_mask] {
        let mut scene = filled(&square, Color::BLACK);
        for _ in 0..limits::MAX_NESTING {
            let inner = std::mem::take(&mut scene);
            wrap(&inner, &mut scene).unwrap();
        }
        let bytes = scene.to_bytes().unwrap();
        assert!(Scene::from_bytes(&bytes).unwrap().to_bytes().unwrap() == bytes);
        assert_fails(wrap(&scene, &mut Scene::new()), ErrorKind::LimitExceeded, "513 deep");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let shader = |tag, fields: &[&[u8]]| record("SHAD", &[&record(tag, fields)]);
    let filter = |tag, fields: &[&[u8]]| record("FILT", &[&1u32.to_le_bytes(), &record(tag, fields)]);
    let cases = [
        (record("IMAG", &[&[0xff; 8]]), "cut short"),
        (record("IMAG", &[&[0; 8]]), "width is 0"),
        (shader("news", &[]), "unknown source \"news\""),
        (shader("line", &[&[0; 37]]), "stops is empty"),
        (shader("imag", &[&[0; 7]]), "image 0, which no earlier"),
        (shader("patt", &[&[0; 39]]), "scene 0, which no earlier"),
        (shader("boxs", &[&[0; 48]]), "no blur"),
        (record("MESH", &[&[0, 0, 0, 0, 3], &[0; 15]]), "there are 0 vertices"),
        (filter("news", &[]), "unknown primitive \"news\""),
        (filter("offs", &[&[2], &[0; 19]]), "does not come before it"),
        (filter("blur", &[&[0; 4], &doubles(&[-1.0, 0.0])]), "sigma is -1"),
        (record("PUSH", &[&record("blnd", &[&[29]])]), "unknown blend mode 29"),
    ];
    for (record, cause) in cases {
        assert_refused(&file(&[record]), ErrorKind::InvalidData, cause);
    }
    assert_refused(&file(&[record("FILT", &[&[0xff; 4]])]), ErrorKind::LimitExceeded, "the limit is 256");
}

#[test]
fn filters_and_masks_count_towards_the_measuring() {
    let step = FilterNode::from(Primitive::Offset { input: FilterInput::Source, offset: [1.0; 2] });
    let long = Path::polyline((0..9000).map(|at| Point::new(at.into(), (at % 2).into())).collect(), true);
    let mut masked = Layer::default();
    masked.mask = Some(Mask::new(&filled(&long.unwrap(), Color::BLACK), MaskMode::Alpha));
    for layer in [masked, Layer::filtered(Filter::new(vec![step; 256], None).unwrap())] {
        let mut scene = Scene::new();
        scene.push_layer(layer).unwrap();
        fill(&mut scene, &rect_path(0.0, 0.0, 4.0, 4.0), Color::BLACK);
        for _ in 0..17 {
            let copy = Instance { transform: Affine::IDENTITY, color: Color::WHITE };
            let inner = std::mem::take(&mut scene);
            scene.draw_scene_instances(&inner, vec![copy; 2]).unwrap();
        }
        let bytes = scene.to_bytes().unwrap();
        Scene::from_bytes(&bytes).unwrap();
        assert_refused(&skew_last_instance(bytes), ErrorKind::LimitExceeded, "strokes or rotates");
    }
}
