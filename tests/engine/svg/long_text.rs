//! Long lines of text are laid out in pieces. The reference is usvg's own layout of the whole line.

use touchup::limits::MAX_SVG_TEXT_STEPS;

use super::input::with_font;
use super::*;

/// The box of each span's letters, in drawing order, with its colour.
fn spans_of(group: &usvg::Group, found: &mut Vec<(Bounds, [u8; 4])>) {
    for child in group.children() {
        match child {
            usvg::Node::Group(inner) => spans_of(inner, found),
            usvg::Node::Text(text) => spans_of(text.flattened(), found),
            usvg::Node::Path(path) => {
                let Some(usvg::Paint::Color(color)) = path.fill().map(usvg::Fill::paint) else { continue };
                let rect = path.bounding_box().unwrap();
                let [x0, y0, x1, y1] = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f64::from);
                found.push((Bounds::new(x0, y0, x1, y1), [color.red, color.green, color.blue, 255]));
            }
            usvg::Node::Image(_) => {}
        }
    }
}

/// Checks the place and colour of each blue span, which must be one full block.
#[track_caller]
fn assert_laid_out_whole(body: &str, options: &SvgOptions) {
    let text = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-2e4 -2e4 4e4 4e4' font-family='DejaVu Sans'>{body}</svg>"
    );
    let mut whole = usvg::Options { font_size: 16.0, ..usvg::Options::default() };
    whole.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    let mut spans = Vec::new();
    spans_of(usvg::Tree::from_str(&text, &whole).unwrap().root(), &mut spans);
    spans.retain(|&(_, color)| color == BLUE);
    assert!(spans.len() >= 100);

    let svg = Svg::from_bytes(text.as_bytes(), options).unwrap();
    assert_eq!(svg.warnings, [""; 0]);
    for (index, (block, _)) in spans.iter().enumerate() {
        // Its top left corner is put at (2, 2), and so blue starts there to within a quarter of a pixel.
        let mut scene = Scene::new();
        let corner = Affine::translate((2.0 - 2e4 - block.x0, 2.0 - 2e4 - block.y0));
        scene.draw_scene(&svg.scene, corner).unwrap();
        let picture = paint(renderer(Backend::Cpu), &scene, 8, 8, Color::WHITE);
        let lack_of_blue = |x, y| picture.at(x, y)[0];
        let inside = lack_of_blue(2, 4).max(lack_of_blue(4, 2));
        let outside = lack_of_blue(1, 4).min(lack_of_blue(4, 1));
        assert!(inside < 64 && outside > 191, "span {index}: {inside}, {outside} in {}", &body[..120]);
    }
}

/// Red words and blue blocks, in spans with these attributes.
fn words(word: &str, attributes: &str) -> String {
    format!("<tspan fill='red' {attributes}>{word}</tspan><tspan fill='blue'>█</tspan>").repeat(100)
}

#[test]
fn a_long_line_is_drawn_as_if_it_were_whole() {
    let options = with_font("long lines");
    let line = words(" nun ", "");
    for body in [
        format!("<text x='3' y='5'>{line}</text>"),
        format!("<text>\n<tspan x='3' y='5' dy='2' font-size='1.2em'><a>{line}</a></tspan>\n</text>"),
        format!("<text><tspan x='3'>{line}</tspan><tspan x='3' dy='40'>{line}</tspan></text>"),
        format!("<text letter-spacing='3' word-spacing='2'>{line}</text>"),
        format!("<text xml:space='preserve'>{}</text>", words("  nun  ", "")),
        format!("<text>{}</text>", words("nun", "")),
        format!("<text>{}</text>", words("nun \n  nun  ", "")),
        format!("<text>{}</text>", words("nun ", "").replace("><", ">\n    <")),
        format!("<text>{}</text>", words("nun ", "dx='2' dy='1'")),
        format!("<text>{}</text>", words("nun ", "dx='-40' dy='30'")),
        format!("<text><tspan dx='{}'>{line}</tspan></text>", "1 2 ".repeat(40)),
        format!("<text>{}</text>", words("n אב גד n", "")),
        format!("<text>{}</text>", words(" אב ", "")),
        format!("<text writing-mode='tb'>{line}</text>"),
        format!("<text x='9' text-anchor='middle'>{line}</text>"),
        format!("<style>tspan {{ text-anchor: end }}</style><text><tspan x='9' dy='4'>{line}</tspan></text>"),
        format!(
            "<text text-anchor='end'><tspan x='0'>{line}</tspan><tspan x='0' y='40'>{line}</tspan></text>"
        ),
        format!("<defs><text id='a'>{line}</text></defs><use href='#a' text-anchor='middle'/>"),
        format!("<text><textPath path='M0 0H9000'>{line}</textPath></text>"),
    ] {
        assert_laid_out_whole(&body, &options);
    }
}

#[test]
fn only_a_long_line_that_cannot_be_cut_is_refused() {
    let spans = "<tspan>word </tspan>".repeat(2000);
    let on_path = |content: &str| format!("<text><textPath path='M0 0H9'>{content}</textPath></text>");
    for body in [
        on_path(&spans),
        on_path(&"a".repeat(100_000)),
        format!("<text>{}</text>", "<tspan>אבגד </tspan>".repeat(2000)),
        format!("<desc id='a'>{}</desc><text>{}</text>", "a".repeat(99), "<tref href='#a'/>".repeat(999)),
        format!("<g id='a'>{}</g>{}", on_path(&spans[..10_000]), "<use href='#a'/>".repeat(99)),
    ] {
        assert_fails(read(&body), ErrorKind::LimitExceeded, MAX_SVG_TEXT_STEPS);
    }
    let places = "1 ".repeat(100_000);
    for body in
        [format!("<text>{spans}</text>"), format!("<text x='{places}'>{}</text>", "א".repeat(100_000))]
    {
        read(&body).unwrap();
    }
}
