//! Chooses the fonts for a document's text. No font is looked for until there is text.

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use parking_lot::Mutex;
use usvg::fontdb::{self, Database, FaceInfo, Family, ID, Query, Weight};
use usvg::{FontFamily, FontResolver};

use super::SvgOptions;
use super::faces::Faces;
use super::warnings::warn;
use crate::base::error::{Result, ensure, error};
use crate::text::font::aliases::{AliasTable, Aliases};

/// Each generic family, and what it usually is where neither the host nor the system says.
const GENERICS: [(&str, Family, &[&str]); 5] = [
    ("serif", Family::Serif, &["Noto Serif", "DejaVu Serif", "Liberation Serif"]),
    ("sans-serif", Family::SansSerif, &["Noto Sans", "DejaVu Sans", "Liberation Sans", "Roboto"]),
    ("monospace", Family::Monospace, &["Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Noto Mono"]),
    ("cursive", Family::Cursive, &[]),
    ("fantasy", Family::Fantasy, &[]),
];

static SYSTEM: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut found = Database::new();
    found.load_system_fonts();
    let mut database = with_generics_of(&found);
    append(&mut database, &found);
    Arc::new(database)
});

static ALIASES: LazyLock<Mutex<AliasTable>> = LazyLock::new(Mutex::default);

pub(super) struct Fonts<'a> {
    options: &'a SvgOptions,
    faces: OnceLock<Mutex<Faces>>,
}

impl<'a> Fonts<'a> {
    pub fn new(options: &'a SvgOptions) -> Result<Self> {
        for (generic, _) in &options.families {
            ensure!(
                GENERICS.iter().any(|(name, ..)| name == generic),
                InvalidArgument,
                "families has {generic:?}; a generic family is one of {}",
                GENERICS.map(|(name, ..)| name).join(", ")
            );
        }
        for path in &options.font_dirs {
            let name = path.display();
            let found = path.metadata().map_err(|cause| error!(Io, "font_dirs has {name}: {cause}"))?;
            ensure!(
                found.is_dir() || found.is_file(),
                Io,
                "font_dirs has {name}, which is no folder or file"
            );
        }
        Ok(Self { options, faces: OnceLock::new() })
    }

    pub fn resolver(&self) -> FontResolver<'_> {
        FontResolver {
            select_font: Box::new(|font, database| {
                let mut faces = self.faces().lock();
                let id = self.select(&mut faces, font);
                *database = faces.loaded();
                id
            }),
            select_fallback: Box::new(|character, tried, database| {
                let mut faces = self.faces().lock();
                let id = faces.load_fallback(character, tried);
                *database = faces.loaded();
                id
            }),
        }
    }

    fn faces(&self) -> &Mutex<Faces> {
        self.faces.get_or_init(|| Mutex::new(Faces::new(self.list())))
    }

    fn list(&self) -> Arc<Database> {
        let system = self.options.system_fonts.then(|| &*SYSTEM);
        if let Some(system) = system.filter(|_| self.options.font_dirs.is_empty()) {
            return Arc::clone(system);
        }
        let mut database = system.map_or_else(Database::new, |system| with_generics_of(system));
        for path in &self.options.font_dirs {
            append(&mut database, &fonts_at(path));
        }
        if let Some(system) = &system {
            append(&mut database, system);
        }
        Arc::new(database)
    }

    fn select(&self, faces: &mut Faces, font: &usvg::Font) -> Option<ID> {
        let asked: Vec<_> = font.families().iter().map(name_of).collect();
        // A face that fails to load leaves the list, so the next iteration chooses another.
        loop {
            let listed = faces.listed();
            let found = asked.iter().find_map(|name| self.family_or_equal(&listed, name));
            let Some(family) = found.or_else(|| self.stand_in(&listed, &asked)) else {
                warn("text is left out, since there is no font; install one, or name some in font_dirs");
                return None;
            };
            let best = listed.query(&Query {
                families: &[Family::Name(family)],
                weight: Weight(font.weight()),
                stretch: font.stretch().into(),
                style: font.style().into(),
            })?;
            if let Some(id) = faces.load(best) {
                if found.is_none() {
                    self.report_stand_in(&asked, family);
                }
                return Some(id);
            }
        }
    }

    fn family_or_equal<'b>(&self, listed: &'b Database, name: &str) -> Option<&'b str> {
        let equal = || self.aliases(name).equals.iter().find_map(|name| self.family(listed, name));
        self.family(listed, name).or_else(equal)
    }

    /// The family to use when every family that the text asks for is missing.
    fn stand_in<'b>(&self, listed: &'b Database, asked: &[&str]) -> Option<&'b str> {
        let defaults: Vec<_> = asked.iter().flat_map(|name| self.aliases(name).defaults).collect();
        let usual = ["serif", &self.options.default_family, "sans-serif"];
        let any = || Some(listed.faces().next()?.families.first()?.0.as_str());
        defaults
            .iter()
            .map(String::as_str)
            .chain(usual)
            .find_map(|name| self.family(listed, name))
            .or_else(any)
    }

    fn report_stand_in(&self, asked: &[&str], family: &str) {
        // Any font may stand for a generic family, unless the host has chosen one.
        let is_free = |name: &&str| generic(name).is_some() && self.chosen(name).is_none();
        if !asked.iter().any(is_free) {
            let asked: Vec<_> = asked.iter().map(|name| self.chosen(name).unwrap_or(name)).collect();
            warn(format_args!(
                "there is no font of the family {:?}, so {family:?} is used",
                asked.join(", ")
            ));
        }
    }

    /// Without the system's fonts, the picture does not depend on the system's aliases either.
    fn aliases(&self, name: &str) -> Aliases {
        match self.options.system_fonts && generic(name).is_none() {
            true => ALIASES.lock().get(name),
            false => Aliases::default(),
        }
    }

    /// What the host has said that a generic family stands for.
    fn chosen(&self, generic: &str) -> Option<&str> {
        self.options.families.iter().rfind(|(name, _)| name == generic).map(|(_, family)| family.as_str())
    }

    /// The database's name for a family, in any case, or for what a generic one stands for.
    fn family<'b>(&self, database: &'b Database, name: &str) -> Option<&'b str> {
        let present = |name: &str| {
            let mut all = database.faces().flat_map(|face| &face.families);
            all.find(|(family, _)| family.eq_ignore_ascii_case(name)).map(|(family, _)| family.as_str())
        };
        match (self.chosen(name), generic(name)) {
            (Some(chosen), _) => present(chosen),
            (None, Some((_, generic, usual))) => {
                present(database.family_name(generic)).or_else(|| usual.iter().copied().find_map(present))
            }
            (None, None) => present(name),
        }
    }
}

