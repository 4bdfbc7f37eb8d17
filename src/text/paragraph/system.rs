//! The system's fonts. fontique lists them, and a face is read into memory when text first needs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};
use fontique::{Attributes, Collection, CollectionOptions, FallbackKey, FamilyId, FontInfo};
use fontique::{GenericFamily, Script, SourceKind};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use crate::text::Font;
use crate::text::font::aliases::{AliasTable, Aliases};
use crate::text::font::installed::{self, Coverage};
use crate::text::font::menu_names::{self, Link};

/// What the generic families are where no platform service says.
const USUAL_FAMILIES: [(GenericFamily, &[&str]); 4] = [
    (GenericFamily::SansSerif, &["Noto Sans", "DejaVu Sans", "Liberation Sans", "Roboto", "Arial"]),
    (GenericFamily::Serif, &["Noto Serif", "DejaVu Serif", "Liberation Serif", "Times New Roman"]),
    (GenericFamily::Monospace, &["Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Courier New"]),
    (GenericFamily::Emoji, &["Noto Color Emoji", "Twemoji"]),
];

/// fontconfig offers this first for Hebrew, since it covers the most. Its letters are those of commentaries, not of everyday text.
const LAST_RESORT: &str = "Noto Rashi Hebrew";

/// How far the times that a file system keeps can lag behind the clock.
const FILE_TIME_LAG: Duration = Duration::from_secs(2);

const KEPT_MENU_NAMES: usize = 1024;

pub(super) struct System {
    /// The installed fonts. Parley must never see this collection, since it would map the files.
    listing: Collection,
    listed_at: SystemTime,
    /// By file and index. `None` is a face that could not be read.
    loaded: HashMap<(Arc<Path>, u32), Option<Loaded>>,
    /// Characters that no font was found to have, each with whether the search was for a colour font.
    absent: HashSet<(char, bool)>,
    /// The faces of each menu name that has been looked for.
    menus: HashMap<String, Vec<(Link, Font)>>,
    /// `None` without the system's fonts.
    aliases: Option<AliasTable>,
}

#[derive(Clone)]
struct Loaded {
    font: Font,
    /// Whether the file may have changed between its listing and its reading.
    is_newer: bool,
}

/// A font, with the attributes that the system lists it under.
pub(super) struct Face {
    pub font: Font,
    pub attributes: Attributes,
}

impl System {
    pub fn empty() -> Self {
        Self {
            listing: Collection::new(CollectionOptions { shared: false, system_fonts: false }),
            listed_at: SystemTime::now(),
            loaded: HashMap::default(),
            absent: HashSet::default(),
            menus: HashMap::default(),
            aliases: None,
        }
    }

    /// Asks the platform. Without fontconfig, as in many containers, it scans the usual folders.
    pub fn list() -> Self {
        let mut system = Self { aliases: Some(AliasTable::default()), ..Self::empty() };
        system.listing.load_system_fonts();
        if system.listing.family_names().next().is_none() {
            scan_usual_folders(&mut system.listing);
        }
        system
    }

    pub fn names(&mut self) -> impl Iterator<Item = String> {
        self.listing.family_names().map(String::from)
    }

    pub fn family(&mut self, name: &str) -> Option<FamilyId> {
        self.listing.family_id(name)
    }

    pub fn aliases(&mut self, name: &str) -> Aliases {
        self.aliases.as_mut().map(|table| table.get(name)).unwrap_or_default()
    }

    /// The faces of a family to try for some attributes: those that fit best, then its plain one.
    pub fn faces(&mut self, family: FamilyId, attributes: Attributes) -> Vec<Face> {
        self.faces_where(family, attributes, |_| true)
    }

    /// As [`Self::faces`], without those whose file has become another family's.
    pub fn named_faces(&mut self, name: &str, attributes: Attributes) -> Vec<Face> {
        let Some(family) = self.family(name) else { return Vec::new() };
        // The system may list a file under a name that is not in the file, so check the name only if the file has
        // changed since.
        self.faces_where(family, attributes, |loaded| !loaded.is_newer || bears_name(&loaded.font, name))
    }

