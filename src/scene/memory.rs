//! Adds up the memory that a scene keeps alive.

use foldhash::HashSet;

use super::{Command, Draw, PaintKind, Recording, Scene};
use crate::geometry::Figure;
use crate::image::Image;

impl Scene {
    /// About how many bytes its draws, fonts and images take. What it uses twice counts once, and caches do not count.
    pub fn memory_bytes(&self) -> usize {
        let mut tally = Tally::default();
        tally.recording(&self.snapshot());
        tally.bytes
    }
}

#[derive(Default)]
struct Tally {
    /// The addresses of the shared things that have been counted.
    seen: HashSet<usize>,
    images: HashSet<u64>,
    bytes: usize,
}

impl Tally {
    fn shared<T>(&mut self, values: &[T]) {
        if self.seen.insert(values.as_ptr().addr()) {
            self.bytes += size_of_val(values);
        }
    }

    fn image(&mut self, image: &Image) {
        if self.images.insert(image.id()) {
            self.bytes += image.memory_bytes();
        }
    }

    fn recording(&mut self, recording: &Recording) {
        if !self.seen.insert(std::ptr::from_ref(recording).addr()) {
            return;
        }
        self.bytes += size_of::<Recording>() + recording.command_count() * size_of::<Command>();
        for command in recording.commands() {
            match command
                .shape()
                .map(|(shape, _)| shape)
                .or_else(|| command.own_shape())
                .map(|shape| shape.figure)
            {
                Some(Figure::Shared(path)) => self.shared(path.points()),
                Some(Figure::Arrays(path)) => self.bytes += size_of_val(path.points),
                Some(Figure::Primitive(_)) | None => {}
            }
            match &command.draw {
                Draw::Glyphs(run) => {
                    self.shared(&run.glyphs);
                    self.shared(run.font.data());
                }
                Draw::Instances { instances, .. } => self.shared(instances),
                Draw::Circles(circles) => self.shared(&circles.items),
                Draw::Mesh(painted) => {
                    self.shared(painted.mesh.vertices());
                    self.shared(painted.mesh.indices());
                    painted.mesh.image().iter().for_each(|(image, _)| self.image(image));
                }
                _ => {}
            }
            if let Some(PaintKind::Image(image, ..)) =
                command.draw.paint().and_then(|(paint, _)| paint.source())
            {
                self.image(image);
            }
            command.draw.recordings().for_each(|inner| self.recording(inner));
        }
    }
}
