//! Chooses a face for each character of the text that Touchup lays out itself, and names those faces to usvg.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, EmojiModifier, GraphemeExtend};
use parking_lot::Mutex;
use usvg::fontdb::ID;

use super::faces::Faces;
use super::fonts::{Fonts, Wanted};
use crate::text::{Font, FontCollection};

/// The starts of made-up family names: for one face, and for a family of `@font-face`.
const FACE: &str = "touchup face ";
const FAMILY: &str = "touchup family ";

/// What has been chosen so far. All ids are of faces that have been read.
#[derive(Default)]
pub(super) struct Named {
    /// By the numbers in their names.
    faces: Mutex<Vec<(ID, Option<Font>)>>,
    firsts: Mutex<HashMap<Wanted, Option<ID>>>,
    characters: Mutex<HashMap<Wanted, HashMap<char, ID>>>,
    families: AtomicUsize,
    collection: OnceLock<FontCollection>,
}

impl Named {
    /// The face that a text names, if it has a name from [`Fonts::name_of`].
    pub fn face(&self, wanted: &Wanted) -> Option<ID> {
        let number: usize = wanted.families.first()?.strip_prefix(FACE)?.parse().ok()?;
        self.faces.lock().get(number).map(|face| face.0)
    }
}

impl Fonts<'_> {
    /// A name that no other family has.
    pub fn private_family(&self) -> String {
        format!("{FAMILY}{}", self.named.families.fetch_add(1, Ordering::Relaxed))
    }

    pub fn name_of(&self, face: ID) -> String {
        format!("{FACE}{}", self.number_of(face))
    }

    pub fn font(&self, face: ID) -> Option<Font> {
        let number = self.number_of(face);
        self.named.faces.lock()[number].1.clone()
    }

    fn number_of(&self, face: ID) -> usize {
        let mut faces = self.named.faces.lock();
        faces.iter().position(|known| known.0 == face).unwrap_or_else(|| {
            let font = self
                .faces()
                .lock()
                .bytes(face)
                .and_then(|(bytes, index)| Font::from_shared(bytes, index).ok());
            faces.push((face, font));
            faces.len() - 1
        })
    }

    /// It is empty, since each span of a paragraph is given its font.
    pub fn collection(&self) -> &FontCollection {
        self.named
            .collection
            .get_or_init(|| FontCollection::new(false).expect("an empty collection can always be made"))
    }

    /// The best face of the first family that there is. `None` if there is no font.
    pub fn first_face(&self, wanted: &Wanted) -> Option<ID> {
        *self
            .named
            .firsts
            .lock()
            .entry(wanted.clone())
            .or_insert_with(|| self.select(&mut self.faces().lock(), wanted))
    }

    /// Cuts a text into ranges of one face. Marks and joiners stay with the character before them.
    pub fn faces_for(&self, text: &str, wanted: &Wanted) -> Option<Vec<(Range<usize>, ID)>> {
        let mut parts: Vec<(Range<usize>, ID)> = Vec::new();
        let first = self.first_face(wanted)?;
        let mut known = self.named.characters.lock();
        let known = known.entry(wanted.clone()).or_default();
        for (start, character) in text.char_indices() {
            let is_attached = CodePointSetData::new::<GraphemeExtend>().contains(character)
                || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
                || CodePointSetData::new::<EmojiModifier>().contains(character)
                || text[..start].ends_with('\u{200d}')
                || character.is_control();
            let face = match parts.last().filter(|_| is_attached) {
                Some(last) => last.1,
                None if character.is_control() => first,
                None => *known.entry(character).or_insert_with(|| {
                    let faces = &mut self.faces().lock();
                    self.in_families(faces, character, wanted)
                        .or_else(|| faces.load_fallback(character, &[first]))
                        .unwrap_or(first)
                }),
            };
            let end = start + character.len_utf8();
            match parts.last_mut() {
                Some(last) if last.1 == face => last.0.end = end,
                _ => parts.push((start..end, face)),
            }
        }
        Some(parts)
    }

    /// The first face of the wanted families that has a character. A family may come in parts, each with some characters.
    fn in_families(&self, faces: &mut Faces, character: char, wanted: &Wanted) -> Option<ID> {
        let first = self.select(faces, wanted)?;
        if faces.loaded_has(first, character) {
            return Some(first);
        }
        let listed = faces.listed();
        let found = wanted.families.iter().filter_map(|name| self.family_or_equal(&listed, name)).find_map(
            |family| {
                let best = listed.face(wanted.best(&listed, family)?)?;
                let look = |face: &usvg::fontdb::FaceInfo| (face.weight, face.stretch, face.style);
                listed.faces().find(|face| {
                    face.families == best.families && look(face) == look(best) && faces.has(face, character)
                })
            },
        );
        faces.load(found?.id)
    }
}