    /// The faces that font menus show under this name, if it is not that of a whole family.
    pub fn menu_faces(&mut self, name: &str) -> &[(Link, Font)] {
        if !self.menus.contains_key(name) {
            // Fontconfig lists a menu name as another name of the family.
            let mut names = [name].into_iter().chain(menu_names::families_of(name));
            let family = names.find_map(|name| self.listing.family_by_name(name));
            let family = family.filter(|family| !family.name().eq_ignore_ascii_case(name));
            let faces = family.iter().flat_map(|family| family.fonts()).filter_map(|listed| {
                let (path, index) = key_of(listed)?;
                let link = menu_names::link_of((*installed::read(&path)?).as_ref(), index, name)?;
                Some((link, self.load(listed)?.font))
            });
            let faces = faces.collect();
            if self.menus.len() == KEPT_MENU_NAMES {
                self.menus.clear();
            }
            self.menus.insert(name.into(), faces);
        }
        &self.menus[name]
    }

    /// The faces of a generic family's first member that can be read.
    pub fn generic_faces(&mut self, generic: GenericFamily, attributes: Attributes) -> Vec<Face> {
        let members = match generic {
            GenericFamily::Emoji => self.color_families(vec!['😀']),
            _ => self.listing.generic_families(generic).collect(),
        };
        self.first_faces(members, attributes)
    }

    /// The faces of any family that can be read. A generic family may have lost all its members.
    pub fn any_faces(&mut self, attributes: Attributes) -> Vec<Face> {
        let mut names: Vec<_> = self.names().collect();
        names.sort();
        let families = names.iter().filter_map(|name| self.family(name)).collect();
        self.first_faces(families, attributes)
    }

    /// Colour fonts that between them have as many of these characters as any can.
    pub fn color_families(&mut self, characters: Vec<char>) -> Vec<FamilyId> {
        // Fontconfig's emoji list includes plain fonts, and starts with one if no colour font is installed.
        let candidates = self.listing.generic_families(GenericFamily::Emoji).collect();
        self.covering(candidates, characters, true)
    }

    /// Whether [`Self::color_families`] has looked for a character in vain.
    pub fn lacks_in_color(&self, character: char) -> bool {
        self.absent.contains(&(character, true))
    }

    /// Families that between them have as many of these characters as any can. The system's choice for the
    /// script and language comes first.
    pub fn fallback_families(&mut self, key: FallbackKey, characters: Vec<char>) -> Vec<FamilyId> {
        let mut candidates: Vec<_> = self.listing.fallback_families(key).collect();
        // Han fonts have the punctuation that East Asian scripts share.
        candidates
            .extend(self.listing.fallback_families(FallbackKey::new(Script::from_bytes(*b"Hani"), None)));
        candidates.extend(self.listing.generic_families(GenericFamily::SansSerif));
        candidates.extend(self.listing.generic_families(GenericFamily::Emoji));
        let last_resort = self.listing.family_id(LAST_RESORT);
        candidates.sort_by_key(|&family| Some(family) == last_resort);
        self.covering(candidates, characters, false)
    }

    /// The candidates that have a character which those before them lack.
    fn covering(
        &mut self,
        candidates: Vec<FamilyId>,
        mut lacking: Vec<char>,
        needs_color: bool,
    ) -> Vec<FamilyId> {
        lacking.sort_unstable();
        lacking.dedup();
        lacking.retain(|&it| !self.absent.contains(&(it, needs_color)));
        let mut found = Vec::new();
        for family in candidates {
            if lacking.is_empty() {
                break;
            }
            let count = lacking.len();
            for listed in self.listed_faces(family, Attributes::default()) {
                self.remove_covered(&listed, &mut lacking, needs_color);
            }
            if lacking.len() < count {
                found.push(family);
            }
        }
        self.absent.extend(lacking.into_iter().map(|it| (it, needs_color)));
        found
    }

    /// Removes the characters that a face has. The face is loaded only if it has at least one.
    fn remove_covered(&mut self, listed: &FontInfo, characters: &mut Vec<char>, needs_color: bool) {
        let Some(key) = key_of(listed) else { return };
        if !self.loaded.contains_key(&key) {
            let coverage = Coverage::of_file(&key.0, key.1);
            if needs_color && !coverage.has_color || !characters.iter().any(|&it| coverage.has(it)) {
                return;
            }
        }
        if let Some(Loaded { font, .. }) = self.load(listed).filter(|it| !needs_color || it.font.has_color())
        {
            characters.retain(|&it| !installed::has_character(font.data(), font.index(), it));
        }
    }

