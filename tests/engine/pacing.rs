//! Choosing an adapter, building and caching pipelines, and polling for a frame.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use touchup::*;

use crate::support::*;

fn open(change: impl FnOnce(&mut RendererOptions)) -> Result<Renderer> {
    let mut options = RendererOptions::new(Backend::Gpu);
    change(&mut options);
    Renderer::new(&options)
}

fn check_square(renderer: &Renderer) {
    let scene = filled(&rect_path(0.0, 0.0, 4.0, 8.0), Color::BLACK);
    let picture = paint(renderer, &scene, 8, 8, Color::WHITE);
    assert_eq!([picture.at(3, 0), picture.at(4, 0)], [[0, 0, 0, 255], [255; 4]]);
}

/// It needs the pipelines for filters and rich paints.
fn check_blur(renderer: &Renderer) {
    let mut scene = Scene::new();
    scene.push_layer(Layer::filtered(Filter::blur(1.0).unwrap())).unwrap();
    fill(&mut scene, &rect_path(2.0, 2.0, 6.0, 6.0), Color::BLACK);
    let [picture, expected] =
        [renderer, self::renderer(Backend::Cpu)].map(|it| paint(it, &scene, 8, 8, Color::WHITE));
    picture.assert_is(&expected, "a blur");
}

#[test]
fn only_a_frame_that_comes_before_its_pipelines_stalls() {
    for build in [PipelineBuild::Ahead, PipelineBuild::Background, PipelineBuild::OnDemand] {
        let renderer = open(|options| options.pipeline_build = build).unwrap();
        assert_eq!(renderer.pipeline_info().missing == 0, build == PipelineBuild::Ahead);
        check_square(&renderer);
        let deadline = Instant::now() + Duration::from_secs(300);
        while build == PipelineBuild::Background && renderer.pipeline_info().missing > 0 {
            assert!(Instant::now() < deadline, "the thread builds nothing");
            std::thread::sleep(Duration::from_millis(10));
        }
        check_blur(&renderer);
        assert_eq!(renderer.pipeline_info().stalls > 0, build == PipelineBuild::OnDemand, "{build:?}");
    }
}

#[test]
fn a_frame_or_the_end_may_overtake_the_background() {
    for has_second_frame in [false, true] {
        let renderer = open(|options| options.pipeline_build = PipelineBuild::Background).unwrap();
        check_square(&renderer);
        has_second_frame.then(|| check_blur(&renderer));
    }
}

#[test]
fn a_cache_is_used_only_if_it_is_whole_and_ours() {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("pipelines-{}", std::process::id()));
    let cached_bytes = |folder: PathBuf| {
        let renderer = open(|options| options.pipeline_cache = Some(folder)).unwrap();
        check_square(&renderer);
        renderer.pipeline_info().cached_bytes
    };
    assert_eq!(cached_bytes(folder.clone()), 0);
    let files: Vec<_> = std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()).collect();
    let [file] = &files[..] else { panic!("{files:?}") };
    let good = std::fs::read(file).unwrap();
    let mut flipped = good.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for bad in [&flipped[..], &good[..good.len() - 1], &good[..3], b"another program's file, of some length"]
    {
        std::fs::write(file, bad).unwrap();
        assert_eq!(cached_bytes(folder.clone()), 0);
        assert_ne!(std::fs::read(file).unwrap(), bad);
    }
    let length = file.metadata().unwrap().len();
    assert_eq!(cached_bytes(folder.clone()), length - 8);
    // No folder can be made inside a file.
    assert_eq!(cached_bytes(file.join("inside")), 0);
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn an_adapter_is_chosen_by_its_ids() {
    let ids = renderer(Backend::Gpu).device_ids();
    let chosen = open(|options| (options.adapter.vendor_id, options.adapter.device_id) = ids).unwrap();
    assert_eq!(chosen.device_name(), renderer(Backend::Gpu).device_name());
    check_square(&chosen);
    check_square(&open(|options| options.adapter.low_power = true).unwrap());
    assert_fails(open(|options| options.adapter.device_id = 0xabcdef), ErrorKind::NoDevice, "0xabcdef");
}

#[cfg(unix)]
#[test]
fn a_descriptor_is_readable_once_its_frame_is_complete() {
    use std::os::unix::net::UnixDatagram;
    for backend in BACKENDS {
        let renderer = Renderer::new(&RendererOptions::new(backend)).unwrap();
        let (target, mut frame) = (renderer.target(&TargetOptions::new(512, 512)).unwrap(), Frame::default());
        let scene = filled(&Path::ellipse(Point::new(256.0, 256.0), 250.0, 200.0).unwrap(), Color::BLACK);
        let mut submit = || {
            renderer.submit(&scene, &target, None, Color::WHITE, without_waiting(), &mut frame).unwrap();
            // The host may close one early.
            drop(renderer.completion_fd(frame.submission_id()).unwrap());
            (
                frame.submission_id(),
                UnixDatagram::from(renderer.completion_fd(frame.submission_id()).unwrap()),
            )
        };
        let wait_for = |socket: UnixDatagram| {
            socket.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
            socket.recv(&mut [0]).unwrap();
        };
        for (id, socket) in [submit(), submit(), submit()] {
            wait_for(socket);
            assert!(renderer.poll(id).unwrap());
        }
        let (id, last) = submit();
        assert_fails(renderer.completion_fd(id + 1), ErrorKind::InvalidArgument, "submission_id");
        drop((renderer, target));
        wait_for(last);
    }
}
