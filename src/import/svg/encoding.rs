//! From a document's bytes to its text, however it was saved.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::bufread::MultiGzDecoder;

use super::warnings::warn;
use crate::base::error::{Result, ensure, error};

/// Undoes gzip, if there is any. `limit` is how many bytes may come out.
pub(super) fn unpacked(bytes: &[u8], limit: usize) -> Result<Cow<'_, [u8]>> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let mut plain = Vec::new();
    let read = MultiGzDecoder::new(bytes).take(limit as u64 + 1).read_to_end(&mut plain);
    read.map_err(|cause| error!(InvalidData, "the SVG's gzip data is damaged: {cause}"))?;
    Ok(plain.into())
}

/// Decodes the text, and blanks its XML declaration. The declaration may thus follow whitespace, and lines keep their
/// numbers.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let mut text = match *bytes {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => utf32(bytes, u32::from_le_bytes)?,
        [0, 0, ..] => utf32(bytes, u32::from_be_bytes)?,
        [0xff, 0xfe, ..] | [_, 0, ..] => strictly(bytes, UTF_16LE)?,
        [0xfe, 0xff, ..] | [0, ..] => strictly(bytes, UTF_16BE)?,
        _ => ascii_compatible(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?,
    };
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

fn ascii_compatible(bytes: &[u8]) -> Result<String> {
    let label = declared_label(bytes.trim_ascii_start());
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let declared = label.and_then(Encoding::for_label_no_replacement);
    let declared = declared.filter(|&encoding| ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding));
    match (str::from_utf8(bytes), declared) {
        (_, Some(encoding)) if !encoding.is_ascii_compatible() => strictly(bytes, encoding),
        // Editors save as UTF-8 and leave the declaration. Other encodings are valid UTF-8 only by rare chance.
        (Ok(text), _) => Ok(text.into()),
        (Err(_), Some(encoding)) => strictly(bytes, encoding),
        (Err(cause), None) => {
            let unknown = label.filter(|label| Encoding::for_label_no_replacement(label).is_none());
            if let Some(label) = unknown.map(String::from_utf8_lossy) {
                return Err(error!(InvalidData, "the SVG's encoding {label:?} is unknown; save it as UTF-8"));
            }
            let at = cause.valid_up_to();
            warn(format_args!("byte {at} is not UTF-8, so the document is read as Windows-1252"));
            strictly(bytes, WINDOWS_1252)
        }
    }
}

fn declaration(bytes: &[u8]) -> Option<&[u8]> {
    bytes.strip_prefix(b"<?xml")?.first().filter(|next| next.is_ascii_whitespace())?;
    Some(&bytes[..=bytes.iter().position(|&byte| byte == b'>')?])
}

fn declared_label(bytes: &[u8]) -> Option<&[u8]> {
    let mut pieces = declaration(bytes)?.split(|byte| matches!(byte, b'"' | b'\''));
    pieces.find(|piece| piece.trim_ascii_start().starts_with(b"encoding"))?;
    pieces.next()
}

fn strictly(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(String::from).ok_or_else(|| error!(InvalidData, "the SVG is not valid {}", encoding.name()))
}

fn utf32(bytes: &[u8], word: fn([u8; 4]) -> u32) -> Result<String> {
    let characters = bytes.as_chunks().0.iter().map(|&bytes| char::from_u32(word(bytes)));
    characters.collect::<Option<_>>().ok_or_else(|| error!(InvalidData, "the SVG is not valid UTF-32"))
}
