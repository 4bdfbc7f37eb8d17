//! Glyph runs.

use kurbo::{Diagonal2, Join, Stroke};
use skrifa::MetadataProvider;
use vello::peniko::{Extend, Gradient, StyleRef};
use vello::{DrawGlyphs, FontEmbolden, Glyph};

use super::*;
use crate::support::fonts::{COLR, EMOJI, INTER, SBIX, path_of};

pub fn dejavu() -> FontData {
    font_of(dejavu::sans::regular())
}

pub fn installed(name: &str) -> FontData {
    font_of(&std::fs::read(path_of(name)).expect("`make setup` installs this font"))
}

/// The letters in rows, `step` apart, from the first baseline's start.
pub fn glyphs_of(font: &FontData, text: &str, [x, y]: [f32; 2], step: f32) -> Vec<Glyph> {
    let charmap = skrifa::FontRef::new(font.data.data()).unwrap().charmap();
    let rows = (0u8..).zip(text.lines());
    let letters = rows
        .flat_map(|(row, line)| (0u8..).zip(line.chars()).map(move |(column, letter)| (column, row, letter)));
    let glyph = |(column, row, letter): (u8, u8, char)| Glyph {
        id: charmap.map(letter).unwrap().to_u32(),
        x: x + step * f32::from(column),
        y: y + step * f32::from(row),
    };
    letters.map(glyph).collect()
}

fn run<'a>(
    font: &FontData,
    style: impl Into<StyleRef<'a>>,
    change: impl for<'b> FnOnce(DrawGlyphs<'b>) -> DrawGlyphs<'b>,
) -> vello::Scene {
    let glyphs = glyphs_of(font, "Ag\n&e", [6.3, 25.4], 27.0).into_iter();
    let style = style.into().to_owned();
    scene(|scene| change(scene.draw_glyphs(font).font_size(26.0).brush(RED)).draw(&style, glyphs))
}

#[test]
fn filled_and_stroked_glyphs() {
    let font = dejavu();
    agree_on_curves("glyphs", &run(&font, Fill::NonZero, |run| run));
    agree_on_curves("faded glyphs", &run(&font, Fill::NonZero, |run| run.brush_alpha(0.5)));
    agree_on_curves("stroked glyphs", &run(&font, &Stroke::new(1.5), |run| run));
    // At this size the glyphs overlap, which the rule then shows.
    agree_on_curves("even-odd glyphs", &run(&font, Fill::EvenOdd, |run| run.font_size(48.0)));
}

#[test]
fn a_run_and_its_glyphs_have_transforms() {
    let font = dejavu();
    let of_run = Affine::rotate(0.2).then_translate((7.0, -4.0).into());
    let of_glyph = Some(Affine::new([0.8, 0.1, 0.3, 0.9, -2.0, 3.0]));
    agree_on_curves("a rotated run", &run(&font, Fill::NonZero, |run| run.transform(of_run)));
    agree_on_curves(
        "slanted glyphs",
        &run(&font, Fill::NonZero, |run| run.transform(of_run).glyph_transform(of_glyph)),
    );
    agree_on_curves("slanted strokes", &run(&font, &Stroke::new(2.0), |run| run.glyph_transform(of_glyph)));
}

#[test]
fn glyphs_take_any_brush_and_lie_among_other_draws() {
    let font = dejavu();
    let gradient =
        Gradient::new_radial((0.0, 0.0), 20.0).with_stops([RED, GREEN]).with_extend(Extend::Reflect);
    let theirs = scene(|scene| {
        fill(scene, BLUE, &path("M2 2 L30 5 L8 30 Z"));
        for (text, y) in [("Ag", 25.0), ("&e", 55.0)] {
            scene
                .draw_glyphs(&font)
                .font_size(28.0)
                .transform(Affine::translate((2.0, 1.0)))
                .glyph_transform(Some(Affine::skew(0.2, 0.0)))
                .brush(&gradient)
                .brush_transform(Some(Affine::translate((30.0, 20.0))))
                .draw(Fill::NonZero, glyphs_of(&font, text, [4.0, y], 26.0).into_iter());
        }
        fill(scene, &gradient, &path("M50 40 L63 44 L55 62 Z"));
    });
    agree_on_curves("glyphs with a gradient", &theirs);
}

#[test]
fn variations() {
    let font = installed(INTER);
    let axes = skrifa::FontRef::new(font.data.data()).unwrap().axes();
    let pictures = [150.0, 880.0].map(|weight| {
        let coords: Vec<_> =
            axes.location([("wght", weight)]).coords().iter().map(|coord| coord.to_bits()).collect();
        let theirs = run(&font, Fill::NonZero, |run| run.normalized_coords(&coords));
        agree_on_curves(&format!("weight {weight}"), &theirs);
        stock(&theirs, 1, Color::WHITE)
    });
    assert!(worst_error([&pictures[0], &pictures[1]]) > 200);
}

#[test]
fn emboldened_glyphs() {
    for (join, across, down) in [(Join::Miter, 0.8, 0.8), (Join::Round, 1.2, 0.4), (Join::Bevel, 1.0, 0.01)] {
        let embolden = FontEmbolden::new(Diagonal2::new(across, down)).with_join(join);
        agree_on_curves(
            &format!("bold with {join:?}"),
            &run(&dejavu(), Fill::NonZero, |run| run.font_embolden(embolden)),
        );
    }
}

