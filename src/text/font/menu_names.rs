//! The names that font menus show, such as "DejaVu Sans Condensed". Each stands for up to four faces of a larger family.

use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

/// Which of a menu name's four faces one is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link {
    pub is_bold: bool,
    pub is_italic: bool,
}

impl Link {
    pub fn wanted(weight: f32, is_italic: bool) -> Self {
        Self { is_bold: weight > 500.0, is_italic }
    }

    /// The face that is nearest to this one. As in CSS, its slope counts before its weight.
    pub fn nearest<T>(self, faces: &[(Self, T)]) -> Option<&(Self, T)> {
        faces.iter().min_by_key(|(link, _)| (link.is_italic != self.is_italic, link.is_bold != self.is_bold))
    }
}

/// A face's menu names in lower case, in all languages, without those that its whole family has.
pub(crate) fn of(bytes: &[u8], index: u32) -> Vec<(String, Link)> {
    let Ok(face) = FontRef::from_index(bytes, index) else { return Vec::new() };
    let names =
        |kind| Vec::from_iter(face.localized_strings(kind).map(|name| name.to_string().to_lowercase()));
    let (families, styles) = (names(StringId::TYPOGRAPHIC_FAMILY_NAME), names(StringId::SUBFAMILY_NAME));
    let has = |word| styles.iter().any(|style| style.contains(word));
    let link = Link { is_bold: has("bold"), is_italic: has("italic") || has("oblique") };
    let mut own = names(StringId::FAMILY_NAME);
    own.retain(|name| !families.is_empty() && !families.contains(name));
    own.sort();
    own.dedup();
    own.into_iter().map(|name| (name, link)).collect()
}

pub(crate) fn link_of(bytes: &[u8], index: u32, name: &str) -> Option<Link> {
    of(bytes, index).into_iter().find(|(own, _)| *own == name.to_lowercase()).map(|(_, link)| link)
}

/// The families that a menu name may be part of: the name without its last words.
pub(crate) fn families_of(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices(' ').map(|(end, _)| &name[..end])
}
