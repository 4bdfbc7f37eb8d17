//! Loads the fonts that `@font-face` rules name.

use std::sync::Arc;

use skrifa::{FontRef, Tag};

use super::css::{Environment, FontFace, FontSource};
use super::files::{self, Access};
use super::fonts::Fonts;
use super::warnings::warn;
use crate::base::error::{ErrorKind, Result, ensure, error};
use crate::text::font::{FontBytes, woff};

/// Each face is the first of its sources that can be read. `spend` is given the bytes that it unpacks to.
pub(super) fn load(
    faces: &[FontFace],
    (access, fonts): (&Access, &Fonts),
    environment: &Environment,
    spend: impl Fn(usize) -> Result<()>,
) -> Result<()> {
    // Of equal faces CSS takes the last, and the search takes the first.
    for face in faces.iter().rev() {
        let mut cause = error!(InvalidData, "it has no source");
        let key = face.family.to_lowercase();
        let family =
            environment.families.borrow().get(&key).cloned().unwrap_or_else(|| fonts.private_family());
        let mut is_loaded = false;
        for source in &face.sources {
            let loaded = match source {
                FontSource::Local(name) => {
                    fonts.installed(name).ok_or_else(|| error!(Io, "{name:?} is not installed"))
                }
                FontSource::Url(url) => read(url, access, &spend).map(|bytes| (bytes, 0)),
            };
            match loaded.and_then(|loaded| fonts.embed(loaded, &family, face)) {
                Err(limit) if limit.kind() == ErrorKind::LimitExceeded => return Err(limit),
                Err(other) => cause = other,
                Ok(()) => {
                    is_loaded = true;
                    break;
                }
            }
        }
        match is_loaded {
            true => _ = environment.families.borrow_mut().insert(key, family),
            false => warn(format_args!("the @font-face {:?} is left out: {cause}", face.family)),
        }
    }
    Ok(())
}

fn read(url: &str, access: &Access, spend: impl Fn(usize) -> Result<()>) -> Result<FontBytes> {
    let bytes = match data_url::DataUrl::process(url) {
        Ok(data) => data.decode_to_vec().map_err(|_| error!(InvalidData, "its base64 is malformed"))?.0,
        Err(_) => files::read(&access.locate(url)?)?,
    };
    let mut bytes = woff::unpacked(&bytes)?.unwrap_or(bytes);
    spend(bytes.len())?;
    hide_svg_table(&mut bytes)?;
    Ok(Arc::new(bytes))
}

/// usvg would read the documents in that table without any limit, and let them read any file. Chromium ignores it too.
fn hide_svg_table(bytes: &mut [u8]) -> Result<()> {
    let face = FontRef::from_index(bytes, 0)
        .map_err(|_| error!(InvalidFont, "it is no TrueType, OpenType or WOFF font"))?;
    let records =
        face.table_directory().table_records().iter().filter(|record| record.tag() == Tag::new(b"SVG "));
    let places =
        Vec::from_iter(records.map(|record| std::ptr::from_ref(record).addr() - bytes.as_ptr().addr()));
    for &place in &places {
        bytes[place..][..4].copy_from_slice(b"SVG!");
        warn("the SVG glyphs of an @font-face are not supported");
    }
    ensure!(places.len() < 2, InvalidFont, "it has a table twice");
    Ok(())
}
