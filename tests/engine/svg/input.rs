//! Encodings, files, fonts and limits.

use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use touchup::limits::*;

use super::*;

fn folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("svg").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(folder.join("inner")).unwrap();
    folder
}

pub(super) fn with_font(name: &str) -> SvgOptions {
    let (folder, mut options) = (folder(name), without_fonts());
    std::fs::write(folder.join("sans.ttf"), dejavu::sans::regular()).unwrap();
    options.font_dirs.push(folder);
    options
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn text_matches_a_line_in_the_same_font_however_it_was_saved() {
    let options = with_font("encodings");
    let text = document("\n<text x='1' y='20' font-size='16' font-family='dejavu sans'>Ré\n½</text>\n");
    let declared = |label: &str| format!("<?xml version='1.0' encoding = \"{label}\"?>\n{text}");
    let utf16 = |text: String, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let latin1 = |text: String| text.chars().map(|character| character as u8).collect();
    let forms: [Vec<u8>; _] = [
        format!("\u{feff}{}", declared("UTF-8")).into(),
        format!("\r\n  {}\0", declared("utf-8").replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
        declared("UTF-16").into(),
        format!("\u{feff}{}", declared("ISO-8859-1")).into(),
        latin1(declared("ISO-8859-1")),
        encoding_rs::GB18030.encode(&declared("GB18030")).0.into(),
        utf16(format!("\u{feff}{}", declared("UTF-8")), u16::to_le_bytes),
        utf16(format!("\u{feff}{text}"), u16::to_be_bytes),
        gzip(&utf16(format!("\u{feff}{}", declared("UTF-16")), u16::to_be_bytes)),
    ];
    let plain = picture(&Svg::from_bytes(text.as_bytes(), &options).unwrap());
    let line =
        paint(renderer(Backend::Cpu), &fonts::line_of(font(), 16.0, "Ré ½", 1.0, 20.0), 48, 32, Color::WHITE);
    let within_page = boxes(&[]).patched(&line, &[Rect::new(0, 0, 40, 30)]);
    // Glyphs are placed and flattened otherwise than paths.
    plain.assert_near(&within_page, 48, "an SVG's text");
    for (index, bytes) in forms.iter().enumerate() {
        let svg = Svg::from_bytes(bytes, &options).unwrap();
        assert_eq!(svg.warnings, [""; 0]);
        picture(&svg).assert_is(&plain, &format!("SVG form {index}"));
    }
    assert_fails(Svg::from_bytes(&latin1(text.clone()), &options), ErrorKind::InvalidData, "valid UTF-8");
}

#[test]
fn a_missing_family_or_character_is_reported() {
    let text = document("<text y='20' font-family='Absent'>a中</text>");
    let svg = Svg::from_bytes(text.as_bytes(), &with_font("missing")).unwrap();
    assert_warns(&svg, "\"Absent\", so \"DejaVu Sans\" is used");
    assert_warns(&svg, "U+4E2D");
    assert!(!svg.scene.is_empty());
}

#[test]
fn only_a_character_that_no_font_has_is_a_box() {
    let mut options = with_font("boxes");
    options.font_dirs.push(fonts::path_of(fonts::DEVANAGARI).into());
    let read = |text: &str| {
        let text = document(&format!("<text y='20' font-family='DejaVu Sans'>{text}</text>"));
        Svg::from_bytes(text.as_bytes(), &options).unwrap()
    };
    assert_warns(&read("ก Hi"), "U+0E01");
    assert_eq!(read("नमस्ते Hi").warnings, [""; 0]);
    assert_eq!(read("<tspan font-family='Noto Sans Devanagari'>नमस्ते</tspan> Hi\u{200b}").warnings, [""; 0]);
}

#[test]
fn what_is_no_svg_is_refused_with_its_cause() {
    let cut_gzip = &gzip(document("").as_bytes())[..30];
    for (bytes, words) in [
        (&b" \n"[..], "empty"),
        (b"%PDF-1.7", "not an SVG"),
        (b"<html><svg/></html>", "<html>"),
        (b"\n<?xml version='1.0'?>\n<svg><g></svg>", "3:9"),
        (b"<svg width='0' height='1'/>", "no area"),
        (b"<?xml version='1.0' encoding='x-own'?><svg id='\xe9'/>", "its encoding"),
        (cut_gzip, "gzip"),
    ] {
        assert_fails(Svg::from_bytes(bytes, &without_fonts()), ErrorKind::InvalidData, words);
    }
}

#[test]
fn files_are_found_only_inside_a_files_folder_or_a_named_one() {
    let outer = folder("files").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    let inner = outer.join("inner");
    std::fs::create_dir_all(&inner).unwrap();
    for path in [outer.join("up.png"), inner.join("é b.png")] {
        std::fs::write(path, two_pixel_png()).unwrap();
    }
    std::os::unix::fs::symlink("../up.png", inner.join("link.png")).unwrap();
    std::fs::write(inner.join("self.svg"), document("<image href='self.svg'/>")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(inner.join("pipe")).status().unwrap().success());
    let (mut named, file) = (without_fonts(), inner.join("dessin é.svg"));
    named.resource_dir = Some(inner.clone());

    for (link, is_inside) in [
        ("é b.png", true),
        ("./%C3%A9%20b.png", true),
        ("../up.png", false),
        ("link.png", false),
        ("absent.png", false),
        ("pipe", false),
        ("self.svg", false),
    ] {
        let text = document(&format!("<image href='{link}'/>"));
        std::fs::write(&file, &text).unwrap();
        for (svg, is_found) in [
            (Svg::from_file(&file, &without_fonts()), is_inside),
            (Svg::from_bytes(text.as_bytes(), &named), is_inside),
            (Svg::from_bytes(text.as_bytes(), &without_fonts()), false),
        ] {
            let svg = svg.unwrap();
            assert_eq!(svg.scene.bounds(), is_found.then_some(Bounds::new(0.0, 0.0, 2.0, 1.0)), "{link}");
            assert_eq!(svg.warnings.is_empty(), is_found, "{link}");
        }
    }
    assert_fails(Svg::from_file(inner.join("pipe"), &named), ErrorKind::Io, "not a regular file");
}

const SQUARE: &str = "<rect width='4' height='4' fill='red'/>";

fn nested(open: &str, depth: u32, inner: &str) -> String {
    format!("{}{inner}{}", open.repeat(depth as usize), "</g>".repeat(depth as usize))
}

/// Definitions that each link to the next, where `@` is a definition's number and `$` the next one's.
fn chain(definition: &str, length: u32) -> String {
    (0..length)
        .map(|at| definition.replace('@', &at.to_string()).replace('$', &(at + 1).to_string()))
        .collect()
}

#[test]
fn nesting_is_drawn_up_to_its_limit_on_a_small_stack() {
    let mut body = SQUARE.to_string();
    for _ in 0..MAX_SVG_IMAGE_NESTING {
        let link = data_url(document(&nested("<g>", MAX_SVG_NESTING - 2, &body)).as_bytes());
        body = format!("<image href='{link}'/>");
    }
    let body = nested("<g>", MAX_SVG_NESTING - 2, &body);
    let reading = std::thread::Builder::new().stack_size(128 << 10).spawn(move || read(&body).unwrap());
    picture(&reading.unwrap().join().unwrap()).assert_is(&boxes(&[([0, 0, 4, 4], RED)]), "a deep SVG");
}

#[test]
fn deeper_nesting_is_refused() {
    let images = (0..=MAX_SVG_IMAGE_NESTING)
        .fold(String::new(), |body, _| format!("<image href='{}'/>", data_url(document(&body).as_bytes())));
    for body in [
        nested("<g>", MAX_SVG_NESTING - 1, SQUARE),
        nested("<g>", 200_000, SQUARE),
        nested("<g opacity='.9'>", MAX_NESTING + 1, SQUARE),
        chain("<use id='a@' href='#a$'/>", 50_000),
        chain("<clipPath id='a@' clip-path='url(#a$)'/>", 50_000),
        chain("<style>#a@ g { mask: url(#a$) }</style><mask id='a@'><g/></mask>", 2000),
        chain("<g fill='url(#a$)'><pattern id='a@'><rect/></pattern></g>", 50_000),
        images,
    ] {
        assert_fails(read(&body), ErrorKind::LimitExceeded, "nest");
    }
}

#[test]
fn vast_arcs_are_refused_before_they_become_curves() {
    for body in [
        "<path d='M2 2a5 7 30 1 0 -1e64 4z'/>",
        "<path d='M1e64 0H0V1e64A1 1 0 0 0 0 0'/>",
        "<path d='M0 0A1e50 1e50 0 1 0 1e50 0'/>",
        "<path d='M70 30A20 1e30 30 1 0 20 50'/>",
        "<path xmlns:a='a' a:d='' d='M0 0A1e20 1e20 0 1 0 1e20 0'/>",
        "<text><textPath path='M0 0A1e20 1e20 0 1 0 1e20 0'>a</textPath></text>",
    ] {
        assert_fails(read(body), ErrorKind::LimitExceeded, MAX_SVG_CURVES_PER_ARC);
    }
    for body in [
        &format!("<path d='M0 0{}'/>", "a1e16 1e16 0 1 0 1e9 0".repeat(2000)),
        "<circle r='1e38'/>",
        "<rect width='1e38' height='1e38' rx='1e36in'/>",
        "<svg viewBox='0 0 1e38 1e38'><ellipse rx='90%' ry='1'/></svg>",
        &"<circle r='1e30'/>".repeat(99),
    ] {
        assert_fails(read(body), ErrorKind::LimitExceeded, MAX_SVG_ARC_CURVES);
    }
    // A vast radius is also a way to write a straight line.
    read(&"<path d='M0 0A1e30 1e30 0 0 0 9 9'/><circle r='1e9'/>".repeat(99)).unwrap();
}

#[test]
fn a_region_that_single_precision_cannot_hold_is_bad_data() {
    let vast = "x='20' y='20' width='3e38' height='30'";
    for body in [
        format!("<filter id='a'><feOffset dx='3'/></filter><rect {vast} filter='url(#a)'/>"),
        format!("<rect {vast} filter='blur(1px)'/>"),
        format!("<mask id='a'>{SQUARE}</mask><rect {vast} mask='url(#a)'/>"),
        format!("<pattern id='a' width='2' height='2'>{SQUARE}</pattern><rect {vast} fill='url(#a)'/>"),
        "<filter id='a' width='1e-6' x='0'><feFlood/></filter><rect x='1e5' width='1' height='1' filter='url(#a)'/>"
            .into(),
    ] {
        assert_fails(read(&body), ErrorKind::InvalidData, "single precision");
    }
}

#[test]
fn what_multiplies_past_a_limit_is_refused() {
    let uses = chain("<g id='a@'><use href='#a$'/><use href='#a$'/></g>", 60);
    let markers = chain("<marker id='a@'><path d='M0 0 1 1 2 2 3 3' marker-mid='url(#a$)'/></marker>", 60);
    for body in [uses, markers + "<path d='M0 0 1 1' marker-end='url(#a0)'/>"] {
        assert_fails(read(&body), ErrorKind::LimitExceeded, MAX_DRAWS);
    }

    let megabyte = " ".repeat(1 << 20);
    let packed = gzip(megabyte.as_bytes()).repeat((MAX_SVG_BYTES >> 20) + 1);
    let entities = format!("<!DOCTYPE svg [<!ENTITY a '{megabyte}'>]><svg id='{}'/>", "&a;".repeat(300));
    for bytes in [packed, entities.into()] {
        assert_fails(Svg::from_bytes(&bytes, &without_fonts()), ErrorKind::LimitExceeded, MAX_SVG_BYTES);
    }

    let mut header = Vec::new();
    let mut writer = png::Encoder::new(&mut header, 16_000, 16_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(writer);
    let image = format!("<image href='{}'/>", data_url(&header));
    assert_fails(read(&image), ErrorKind::LimitExceeded, MAX_SVG_IMAGE_PIXELS);
}
