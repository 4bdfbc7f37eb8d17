//! Chooses the fonts for a document's text. No font is looked for until there is text.

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use parking_lot::Mutex;
use usvg::fontdb::{self, Database, FaceInfo, Family, ID, Query, Weight};
use usvg::{FontFamily, FontResolver};

use super::SvgOptions;
use super::coverage::Named;
use super::css::FontFace;
use super::emphasis::Emphasis;
use super::faces::Faces;
use super::warnings::warn;
use crate::base::error::{Result, ensure, error};
use crate::text::Font;
use crate::text::font::aliases::{AliasTable, Aliases};
use crate::text::font::{FontBytes, line};

/// Each generic family, and what it usually is where neither the host nor the system says.
const GENERICS: [(&str, Family, &[&str]); 5] = [
    ("serif", Family::Serif, &["Noto Serif", "DejaVu Serif", "Liberation Serif"]),
    ("sans-serif", Family::SansSerif, &["Noto Sans", "DejaVu Sans", "Liberation Sans", "Roboto"]),
    ("monospace", Family::Monospace, &["Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Noto Mono"]),
    ("cursive", Family::Cursive, &[]),
    ("fantasy", Family::Fantasy, &[]),
];

/// Families that have look-alikes with the same widths. Browsers take an alias for these alone.
const WITH_TWINS: [&str; 9] = [
    "Arial",
    "Arial Narrow",
    "Calibri",
    "Cambria",
    "Courier",
    "Courier New",
    "Helvetica",
    "Times",
    "Times New Roman",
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
    pub(super) named: Named,
}

/// What a text asks of its font.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    pub families: Vec<String>,
    pub weight: u16,
    pub stretch: fontdb::Stretch,
    pub style: fontdb::Style,
}

impl Wanted {
    fn of(font: &usvg::Font) -> Self {
        // A weight between the hundreds comes as an axis.
        let axis = font.variations().iter().find(|axis| &axis.tag == b"wght").map(|axis| axis.value as u16);
        Self {
            families: font.families().iter().map(|family| name_of(family).into()).collect(),
            weight: axis.filter(|weight| weight.abs_diff(font.weight()) < 100).unwrap_or(font.weight()),
            stretch: font.stretch().into(),
            style: font.style().into(),
        }
    }

