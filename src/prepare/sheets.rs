//! The sheets that one chunk's records refer to. A *sheet* is a set of flattened outlines that chunks can share, such
//! as a block's shapes or a range of a font's glyphs.

use std::sync::Arc;

use foldhash::HashMap;

use super::Prepared;
use crate::base::error::Result;
use crate::outline::{Detail, Disc, OutlineBuilder, Sheet};

/// Only this many of the replaced chunk's sheets are searched for glyphs to take over.
const MAX_SEARCHED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    /// A block's shapes. The block is named by its address, which is unique only while its recording lives.
    Block(usize, Detail),
    Discs,
    Glyphs {
        font: u64,
        first: u32,
        detail: Detail,
    },
}

/// Collects the sheets of the chunk that is being lowered. It keeps its memory from one chunk to the next.
#[derive(Default)]
pub(super) struct SheetList {
    indices: HashMap<Name, u32>,
    /// The two sheets that were last looked up. The next request is usually for one of them.
    recent: [Option<(Name, u32)>; 2],
    /// The sheets of the chunk's previous content, kept alive so that the new content can share them.
    old: Vec<(Name, Arc<Sheet>)>,
    builder: OutlineBuilder,
    /// Each thread has its own sheet of discs, so that threads do not contend for one reference count.
    discs: Option<Arc<Sheet>>,
}

impl SheetList {
    /// Starts on a chunk, and takes the sheets that it had.
    pub fn begin(&mut self, chunk: &mut Prepared) {
        self.indices.clear();
        self.recent = [None; 2];
        self.old.extend(chunk.sheet_names.drain(..).zip(chunk.sheets.drain(..)));
    }

    pub fn end(&mut self) {
        self.old.clear();
    }

    /// Returns a sheet's index in the chunk. If the chunk lacks the sheet, it is added, from `get` if necessary.
    #[inline]
    pub fn index(
        &mut self,
        chunk: &mut Prepared,
        name: Name,
        get: impl FnOnce(&mut OutlineBuilder) -> Result<Arc<Sheet>>,
    ) -> Result<u32> {
        if let Some(&(_, index)) = self.recent.iter().flatten().find(|recent| recent.0 == name) {
            return Ok(index);
        }
        let index = self.look_up(chunk, name, get)?;
        self.recent = [Some((name, index)), self.recent[0]];
        Ok(index)
    }

    /// The same for the sheet of [`Disc`]s.
    #[inline]
    pub fn index_of_discs(&mut self, chunk: &mut Prepared) -> Result<u32> {
        let mut discs = self.discs.take();
        let index = self.index(chunk, Name::Discs, |builder| {
            let sheet = discs.take().map_or_else(|| Disc::sheet(builder), Ok)?;
            Ok(discs.insert(sheet).clone())
        });
        self.discs = discs;
        index
    }

    fn look_up(
        &mut self,
        chunk: &mut Prepared,
        name: Name,
        get: impl FnOnce(&mut OutlineBuilder) -> Result<Arc<Sheet>>,
    ) -> Result<u32> {
        if let Some(&index) = self.indices.get(&name) {
            return Ok(index);
        }
        // Taking over the old sheet avoids the font's lock and the sheet's reference count, for which all threads would
        // contend.
        let is_same_glyphs = |old: &(Name, _)| old.0 == name && matches!(name, Name::Glyphs { .. });
        let sheet = match self.old.iter().take(MAX_SEARCHED).position(is_same_glyphs) {
            Some(position) => self.old.swap_remove(position).1,
            None => get(&mut self.builder)?,
        };
        let index = chunk.sheets.len() as u32;
        chunk.sheets.push(sheet);
        chunk.sheet_names.push(name);
        self.indices.insert(name, index);
        Ok(index)
    }
}
