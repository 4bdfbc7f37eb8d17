//! Reads the faces that a document's text uses. usvg sees only these, so it never opens a font's file.

use std::path::Path;
use std::sync::Arc;

use cssparser::UnicodeRange;
use foldhash::{HashMap, HashSet};
use usvg::fontdb::{Database, FaceInfo, ID, Language, Source, Stretch, Style, Weight};

use super::emphasis::Emphasis;
use crate::text::font::installed::{self, Coverage};
use crate::text::font::{FontBytes, line, menu_names};

pub(super) struct Faces {
    /// All the faces that there are to choose from.
    listed: Arc<Database>,
    /// The faces that have been read.
    loaded: Arc<Database>,
    /// From a face's id in `listed` to that in `loaded`.
    ids: HashMap<ID, ID>,
    /// The menu names that have been looked for.
    menus: HashSet<String>,
    /// By an id in `listed`, the characters that a face is limited to.
    ranges: HashMap<ID, Vec<UnicodeRange>>,
    /// The copies in `loaded`, each with its original and the emphasis that it stands for.
    copies: Vec<(ID, (ID, Emphasis))>,
}

impl Faces {
    pub fn new(listed: Arc<Database>) -> Self {
        Self {
            listed,
            loaded: Arc::default(),
            ids: HashMap::default(),
            menus: HashSet::default(),
            ranges: HashMap::default(),
            copies: Vec::new(),
        }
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

    /// The id that usvg is given for a loaded face, in a text that asks for an emphasis.
    pub fn copy_for(&mut self, loaded: ID, asked: Emphasis) -> Option<ID> {
        if asked == Emphasis::NONE {
            return Some(loaded);
        }
        if let Some(known) = self.copies.iter().find(|known| known.1 == (loaded, asked)) {
            return Some(known.0);
        }
        let face = self.loaded.face(loaded)?.clone();
        let copy = Arc::make_mut(&mut self.loaded).push_face_info(face);
        self.copies.push((copy, (loaded, asked)));
        Some(copy)
    }

    /// The reverse of [`Self::copy_for`].
    pub fn original(&self, given: ID) -> (ID, Emphasis) {
        self.copies.iter().find(|known| known.0 == given).map_or((given, Emphasis::NONE), |known| known.1)
    }

    /// The bytes of a face that has been read, and its index there.
    pub fn bytes(&self, loaded: ID) -> Option<(FontBytes, u32)> {
        match self.loaded.face(loaded)? {
            FaceInfo { source: Source::Binary(bytes), index, .. } => Some((Arc::clone(bytes), *index)),
            _ => None,
        }
    }

    /// Lists a face under a family, a weight and a slope that are not its own.
    pub fn list_as(
        &mut self,
        (bytes, index): (FontBytes, u32),
        family: &str,
        weight: u16,
        is_italic: bool,
    ) -> ID {
        Arc::make_mut(&mut self.listed).push_face_info(FaceInfo {
            id: ID::dummy(),
            source: Source::Binary(bytes),
            index,
            families: vec![(family.into(), Language::English_UnitedStates)],
            post_script_name: String::new(),
            style: if is_italic { Style::Italic } else { Style::Normal },
            weight: Weight(weight),
            stretch: Stretch::Normal,
            monospaced: false,
        })
    }

    /// Keeps a listed face from all other characters.
    pub fn limit(&mut self, listed: ID, ranges: Vec<UnicodeRange>) {
        self.ranges.insert(listed, ranges);
    }

    /// Lists the faces that font menus show under this name as a family of their own.
    pub fn list_menu(&mut self, name: &str) {
        let is_in = |face: &FaceInfo, name: &str| {
            face.families.iter().any(|family| family.0.eq_ignore_ascii_case(name))
        };
        if !self.menus.insert(name.to_lowercase()) || self.listed.faces().any(|face| is_in(face, name)) {
            return;
        }
        let kin = self
            .listed
            .faces()
            .filter(|face| menu_names::families_of(name).any(|family| is_in(face, family)));
        let found = Vec::from_iter(kin.filter_map(|face| {
            let Source::File(path) = &face.source else { return None };
            let bytes = installed::read(path)?;
            Some((
                menu_names::link_of((*bytes).as_ref(), face.index, name)?,
                (line::with_heights(bytes), face.index),
            ))
        }));
        for (link, face) in found {
            self.list_as(
                face,
                name,
                if link.is_bold { Weight::BOLD } else { Weight::NORMAL }.0,
                link.is_italic,
            );
        }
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

    pub fn loaded_has(&self, loaded: ID, character: char) -> bool {
        let listed = self.ids.iter().find(|ids| *ids.1 == loaded).and_then(|ids| self.listed.face(*ids.0));
        listed.is_some_and(|face| self.has(face, character))
    }

    pub fn has(&self, listed: &FaceInfo, character: char) -> bool {
        let holds = |range: &UnicodeRange| (range.start..=range.end).contains(&character.into());
        if self.ranges.get(&listed.id).is_some_and(|ranges| !ranges.iter().any(holds)) {
            return false;
        }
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
