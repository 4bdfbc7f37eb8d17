//! Reads a document and the images in it, within limits that they share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use foldhash::HashMap;
use kurbo::Affine;
use parking_lot::Mutex;
use usvg::roxmltree::{self, Document};
use usvg::{ImageHrefResolver, ImageKind, Tree};

use super::css::{self, Cascade, Environment, Sheets, Style};
use super::files::{self, Access};
use super::fonts::Fonts;
use super::long_text::Cuts;
use super::plain::{self, Glyph, Links, Source};
use super::record::{self, Page, Picture};
use super::warnings::{self, warn};
use super::{Input, Svg, SvgOptions, audit, encoding, expansion, font_faces};
use crate::base::error::{Error, ErrorKind, Result, ensure, error};
use crate::base::limits::{
    MAX_DRAWS, MAX_SVG_BYTES, MAX_SVG_ELEMENTS, MAX_SVG_IMAGE_NESTING, MAX_SVG_IMAGE_PIXELS, MAX_SVG_NESTING,
};
use crate::image::Encoded;
use crate::scene::Scene;

/// usvg recurses as deeply as elements nest, so it does not run on the host's stack.
const STACK_BYTES: usize = 64 << 20;

pub(super) fn read(source: Input, options: &SvgOptions) -> Result<Svg> {
    let (read, warnings) = on_own_thread(|| read_here(source, options))?;
    let (mut scene, [width, height]) = read?;
    scene.set_size(Some([width, height]))?;
    Ok(Svg { scene, width, height, warnings })
}

/// A glyph of a font's document, in the font's units, and whether it may use the text's colour.
pub(crate) fn read_glyph(bytes: &[u8], glyph: &Glyph) -> Result<(Scene, bool)> {
    let read = || {
        let options = SvgOptions { system_fonts: false, ..SvgOptions::default() };
        let reader = Reader {
            options: &options,
            fonts: Fonts::new(&options)?,
            glyph: Some(glyph),
            state: Mutex::default(),
        };
        let page = reader.parse(bytes, &Access::Denied("a font reads no file"), 0)?;
        let state = reader.state.lock();
        Ok((
            record::content(&page.tree, Affine::IDENTITY, &state.pictures, &reader.fonts)?,
            state.has_current_color,
        ))
    };
    on_own_thread(read)?.0
}

fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<(T, Vec<String>)> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("touchup-svg".into()).stack_size(STACK_BYTES);
        let reading = builder.spawn_scoped(scope, || warnings::collect(work));
        let reading =
            reading.map_err(|cause| error!(OutOfMemory, "no thread to read the SVG on: {cause}"))?;
        reading.join().map_err(|_| error!(Internal, "reading the SVG failed"))
    })
}

fn read_here(source: Input, options: &SvgOptions) -> Result<(Scene, [f64; 2])> {
    let reader = Reader { options, fonts: Fonts::new(options)?, glyph: None, state: Mutex::default() };
    let resource_dir = options.resource_dir.as_deref();
    let page = match source {
        Input::Bytes(bytes) => reader.parse(bytes, &Access::new(resource_dir, None)?, 0)?,
        Input::File(path) => reader
            .parse(&files::read(path)?, &Access::new(resource_dir, Some(path))?, 0)
            .map_err(|cause| Error::new(cause.kind(), format!("{}: {cause}", path.display())))?,
    };
    let own = size_of(&page.tree);
    let size = fitted(own, [options.width, options.height]);
    let scale = Affine::scale_non_uniform(size[0] / own[0], size[1] / own[1]);
    Ok((record::document(&page, scale, &reader.state.lock().pictures, &reader.fonts)?, size))
}

fn size_of(tree: &Tree) -> [f64; 2] {
    [tree.size().width(), tree.size().height()].map(f64::from)
}

/// The largest size of the same proportions within the sides that are given.
fn fitted([width, height]: [f64; 2], within: [Option<f64>; 2]) -> [f64; 2] {
    let by_width = within[0].map(|wanted| [wanted, height * wanted / width]);
    let by_height = within[1].map(|wanted| [width * wanted / height, wanted]);
    by_width.into_iter().chain(by_height).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or([width, height])
}

struct Reader<'a> {
    options: &'a SvgOptions,
    fonts: Fonts<'a>,
    glyph: Option<&'a Glyph>,
    state: Mutex<Loaded>,
}

#[derive(Default)]
struct Loaded {
    pictures: Vec<Picture>,
    /// The stand-in that usvg was given for each image so far.
    resolved: HashMap<Origin, Option<ImageKind>>,
    bytes: usize,
    draws: u64,
    pixels: u64,
    has_current_color: bool,
    /// The error from an image that passed a limit. It is kept here because usvg's callbacks cannot fail.
    refusal: Option<Error>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Embedded(Arc<Vec<u8>>),
    File(PathBuf),
}