    /// The best face of a family.
    pub(super) fn best(&self, listed: &Database, family: &str) -> Option<ID> {
        let Self { weight, stretch, style, .. } = *self;
        listed.query(&Query { families: &[Family::Name(family)], weight: Weight(weight), stretch, style })
    }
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
        Ok(Self { options, faces: OnceLock::new(), named: Named::default() })
    }

    pub fn resolver(&self) -> FontResolver<'_> {
        FontResolver {
            select_font: Box::new(|font, database| {
                let wanted = Wanted::of(font);
                let id = self.named.face(&wanted).or_else(|| self.first_face(&wanted));
                let mut faces = self.faces().lock();
                let id = id.and_then(|id| faces.copy_for(id, Emphasis::of(&wanted)));
                *database = faces.loaded();
                id
            }),
            select_fallback: Box::new(|character, tried, database| {
                let mut faces = self.faces().lock();
                let asked = faces.original(*tried.first()?).1;
                let tried = Vec::from_iter(tried.iter().map(|&id| faces.original(id).0));
                let id = faces.load_fallback(character, &tried).and_then(|id| faces.copy_for(id, asked));
                *database = faces.loaded();
                id
            }),
        }
    }

    /// An installed face, by its PostScript name or its full name.
    pub fn installed(&self, name: &str) -> Option<(FontBytes, u32)> {
        let letters =
            |name: &str| name.replace([' ', '-'], "").to_lowercase().trim_end_matches("regular").to_owned();
        let mut faces = self.faces().lock();
        let listed = faces.listed().faces().find(|face| letters(&face.post_script_name) == letters(name))?.id;
        let loaded = faces.load(listed)?;
        faces.bytes(loaded)
    }

    /// Makes a font one of a family's faces, as a rule describes it.
    pub fn embed(&self, (bytes, index): (FontBytes, u32), family: &str, face: &FontFace) -> Result<()> {
        // The cause is not told, since it could quote a linked file.
        Font::from_shared(Arc::clone(&bytes), index)
            .map_err(|_| error!(InvalidFont, "the font is damaged"))?;
        let (bytes, [least, most]) = (line::with_heights(bytes), face.weights.map(|weight| weight as u16));
        let mut weights = Vec::from_iter((1..10).map(|hundreds| (100 * hundreds).clamp(least, most)));
        weights.dedup();
        let mut faces = self.faces().lock();
        for weight in weights {
            let listed = faces.list_as((Arc::clone(&bytes), index), family, weight, face.is_italic);
            if let Some(ranges) = &face.ranges {
                faces.limit(listed, ranges.clone());
            }
        }
        Ok(())
    }

    pub(super) fn faces(&self) -> &Mutex<Faces> {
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

    /// The face that a text starts with, which is then read.
    pub(super) fn select(&self, faces: &mut Faces, wanted: &Wanted) -> Option<ID> {
        let mut asked: Vec<_> = wanted.families.iter().map(String::as_str).collect();
        asked.extend(asked.is_empty().then_some(self.options.default_family.as_str()));
        asked.iter().for_each(|name| faces.list_menu(name));
        // A face that fails to load leaves the list, so the next iteration chooses another.
        loop {
            let listed = faces.listed();
            let found = asked.iter().find_map(|name| self.family_or_equal(&listed, name));
            let Some(family) = found.or_else(|| self.stand_in(&listed, &asked)) else {
                warn("text is left out, since there is no font; install one, or name some in font_dirs");
                return None;
            };
            if let Some(id) = faces.load(wanted.best(&listed, family)?) {
                if found.is_none() {
                    self.report_stand_in(&asked, family);
                }
                return Some(id);
            }
        }
    }

    pub(super) fn family_or_equal<'b>(&self, listed: &'b Database, name: &str) -> Option<&'b str> {
        let has_twins = WITH_TWINS.iter().any(|it| it.eq_ignore_ascii_case(name));
        // Fontconfig leads from PostScript's families only to Microsoft's, and from those to their twins.
        let by_default = || {
            self.aliases(name)
                .defaults
                .iter()
                .filter(|it| generic(it).is_none())
                .find_map(|it| self.family(listed, it).or_else(|| self.equal(listed, it)))
        };
        self.family(listed, name)
            .or_else(|| has_twins.then(|| self.equal(listed, name).or_else(by_default))?)
    }

    fn equal<'b>(&self, listed: &'b Database, name: &str) -> Option<&'b str> {
        self.aliases(name).equals.iter().find_map(|name| self.family(listed, name))
    }

    /// The family to use when every family that the text asks for is missing.
    fn stand_in<'b>(&self, listed: &'b Database, asked: &[&str]) -> Option<&'b str> {
        if let Some(equal) = asked.iter().find_map(|name| self.equal(listed, name)) {
            return Some(equal);
        }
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
        self.options
            .families
            .iter()
            .rfind(|(name, _)| self::generic(generic).is_some_and(|it| it.0 == name))
            .map(|(_, family)| family.as_str())
    }

    /// The database's name for a family, in any case, or for what a generic one stands for.
    fn family<'b>(&self, database: &'b Database, name: &str) -> Option<&'b str> {
        let present = |name: &str| {
            let mut all = database.faces().flat_map(|face| &face.families);
            all.find(|(family, _)| family.eq_ignore_ascii_case(name)).map(|(family, _)| family.as_str())
        };
        match (self.chosen(name), generic(name)) {
            (Some(chosen), _) => present(chosen),
            (None, Some((_, generic, usual))) => present(database.family_name(generic))
                .or_else(|| usual.iter().copied().find_map(present))
                .or_else(|| {
                    Some(database.faces().find(|face| seems(face, generic))?.families.first()?.0.as_str())
                }),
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

/// Whether a face's flags or its name say that it is of a generic family.
fn seems(face: &FaceInfo, generic: &Family) -> bool {
    let has = |word| face.families.iter().any(|(name, _)| name.to_lowercase().contains(word));
    let kind = match () {
        () if has("emoji") || has("symbol") => return false,
        () if face.monospaced || has("mono") => Family::Monospace,
        () if has("sans") => Family::SansSerif,
        () if has("serif") => Family::Serif,
        () => return false,
    };
    kind == *generic
}

fn generic(name: &str) -> Option<&'static (&'static str, Family<'static>, &'static [&'static str])> {
    let name = name.to_ascii_lowercase();
    let name = match name.as_str() {
        "sans" | "system-ui" => "sans-serif",
        "mono" => "monospace",
        name => name.strip_prefix("ui-").unwrap_or(name),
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
    let is_woff =
        |file: &Path| file.is_file() && file.extension().is_some_and(|it| it == "woff" || it == "woff2");
    let mut found = Database::new();
    if path.is_dir() {
        found.load_fonts_dir(path);
        let files = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        files.filter(|file| is_woff(file)).for_each(|file| append(&mut found, &fonts_at(&file)));
    } else if is_woff(path) {
        match crate::text::Font::from_file(path, 0) {
            Ok(font) => found.load_font_data(font.data().to_vec()),
            Err(cause) => warn(cause),
        }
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
