//! The dispatches of the stages `deliver`, which writes a host's pixels, and `fetch`, which reads them. Both reorient
//! the pixels and convert their format.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::base::conversion::{Coding, Recoloring};
use crate::base::encoding::Encoding;
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::base::space::Space;
use crate::filter::View;
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::Surface;
use crate::gpu::paint::shaders;

/// A workgroup is a square of this many pixels a side.
pub(super) const GROUP_SIDE: u32 = 8;

/// The workgroups that cover a rectangle, across and down.
pub(super) fn groups_for(rect: Rect) -> [u32; 2] {
    [rect.width(), rect.height()].map(|side| side.div_ceil(GROUP_SIDE))
}

/// With more rectangles than this, one dispatch converts the box around them, unless they are far apart.
pub(crate) const MAX_DISPATCHES: usize = 32;

/// A dispatch costs about as much as converting this many pixels.
const PIXELS_PER_DISPATCH: u64 = 16_384;

/// A reduced pixel that averages more source pixels than this is summed in two dispatches.
const MAX_FOOTPRINT: u64 = 1024;

/// The bits of `HostParams::flags`, from the lowest.
const FLAGS: [&str; 22] = [
    "REVERSES_X",
    "REVERSES_Y",
    "SWAPS_AXES",
    "IS_BGRA",
    "TWO_WORDS",
    "IS_STRAIGHT",
    "IS_OPAQUE",
    "BLENDS",
    "HAS_SUMS",
    "SUMS_ROWS",
    "FROM_STRAIGHT",
    "TO_BYTES",
    "CONVERTS",
    "RECOLORS",
    "IS_FLOAT",
    "ONLY_OPAQUE",
    "SHORT_FLOATS",
    "KEEPS_CODES",
    "IN_TWO_STEPS",
    "OWN_IS_LINEAR",
    "OWN_RECOLORS",
    // One for each channel.
    "IS_DECODED",
];
const BLENDS: u32 = 1 << 7;
const HAS_SUMS: u32 = 1 << 8;
const SUMS_ROWS: u32 = 1 << 9;
const FROM_STRAIGHT: u32 = 1 << 10;
const TO_BYTES: u32 = 1 << 11;
const CONVERTS: u32 = 1 << 12;
const RECOLORS: u32 = 1 << 13;
const IS_FLOAT: u32 = 1 << 14;
const ONLY_OPAQUE: u32 = 1 << 15;
const SHORT_FLOATS: u32 = 1 << 16;
const KEEPS_CODES: u32 = 1 << 17;
const IN_TWO_STEPS: u32 = 1 << 18;
const OWN_IS_LINEAR: u32 = 1 << 19;
const OWN_RECOLORS: u32 = 1 << 20;
const IS_DECODED: u32 = 1 << 21;

/// The twin of `Params` in `shaders/mirror.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct HostParams {
    rect: Rect,
    size: [u32; 2],
    reduced: [u32; 2],
    flags: u32,
    stride: u32,
    address: u32,
    address_stride: u32,
    sums: u32,
    first_row: u32,
    host: [u32; 2],
    working: [u32; 2],
    gain: f32,
    corner: u32,
    rows: [[f32; 4]; 3],
}

fn packed(coding: Coding) -> [u32; 2] {
    let modes = [AlphaMode::Straight, AlphaMode::Opaque].map(|mode| u32::from(coding.alpha == mode));
    let maxima = u32::from(coding.color_max) | u32::from(coding.alpha_max) << 16;
    [maxima, modes[0] | modes[1] << 1 | (coding.color_space.transfer as u32) << 2]
}

impl HostParams {
    /// The workgroups to dispatch, across and down.
    pub fn groups(&self) -> [u32; 2] {
        groups_for(self.rect)
    }

    /// Whether the next dispatch reads what this one writes.
    pub fn feeds_next(&self) -> bool {
        self.flags & SUMS_ROWS != 0
    }

    /// Has `fetch` convert as an image in host memory is converted: to its own space first, and from there to a frame's.
    fn convert_as_image(&mut self, encoding: Encoding, space: Space) {
        let own = Space::for_image(encoding);
        if own == space {
            return self.convert(encoding, space);
        }
        self.working = packed(space.coding());
        self.flags |= IN_TWO_STEPS | if encoding.is_plain() { 0 } else { CONVERTS };
        self.flags |=
            if own.is_linear { OWN_IS_LINEAR } else { 0 } | if space.is_float { IS_FLOAT } else { 0 };
        // The own space has the host's primaries, so the first step needs no more than a gain.
        if let Some(first) = Recoloring::new(encoding.color_space, own.coding().color_space).matrix {
            self.flags |= OWN_RECOLORS;
            self.gain = first[0][0];
        }
        if let Some(second) = Recoloring::new(own.coding().color_space, space.coding().color_space).matrix {
            self.flags |= RECOLORS;
            self.rows = second.map(|[r, g, b]| [r, g, b, 0.0]);
        }
    }

