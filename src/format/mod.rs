//! Scenes as bytes. `docs/format.md` specifies them.
//!
//! To extend the format, add a tag, write it in `write.rs` and read it in `read.rs`. What a draw gains is
//! an option, left out when it has its default, so that earlier libraries still read the scenes they can draw.

mod budget;
mod dash;
mod filters;
mod paints;
mod read;
mod records;
mod values;
mod write;

use crate::base::error::Result;
use crate::scene::Scene;

/// Its high bit and line ends show when a file has been treated as text.
const MAGIC: [u8; 8] = *b"\x89TUS\r\n\x1a\n";
/// Changes only if existing records do. New tags leave it alone.
const VERSION: u32 = 1;

/// What names a record or an option.
type Tag = [u8; 4];

mod tag {
    macro_rules! tags {
        ($($name:ident = $bytes:literal,)*) => {
            $(pub const $name: super::Tag = *$bytes;)*
            pub const ALL: &[super::Tag] = &[$($name),*];
        };
    }

    // Records are in capitals, and options in lower case.
    tags! {
        PATH = b"PATH",
        FONT = b"FONT",
        VARIANT = b"VARI",
        FILL = b"FILL",
        STROKE = b"STRK",
        GLYPHS = b"GLYF",
        INSTANCES = b"INST",
        PUSH_LAYER = b"PUSH",
        POP_LAYER = b"POPL",
        DRAW_TAG = b"DTAG",
        BATCH = b"BTCH",
        END_SCENE = b"SCEN",
        END = b"DONE",
        IMAGE = b"IMAG",
        SHADER = b"SHAD",
        MESH = b"MESH",
        FILTER = b"FILT",
        TRIANGLES = b"TRIS",
        BACKDROP = b"BACK",

        DASH = b"dash",
        HINTING = b"hint",
        BOLD = b"bold",
        COLOR = b"colr",
        TRANSFORM = b"xfrm",
        OPACITY = b"opac",
        CLIP = b"clip",
        SHADED = b"shad",
        ALIASED = b"hard",
        BLEND = b"blnd",
        MASK = b"mask",
        FILTERED = b"filt",
        ISOLATED = b"isol",
        STRAIGHT = b"strt",
        REGION = b"regn",
        LINEAR_LIGHT = b"lite",
        LOW_BYTES = b"lows",

        // Sources of shaders.
        LINEAR = b"line",
        RADIAL = b"radl",
        SWEEP = b"swep",
        TILED = b"imag",
        PATTERN = b"patt",
        BOX_SHADOW = b"boxs",

        // Primitives of filters.
        BLUR = b"blur",
        DROP_SHADOW = b"drop",
        COLOR_MATRIX = b"mtrx",
        OFFSET = b"offs",
        FLOOD = b"flod",
        MERGE = b"mrge",
        COMPOSITE = b"comp",
        ARITHMETIC = b"arit",
    }
}

impl Scene {
    /// Encodes it, with its fonts, its images as they are now, and open layers closed. Equal drawings give equal bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write::encode(&self.snapshot())
    }

    /// Reads what [`Self::to_bytes`] wrote, checking each draw as recording does. It may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read::decode(bytes)
    }
}