    fn first_faces(&mut self, families: Vec<FamilyId>, attributes: Attributes) -> Vec<Face> {
        let mut faces = families.into_iter().map(|family| self.faces(family, attributes));
        faces.find(|faces| !faces.is_empty()).unwrap_or_default()
    }

    fn faces_where(
        &mut self,
        family: FamilyId,
        wanted: Attributes,
        fits: impl Fn(&Loaded) -> bool,
    ) -> Vec<Face> {
        let listed = self.listed_faces(family, wanted);
        let faces = listed.iter().filter_map(|listed| {
            let loaded = self.load(listed).filter(&fits)?;
            Some(Face { font: loaded.font, attributes: attributes_of(listed) })
        });
        faces.collect()
    }

    fn listed_faces(&mut self, family: FamilyId, wanted: Attributes) -> Vec<FontInfo> {
        let Some(family) = self.listing.family(family) else { return Vec::new() };
        let best = family.match_font(wanted.width, wanted.style, wanted.weight, true).map(attributes_of);
        // Several files can have the same attributes, each with a part of the characters.
        let fitting = family.fonts().iter().filter(|face| Some(attributes_of(face)) == best);
        let plain = family.default_font().filter(|face| Some(attributes_of(face)) != best);
        fitting.chain(plain).cloned().collect()
    }

    fn load(&mut self, listed: &FontInfo) -> Option<Loaded> {
        let key = key_of(listed)?;
        if let Some(loaded) = self.loaded.get(&key) {
            return loaded.clone();
        }
        let loaded = self.read(&key.0, key.1);
        self.loaded.insert(key, loaded.clone());
        loaded
    }

    fn read(&self, path: &Path, index: u32) -> Option<Loaded> {
        // The faces of one file share its bytes.
        let mut siblings = self.loaded.iter().filter(|((other, _), _)| **other == *path);
        if let Some(Loaded { font, is_newer }) = siblings.find_map(|(_, loaded)| loaded.clone()) {
            return Some(Loaded { font: Font::from_shared(font.shared_bytes(), index).ok()?, is_newer });
        }
        let font = Font::from_shared(installed::read(path)?, index).ok()?;
        let changed = path.metadata().ok().and_then(|metadata| installed::changed(&metadata));
        Some(Loaded { font, is_newer: changed.is_none_or(|time| time >= self.listed_at - FILE_TIME_LAG) })
    }
}

fn key_of(listed: &FontInfo) -> Option<(Arc<Path>, u32)> {
    match listed.source().kind() {
        SourceKind::Path(path) => Some((Arc::clone(path), listed.index())),
        SourceKind::Memory(_) => None,
    }
}

fn attributes_of(listed: &FontInfo) -> Attributes {
    Attributes { width: listed.width(), style: listed.style(), weight: listed.weight() }
}

fn bears_name(font: &Font, family: &str) -> bool {
    let Ok(face) = FontRef::from_index(font.data(), font.index()) else { return false };
    let kinds = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME, StringId::WWS_FAMILY_NAME];
    let mut names = kinds.into_iter().flat_map(|kind| face.localized_strings(kind));
    names.any(|name| name.to_string().to_lowercase() == family.to_lowercase())
}

fn scan_usual_folders(listing: &mut Collection) {
    let home = std::env::home_dir();
    let own = home.iter().flat_map(|home| [home.join(".local/share/fonts"), home.join(".fonts")]);
    listing
        .load_fonts_from_paths(own.chain(["/usr/local/share/fonts", "/usr/share/fonts"].map(PathBuf::from)));

    let mut all: Vec<String> = listing.family_names().map(String::from).collect();
    all.sort();
    for (generic, usual) in USUAL_FAMILIES {
        // Characters that no other font has are looked for in sans-serif.
        let rest = all.iter().map(String::as_str).filter(|_| generic == GenericFamily::SansSerif);
        let names = usual.iter().copied().chain(rest);
        let ids: Vec<_> = names.filter_map(|name| listing.family_id(name)).collect();
        listing.set_generic_families(generic, ids.into_iter());
    }
}
