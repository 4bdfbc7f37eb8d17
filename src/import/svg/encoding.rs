//! From a document's bytes to its text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use flate2::bufread::GzDecoder;

use crate::base::error::{Result, ensure, error};

/// Undoes gzip, if there is any. `limit` is how many bytes may come out.
pub(super) fn unpacked(bytes: &[u8], limit: usize) -> Result<Cow<'_, [u8]>> {
    const GZIP: &[u8] = &[0x1f, 0x8b];
    if !bytes.starts_with(GZIP) {
        return Ok(bytes.into());
    }
    let (mut plain, mut rest) = (Vec::new(), bytes);
    // As gzip does, read every member, and pass over any padding after them.
    while rest.starts_with(GZIP) && plain.len() <= limit {
        let read = GzDecoder::new(&mut rest).take((limit + 1 - plain.len()) as u64).read_to_end(&mut plain);
        read.map_err(|cause| error!(InvalidData, "the SVG's gzip data is damaged: {cause}"))?;
    }
    Ok(plain.into())
}

/// Decodes the text, and blanks its XML declaration. The declaration may thus follow whitespace, and lines keep their
/// numbers.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let declared = xmldecl::parse(bytes.trim_ascii_start()).unwrap_or(UTF_8);
    let (text, encoding, is_malformed) = declared.decode(bytes);
    ensure!(
        !is_malformed,
        InvalidData,
        "the data is not an SVG in valid {}; save it as UTF-8, or name its encoding in its XML declaration",
        encoding.name()
    );
    let mut text = text.into_owned();
    // Drop a C string's terminator, and a DOS file's end marker.
    text.truncate(text.trim_end_matches(['\0', '\u{1a}', '\r', '\n']).len());
    let start = text.len() - text.trim_start_matches(|at: char| at == '\u{feff}' || at.is_whitespace()).len();
    let end = start + declaration(&text.as_bytes()[start..]).map_or(0, <[u8]>::len);
    let blank = text[..end].chars().map(|at| if at == '\n' { at } else { ' ' });
    text.replace_range(..end, &blank.collect::<String>());
    ensure!(text.trim_start().starts_with('<'), InvalidData, "{}", not_xml(&text));
    Ok(text)
}

fn not_xml(text: &str) -> String {
    match text.trim_start().chars().take(16).collect::<String>() {
        start if start.is_empty() => "the SVG is empty".into(),
        start => format!("the data is not an SVG: it starts with {start:?}, and not with '<'"),
    }
}

fn declaration(bytes: &[u8]) -> Option<&[u8]> {
    bytes.strip_prefix(b"<?xml")?.first().filter(|next| next.is_ascii_whitespace())?;
    Some(&bytes[..=bytes.iter().position(|&byte| byte == b'>')?])
}
