//! Glyphs with colours of their own, as scenes.

use parking_lot::Mutex;

use super::{Font, bitmap, colr, shows_bitmaps};
use crate::base::color::Color;
use crate::base::error::{Result, error};
use crate::scene::Scene;

/// A colour glyph as a scene, at one unit to the em, with y down.
pub(super) struct Picture {
    pub scene: Scene,
    /// The text colour that the scene was recorded with, or `None` if the glyph does not use the text's colour.
    pub foreground: Option<Color>,
}

pub(super) type CachedPicture = Result<Option<Box<Mutex<Picture>>>>;

impl Font {
    /// The picture of a glyph below [`Self::glyph_count`], unless it is a plain outline.
    pub(crate) fn picture(&self, id: u32, foreground: Color) -> Result<Option<Scene>> {
        let Some(pictures) = &self.0.pictures else { return Ok(None) };
        let cached =
            pictures.get_or_init(id, || Ok(self.record(id, foreground)?.map(|it| Box::new(it.into()))));
        let Some(picture) = cached.as_ref().map_err(Clone::clone)? else { return Ok(None) };
        let mut picture = picture.lock();
        if picture.foreground.is_some_and(|recorded| recorded != foreground)
            && let Some(anew) = self.record(id, foreground)?
        {
            *picture = anew;
        }
        Ok(Some(picture.scene.clone()))
    }

    /// The variant whose pictures suit a size. A plain bitmap is sharp only at its own, so the hinted size picks the strike.
    pub(crate) fn for_pictures_of(&self, size: f64) -> Result<Self> {
        if !super::has_only_plain_bitmaps(self.face()) {
            return Ok(self.clone());
        }
        Ok(self.kept(self.hinted(size.ceil().clamp(1.0, crate::limits::MAX_HINTED_SIZE))?))
    }

    fn record(&self, id: u32, foreground: Color) -> Result<Option<Picture>> {
        let face = self.face();
        let size = self.variant().hinted_size.filter(|_| super::has_only_plain_bitmaps(face));
        let strike = || face.bitmap_strikes().select_bitmap(id.into(), size).filter(|_| shows_bitmaps(face));
        let recorded = match face.color_glyphs().get(id.into()) {
            Some(glyph) => Some(colr::record(self, &glyph, foreground)),
            None => strike().map(|glyph| bitmap::record(&glyph, face.units_per_em(), foreground)),
        };
        #[cfg(feature = "svg")]
        let recorded = recorded.or_else(|| super::drawings::record(self, id, foreground));
        recorded
            .transpose()
            .map_err(|cause| error!(InvalidFont, "colour glyph {id} of the font cannot be read: {cause}"))
    }
}
