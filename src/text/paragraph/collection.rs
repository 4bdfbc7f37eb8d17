//! The fonts that paragraphs choose from.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use fontique::{
    Attributes, Blob, Collection, CollectionOptions, FontInfoOverride, FontWeight, GenericFamily, SourceCache,
};
use parking_lot::Mutex;
use parley::{FontContext, FontData, LayoutContext};

use super::layout::first_family;
use super::system::{Face, System};
use crate::base::error::{Result, ensure, error};
use crate::text::font::menu_names::{self, Link};
use crate::text::font::settings::{FontSetting, Variant};
use crate::text::font::{FontBytes, line};
use crate::text::{Font, FontStyle};

/// How many recent selections and variants are cached. Setting up a font for a style, or flattening a variant's
/// glyphs, costs more than laying out a label.
const KEPT_SELECTIONS: usize = 8;
const KEPT_VARIANTS: usize = 64;

/// The prefix of made-up family names, each of which stands for one font. No real family name has it.
const PRIVATE: char = '\u{1}';

/// Fonts by family, for paragraphs to choose from and fall back on. A clone shares it.
///
/// Threads that lay out with the same collection wait for each other.
#[derive(Clone)]
pub struct FontCollection(pub(super) Arc<Mutex<Fonts>>);

type Menus = HashMap<String, Vec<(Link, Font)>>;

pub(super) struct Fonts {
    /// The host's fonts.
    collection: Collection,
    system: System,
    layouts: LayoutContext<u32>,
    /// The host's families in the order in which they were added, each with whether it has colour.
    added: Vec<(String, bool)>,
    added_sources: HashSet<u64>,
    /// The host's faces, by their menu names in lower case.
    menus: Menus,
    generics: HashMap<GenericFamily, String>,
    /// The host's fonts, and the system's that were used, by blob and index.
    known: HashMap<(u64, u32), Font>,
    selections: VecDeque<Selection>,
    variants: VecDeque<Font>,
}

/// A copy of the collection for one set of styles. It also has the fonts that those styles name directly, and the
/// system fonts that their text has needed.
pub(super) struct Selection {
    /// The fonts that the styles name, each with the family name that stands for it.
    pub named: Vec<(Font, String)>,
    /// The family that stands for each of the system's fonts, by the font's source.
    installed: HashMap<u64, Option<String>>,
    /// The same for the faces that were found by their menu names.
    from_menus: HashMap<u64, Option<String>>,
    pub context: FontContext,
}

/// What laying out one paragraph borrows.
pub(super) struct Session<'a> {
    pub selection: &'a mut Selection,
    pub layouts: &'a mut LayoutContext<u32>,
    pub system: &'a mut System,
    pub added: &'a [(String, bool)],
    hosts: &'a mut Collection,
    menus: &'a Menus,
    generics: &'a HashMap<GenericFamily, String>,
    known: &'a mut HashMap<(u64, u32), Font>,
}

