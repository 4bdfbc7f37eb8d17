//! Seeded random paragraphs, colour glyphs and SVG documents.

use std::sync::LazyLock;

use touchup::*;

use super::random::Random;
use super::{font, fonts};

static COLR: LazyLock<Font> = LazyLock::new(|| Font::from_bytes(fonts::COLR.to_vec(), 0).unwrap());
static SBIX: LazyLock<Font> = LazyLock::new(|| Font::from_bytes(fonts::SBIX.to_vec(), 0).unwrap());
static EMOJI: LazyLock<Font> = LazyLock::new(|| fonts::installed(fonts::EMOJI));
static INTER: LazyLock<Font> = LazyLock::new(|| fonts::installed(fonts::INTER));
static FALLBACKS: LazyLock<FontCollection> = LazyLock::new(|| {
    fonts::collection(&[&fonts::installed(fonts::ARABIC), &fonts::installed(fonts::DEVANAGARI), &EMOJI])
});

impl Random {
    /// Draws colour glyphs, a paragraph or an SVG, as far as the build has those.
    pub fn document(&mut self, scene: &mut Scene, paint: Paint, transform: Affine) -> Result<()> {
        match self.rng.u32(..3) {
            #[cfg(feature = "svg")]
            0 => scene.draw_scene(&self.svg(), transform),
            1 if cfg!(feature = "text") => scene.paragraph(&self.paragraph(paint), self.point(), transform),
            _ => {
                let (font, text) =
                    self.pick(&[(&*COLR, "abcdz"), (&*COLR, "efghjk"), (&*SBIX, "aza"), (&*EMOJI, "😀🎉")]);
                scene.text(font, self.between(4.0, 30.0), text, self.point(), paint, transform).map(drop)
            }
        }
    }

    fn text_style(&mut self, paint: Paint) -> TextStyle {
        TextStyle {
            paint,
            weight: self.pick(&[None, None, Some(250.0), Some(700.0)]),
            style: self.pick(&[FontStyle::Normal, FontStyle::Normal, FontStyle::Italic]),
            underline: self.one_in(3),
            strikethrough: self.one_in(5),
            letter_spacing: self.pick(&[0.0, 0.0, 1.3]),
            ..fonts::style_of(self.pick(&[font(), &INTER]), self.between(6.0, 24.0))
        }
    }

    fn paragraph(&mut self, paint: Paint) -> Paragraph {
        let words = [0; 4].map(|_| self.pick(&["office ", "Å42\n", "مرحبا ", "नमस्ते ", "👋🏽 "]));
        let (second, other) = (words[0].len()..words[0].len() + words[1].len(), self.paint(0));
        let options = ParagraphOptions {
            style: self.text_style(paint),
            spans: vec![TextSpan { range: second, style: self.text_style(other) }],
            width: self.rng.bool().then(|| self.between(20.0, 90.0)),
            align: self.pick(&[TextAlign::Start, TextAlign::End, TextAlign::Center, TextAlign::Justify]),
            direction: self.pick(&[TextDirection::Auto, TextDirection::Rtl]),
            hinting: self.pick(&[None, None, Some(1.0), Some(1.25)]),
        };
        Paragraph::new(&words.concat(), &FALLBACKS, options).unwrap()
    }

    #[cfg(feature = "svg")]
    fn svg(&mut self) -> Scene {
        const DEFINITIONS: &str = "
            <radialGradient id='glow'><stop stop-color='gold'/><stop offset='1' stop-opacity='.4'/></radialGradient>
            <pattern id='dots' width='.3' height='.2'><circle cx='2' cy='2' r='2' fill='teal'/></pattern>
            <clipPath id='two'><circle cx='15' cy='15' r='14'/><rect x='20' width='9' height='40'/></clipPath>
            <mask id='fade'><rect width='40' height='40' fill='url(#glow)'/></mask>
            <marker id='tip' overflow='visible'><circle r='2' fill='red'/></marker>
            <filter id='shade'>
                <feFlood flood-color='navy'/><feComposite in2='SourceAlpha' operator='in'/>
                <feGaussianBlur stdDeviation='1.5'/><feOffset dx='2.5' dy='-1'/>
                <feMerge><feMergeNode/><feMergeNode in='SourceGraphic'/></feMerge>
            </filter>";
        let shapes = [0; 3].map(|_| {
            let [x, y] = [0; 2].map(|_| self.between(-5.0, 30.0));
            let fill = self.pick(&["tomato", "url(#glow)", "url(#dots)"]);
            let effect = self.pick(&[
                "opacity='.6'",
                "clip-path='url(#two)'",
                "mask='url(#fade)'",
                "filter='url(#shade)'",
                "filter='hue-rotate(90deg) blur(1px)'",
                "style='mix-blend-mode:difference'",
                "stroke='blue' stroke-dasharray='3 1' marker-mid='url(#tip)'",
            ]);
            format!("<path d='M{x} {y} h20 q9 15 -12 20 z' fill='{fill}' {effect}/>")
        });
        let text = format!("<svg viewBox='0 0 40 40'>{DEFINITIONS}{}</svg>", shapes.concat());
        let mut options = SvgOptions::default();
        options.width = Some(self.between(10.0, self.span.max(20.0)));
        let svg = Svg::from_bytes(text.as_bytes(), &options).unwrap();
        assert_eq!(svg.warnings, [""; 0]);
        svg.scene
    }
}
