//! Queries, combined paths and documents through the Rust API. The Python tests compare them with pixels and with other readers.

use touchup::plain::{Ink, Item};
use touchup::*;

use crate::support::*;

fn square() -> Scene {
    filled(&rect_path(0.0, 0.0, 20.0, 20.0), Color::BLACK)
}

#[test]
fn an_area_finds_the_ink_that_an_eraser_has_left() {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(64, 64)).unwrap();
    let ink = canvas.add(&square(), Affine::IDENTITY, None).unwrap();
    let eraser = canvas.add(&square(), Affine::translate((10.0, 0.0)), None).unwrap();
    canvas.set_blend(eraser, BlendMode::DestinationOut).unwrap();
    let found =
        |x0, x1, contained| canvas.chunks_in(None, &rect_path(x0, -1.0, x1, 21.0), contained).unwrap();
    assert_eq!(found(11.0, 40.0, false), []);
    assert_eq!(found(9.0, 40.0, false), [ink]);
    assert_eq!(found(-1.0, 11.0, true), [ink]);
    assert_eq!(found(-1.0, 9.0, true), []);
    assert_eq!(canvas.hit_test_all(None, Point::new(15.0, 5.0), 0.0).unwrap(), []);
}

#[test]
fn an_intersection_of_boxes_is_their_overlap() {
    let both = rect_path(0.0, 0.0, 20.0, 20.0).intersection(&rect_path(5.0, 8.0, 30.0, 30.0)).unwrap();
    assert_eq!(both.bounds(), Some(Bounds::new(5.0, 8.0, 20.0, 20.0)));
}

#[test]
fn a_walk_gives_each_copy_in_the_scenes_coordinates() {
    let mut scene = Scene::new();
    scene.draw_scene(&square(), Affine::translate((5.0, 7.0))).unwrap();
    let page = scene.walk(&DocumentOptions::default()).unwrap();
    let [Item::Shape(shape)] = &page.items[..] else { panic!("{page:?}") };
    assert_eq!(shape.path.bounds(), Some(Bounds::new(5.0, 7.0, 25.0, 27.0)));
    assert!(matches!(shape.ink, Ink::Color(Color::BLACK)));
}

#[test]
#[cfg(feature = "export")]
fn a_blur_becomes_an_image_only_in_pdf() {
    let (mut scene, options) = (Scene::new(), DocumentOptions::default());
    scene.push_layer(Layer::filtered(Filter::blur(2.0).unwrap())).unwrap();
    scene.draw_scene(&square(), Affine::IDENTITY).unwrap();
    assert_eq!(Document::svg(&scene, &options).unwrap().rasterized, []);
    let pdf = Document::pdf(&[square(), scene], &options).unwrap();
    assert_eq!(
        Vec::from_iter(pdf.rasterized.iter().map(|part| (part.page, part.cause))),
        [(1, RasterCause::Filter)]
    );
}