    /// Has the stage convert between the host's encoding and a working space.
    fn convert(&mut self, encoding: Encoding, space: Space) {
        let (host, working) = (encoding.coding(), space.coding());
        self.working = packed(working);
        self.flags |= CONVERTS | if space.is_float { IS_FLOAT } else { 0 };
        let inward = Recoloring::new(host.color_space, working.color_space).matrix;
        if let Some((inward, outward)) =
            inward.zip(Recoloring::new(working.color_space, host.color_space).matrix)
        {
            self.flags |= RECOLORS;
            self.gain = outward[0][0];
            self.rows = inward.map(|[r, g, b]| [r, g, b, 0.0]);
        }
    }
}

/// How a picture gets into a host's pixels.
pub(crate) struct Conversion {
    /// From the upright picture to the host's pixels.
    pub transform: OutputTransform,
    /// Whether the picture has straight alpha.
    pub is_from_straight: bool,
    /// The working space, which a deep picture is in.
    pub space: Space,
    /// Whether the picture is blended over what is there.
    pub blends: bool,
    /// The target's colour transform, from [`Painter::upload_grade`](crate::gpu::Painter::upload_grade).
    pub grade: Option<wgpu::Buffer>,
}

/// What to read of a host's pixels into the texel buffer.
pub(crate) struct Fetch {
    /// From the upright picture to the host's pixels.
    pub transform: OutputTransform,
    /// All of the upright picture, or if the host's pixels are upright too, any part.
    pub source: Rect,
    /// The source's size, or less.
    pub reduced: Rect,
    /// Which pixels of the reduced picture to read, and where in the texel buffer they go.
    pub to: View,
    /// The working space that they are converted to.
    pub space: Space,
    pub reading: Reading,
}

/// What a host's pixels are read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// With the bytes that the same image in host memory would give.
    Image,
    /// The frame under an overlay.
    Frame,
    /// The same, with every pixel that is not opaque read as clear.
    OpaqueFrame,
}

impl Fetch {
    /// The rows of the source to sum in a first dispatch. There are none unless the picture shrinks a great deal, and
    /// such a source is always upright.
    fn summed_rows(&self) -> Range<u32> {
        let Rect { y0, y1, .. } = self.to.rect;
        let whole = self.source.height();
        let reduced = self.reduced.height();
        match self.source.area() > MAX_FOOTPRINT * self.reduced.area() {
            true => y0 as u32 * whole / reduced..(y1 as u32 * whole).div_ceil(reduced),
            false => 0..0,
        }
    }

    /// The words of the texel buffer that the fetch needs for its rows' sums while it runs.
    pub fn scratch_words(&self) -> u64 {
        4 * self.summed_rows().len() as u64 * u64::from(self.to.rect.width())
    }
}

/// How a host's pixels are laid out.
#[derive(Clone, Copy)]
pub(crate) struct HostLayout {
    pub size: Rect,
    pub encoding: Encoding,
    /// In a mirror, in pixels.
    pub stride: u32,
    /// A bit for each channel in which reading them has already turned sRGB into linear light.
    pub decoded: u32,
}

impl HostLayout {
    /// `transform` leads from the upright picture to the host's pixels.
    fn params(&self, transform: OutputTransform) -> HostParams {
        let Encoding { format, alpha, .. } = self.encoding;
        let [reverses_x, reverses_y] = transform.reverses();
        let (is_bgra, has_two_words) = (format.starts_with_blue(), format.pixel_bytes() == 8);
        let (is_straight, is_opaque) = (alpha == AlphaMode::Straight, alpha == AlphaMode::Opaque);
        let bits =
            [reverses_x, reverses_y, transform.swaps_axes(), is_bgra, has_two_words, is_straight, is_opaque];
        let mut flags = (0..).zip(bits).map(|(bit, is_set)| u32::from(is_set) << bit).sum();
        flags |= if format == PixelFormat::Rg11B10Float { SHORT_FLOATS } else { 0 };
        flags |= self.decoded * IS_DECODED;
        let size = transform.size((self.size.width(), self.size.height())).into();
        let host = packed(self.encoding.coding());
        HostParams { size, reduced: size, flags, stride: self.stride, host, ..HostParams::default() }
    }

