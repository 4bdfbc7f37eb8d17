//! Font files that were found on disk, and that may be updated at any time.
//!
//! fontique and fontdb are used only to list the files. Both would map a file to use it, and truncating a mapped file
//! kills the process.

use std::fs::Metadata;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use foldhash::HashMap;
use parking_lot::Mutex;
use skrifa::raw::FileRef;
use skrifa::{FontRef, MetadataProvider, Tag};

use super::FontBytes;

/// The most faces whose coverage is cached. A system has fewer, but a host can name any number of new folders.
const KEPT_SURVEYS: usize = 16_384;

/// Each face's coverage, by its file and index, with the version of the file that was read.
type Surveys = HashMap<(PathBuf, u32), (Version, Arc<Coverage>)>;

static SURVEYS: LazyLock<Mutex<Surveys>> = LazyLock::new(Mutex::default);

/// A file's length, and when it last changed.
type Version = (u64, Option<SystemTime>);

/// Reads a font file. `None` if the file is gone or truncated, as it is while being written.
pub(crate) fn read(path: &Path) -> Option<FontBytes> {
    // A device or a pipe might never end.
    path.metadata().ok().filter(Metadata::is_file)?;
    let bytes = std::fs::read(path).ok()?;
    let bytes = super::woff::unpacked(&bytes).ok()?.unwrap_or(bytes);
    let is_whole = |face: FontRef| {
        let mut tables = face.table_directory().table_records().iter();
        tables.all(|table| u64::from(table.offset()) + u64::from(table.length()) <= bytes.len() as u64)
    };
    if !FileRef::new(&bytes).ok()?.fonts().all(|face| face.is_ok_and(is_whole)) {
        return None;
    }
    Some(Arc::new(bytes))
}

/// When a file last changed. On Unix this is its ctime, because a copy can keep its source's mtime.
pub(crate) fn changed(metadata: &Metadata) -> Option<SystemTime> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            let since = std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH.checked_add(since)
        }
        _ => metadata.modified().ok(),
    }
}

/// The characters that a face has. A search for a character keeps only this for each font, not the whole file.
#[derive(Default)]
pub(crate) struct Coverage {
    /// Ranges of code points, in order.
    characters: Vec<RangeInclusive<u32>>,
    pub has_color: bool,
}

impl Coverage {
    /// The coverage of a face as its file is now. A file that cannot be read covers nothing.
    pub fn of_file(path: &Path, index: u32) -> Arc<Self> {
        let Ok(metadata) = path.metadata() else { return Arc::default() };
        let version = (metadata.len(), changed(&metadata));
        let key = (path.to_owned(), index);
        if let Some((_, coverage)) = SURVEYS.lock().get(&key).filter(|(known, _)| *known == version) {
            return Arc::clone(coverage);
        }
        let coverage = read(path).and_then(|bytes| Self::of((*bytes).as_ref(), index));
        let coverage = Arc::new(coverage.unwrap_or_default());
        let mut surveys = SURVEYS.lock();
        if surveys.len() == KEPT_SURVEYS {
            surveys.clear();
        }
        surveys.insert(key, (version, Arc::clone(&coverage)));
        coverage
    }

    fn of(bytes: &[u8], index: u32) -> Option<Self> {
        let face = FontRef::from_index(bytes, index).ok()?;
        let mut characters: Vec<RangeInclusive<u32>> = Vec::new();
        for (code, _) in face.charmap().mappings().filter(|(_, glyph)| glyph.to_u32() != 0) {
            match characters.last_mut() {
                Some(last) if last.end().checked_add(1) == Some(code) => *last = *last.start()..=code,
                _ => characters.push(code..=code),
            }
        }
        let has_color =
            [b"CBDT", b"COLR", b"SVG ", b"sbix"].iter().any(|tag| face.table_data(Tag::new(tag)).is_some());
        Some(Self { characters, has_color })
    }

    pub fn has(&self, character: char) -> bool {
        let code = u32::from(character);
        let next = self.characters.partition_point(|range| *range.end() < code);
        self.characters.get(next).is_some_and(|range| range.contains(&code))
    }
}

/// Whether a face that is in memory has a character.
pub(crate) fn has_character(bytes: &[u8], index: u32, character: char) -> bool {
    let glyph = FontRef::from_index(bytes, index).ok().and_then(|face| face.charmap().map(character));
    glyph.is_some_and(|glyph| glyph.to_u32() != 0)
}
