//! Shapes, paints, clips, masks and images.

use super::*;

#[test]
fn a_document_is_scaled_in_proportion_and_cut_to_its_size() {
    let text = "<svg viewBox='10 10 20 10'><rect x='25' y='12' width='99' height='3' fill='red'/></svg>";
    for (width, height) in
        [(Some(40.0), None), (None, Some(20.0)), (Some(40.0), Some(99.0)), (Some(99.0), Some(20.0))]
    {
        let mut options = without_fonts();
        (options.width, options.height) = (width, height);
        let svg = Svg::from_bytes(text.as_bytes(), &options).unwrap();
        assert_eq!((svg.width, svg.height), (40.0, 20.0));
        picture(&svg).assert_is(&boxes(&[([30, 4, 40, 10], RED)]), "a scaled SVG");
    }
}

#[test]
fn strokes_dashes_markers_and_paint_order() {
    shown("<path d='M0 4H20' stroke='red' stroke-width='2' stroke-dasharray='6 10' stroke-dashoffset='-2'/>")
        .assert_is(&boxes(&[([2, 3, 8, 5], RED), ([18, 3, 20, 5], RED)]), "SVG dashes");
    shown("<rect x='4' y='4' width='8' height='8' fill='blue' stroke='red' stroke-width='4' paint-order='stroke'/>")
        .assert_is(&boxes(&[([2, 2, 14, 14], RED), ([4, 4, 12, 12], BLUE)]), "SVG paint order");
    shown("<marker id='m'><rect width='2' height='1' fill='red'/></marker><path d='M0 0L9 5' stroke-width='3' marker-end='url(#m)'/>")
        .assert_is(&boxes(&[([9, 5, 15, 8], RED)]), "an SVG marker");
    shown("<rect x='1.6' y='1.4' width='3' height='3' shape-rendering='crispEdges'/>")
        .assert_is(&boxes(&[([2, 1, 5, 4], BLACK)]), "crisp SVG edges");
}

#[test]
fn a_control_point_a_hair_off_its_end_does_not_turn_the_cap() {
    shown("<path d='M4 10C4 10.001 30 9.999 30 10' stroke='red' stroke-width='8'/>")
        .assert_is(&boxes(&[([4, 6, 30, 14], RED)]), "stray handles");
}

#[test]
fn gradients_mix_straight_colours() {
    let stops = "<stop stop-color='red'/><stop offset='1' stop-color='blue' stop-opacity='0'/>";
    let over_white = |t: f64| [(1.0 - t) * (1.0 - t) + t, t, t * (1.0 - t) + t].map(|value| 255.0 * value);
    let area = "<rect width='40' height='30' fill='url(#g)'/>";
    let linear = shown(&format!(
        "<linearGradient id='g' x2='.5' spreadMethod='reflect'>{stops}</linearGradient>{area}"
    ));
    assert_pixel(linear.at(9, 5), over_white(9.5 / 20.0));
    assert_pixel(linear.at(35, 5), over_white(4.5 / 20.0));
    let radial = shown(&format!("<radialGradient id='g'>{stops}</radialGradient>{area}"));
    assert_pixel(radial.at(27, 20), over_white((7.5_f64 / 20.0).hypot(5.5 / 15.0)));
}

#[test]
fn a_pattern_repeats_from_its_corner() {
    let pattern = "<pattern id='p' x='1' y='2' width='10' height='20' patternUnits='userSpaceOnUse'>\
        <rect width='3' height='4' fill='red'/></pattern>";
    shown(&format!("{pattern}<rect width='20' height='30' fill='url(#p)'/>")).assert_is(
        &boxes(&[[1, 2, 4, 6], [11, 2, 14, 6], [1, 22, 4, 26], [11, 22, 14, 26]].map(|rect| (rect, RED))),
        "an SVG pattern",
    );
}

