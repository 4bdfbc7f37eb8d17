//! Filters that turn with their layer, and the primitives beyond blurs and blends, against "Filter Effects".

use std::array::from_fn;
use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use touchup::FilterInput::{Node, Source};
use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const BOX: [f64; 4] = [20.0, 16.0, 44.0, 40.0];

fn through(content: &Scene, primitives: impl IntoIterator<Item = Primitive>) -> Scene {
    let nodes = primitives.into_iter().map(FilterNode::from).collect();
    filtered(content, Filter::new(nodes, Some(Bounds::new(0.0, 0.0, 64.0, 64.0))).unwrap())
}

fn speck(x: i32, y: i32) -> [u8; 4] {
    let hash = |salt: i32| ((x * 7919 + y * 104_729 + salt).wrapping_mul(0x2c1b_3c6d) >> 13) as u8;
    let alpha = hash(3) | 128;
    [hash(0).min(alpha), hash(1).min(alpha), hash(2).min(alpha), alpha]
}

/// A scene of pixels that all differ, and the colour at a point of it.
fn specks() -> (Scene, impl Fn(f64, f64) -> Rgba) {
    let image = image_of(64, 64, |x, y| speck(x as i32, y as i32));
    let color = |x: f64, y: f64| match is_in(ALL, Point::new(x, y)) {
        true => speck(x as i32, y as i32).map(|level| f64::from(level) / 255.0),
        false => CLEAR,
    };
    (boxed(ALL, Paint::image(&image, Tiling::default())), color)
}

#[test]
fn morphology_takes_the_least_or_the_greatest_of_each_channel() {
    let (scene, color) = specks();
    for [across, down] in [[1, 1], [3, 0], [2, 7], [19, 1]] {
        let radius = [across, down].map(f64::from);
        let window = |at: Point| {
            let offsets = (-across..=across).flat_map(move |x| (-down..=down).map(move |y| (x, y)));
            offsets.map(move |(x, y)| at + (f64::from(x), f64::from(y))).map(|at| color(at.x, at.y))
        };
        check(&through(&scene, [Primitive::Dilate { input: Source, radius }]), 0, "dilate", |at| -> Rgba {
            from_fn(|channel| window(at).map(|pixel| pixel[channel]).fold(0.0, f64::max))
        });
        check(&through(&scene, [Primitive::Erode { input: Source, radius }]), 0, "erode", |at| -> Rgba {
            from_fn(|channel| window(at).map(|pixel| pixel[channel]).fold(1.0, f64::min))
        });
    }
}

#[test]
fn a_convolution_weighs_neighbours_with_its_kernel_turned_round() {
    let ((scene, color), kernel) = (specks(), [1.0, 2.0, 0.0, -1.0, 4.0, 3.0]);
    for edges in [EdgeMode::Duplicate, EdgeMode::Wrap, EdgeMode::None] {
        let mut convolution = Convolution::new([3, 2], kernel.to_vec());
        (convolution.edges, convolution.target) = (edges, [2, 0]);
        let inside = |value: f64| match edges {
            EdgeMode::Duplicate => value.clamp(0.5, 63.5),
            EdgeMode::Wrap => value.rem_euclid(64.0),
            _ => value,
        };
        check(&through(&scene, [Primitive::Convolve { input: Source, convolution }]), 1, "convolve", |at| {
            let term = |index: u8, channel: usize| {
                let (x, y) = (at.x - 2.0 + f64::from(index % 3), at.y + f64::from(index / 3));
                color(inside(x), inside(y))[channel] * f64::from(kernel[5 - usize::from(index)])
            };
            let sums: Rgba = from_fn(|channel| (0..6).map(|index| term(index, channel)).sum::<f64>() / 9.0);
            sums.map(|sum| sum.clamp(0.0, sums[3].clamp(0.0, 1.0)))
        });
    }
}

#[test]
fn transfer_functions_take_straight_channels() {
    let (scene, color) = specks();
    let functions = Arc::new([
        TransferFunction::Table(vec![1.0, 0.0, 0.5]),
        TransferFunction::Discrete(vec![0.2, 0.9]),
        TransferFunction::Gamma { amplitude: 0.8, exponent: 2.0, offset: 0.1 },
        TransferFunction::Identity,
    ]);
    check(&through(&scene, [Primitive::Transfer { input: Source, functions }]), 1, "transfer", |at| {
        let [r, g, b, a] = straight(color(at.x, at.y));
        let red = if r < 0.5 { 1.0 - 2.0 * r } else { r - 0.5 };
        (g != 0.5).then(|| premultiplied([red, if g < 0.5 { 0.2 } else { 0.9 }, 0.8 * b * b + 0.1, a]))
    });
}