    /// The dispatches that write rectangles of a picture, which must not overlap. Unless `is_exact`, pixels between them
    /// may be written too.
    pub fn delivering(
        &self,
        picture: &Surface,
        delivery: &Conversion,
        rects: &[Rect],
        is_exact: bool,
    ) -> Vec<HostParams> {
        let mut params = self.params(delivery.transform);
        params.flags |= if delivery.blends { BLENDS } else { 0 };
        params.flags |= if delivery.is_from_straight { FROM_STRAIGHT } else { 0 };
        if picture.is_deep {
            params.convert(self.encoding, delivery.space);
        }
        let hull = [rects.iter().copied().fold(Rect::EMPTY, Rect::hull)];
        let cost_apart: u64 = rects.iter().map(|rect| rect.area() + PIXELS_PER_DISPATCH).sum();
        let is_joined = !is_exact && rects.len() > MAX_DISPATCHES && hull[0].area() < cost_apart;
        (if is_joined { &hull } else { rects }).iter().map(|&rect| HostParams { rect, ..params }).collect()
    }

    /// The dispatches that read into the texel buffer. `scratch` is the address there of [`Fetch::scratch_words`] free
    /// words.
    pub fn fetching(&self, fetch: &Fetch, scratch: u32) -> impl Iterator<Item = HostParams> + use<> {
        let View { rect, address, stride, .. } = fetch.to;
        let rows = fetch.summed_rows();
        let mut params = HostParams {
            rect,
            size: [fetch.source.width(), fetch.source.height()],
            corner: fetch.source.packed()[0],
            reduced: [fetch.reduced.width(), fetch.reduced.height()],
            address,
            address_stride: stride,
            sums: scratch,
            first_row: rows.start,
            ..self.params(fetch.transform)
        };
        params.flags |= if fetch.to.is_wide() { 0 } else { TO_BYTES };
        params.flags |= if fetch.reading == Reading::OpaqueFrame { ONLY_OPAQUE } else { 0 };
        match fetch.reading {
            _ if self.encoding.is_plain() && fetch.space == Space::SRGB => {}
            Reading::Image => params.convert_as_image(self.encoding, fetch.space),
            Reading::Frame | Reading::OpaqueFrame => params.convert(self.encoding, fetch.space),
        }
        let sums = (!rows.is_empty()).then(|| {
            params.flags |= HAS_SUMS;
            let rect = Rect { y0: rows.start as i32, y1: rows.end as i32, ..rect };
            HostParams { rect, flags: params.flags | SUMS_ROWS, ..params }
        });
        sums.into_iter().chain([params])
    }

    /// The dispatch of `fetch` that copies a rectangle's codes to a mirror with this stride. They must be RGBA, of 8 or 16
    /// bits each.
    pub fn copying(&self, rect: Rect, stride: u32) -> HostParams {
        let mut params = self.params(OutputTransform::Normal);
        params.flags |= KEEPS_CODES | if self.encoding.format.has_bytes() { TO_BYTES } else { 0 };
        let words = self.encoding.format.pixel_bytes() as u32 / 4;
        HostParams {
            rect,
            address: (rect.y0 as u32 * stride + rect.x0 as u32) * words,
            address_stride: stride,
            ..params
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum HostStage {
    Deliver { is_graded: bool },
    Fetch,
}

impl HostStage {
    /// The stage's source. `floats` is the device's arithmetic, and `codes` reads and writes the host's codes.
    pub fn source(self, floats: &str, codes: &str) -> String {
        let flags = (0..).zip(FLAGS).map(|(bit, name)| format!("const {name} = {}u;\n", 1 << bit));
        let constants: String = flags.chain([format!("const GROUP_SIDE = {GROUP_SIDE}u;\n")]).collect();
        let own = match self {
            Self::Deliver { is_graded: true } => concat!(
                include_str!("../../../shaders/grade.wgsl"),
                include_str!("../../../shaders/deliver.wgsl")
            ),
            Self::Deliver { .. } => concat!(
                include_str!("../../../shaders/ungraded.wgsl"),
                include_str!("../../../shaders/deliver.wgsl")
            ),
            Self::Fetch => include_str!("../../../shaders/fetch.wgsl"),
        };
        let shared =
            [include_str!("../../../shaders/conversion.wgsl"), include_str!("../../../shaders/mirror.wgsl")];
        constants + &shaders::light() + &shared.concat() + floats + codes + own
    }
}