#[test]
fn a_clip_is_the_union_of_its_shapes_within_its_own_clip() {
    // The shapes wind in opposite ways, so joined into one path they would leave a hole.
    let clips = "<clipPath id='outer'><rect y='2' width='40' height='6'/></clipPath>\
        <clipPath id='c' clip-path='url(#outer)' transform='translate(1)'>\
        <path d='M0 0H10V10H0Z'/><path d='M5 0V5H20V0Z' fill='none' opacity='.1'/></clipPath>";
    shown(&format!(
        "{clips}<rect width='40' height='30' fill='red' transform='translate(0 1)' clip-path='url(#c)'/>"
    ))
    .assert_is(&boxes(&[([1, 3, 11, 9], RED), ([6, 3, 21, 6], RED)]), "SVG clips");
}

#[test]
fn a_mask_shows_by_luminance_or_alpha_within_its_region() {
    let masked = |kind| {
        shown(&format!(
            "<mask id='m' mask-type='{kind}' width='.5' x='0'><rect width='40' height='30' fill='lime' opacity='.5'/></mask>\
             <rect width='40' height='30' mask='url(#m)'/>"
        ))
    };
    assert_pixel(masked("luminance").at(19, 5), [255.0 * (1.0 - 0.5 * 0.7152); 3]);
    assert_pixel(masked("alpha").at(19, 5), [127.5; 3]);
    assert_eq!(masked("alpha").at(20, 5), WHITE);
}

#[test]
fn blends_see_the_document_and_not_what_lies_under_it() {
    let (under, over) = (
        "<rect width='9' height='9' fill='red'/>",
        "<rect width='20' height='9' fill='blue' style='mix-blend-mode:difference'/>",
    );
    shown(&format!("{under}<g>{over}</g>"))
        .assert_is(&boxes(&[([0, 0, 20, 9], BLUE), ([0, 0, 9, 9], [255, 0, 255, 255])]), "an SVG blend");
    for isolating in ["style='isolation:isolate'", "clip-path='url(#c)'"] {
        shown(&format!(
            "<clipPath id='c'><rect width='40' height='30'/></clipPath>{under}<g {isolating}>{over}</g>"
        ))
        .assert_is(&boxes(&[([0, 0, 20, 9], BLUE)]), isolating);
    }
}

#[test]
fn images_are_fitted_to_their_boxes() {
    let inner =
        "<svg viewBox='0 0 2 1'><path d='M-5 0H1V1H-5' fill='red'/><path d='M1 0H9V1H1' fill='blue'/></svg>";
    for bytes in [two_pixel_png(), inner.into()] {
        let link = data_url(&bytes);
        shown(&format!(
            "<image x='4' width='20' height='20' href='{link}' image-rendering='optimizeSpeed'/>"
        ))
        .assert_is(&boxes(&[([4, 5, 14, 15], RED), ([14, 5, 24, 15], BLUE)]), "an SVG's image");
    }
}

#[test]
fn what_is_left_out_is_listed_once() {
    for (body, words) in [
        (
            "<foreignObject width='9' height='9'><video xmlns='http://www.w3.org/1999/xhtml'/></foreignObject>",
            "<video>",
        ),
        ("<rect width='1' height='1'><animate/></rect>", "<animate>"),
        ("<text>a</text>", "no font"),
        ("<image href='a.png'/>", "\"a.png\""),
        ("<image href='data:image/png;base64,iVBORw0KGgo='/>", "PNG cannot be decoded"),
        ("<image href='data:image/png;base64,!'/>", "base64"),
        ("<use href='other.svg#a'/>", "other.svg#a"),
        ("<style>g { fill: url('#gone') }</style><g/>", "#gone"),
        ("<style>@import 'a.css';</style>", "@import"),
        ("<g style='text-shadow: 1px 1px red'/>", "text-shadow"),
    ] {
        let svg = read(&format!("{body}{body}")).unwrap();
        assert_warns(&svg, words);
        assert_eq!(svg.warnings.len(), 1, "{:?}", svg.warnings);
    }
    shown(
        "<title>a</title><metadata><b/></metadata><x:y xmlns:x='x'/><switch><foreignObject requiredExtensions='x'/><g/></switch>",
    );
    let many: String = (0..500).map(|index| format!("<e{index}/>")).collect();
    assert_eq!(read(&many).unwrap().warnings.len(), limits::MAX_SVG_WARNINGS + 1);
}
