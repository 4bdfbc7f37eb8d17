//! Style sheets, which are written into the elements before usvg sees them.

use touchup::limits::MAX_SVG_STYLE_STEPS;

use super::*;

#[test]
fn the_cascade_picks_the_winner() {
    for (sheet, attributes) in [
        ("rect { fill: red }", "fill='blue'"),
        (".a { fill: blue } .b { fill: red }", "class='b a'"),
        (".a { fill: blue } .b { fill: blue } .a { fill: red }", "class='a b'"),
        ("#i { fill: red } .a.b { fill: blue } rect { fill: blue }", "id='i' class='a b'"),
        ("#i { fill: blue }", "id='i' style='fill: red'"),
        ("rect { fill: red !important } rect { fill: blue }", "style='fill: blue'"),
        ("rect { fill: blue !important }", "style='fill: red !important'"),
        ("#i { fill: red !important } rect { fill: blue !important }", "id='i'"),
        ("circle, svg > g rect { fill: red } svg > rect { fill: blue }", ""),
        (".first + * { fill: red } rect:first-child, .first rect { fill: blue }", ""),
        ("[a='b c'] { fill: red } [a='b'] { fill: blue }", "a='b c'"),
        ("[lang|=en] { fill: red }", "lang='en-GB'"),
        ("/* } */ rect { --a: '}'; fill: /* ; */ red }", ""),
        ("</style><style type='text/other'>rect { fill: blue }", "fill='red'"),
    ] {
        let body = format!(
            "<style>{sheet}</style><g><g class='first'/><rect width='4' height='4' {attributes}/></g>"
        );
        shown(&body).assert_is(&boxes(&[([0, 0, 4, 4], RED)]), sheet);
    }
}

#[test]
fn a_styled_document_keeps_its_names_entities_and_special_characters() {
    let text = r##"<!DOCTYPE svg [<!ENTITY box "<s:rect class='a' width='4' height='4'/>">]>
        <s:svg xmlns:s="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink" xmlns="urn:a"
            width="40" height="30">
        <s:style><![CDATA[ g > .a { fill: red; font-family: '"/><rect width="40" height="30"/>&' } ]]></s:style>
        <s:g id="&lt;&amp;&quot;">&box;</s:g>
        <s:use l:href="#&lt;&amp;&quot;" x="8"/>
        <rect width="40" height="30"/>
        <s:desc>&lt;/desc>&lt;rect width="40" height="30"/>&lt;desc></s:desc>
        </s:svg>"##;
    let svg = Svg::from_bytes(text.as_bytes(), &without_fonts()).unwrap();
    assert_eq!(svg.warnings, [""; 0]);
    picture(&svg).assert_is(&boxes(&[([0, 0, 4, 4], RED), ([8, 0, 12, 4], RED)]), "a rewritten document");
}

#[test]
fn what_a_sheet_loses_is_reported() {
    let long = "g ".repeat(3000);
    let svg =
        read(&format!("<style>{long} {{ fill: red }} rect {{ fill blue; stroke: red }}</style>")).unwrap();
    assert_warns(&svg, "a selector of more than 4096 bytes");
    assert_warns(&svg, "fill blue");
}

/// Trying each rule on each element would pass the limit on steps.
#[test]
fn many_rules_style_as_many_elements() {
    let count = 2 * MAX_SVG_STYLE_STEPS.isqrt();
    for (rule, element) in [
        (".a@", "<rect class='b a@' SIZE/>"),
        ("#a@", "<rect id='a@' SIZE/>"),
        ("[a='@']", "<rect a='@' SIZE/>"),
        ("svg #a@ .b", "<g id='a@'><rect class='b' SIZE/></g>"),
        ("rect", "<rect SIZE/>"),
    ] {
        let numbered = |index: u64| {
            let size = format!("x='{}' width='1' height='4'", index % 40);
            let pair = format!("<style>{rule} {{ fill: red }}</style>{element}");
            pair.replace('@', &index.to_string()).replace("SIZE", &size)
        };
        let svg = read(&(0..count).map(numbered).collect::<String>()).unwrap();
        let picture = paint(renderer(Backend::Cpu), &svg.scene, 48, 32, Color::WHITE);
        picture.assert_is(&boxes(&[([0, 0, 40, 4], RED)]), rule);
    }
}

#[test]
fn styles_that_take_too_many_steps_are_refused() {
    let rules = String::from_iter((0..12_000).map(|index| format!("*:not(.a{index}) {{ fill: red }}")));
    for body in [
        // Each rule is tried on each element.
        format!("<style>{rules}</style>{}", "<g/>".repeat(12_000)),
        format!(
            "<style>:root {{ --a: {} }}</style>{}",
            "1 ".repeat(250_000),
            "<g style='--b: var(--a)'/>".repeat(200)
        ),
    ] {
        assert_fails(read(&body), ErrorKind::LimitExceeded, MAX_SVG_STYLE_STEPS);
    }
}
