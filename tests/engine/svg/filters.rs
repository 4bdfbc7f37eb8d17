//! Filter primitives, against the formulas of "Filter Effects Level 1".

use super::*;

/// A red square from (8, 8) to (20, 20), drawn at twice its own size.
fn body(space: &str, primitives: &str) -> String {
    format!(
        "<filter id='f' filterUnits='userSpaceOnUse' x='0' y='0' width='15' height='14' \
         color-interpolation-filters='{space}'>{primitives}</filter>\
         <rect x='4' y='4' width='6' height='6' fill='red' transform='scale(2)' filter='url(#f)'/>"
    )
}

fn filtered(primitives: &str) -> Picture {
    shown(&body("sRGB", primitives))
}

#[test]
fn offsets_floods_and_merges_keep_to_their_regions() {
    filtered("<feOffset dx='7' dy='-1'/>").assert_is(&boxes(&[([22, 6, 30, 18], RED)]), "feOffset");
    filtered("<feFlood flood-color='blue' x='2' width='4'/><feMerge x='0' width='15'><feMergeNode/><feMergeNode in='SourceAlpha'/></feMerge>")
        .assert_is(&boxes(&[([4, 0, 12, 28], BLUE), ([8, 8, 20, 20], BLACK)]), "feMerge");
    filtered("<feDropShadow dx='1' dy='2' stdDeviation='0' flood-color='blue'/>")
        .assert_is(&boxes(&[([10, 12, 22, 24], BLUE), ([8, 8, 20, 20], RED)]), "feDropShadow");
}

#[test]
fn a_blur_is_a_gaussian_in_the_elements_units() {
    let blurred = filtered("<feGaussianBlur stdDeviation='1 0'/>");
    // 1.5 px outside an edge, at a sigma of 2 px, the normal distribution leaves 0.2266.
    assert_pixel(blurred.at(6, 10), [255.0, 197.2, 197.2]);
    assert_eq!(blurred.at(10, 7), WHITE);
}

#[test]
fn two_inputs_are_combined_in_the_filters_colour_space() {
    let with_blue = |space, primitive: &str| {
        let second = primitive.replace("/>", " in='SourceGraphic' in2='b'/>");
        shown(&body(space, &format!("<feFlood flood-color='blue' result='b'/>{second}")))
    };
    let half = "<feComposite operator='arithmetic' k2='.5' k3='.5'/>";
    assert_pixel(with_blue("sRGB", half).at(9, 9), [127.5, 0.0, 127.5]);
    assert_pixel(with_blue("linearRGB", half).at(9, 9), [187.5, 0.0, 187.5]);
    with_blue("sRGB", "<feComposite operator='xor'/>")
        .assert_is(&boxes(&[([0, 0, 30, 28], BLUE), ([8, 8, 20, 20], WHITE)]), "feComposite");
    assert_eq!(with_blue("sRGB", "<feBlend mode='screen'/>").at(9, 9), [255, 0, 255, 255]);
}

#[test]
fn colour_matrices_and_css_functions() {
    let pixel = |kind| filtered(&format!("<feColorMatrix type={kind}/>")).at(9, 9);
    assert_pixel(pixel("'saturate' values='0'"), [0.213 * 255.0; 3]);
    assert_pixel(pixel("'hueRotate' values='90'"), [0.0, (0.213 + 0.143) * 255.0, 0.0]);
    assert_pixel(pixel("'luminanceToAlpha'"), [(1.0 - 0.2125) * 255.0; 3]);
    let chained = shown("<rect width='9' height='9' fill='red' filter='brightness(.5) invert(1)'/>");
    assert_pixel(chained.at(4, 4), [127.5, 255.0, 255.0]);
}

#[test]
fn a_primitive_without_a_region_takes_that_of_its_inputs() {
    filtered("<feOffset dx='2'/><feMorphology radius='1'/>")
        .assert_is(&boxes(&[([14, 10, 22, 18], RED)]), "feMorphology");
    // The offset is cut to the flood's region, which is then the tile.
    filtered("<feFlood flood-color='blue' x='0' y='0' width='8' height='14'/><feOffset dx='6'/><feTile/>")
        .assert_is(&boxes(&[([12, 0, 16, 28], BLUE), ([28, 0, 30, 28], BLUE)]), "feTile");
}
