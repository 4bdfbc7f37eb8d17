//! Records vello's encoded scenes as Touchup's.
//!
//! An encoding is a set of parallel streams, which a program writes anew for each frame. An import has four steps:
//!
//! 1. `streams` walks the streams once, checks that they agree, and notes where each draw starts in each. `images` and
//!    `fonts` find the resources that the draws name, and keep their identity from frame to frame.
//! 2. `sections` cuts the draws into short runs, at places that depend only on the draws nearby.
//! 3. A section that equals one of the last import is taken over. The others are recorded, in parallel, by `record`,
//!    which has `paths`, `brushes`, `glyphs` and `layers` read each draw.
//! 4. The scene shares the sections' blocks, so comparing it with the last scene skips all that was taken over.

mod brushes;
mod fonts;
mod glyphs;
mod images;
mod layers;
mod paths;
mod record;
mod sections;
mod streams;

use std::fmt;
use std::sync::Arc;

use vello::peniko::ImageData;
use vello_encoding::Encoding;

use self::fonts::Fonts;
use self::images::Images;
use self::record::Recorder;
use self::sections::{Sections, Step};
use self::streams::Streams;
use crate::base::error::Result;
use crate::base::workers::Workers;
use crate::image::Image;
use crate::scene::Scene;

impl Scene {
    /// What a vello scene draws. For a scene that is encoded again for each frame, a [`VelloImporter`] is faster.
    pub fn from_vello(scene: &vello::Scene) -> Result<Self> {
        VelloImporter::new().import(scene)
    }

    /// The same from an encoding. One whose streams are cut short or inconsistent gives
    /// [`ErrorKind::InvalidData`](crate::ErrorKind::InvalidData).
    pub fn from_vello_encoding(encoding: &Encoding) -> Result<Self> {
        VelloImporter::new().import_encoding(encoding)
    }
}

/// Imports one vello scene after another, and records only the parts that differ from the last.
///
/// Use one for each scene that changes. Its results draw what those of [`Scene::from_vello`] do.
pub struct VelloImporter {
    workers: Arc<Workers>,
    images: Images,
    fonts: Fonts,
    sections: Sections,
}

impl VelloImporter {
    /// An importer that works on the caller's thread alone. [`Renderer::vello_importer`](crate::Renderer::vello_importer)
    /// makes one that uses a renderer's threads.
    pub fn new() -> Self {
        Self::with_workers(Arc::new(Workers::new(1)))
    }

    pub(crate) fn with_workers(workers: Arc<Workers>) -> Self {
        Self { workers, images: Images::default(), fonts: Fonts::default(), sections: Sections::default() }
    }

    /// What a vello scene draws.
    pub fn import(&mut self, scene: &vello::Scene) -> Result<Scene> {
        self.import_encoding(scene.encoding())
    }

    /// What an encoding draws.
    pub fn import_encoding(&mut self, encoding: &Encoding) -> Result<Scene> {
        let scene = self.record(encoding);
        self.images.end_import();
        self.fonts.end_import();
        scene
    }

    fn record(&mut self, encoding: &Encoding) -> Result<Scene> {
        let streams = Streams::read(encoding, &mut self.images, &mut self.fonts)?;
        let steps = sections::cut(&streams);
        let mut sections = self.sections.record(&streams, &steps, &self.workers)?.into_iter();
        let mut recorder = Recorder::default();
        for step in steps {
            match step {
                Step::Section(_) => recorder.share(&sections.next().expect("each was recorded").recording)?,
                Step::LayerEdge(draw) => recorder.draw(&streams, draw)?,
            }
        }
        recorder.finish()
    }

    /// Has later imports draw `replacement` wherever they would draw `image`, stretched to its size. `None` ends that.
    ///
    /// The pixels of `image` are then not read, so its blob may be empty. The replacement may be
    /// [a texture](crate::Renderer::texture_image), and its updates show without another import.
    pub fn override_image(&mut self, image: &ImageData, replacement: Option<Image>) {
        self.images.set_override(image, replacement);
    }

    /// Whether the last import drew the override of the blob with this id.
    pub(crate) fn drew_override(&self, id: u64) -> bool {
        self.images.drew_override(id)
    }

    /// How many of the last import's draws were recorded, and not taken over from the import before.
    pub fn recorded_draws(&self) -> usize {
        self.sections.recorded_draws()
    }
}

impl Default for VelloImporter {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for VelloImporter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("VelloImporter")
    }
}
