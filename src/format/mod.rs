//! Scenes as bytes. `docs/format.md` specifies them.
//!
//! `write.rs` encodes a recording, and `read.rs` replays the records through the recording calls, within the work
//! that `budget.rs` allows. Both use `records.rs` for framing and `values.rs` for fixed-size values. `paints.rs`,
//! `filters.rs` and `strokes.rs` each read and write one kind of content. `parts.rs` stores an image, a paint or a
//! filter alone.
//!
//! To extend the format, add a tag, write it in `write.rs` and read it in `read.rs`. Make a new property of a draw an
//! option that is left out at its default, so that earlier libraries still read the scenes that they can draw.

mod budget;
mod filters;
mod paints;
mod parts;
mod read;
mod records;
mod strokes;
mod values;
mod write;

use crate::base::error::Result;
use crate::scene::Scene;

/// The first bytes of a file. The high bit and the line ends reveal a file that was damaged by being treated as text.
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
        IMAGE_FILE = b"FILE",
        SHADER = b"SHAD",
        MESH = b"MESH",
        FILTER = b"FILT",
        TRIANGLES = b"TRIS",
        BACKDROP = b"BACK",
        PROJECTED = b"PROJ",

        SIZE = b"size",
        DASH = b"dash",
        HINTING = b"hint",
        BOLD = b"bold",
        GROWN = b"grow",
        COORDS = b"norm",
        LCD_HINTING = b"lcdh",
        END_CAP = b"ecap",
        IN_PIXELS = b"pixl",
        CONTRAST = b"cont",
        STROKED = b"strk",
        MIX = b"mixd",
        SEAM_ON_AXIS = b"axis",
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
        SEE_THROUGH = b"thru",
        STRAIGHT = b"strt",
        REGION = b"regn",
        LINEAR_LIGHT = b"lite",
        LOW_BYTES = b"lows",
        SPACE = b"spce",
        DITHERED = b"dith",
        PART = b"part",
        PREMULTIPLIED = b"prem",
        SMOOTH = b"soft",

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
        PREMULTIPLIED_MATRIX = b"pmtx",
        OFFSET = b"offs",
        FLOOD = b"flod",
        MERGE = b"mrge",
        COMPOSITE = b"comp",
        ARITHMETIC = b"arit",
        ERODE = b"erod",
        DILATE = b"dila",
        CONVOLVE = b"conv",
        TRANSFER = b"xfer",
        TURBULENCE = b"turb",
        DISPLACE = b"disp",
        LIGHTING = b"ligh",
        TILE = b"tile",
        PICTURE = b"pict",
        TABLE = b"tabl",
        DISCRETE = b"disc",
        GAMMA = b"gama",
        IDENTITY = b"idnt",
        DISTANT_LIGHT = b"dist",
        POINT_LIGHT = b"pont",
        SPOT_LIGHT = b"spot",
        SHININESS = b"shin",
    }
}

impl Scene {
    /// Encodes the scene, with its fonts, its images as they are now, and open layers closed. Equal drawings give
    /// equal bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write::encode(&self.snapshot(), self.size())
    }

    /// Reads what [`Self::to_bytes`] wrote, checking each draw as recording does. The bytes may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read::decode(bytes)
    }
}
