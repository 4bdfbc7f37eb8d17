//! Brings the pixels of a file that has a colour profile to one of Touchup's colour spaces.

use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

use super::Decoded;
use crate::base::color_space::{ColorSpace, Primaries, Transfer};
use crate::base::error::{Result, try_vec};

/// Pixels are converted this many at a time.
const BATCH: usize = 4096;

/// What conversion may move a colour by, in 65,535ths, with a profile that still counts as a known space: under a level.
const SAME: u16 = 256;

type Conversion = std::sync::Arc<moxcms::Transform16BitExecutor>;

/// An embedded profile. As in browsers, one that cannot be read is passed over.
pub(super) fn embedded(bytes: &[u8]) -> Option<ColorProfile> {
    ColorProfile::new_from_slice(bytes).ok()
}

/// What a PNG says of its colours, by the order of precedence in its standard. `None` is sRGB.
pub(super) fn of_png(info: &png::Info) -> Option<ColorProfile> {
    if let Some(profile) = info.icc_profile.as_deref().and_then(embedded) {
        return Some(profile);
    }
    let gamma = info.gama_chunk.filter(|_| info.srgb.is_none())?.into_value();
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    if let Some(png::SourceChromaticities { white, red, green, blue }) = info.chrm_chunk {
        let [white, red, green, blue] = [white, red, green, blue]
            .map(|(x, y)| moxcms::Chromaticity { x: x.into_value(), y: y.into_value() });
        let white = moxcms::XyY { x: white.x.into(), y: white.y.into(), yb: 1.0 };
        profile.update_rgb_colorimetry(white, moxcms::ColorPrimaries { red, green, blue });
    }
    // Programs write a gamma of 1 / 2.2 for sRGB, and browsers read it so.
    if (2.2 * gamma - 1.0).abs() > 0.05 {
        let curve = Some(moxcms::ToneReprCurve::Parametric(vec![gamma.recip()]));
        (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
    }
    (gamma > 0.0).then_some(profile)
}

pub(super) fn converts_inks(profile: &ColorProfile) -> bool {
    let to = ColorProfile::new_srgb();
    profile.color_space == DataColorSpace::Cmyk
        && profile.create_transform_16bit(Layout::Rgba, &to, Layout::Rgb, TransformOptions::default()).is_ok()
}

impl Decoded {
    /// Converts from a profile. Colours that it has beyond sRGB are kept. A profile that does not fit the pixels is passed over.
    pub(super) fn converted(self, profile: &ColorProfile) -> Result<Self> {
        let count = self.channels >> usize::from(self.is_wide);
        let (layout, inputs) = match (profile.color_space, count) {
            (DataColorSpace::Gray, _) if count < 3 || self.is_grey() => (Layout::Gray, 1),
            (DataColorSpace::Rgb, _) => (Layout::Rgb, 3),
            // The crate names four inks so.
            (DataColorSpace::Cmyk, 4) if self.is_cmyk => (Layout::Rgba, 4),
            _ => return Ok(self),
        };
        let to = |space: &ColorProfile| {
            let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
            profile.create_transform_16bit(layout, space, Layout::Rgb, options).ok()
        };
        let Some(to_srgb) = to(&ColorProfile::new_srgb()) else { return Ok(self) };
        if inputs < 4 && changes_nothing(&to_srgb, inputs) {
            return Ok(self);
        }
        let in_p3 = ColorSpace::new(Transfer::Srgb, Primaries::DisplayP3);
        match to(&ColorProfile::new_display_p3()).filter(|_| inputs == 3 && has_other_primaries(profile)) {
            Some(to_p3) if changes_nothing(&to_p3, inputs) => Ok(Self { color_space: in_p3, ..self }),
            Some(to_p3) => self.through(&to_p3, inputs, in_p3),
            None => self.through(&to_srgb, inputs, ColorSpace::default()),
        }
    }

    /// A grey JPEG is decoded as RGB.
    fn is_grey(&self) -> bool {
        self.channels == 3 && self.samples.chunks(3).all(|pixel| pixel[0] == pixel[1] && pixel[0] == pixel[2])
    }

    /// The result is RGBA, with 16 bits a channel if the file has those or the colour space is not sRGB.
    fn through(self, conversion: &Conversion, inputs: usize, color_space: ColorSpace) -> Result<Self> {
        let count = self.channels >> usize::from(self.is_wide);
        let is_wide = self.is_wide || color_space != ColorSpace::default();
        let channels = 4 << usize::from(is_wide);
        let mut samples = try_vec(0, self.samples.len() / self.channels * channels, "the image")?;
        let read = |pixel: &[u8], channel: usize| match self.is_wide {
            true => u16::from_be_bytes([pixel[2 * channel], pixel[2 * channel + 1]]),
            false => u16::from(pixel[channel]) * 257,
        };
        let (mut given, mut colors) = (Vec::new(), vec![0; 3 * BATCH]);
        for (from, to) in self.samples.chunks(BATCH * self.channels).zip(samples.chunks_mut(BATCH * channels))
        {
            given.clear();
            for pixel in from.chunks(self.channels) {
                given.extend((0..inputs).map(|channel| read(pixel, if count < 3 { 0 } else { channel })));
            }
            let colors = &mut colors[..3 * (given.len() / inputs)];
            conversion.transform(&given, colors).map_err(|cause| super::damaged("colour profile", cause))?;
            for ((pixel, color), out) in
                from.chunks(self.channels).zip(colors.chunks(3)).zip(to.chunks_mut(channels))
            {
                let alpha =
                    if count.is_multiple_of(2) && !self.is_cmyk { read(pixel, count - 1) } else { u16::MAX };
                let values = [color[0], color[1], color[2], alpha];
                match is_wide {
                    true => out.copy_from_slice(values.map(u16::to_be_bytes).as_flattened()),
                    false => out.copy_from_slice(&values.map(crate::base::wide::narrowed)),
                }
            }
        }
        Ok(Self { channels, is_wide, is_cmyk: false, color_space, samples, ..self })
    }
}

fn has_other_primaries(profile: &ColorProfile) -> bool {
    let colorants = |it: &ColorProfile| {
        [it.red_colorant, it.green_colorant, it.blue_colorant].map(|it| [it.x, it.y, it.z])
    };
    let (own, usual) = (colorants(profile), colorants(&ColorProfile::new_srgb()));
    own.as_flattened().iter().zip(usual.as_flattened()).any(|(own, usual)| (own - usual).abs() > 0.005)
}

/// Tries greys, and colours that are pale enough to show another gamut.
fn changes_nothing(conversion: &Conversion, inputs: usize) -> bool {
    let greys = [0, 0x1000, 0x4000, 0x8000, 0xc000, 0xffff].map(|level| [level; 3]);
    let colors = [[0xc000, 0x6000, 0x6000], [0x6000, 0xc000, 0x6000], [0x6000, 0x6000, 0xc000]];
    greys.iter().chain(colors.iter().filter(|_| inputs == 3)).all(|color: &[u16; 3]| {
        let mut result = [0; 3];
        conversion.transform(&color[..inputs], &mut result).is_ok()
            && result.iter().zip(color).all(|(result, given)| result.abs_diff(*given) < SAME)
    })
}