/// kurbo divides by the amount, so stock vello is given one that is almost 0.
#[test]
fn glyphs_emboldened_along_one_axis() {
    let [exact, almost] = [0.0, 0.01].map(|down| {
        run(&dejavu(), Fill::NonZero, |run| run.font_embolden(FontEmbolden::new(Diagonal2::new(1.0, down))))
    });
    ours("bold across", &exact, Color::WHITE).assert_near(
        &stock(&almost, 8, Color::WHITE),
        CURVE_LEVELS,
        "bold across",
    );
}

#[test]
fn bold_text_may_grow_from_nothing() {
    let embolden = FontEmbolden::new(Diagonal2::new(0.5, 0.5));
    let tiny = run(&dejavu(), Fill::NonZero, |run| run.font_size(0.004).font_embolden(embolden));
    assert!(!Scene::from_vello(&tiny).unwrap().is_empty());
}

/// Hinting depends on the size, so stock vello cannot draw these larger. Its own error on curves is then too great for the
/// limit on a single pixel, so only the limit on the mean applies.
#[test]
fn hinted_glyphs() {
    for (name, font) in [("DejaVu", dejavu()), ("Inter", installed(INTER))] {
        for scale in [1.0, 1.5] {
            let text = |is_hinted| {
                let glyphs = glyphs_of(&font, "EFHT\nLIEZ\nTHeF", [2.3, 10.3], 10.2).into_iter();
                let transform = Affine::scale(scale).then_translate((0.0, 0.25).into());
                scene(|scene| {
                    scene
                        .draw_glyphs(&font)
                        .font_size(9.0)
                        .hint(is_hinted)
                        .transform(transform)
                        .draw(Fill::NonZero, glyphs)
                })
            };
            let what = format!("{name} hinted at {scale}");
            let expected = stock(&text(true), 1, Color::WHITE);
            let [hinted, plain] = [true, false].map(|is_hinted| {
                mean_error_along_edges(&ours(&what, &text(is_hinted), Color::WHITE), &expected)
            });
            assert!(
                hinted <= MEAN_CURVE_LEVELS && plain > 3.0 * hinted,
                "{what}: {hinted:.1}, and {plain:.1} unhinted"
            );
        }
    }
    let rotated = run(&dejavu(), Fill::NonZero, |run| run.hint(true).transform(Affine::rotate(0.1)));
    agree_on_curves("a rotation turns hinting off", &rotated);
}

/// Stock vello folds a hinted run's scale into its size, but not into its stroke or its emboldening.
#[test]
fn a_hinted_runs_scale_applies_to_its_stroke_and_its_emboldening() {
    let font = dejavu();
    for is_stroked in [true, false] {
        let text = |scale: f32| {
            let glyphs = glyphs_of(&font, "I", [22.0 / scale, 48.0 / scale], 0.0).into_iter();
            let width = f64::from(2.0 / scale);
            scene(|scene| {
                let run = scene
                    .draw_glyphs(&font)
                    .font_size(40.0 / scale)
                    .hint(true)
                    .transform(Affine::scale(scale.into()));
                if is_stroked {
                    run.draw(&Stroke::new(width).with_join(Join::Miter), glyphs);
                } else {
                    run.font_embolden(FontEmbolden::new(Diagonal2::new(width, width)))
                        .draw(Fill::NonZero, glyphs);
                }
            })
        };
        let what = format!("a scaled and hinted glyph, stroked: {is_stroked}");
        let actual = ours(&what, &text(2.0), Color::WHITE);
        actual.assert_near(&stock(&text(1.0), 1, Color::WHITE), CURVE_LEVELS, &what);
        assert_stock_differs(&what, &text(2.0), &actual, Color::WHITE);
    }
}

/// Stock vello ignores them. It does dash a path, so the right picture is that of the glyph's path.
#[test]
fn a_glyphs_stroke_has_its_dashes() {
    let font = dejavu();
    let dashed = Stroke::new(2.0).with_caps(kurbo::Cap::Butt).with_dashes(0.0, [7.0, 4.0]);
    let glyphs = glyphs_of(&font, "L", [12.0, 55.0], 0.0);
    let outline = support::fonts::outline_of(support::font(), glyphs[0].id, 64.0);
    let as_path = scene(|scene| scene.stroke(&dashed, Affine::translate((12.0, 55.0)), RED, None, &outline));
    let as_glyph =
        scene(|scene| scene.draw_glyphs(&font).font_size(64.0).brush(RED).draw(&dashed, glyphs.into_iter()));
    let actual = ours("a dashed glyph", &as_glyph, Color::WHITE);
    actual.assert_near(&stock(&as_path, 8, Color::WHITE), CURVE_LEVELS, "a dashed glyph");
    assert_stock_differs("a dashed glyph", &as_glyph, &actual, Color::WHITE);
}

#[test]
fn color_glyphs() {
    let text = |font: &FontData, letters: &str, size: f32, origin: [f32; 2]| {
        let glyphs = glyphs_of(font, letters, origin, size + 2.0).into_iter();
        scene(|scene| scene.draw_glyphs(font).font_size(size).brush(GREEN).draw(Fill::NonZero, glyphs))
    };
    agree_on_curves("COLR glyphs", &text(&font_of(COLR), "ae\nbg", 28.0, [2.0, 30.0]));
    agree("sbix glyphs", &text(&font_of(SBIX), "a", 40.0, [8.0, 52.0]));
    // At the strike's own size, since stock vello skips texels where it shrinks one.
    agree("a bitmap emoji", &text(&installed(EMOJI), "😀", 109.0, [-30.0, 70.0]));
}