impl FontCollection {
    /// A collection with the system's fonts, or an empty one.
    ///
    /// Finding the system's fonts takes a while, so make one collection and keep it.
    pub fn new(system_fonts: bool) -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Fonts {
            collection: Collection::new(CollectionOptions { shared: false, system_fonts: false }),
            system: if system_fonts { System::list() } else { System::empty() },
            layouts: LayoutContext::new(),
            added: Vec::new(),
            added_sources: HashSet::default(),
            menus: Menus::default(),
            generics: HashMap::default(),
            known: HashMap::default(),
            selections: VecDeque::new(),
            variants: VecDeque::new(),
        }))))
    }

    /// Adds each face of a font's file to its family. Text falls back on the families in this order.
    pub fn add(&self, font: &Font) -> Result<()> {
        let mut fonts = self.0.lock();
        if fonts.added_sources.contains(&font.source_id()) {
            return Ok(());
        }
        let private = font.family().is_empty().then(|| private_name(font));
        let family =
            register(&mut fonts.collection, font, line::with_heights(font.shared_bytes()), private, None)?;
        for face in (0..).map_while(|index| Font::from_shared(font.shared_bytes(), index).ok()) {
            for (name, link) in menu_names::of(face.data(), face.index()) {
                fonts.menus.entry(name).or_default().push((link, face.clone()));
            }
        }
        if fonts.added.iter().all(|(name, _)| *name != family) {
            fonts.added.push((family, font.has_color()));
        }
        fonts.added_sources.insert(font.source_id());
        fonts.known.insert((blob_id(font), font.index()), font.clone());
        fonts.selections.clear();
        Ok(())
    }

    /// Says which family a generic one of CSS stands for, such as "serif", "monospace" or "emoji".
    pub fn set_generic(&self, generic: &str, family: &str) -> Result<()> {
        let generic = GenericFamily::parse(generic).ok_or_else(|| {
            let all: Vec<_> = GenericFamily::all().iter().map(ToString::to_string).collect();
            error!(InvalidArgument, "generic is {generic:?}; it must be one of {}", all.join(", "))
        })?;
        let mut fonts = self.0.lock();
        let is_known = fonts.collection.family_id(family).is_some()
            || fonts.menus.contains_key(&family.to_lowercase())
            || fonts.system.family(family).is_some();
        ensure!(is_known, InvalidArgument, "family is {family:?}, which the collection does not have");
        fonts.generics.insert(generic, family.into());
        Ok(())
    }

    /// The face of a family that is nearest to a weight, from 1 to 1000, and a style. `family` may be a generic one of CSS,
    /// such as "sans-serif".
    pub fn find(&self, family: &str, weight: f32, style: FontStyle) -> Result<Font> {
        ensure!(
            (1.0..=1000.0).contains(&weight),
            InvalidArgument,
            "weight is {weight}; it must be from 1 to 1000"
        );
        let slope = if style == FontStyle::Italic {
            fontique::FontStyle::Italic
        } else {
            fontique::FontStyle::Normal
        };
        let wanted = Attributes { weight: FontWeight::new(weight), style: slope, ..Attributes::default() };
        let mut fonts = self.0.lock();
        let mut session = fonts.session(std::iter::empty())?;
        let mut names = first_family(&mut session, &[family.into()], wanted);
        if GenericFamily::parse(family).is_some() {
            // Without the system's fonts, text falls back on the host's.
            names.extend(session.added.first().map(|(name, _)| name.clone()));
        }
        let FontContext { collection, source_cache } = &mut session.selection.context;
        let found = names.iter().find_map(|name| {
            let family = collection.family_by_name(name)?;
            let face = family.match_font(wanted.width, wanted.style, wanted.weight, true)?;
            Some(FontData::new(face.load(Some(source_cache))?, face.index()))
        });
        let found = found.ok_or_else(|| {
            error!(InvalidArgument, "family is {family:?}, which the collection does not have")
        })?;
        let font = session.font(&found)?.with_variant(Variant::default())?;
        let settings = [
            FontSetting::new(b"wght", weight),
            FontSetting::new(b"ital", (style == FontStyle::Italic).into()),
        ];
        font.with_variant(Variant { variations: font.own_variations(&settings), ..Variant::default() })
    }

    /// The names of its families, sorted.
    pub fn families(&self) -> Vec<String> {
        let mut fonts = self.0.lock();
        let names = fonts.collection.family_names().filter(|name| !name.starts_with(PRIVATE));
        let mut names: Vec<_> = names.map(String::from).collect();
        names.extend(fonts.system.names());
        names.sort();
        names.dedup();
        names
    }

    /// Keeps a variant's glyphs for later paragraphs.
    pub(super) fn keep(&self, variant: &Font) {
        let variants = &mut self.0.lock().variants;
        if !variants.contains(variant) {
            variants.truncate(KEPT_VARIANTS - 1);
            variants.push_front(variant.clone());
        }
    }
}

impl fmt::Debug for FontCollection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("FontCollection")
    }
}

