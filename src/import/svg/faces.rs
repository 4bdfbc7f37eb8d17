//! Reads the faces that a document's text uses. usvg sees only these, so it never opens a font's file.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use usvg::fontdb::{Database, FaceInfo, ID, Source};

use crate::text::font::installed::{self, Coverage};
use crate::text::font::line;

pub(super) struct Faces {
    /// All the faces that there are to choose from.
    listed: Arc<Database>,
    /// The faces that have been read.
    loaded: Arc<Database>,
    /// From a face's id in `listed` to that in `loaded`.
    ids: HashMap<ID, ID>,
}

impl Faces {
    pub fn new(listed: Arc<Database>) -> Self {
        Self { listed, loaded: Arc::default(), ids: HashMap::default() }
    }

    pub fn listed(&self) -> Arc<Database> {
        Arc::clone(&self.listed)
    }

    pub fn loaded(&self) -> Arc<Database> {
        Arc::clone(&self.loaded)
    }

    /// Reads a listed face, and returns its id in `loaded`. If the file no longer has that face, `listed` gets the
    /// file's current faces instead.
    pub fn load(&mut self, id: ID) -> Option<ID> {
        if let Some(&loaded) = self.ids.get(&id) {
            return Some(loaded);
        }
        let mut face = self.listed.face(id)?.clone();
        if let Source::File(path) = &face.source {
            let now = faces_in(path);
            let Some(same) = now.faces().find(|other| is_same(other, &face)) else {
                let listed = Arc::make_mut(&mut self.listed);
                listed.remove_face(id);
                for other in now.faces() {
                    listed.push_face_info(other.clone());
                }
                return None;
            };
            face = same.clone();
        }
        let loaded = Arc::make_mut(&mut self.loaded).push_face_info(face);
        self.ids.insert(id, loaded);
        Some(loaded)
    }

    /// Reads the first face that has a character, other than the loaded ones that were `tried` for it.
    pub fn load_fallback(&mut self, character: char, tried: &[ID]) -> Option<ID> {
        let base = self.loaded.face(*tried.first()?)?.clone();
        let is_alike = |face: &FaceInfo| {
            face.style == base.style || face.weight == base.weight || face.stretch == base.stretch
        };
        // A face that fails to load leaves the list, so the next iteration finds another.
        loop {
            let is_untried = |id| self.ids.get(&id).is_none_or(|loaded| !tried.contains(loaded));
            let serves =
                |face: &&FaceInfo| is_alike(face) && is_untried(face.id) && self.has(face, character);
            let found = self.listed.faces().find(serves)?.id;
            if let Some(loaded) = self.load(found) {
                return Some(loaded);
            }
        }
    }

    fn has(&self, listed: &FaceInfo, character: char) -> bool {
        let face = self.ids.get(&listed.id).and_then(|&id| self.loaded.face(id)).unwrap_or(listed);
        match &face.source {
            Source::File(path) => Coverage::of_file(path, face.index).has(character),
            Source::Binary(bytes) | Source::SharedFile(_, bytes) => {
                installed::has_character((**bytes).as_ref(), face.index, character)
            }
        }
    }
}

/// The faces that a file has now, in memory.
fn faces_in(path: &Path) -> Database {
    let mut found = Database::new();
    if let Some(bytes) = installed::read(path) {
        found.load_font_source(Source::Binary(line::with_heights(bytes)));
    }
    found
}

fn is_same(a: &FaceInfo, b: &FaceInfo) -> bool {
    a.families == b.families
        && a.post_script_name == b.post_script_name
        && (a.style, a.weight, a.stretch) == (b.style, b.weight, b.stretch)
}
