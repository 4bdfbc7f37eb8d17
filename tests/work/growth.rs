//! Costs that must not grow faster than the job.

use touchup::*;

use crate::allocator::count_bytes;

#[test]
fn updating_a_small_image_takes_little_memory() {
    let pixels = ImageData::new(&[7; 8 * 8 * 4], AlphaMode::Premultiplied);
    let image = Image::new(8, 8, pixels).unwrap();
    let bytes = count_bytes(|| image.update(None, pixels).unwrap());
    assert!(bytes < 2048, "{bytes} bytes");
}

fn canvas(side: u32) -> Canvas {
    let mut options = RendererOptions::new(Backend::Cpu);
    options.threads = 1;
    // Rasters are then evicted to make room, instead of the buffer growing.
    options.host_cache_budget = 1;
    Renderer::new(&options).unwrap().canvas(&CanvasOptions::new(side, side)).unwrap()
}

fn square() -> Path {
    Path::rect(Bounds::new(0.0, 0.0, 8.0, 8.0)).unwrap()
}

fn render(canvas: &mut Canvas) {
    canvas.render(None, RenderOptions::default(), &mut Frame::default()).unwrap();
}

/// Lists of what lies under a backdrop, and of what can be evicted, are allocated. So bytes show how long those are.
#[track_caller]
fn assert_linear(bytes: impl Fn(u32) -> usize) {
    let (usual, large) = (bytes(100), bytes(1000));
    assert!(large < 25 * usual, "{usual} bytes, and {large} for ten times as many");
}

#[test]
fn overlapping_backdrops_take_linear_work() {
    let mut pane = Layer::clipped(Clip::new(square()));
    pane.backdrop = Some(Filter::blur(0.5).unwrap());
    let mut scene = Scene::new();
    scene.push_layer(pane).unwrap();
    scene.fill(&square(), Color::rgba8(9, 90, 200, 30), FillRule::NonZero, Affine::IDENTITY).unwrap();
    scene.pop_layer().unwrap();
    // In the second case each lies in a window of its own, whose clip needs a layer.
    for has_windows in [false, true] {
        assert_linear(|count| {
            let mut canvas = canvas(32);
            let chunks: Vec<_> = (0..count)
                .map(|index| {
                    canvas.add(&scene, Affine::translate((f64::from(index % 5), 3.0)), None).unwrap()
                })
                .collect();
            for &chunk in chunks.iter().filter(|_| has_windows) {
                canvas
                    .set_clip(chunk, Some(Clip::new(Path::circle(Point::new(4.0, 4.0), 5.0).unwrap())))
                    .unwrap();
            }
            render(&mut canvas);
            canvas.set_visible(chunks[0], false).unwrap();
            count_bytes(|| render(&mut canvas))
        });
    }
}

#[test]
fn replacing_the_pixels_of_many_filtered_chunks_takes_linear_work() {
    let mut dot = Scene::new();
    dot.fill(&square(), Color::BLACK, FillRule::NonZero, Affine::IDENTITY).unwrap();
    assert_linear(|count| {
        let mut canvas = canvas(512);
        let place = |index: u32| Affine::translate((f64::from(index % 50 * 10), f64::from(index / 50 * 10)));
        let chunks: Vec<_> = (0..count).map(|index| canvas.add(&dot, place(index), None).unwrap()).collect();
        let mut frame = |round: u32| {
            for (index, &chunk) in (0..).zip(&chunks) {
                let sigma = 0.4 + f64::from(round * count + index) / 1e6;
                canvas.set_filter(chunk, Some(Filter::blur(sigma).unwrap())).unwrap();
            }
            render(&mut canvas);
        };
        count_bytes(|| (0..8).for_each(&mut frame))
    });
}

#[test]
fn many_chunks_that_blend_take_linear_work() {
    let mut dot = Scene::new();
    dot.fill(&square(), Color::BLACK, FillRule::NonZero, Affine::IDENTITY).unwrap();
    assert_linear(|count| {
        let mut canvas = canvas(512);
        for index in 0..count {
            let place = Affine::translate((f64::from(index % 50 * 10), f64::from(index / 50 * 10)));
            let chunk = canvas.add(&dot, place, None).unwrap();
            canvas.set_blend(chunk, BlendMode::Multiply).unwrap();
        }
        count_bytes(|| render(&mut canvas))
    });
}