impl Fonts {
    /// `named` are the fonts that the styles name directly.
    pub fn session<'a>(&mut self, named: impl Iterator<Item = &'a Font>) -> Result<Session<'_>> {
        let mut named: Vec<_> = named.collect();
        named.sort_by_key(|font| font.source_id());
        named.dedup_by_key(|font| font.source_id());
        let ids = named.iter().map(|font| font.source_id());
        let fits = |kept: &Selection| kept.named.iter().map(|(font, _)| font.source_id()).eq(ids.clone());
        let kept = self.selections.iter().position(fits).and_then(|index| self.selections.remove(index));
        let selection = kept.map_or_else(|| self.select(&named), Ok)?;
        self.selections.truncate(KEPT_SELECTIONS - 1);
        self.selections.push_front(selection);
        let Self { collection: hosts, system, selections, layouts, added, menus, generics, known, .. } = self;
        Ok(Session { selection: &mut selections[0], layouts, system, added, hosts, menus, generics, known })
    }

    fn select(&self, fonts: &[&Font]) -> Result<Selection> {
        let mut collection = self.collection.clone();
        let named =
            fonts.iter().map(|&font| Ok((font.clone(), register_apart(&mut collection, font, None)?)));
        let named = named.collect::<Result<_>>()?;
        let context = FontContext { collection, source_cache: SourceCache::default() };
        Ok(Selection { named, installed: HashMap::default(), from_menus: HashMap::default(), context })
    }
}

impl Session<'_> {
    /// The family names that parley should try for `name`: the host's family of that name, or else the system's faces
    /// that fit the attributes. Empty if there is no such family.
    pub fn family(&mut self, name: &str, attributes: Attributes) -> Vec<String> {
        // A named font from a collection file is registered under its real family name, which therefore counts too.
        let is_named = self.selection.named.iter().any(|(_, family)| family.eq_ignore_ascii_case(name));
        if is_named || self.hosts.family_id(name).is_some() {
            return vec![name.into()];
        }
        let wanted = Link::wanted(attributes.weight.value(), attributes.style != fontique::FontStyle::Normal);
        let in_menu =
            self.menus.get(&name.to_lowercase()).map_or_else(|| self.system.menu_faces(name), Vec::as_slice);
        if let Some((link, font)) = wanted.nearest(in_menu).cloned() {
            return self.admit_from_menu(link, &font).into_iter().collect();
        }
        let faces = self.system.named_faces(name, attributes);
        self.admit(faces)
    }

    /// Under its menu name a face counts as regular or bold, whatever its own weight and width.
    fn admit_from_menu(&mut self, link: Link, font: &Font) -> Option<String> {
        let Selection { from_menus, context, .. } = &mut *self.selection;
        let name = from_menus.entry(font.source_id()).or_insert_with(|| {
            self.known.entry((blob_id(font), font.index())).or_insert_with(|| font.clone());
            let attributes = Attributes {
                weight: if link.is_bold { FontWeight::BOLD } else { FontWeight::NORMAL },
                style: if link.is_italic { fontique::FontStyle::Italic } else { fontique::FontStyle::Normal },
                ..Attributes::default()
            };
            let private = Some(format!("{}m", private_name(font)));
            register(&mut context.collection, font, alone(font), private, Some(attributes)).ok()
        });
        name.clone()
    }

    /// As [`Self::family`], for the one family that a generic stands for. The system's full list for a generic is not
    /// used: it runs through every installed font, and those would come before the host's fonts and the choice by
    /// language.
    pub fn generic(&mut self, generic: GenericFamily, attributes: Attributes) -> Vec<String> {
        if let Some(chosen) = self.generics.get(&generic) {
            return self.family(chosen, attributes);
        }
        let faces = self.system.generic_faces(generic, attributes);
        self.admit(faces)
    }

    /// Whether the host has said what a generic stands for.
    pub fn is_set(&self, generic: GenericFamily) -> bool {
        self.generics.contains_key(&generic)
    }

    /// Gives parley some of the system's faces. Returns the families that stand for them.
    pub fn admit(&mut self, faces: Vec<Face>) -> Vec<String> {
        let Selection { installed, context, .. } = &mut *self.selection;
        let mut names = Vec::new();
        for Face { font, attributes } in faces {
            let name = installed.entry(font.source_id()).or_insert_with(|| {
                self.known.entry((blob_id(&font), font.index())).or_insert_with(|| font.clone());
                register_apart(&mut context.collection, &font, Some(attributes)).ok()
            });
            names.extend(name.clone());
        }
        names
    }

    /// The font that parley chose, in any variant.
    pub fn font(&mut self, chosen: &FontData) -> Result<Font> {
        let key = (chosen.data.id(), chosen.index);
        let mut named = self.selection.named.iter().map(|(font, _)| font);
        if let Some(font) = named.find(|font| (blob_id(font), font.index()) == key).or(self.known.get(&key)) {
            return Ok(font.clone());
        }
        let font = Font::from_shared(Arc::new(chosen.data.clone()), chosen.index)?;
        Ok(self.known.entry(key).or_insert(font).clone())
    }
}

