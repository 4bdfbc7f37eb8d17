//! However much lies in one tile, all of it is drawn. lavapipe cuts long loops short.

use touchup::*;

use crate::support::*;

/// Black in the top left quarter, however often that is drawn, and then red over the right half.
fn check(what: &str, mut scene: Scene) {
    fill(&mut scene, &rect_path(8.0, 0.0, 16.0, 16.0), Color::rgba8(255, 0, 0, 255));
    let mut options = RendererOptions::new(Backend::Gpu);
    options.threads = 1;
    let renderer = Renderer::new(&options).unwrap();
    renderer.set_route(Route::OpaquePrune, RouteMode::Off);
    for mode in [RouteMode::Off, RouteMode::On] {
        renderer.set_route(Route::Ppt8, mode);
        let picture = paint(&renderer, &scene, 16, 16, Color::WHITE);
        let found = [(4, 4), (12, 4), (4, 15)].map(|(x, y)| picture.at(x, y));
        assert_eq!(found, [[0, 0, 0, 255], [255, 0, 0, 255], [255; 4]], "{what}");
    }
}

#[test]
fn many_draws() {
    let circle = Path::ellipse(Point::new(4.0, 4.0), 4.0, 4.0).unwrap();
    for count in [500, 1600, 20_000] {
        for (name, path) in [("pixels", &rect_path(4.0, 4.0, 5.0, 5.0)), ("circles", &circle)] {
            let mut scene = Scene::new();
            (0..count).for_each(|_| fill(&mut scene, path, Color::BLACK));
            check(&format!("{count} {name}"), scene);
        }
    }
}

#[test]
fn many_lines() {
    for turns in [4000, 25_000] {
        let square = [(0.5, 0.5), (7.5, 0.5), (7.5, 14.5), (0.5, 14.5)].map(Point::from);
        let path = Path::polyline(square.repeat(turns), true).unwrap();
        check(&format!("{turns} turns"), filled(&path, Color::BLACK));
    }
}