#[test]
fn noise_is_neutral_on_its_lattice_and_stitches() {
    // Perlin's noise is 0 at whole coordinates, which fractal noise makes a half.
    let mut turbulence = Turbulence::new([0.4; 2]);
    (turbulence.is_fractal, turbulence.octaves, turbulence.seed) = (true, 2, 7);
    let noise = |turbulence| through(&Scene::new(), [Primitive::Turbulence(turbulence)]);
    let picture = paint_clear(renderer(Backend::Cpu), &noise(turbulence), 64).unwrap();
    let on_lattice = |&(x, y): &(i32, i32)| x % 5 == 2 && y % 5 == 2;
    let is_neutral = |(x, y)| picture.at(x, y)[3].abs_diff(128) <= 1;
    assert!(picture.positions().filter(on_lattice).all(is_neutral));
    assert!(picture.positions().filter(|&at| !is_neutral(at)).count() > 3000);

    // Stitched, the step from the last column to the first is like any other.
    (turbulence.frequency, turbulence.stitches) = ([0.07; 2], true);
    let picture = paint_clear(renderer(Backend::Gpu), &noise(turbulence), 64).unwrap();
    let step = |x: i32| (0..64).map(|y| picture.at(x, y)[3].abs_diff(picture.at((x + 1) % 64, y)[3])).max();
    assert!(step(63) <= (0..63).filter_map(step).max().map(|most| most + 2));
}

#[test]
fn a_displacement_reads_where_its_map_says() {
    let (scene, color) = specks();
    let nodes = [
        Primitive::Flood { color: Color::new(1.0, 0.0, 0.25, 1.0) },
        Primitive::Displace {
            input: Source,
            map: Node(0),
            scale: 12.0,
            channels: [Channel::Red, Channel::Blue],
        },
    ];
    check(&through(&scene, nodes), 1, "displace", |at| color(at.x + 6.0, at.y - 3.0));
}

#[test]
fn lights_follow_the_surfaces_normal() {
    // Alpha rises by 4/255 in each pixel, so Sobel's filter finds a slope of twice that.
    let ramp = boxed(ALL, Paint::image(&image_of(64, 1, |x, _| [0, 0, 0, 4 * x as u8]), Tiling::default()));
    let unit =
        |vector: [f64; 3]| vector.map(|part| part / vector.iter().map(|it| it * it).sum::<f64>().sqrt());
    let dot = |a: [f64; 3], b: [f64; 3]| (0..3).map(|at| a[at] * b[at]).sum::<f64>();
    let (height, position, target) = (10.0, [10.0, 20.0, 40.0], [40.0, 30.0, 0.0]);
    let normal = unit([-height * 8.0 / 255.0, 0.0, 1.0]);
    let lights = [
        Light::Distant { azimuth: 3.0, elevation: 0.6 },
        Light::Point { position },
        Light::Spot { position, target, focus: 4.0, cone: 2.0 },
    ];
    for (light, shininess) in lights.into_iter().flat_map(|light| [(light, None), (light, Some(5.0))]) {
        let mut lighting = Lighting::new(light);
        (lighting.height, lighting.strength, lighting.shininess) = (height as f32, 0.9, shininess);
        lighting.color = Color::new(1.0, 0.5, 0.0, 1.0);
        check(&through(&ramp, [Primitive::Lighting { input: Source, lighting }]), 2, "light", |at| {
            let surface = [at.x, at.y, height * 4.0 * at.x.floor() / 255.0];
            let towards = match light {
                Light::Distant { azimuth, elevation } => {
                    [azimuth.cos() * elevation.cos(), azimuth.sin() * elevation.cos(), elevation.sin()]
                }
                _ => unit(from_fn(|at| position[at] - surface[at])),
            };
            let beam = match light {
                Light::Spot { .. } => {
                    dot(towards, unit(from_fn(|at| position[at] - target[at]))).max(0.0).powi(4)
                }
                _ => 1.0,
            };
            let halfway = unit([towards[0], towards[1], towards[2] + 1.0]);
            let lit = 0.9 * beam * shininess.map_or(dot(normal, towards), |_| dot(normal, halfway).powi(5));
            match shininess {
                None => [lit, lit / 2.0, 0.0, 1.0],
                Some(_) => [lit, lit / 2.0, 0.0, lit],
            }
        });
    }
}

#[test]
fn a_tile_repeats_and_a_picture_is_drawn() {
    let (scene, color) = specks();
    let tile = Primitive::Tile { input: Source, tile: Bounds::new(10.0, 20.0, 17.0, 25.0) };
    check(&through(&scene, [tile]), 0, "tile", |at| {
        color(10.0 + (at.x - 10.0).rem_euclid(7.0), 20.0 + (at.y - 20.0).rem_euclid(5.0))
    });
    let picture = Primitive::Picture(FilterPicture::new(&boxed(BOX, BLUE)));
    let merged = through(&scene, [picture, Primitive::Merge { inputs: vec![Source, Node(0)] }]);
    check(&merged, 0, "picture", |at| if is_in(BOX, at) { rgba(BLUE) } else { color(at.x, at.y) });
}