/// Warns of each missing-glyph box. usvg also leaves those where a fallback font shapes to more or fewer glyphs.
pub(super) fn report_boxes(text: &usvg::Text) {
    let spans = text.layouted().iter().filter(|span| span.visible);
    let glyphs = spans.flat_map(|span| &span.positioned_glyphs);
    let boxes: Vec<_> =
        glyphs.filter(|glyph| glyph.id.0 == 0).map(|glyph| glyph.text.chars().next()).collect();
    let report =
        |name: &str| warn(format_args!("{name} is drawn as a box; give it a font-family that has it"));
    for &character in boxes.iter().flatten() {
        report(&format!("the character {character:?} (U+{:04X})", character as u32));
    }
    // Only one glyph of a cluster holds its text.
    if !boxes.is_empty() && boxes.iter().all(Option::is_none) {
        report("a letter or its mark");
    }
}

fn generic(name: &str) -> Option<&'static (&'static str, Family<'static>, &'static [&'static str])> {
    let name = match name {
        "system-ui" | "ui-sans-serif" => "sans-serif",
        _ => name.strip_prefix("ui-").unwrap_or(name),
    };
    GENERICS.iter().find(|(generic, ..)| *generic == name)
}

fn name_of(family: &FontFamily) -> &str {
    match family {
        FontFamily::Serif => "serif",
        FontFamily::SansSerif => "sans-serif",
        FontFamily::Monospace => "monospace",
        FontFamily::Cursive => "cursive",
        FontFamily::Fantasy => "fantasy",
        FontFamily::Named(name) => name,
    }
}

fn fonts_at(path: &Path) -> Database {
    let mut found = Database::new();
    if path.is_dir() {
        found.load_fonts_dir(path);
    } else if let Err(cause) = found.load_font_file(path) {
        warn(format_args!("the font at path {} cannot be read: {cause}", path.display()));
    }
    if found.is_empty() {
        warn(format_args!("font_dirs has {}, where there is no font", path.display()));
    }
    found
}

/// An empty database with the same generic families as `other`.
fn with_generics_of(other: &Database) -> Database {
    let mut database = Database::new();
    database.set_serif_family(other.family_name(&Family::Serif));
    database.set_sans_serif_family(other.family_name(&Family::SansSerif));
    database.set_monospace_family(other.family_name(&Family::Monospace));
    database.set_cursive_family(other.family_name(&Family::Cursive));
    database.set_fantasy_family(other.family_name(&Family::Fantasy));
    database
}

/// Adds faces in a fixed order, with plain ones first. Text falls back on faces in this order, so it must not depend
/// on how a folder happens to be listed.
fn append(database: &mut Database, found: &Database) {
    let mut faces: Vec<&FaceInfo> = found.faces().collect();
    faces.sort_by_key(|face| {
        let is_styled = face.style != fontdb::Style::Normal || face.stretch != fontdb::Stretch::Normal;
        (is_styled, face.weight.0.abs_diff(Weight::NORMAL.0), &face.post_script_name)
    });
    for face in faces {
        database.push_face_info(face.clone());
    }
}