/// The id by which parley caches a font's data. The top bit keeps it apart from parley's own ids, which count up from
/// 0.
fn blob_id(font: &Font) -> u64 {
    font.source_id() | 1 << 63
}

/// Registers a font so that a style can name just it. Returns the family that stands for it.
fn register_apart(
    collection: &mut Collection,
    font: &Font,
    attributes: Option<Attributes>,
) -> Result<String> {
    // The faces of a file join their own families, which tell them apart at no cost, unless two have the same attributes.
    if font.data().starts_with(b"ttcf") {
        let name = register(collection, font, line::with_heights(font.shared_bytes()), None, None)?;
        let family = collection.family_by_name(&name);
        let faces = family.as_ref().map_or(&[][..], |family| family.fonts());
        let style = |face: &fontique::FontInfo| (face.width(), face.style(), face.weight());
        let is_alike =
            |own| faces.iter().any(|face| face.index() != font.index() && style(face) == style(own));
        if !faces.iter().filter(|face| face.index() == font.index()).any(is_alike) {
            return Ok(name);
        }
    }
    register(collection, font, alone(font), Some(private_name(font)), attributes)
}

fn private_name(font: &Font) -> String {
    format!("{PRIVATE}{}", font.source_id())
}

/// The font's file, in which no other face can be read. fontique takes all the faces of a file or none.
fn alone(font: &Font) -> FontBytes {
    const HEADER_BYTES: usize = 12;
    let bytes = line::with_heights(font.shared_bytes());
    let Ok(skrifa::raw::FileRef::Collection(faces)) = skrifa::raw::FileRef::new(font.data()) else {
        return bytes;
    };
    let mut copy = (*bytes).as_ref().to_vec();
    for (index, offset) in (0..faces.len()).zip(copy[HEADER_BYTES..].chunks_mut(4)) {
        if index != font.index() {
            offset.fill(u8::MAX);
        }
    }
    Arc::new(copy)
}

/// Registers a font's `bytes`, and returns the family that it joined. That is its own, or else the `private` one, in which
/// `attributes` replace the font's own.
fn register(
    collection: &mut Collection,
    font: &Font,
    bytes: FontBytes,
    private: Option<String>,
    attributes: Option<Attributes>,
) -> Result<String> {
    let renamed = FontInfoOverride {
        family_name: private.as_deref(),
        width: attributes.map(|it| it.width),
        style: attributes.map(|it| it.style),
        weight: attributes.map(|it| it.weight),
        axes: None,
    };
    let blob = Blob::from_raw_parts(bytes, blob_id(font));
    let families = collection.register_fonts(blob, private.is_some().then_some(renamed));
    let joined = families.iter().find(|(_, faces)| faces.iter().any(|face| face.index() == font.index()));
    let name = joined.and_then(|(id, _)| collection.family_name(*id)).map(String::from);
    name.ok_or_else(|| {
        error!(InvalidFont, "the font lacks the character map or the names that paragraphs need")
    })
}