impl Reader<'_> {
    /// Parses a document. `depth` is the number of documents around it, if it is an image in another.
    fn parse(&self, bytes: &[u8], access: &Access, depth: u32) -> Result<Page> {
        ensure!(
            depth <= MAX_SVG_IMAGE_NESTING,
            LimitExceeded,
            "SVG images nest in each other beyond the limit of {MAX_SVG_IMAGE_NESTING}"
        );
        let bytes = encoding::unpacked(bytes, MAX_SVG_BYTES - self.state.lock().bytes)?;
        self.spend_bytes(bytes.len())?;
        let text = encoding::decode(&bytes)?;
        self.spend_bytes(expansion::entity_bytes(&text))?;
        let xml = parse_xml(&text)?;
        let (root, glyph) = (xml.root_element(), self.glyph.filter(|_| depth == 0));
        let no_size = Environment::new(false, [0.0; 2], [0.0; 2]);
        let size = plain::declared_size(root, &Style::top(&no_size));
        let within = [self.options.width, self.options.height].map(|side| side.filter(|_| depth == 0));
        let environment = Environment::new(self.options.prefers_dark, size, fitted(size, within));
        let top = Style::top(&environment);
        let texts = css::texts(&xml, &top);
        let sheets = Sheets::read(&texts, &xml, &top)?;
        font_faces::load(&sheets.font_faces, (access, &self.fonts), &environment, |count| {
            self.spend_bytes(count)
        })?;
        let (cascade, links) = (&Cascade::new(&xml, &sheets)?, &Links::of(&xml));
        let source = Source { root, cascade, links, fonts: &self.fonts, top: &top, glyph };

        let mut plain = plain::write(source, None)?;
        self.spend_bytes(plain.text.len().saturating_sub(text.len()))?;
        if plain.needs_boxes {
            let mut boxes = HashMap::default();
            plain::measured_boxes(self.tree(&plain.text, access, depth)?.root(), &mut boxes);
            plain = plain::write(source, Some(&boxes))?;
        }
        self.state.lock().has_current_color |= glyph.is_some() && plain.text.contains("currentColor");
        Ok(Page { tree: self.tree(&plain.text, access, depth)?, background: plain.background })
    }

    /// The tree of a plain document, unless that would pass a limit.
    fn tree(&self, text: &str, access: &Access, depth: u32) -> Result<Tree> {
        let xml = parse_xml(text)?;
        let cuts = Cuts::of(&xml);
        self.spend_draws(expansion::drawn_elements(&xml, &cuts)?)?;
        audit::check(&xml);
        let convert = |text: &str| self.convert(&parse_xml(text)?, access, depth);
        match cuts.applied(convert)? {
            Some(cut) => convert(&cut),
            None => self.convert(&xml, access, depth),
        }
    }

    /// Has usvg build its tree.
    fn convert(&self, xml: &Document, access: &Access, depth: u32) -> Result<Tree> {
        let options = usvg::Options {
            font_family: self.options.default_family.clone(),
            font_size: 16.0,
            languages: self.options.languages.clone(),
            font_resolver: self.fonts.resolver(),
            image_href_resolver: ImageHrefResolver {
                resolve_data: Box::new(|kind, data, _| {
                    // In a nested document the media type may come from a linked file, whose content must not be
                    // quoted.
                    let kind = if depth == 0 { format!(" ({kind})") } else { String::new() };
                    self.resolve(Ok(Origin::Embedded(data)), &format!("an embedded image{kind}"), depth)
                }),
                resolve_string: Box::new(|link, _| {
                    self.resolve(access.locate(link).map(Origin::File), &format!("the image {link:?}"), depth)
                }),
            },
            // usvg counts two levels for a <use>.
            max_depth: 2 * MAX_SVG_NESTING,
            ..usvg::Options::default()
        };
        // usvg panics where a box that it computes overflows single precision, or rounds to nothing.
        let tree = match catch_unwind(AssertUnwindSafe(|| Tree::from_xmltree(xml, &options))) {
            Ok(tree) => tree.map_err(explain),
            Err(_) => Err(error!(
                InvalidData,
                "the SVG has a value that its parser cannot compute with, such as a filter, mask or pattern \
                 whose region is too large or too thin for single precision"
            )),
        };
        self.state.lock().refusal.clone().map_or(tree, Err)
    }

    fn resolve(&self, origin: Result<Origin>, name: &str, depth: u32) -> Option<ImageKind> {
        let give_up = |cause: Error| match cause.kind() {
            ErrorKind::LimitExceeded | ErrorKind::OutOfMemory => {
                self.state.lock().refusal.get_or_insert(Error::new(cause.kind(), format!("{name}: {cause}")));
            }
            _ => warn(format_args!("{name} is left out: {cause}")),
        };
        let origin = origin.map_err(give_up).ok().filter(|_| self.state.lock().refusal.is_none())?;
        if let Some(known) = self.state.lock().resolved.get(&origin) {
            return known.clone();
        }
        let picture = match &origin {
            Origin::Embedded(bytes) => self.picture(bytes, depth),
            Origin::File(path) => self.linked_picture(path, name, depth),
        };
        let picture = picture.map_err(give_up).ok();
        let Loaded { pictures, resolved, .. } = &mut *self.state.lock();
        let stand_in = picture.and_then(|(picture, size)| {
            pictures.push(picture);
            record::stand_in(pictures.len() - 1, size)
        });
        resolved.insert(origin, stand_in.clone());
        stand_in
    }

    /// Reads a linked image, replacing its errors and warnings with generic ones. Parsers and decoders quote what
    /// they fail on, and the document's author may not be allowed to see the file's content.
    fn linked_picture(&self, path: &Path, name: &str, depth: u32) -> Result<(Picture, [f64; 2])> {
        let bytes = files::read(path)?;
        let (picture, warnings) = warnings::collect(|| self.picture(&bytes, depth));
        if picture.is_ok() && !warnings.is_empty() {
            warn(format_args!("{name} is not drawn as it asks; read it by itself to see its warnings"));
        }
        picture.map_err(|cause| match (cause.kind(), Encoded::recognise(&bytes)) {
            (ErrorKind::LimitExceeded | ErrorKind::OutOfMemory, _) => cause,
            (_, Some(encoded)) => error!(InvalidData, "the {} is cut off or damaged", encoded.format_name()),
            (_, None) => error!(InvalidData, "it is no PNG, JPEG, GIF, WebP, BMP or valid SVG"),
        })
    }

    /// Decodes an image, recognising its format by its bytes, since names and media types are often wrong.
    fn picture(&self, bytes: &[u8], depth: u32) -> Result<(Picture, [f64; 2])> {
        if let Some(encoded) = Encoded::recognise(bytes) {
            let image = encoded
                .decode(&mut |[width, height]| self.spend_pixels(u64::from(width) * u64::from(height)))?;
            let size = [image.width(), image.height()].map(f64::from);
            return Ok((Picture::Raster(image), size));
        }
        let access = Access::Denied("an SVG that is itself an image reads no file");
        let page = self.parse(bytes, &access, depth + 1).map_err(|cause| match cause.kind() {
            ErrorKind::InvalidData => {
                error!(InvalidData, "it is no PNG, JPEG, GIF, WebP or BMP, and {cause}")
            }
            _ => cause,
        })?;
        let scene = record::document(&page, Affine::IDENTITY, &self.state.lock().pictures, &self.fonts)?;
        Ok((Picture::Drawing(scene), size_of(&page.tree)))
    }

    fn spend_bytes(&self, count: usize) -> Result<()> {
        let spent = &mut self.state.lock().bytes;
        ensure!(
            count <= MAX_SVG_BYTES - *spent,
            LimitExceeded,
            "unpacked, the SVG is past the limit of {MAX_SVG_BYTES} bytes"
        );
        *spent += count;
        Ok(())
    }

    fn spend_draws(&self, count: u64) -> Result<()> {
        let spent = &mut self.state.lock().draws;
        *spent = spent.saturating_add(count);
        ensure!(
            *spent <= MAX_DRAWS,
            LimitExceeded,
            "the SVG's references multiply its elements past the limit of {MAX_DRAWS} draws"
        );
        Ok(())
    }

    fn spend_pixels(&self, count: u64) -> Result<()> {
        let spent = &mut self.state.lock().pixels;
        *spent += count;
        ensure!(
            *spent <= MAX_SVG_IMAGE_PIXELS,
            LimitExceeded,
            "the SVG's images come to {spent} pixels; the limit is {MAX_SVG_IMAGE_PIXELS}"
        );
        Ok(())
    }
}

fn parse_xml(text: &str) -> Result<Document<'_>> {
    // Text and comments are nodes too.
    let nodes_limit = 4 * MAX_SVG_ELEMENTS;
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit, ..Default::default() };
    let xml = Document::parse_with_options(text, options).map_err(|cause| explain(cause.into()))?;
    let root = xml.root_element().tag_name().name();
    ensure!(root == "svg", InvalidData, "the data is not an SVG: its root element is <{root}>");
    Ok(xml)
}

fn explain(cause: usvg::Error) -> Error {
    use usvg::Error::{ElementsLimitReached, InvalidSize, ParsingFailed};
    match cause {
        ElementsLimitReached | ParsingFailed(roxmltree::Error::NodesLimitReached) => error!(
            LimitExceeded,
            "the SVG is past the limit of {MAX_SVG_ELEMENTS} elements, or of {MAX_SVG_NESTING} levels of nesting"
        ),
        ParsingFailed(cause) => error!(InvalidData, "the SVG is not well-formed: {cause}"),
        InvalidSize => error!(InvalidData, "the SVG has no area: its width and height must be above 0"),
        _ => error!(InvalidData, "the SVG cannot be read: {cause}"),
    }
}