#[test]
fn an_offset_moves_by_parts_of_a_pixel() {
    let moved = through(&boxed(BOX, RED), [Primitive::Offset { input: Source, offset: [2.25, -0.5] }]);
    let overlap =
        |center: f64, start: f64, end: f64| ((center + 0.5).min(end) - (center - 0.5).max(start)).max(0.0);
    check(&moved, 1, "offset", |at| {
        scaled(rgba(RED), overlap(at.x, 22.25, 46.25) * overlap(at.y, 15.5, 39.5))
    });
}

#[test]
fn offsets_and_dilations_keep_their_faint_edges() {
    let line = boxed([10.5, 0.0, 11.5, 64.0], RED);
    let shown = |primitive: Primitive| filtered(&line, Filter::new(vec![primitive.into()], None).unwrap());
    let columns = |first: f64, shares: &'static [f64]| {
        move |at: Point| {
            scaled(rgba(RED), *shares.get((at.x - first).floor() as i64 as usize).unwrap_or(&0.0))
        }
    };
    check(
        &shown(Primitive::Offset { input: Source, offset: [0.5, 0.0] }),
        1,
        "offset",
        columns(10.0, &[0.25, 0.5, 0.25]),
    );
    check(
        &shown(Primitive::Dilate { input: Source, radius: [1.5, 0.0] }),
        1,
        "dilate",
        columns(8.0, &[0.5; 6]),
    );
}

#[test]
fn blurs_offsets_and_regions_turn_with_their_layer() {
    let turn = Affine::translate((32.0, 32.0)) * Affine::rotate(FRAC_PI_4);
    let nodes = [
        Primitive::Blur { input: Source, sigma: [6.0, 0.0] },
        Primitive::Offset { input: Node(0), offset: [0.0, 5.0] },
    ];
    let filter =
        Filter::new(nodes.map(FilterNode::from).to_vec(), Some(Bounds::new(-12.0, -30.0, 30.0, 30.0)));
    let scene = placed(&filtered(&boxed([-8.0, -8.0, 8.0, 8.0], RED), filter.unwrap()), turn);
    let taps = gaussian(60.0);
    check(&scene, 4, "turned", |at| {
        let Point { x, y } = turn.inverse() * at;
        let is_on_an_edge = [y + 3.0, y - 13.0, x + 12.0].iter().any(|distance| distance.abs() < 2.0);
        let share: f64 = taps.iter().filter(|(tap, _)| (x + tap / 10.0).abs() < 8.0).map(|tap| tap.1).sum();
        (!is_on_an_edge).then(|| scaled(rgba(RED), share * f64::from(x > -12.0 && (-3.0..13.0).contains(&y))))
    });
}

/// Red and blue halves, and the colour of a point under glass that inverts this share of it.
fn wall() -> (Scene, Filter, impl Fn(Point, f64) -> Rgba) {
    let mut scene = boxed(ALL, BLUE);
    fill_box(&mut scene, [0.0, 0.0, 64.0, 30.0], RED);
    let matrix = from_fn(|at| match at {
        0 | 6 | 12 => -1.0,
        4 | 9 | 14 | 18 => 1.0,
        _ => 0.0,
    });
    let color = |at: Point, share: f64| {
        let [r, g, b, a] = rgba(if at.y < 30.0 { RED } else { BLUE });
        mix([r, g, b, a], [1.0 - r, 1.0 - g, 1.0 - b, a], share * f64::from(is_in(BOX, at)))
    };
    (scene, Filter::color_matrix(matrix).unwrap(), color)
}

#[test]
fn a_mask_limits_the_backdrop() {
    let (wall, invert, color) = wall();
    let mask = Mask::new(&boxed([0.0, 0.0, 32.0, 64.0], Color::new(1.0, 1.0, 1.0, 0.75)), MaskMode::Alpha);
    let scene = layered(&wall, &Scene::new(), |layer| {
        (layer.clip, layer.backdrop, layer.mask) = (clip_to(BOX), Some(invert), Some(mask));
    });
    check(&scene, 1, "masked glass", |at| color(at, if at.x < 32.0 { 0.75 } else { 0.0 }));
}

#[test]
fn a_chunks_or_groups_opacity_fades_its_backdrops() {
    let (wall, invert, color) = wall();
    let pane = layered(&Scene::new(), &Scene::new(), |layer| {
        (layer.clip, layer.backdrop) = (clip_to(BOX), Some(invert))
    });
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        canvas.add(&wall, Affine::IDENTITY, None).unwrap();
        let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
        let chunk = canvas.add(&pane, Affine::IDENTITY, Some(group)).unwrap();
        for (inner, outer) in [(1.0, 1.0), (0.99, 1.0), (0.3, 1.0), (1.0, 0.6), (0.5, 0.5), (1.0, 1.0)] {
            canvas.set_opacity(chunk, inner).unwrap();
            canvas.set_opacity(group, outer).unwrap();
            render(&mut canvas);
            assert_follows(&Picture::of(canvas.target()), 1, "faded glass", |at| {
                color(at, (inner * outer).into())
            });
        }
    }
}
