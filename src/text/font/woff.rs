//! Unpacks the web's fonts.

use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_UNPACKED_FONT_BYTES;

/// The TrueType or OpenType file in a WOFF or WOFF2 file, or `None` for other data.
pub(crate) fn unpacked(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let font = match bytes {
        [b'w', b'O', b'F', b'F', ..] => {
            check_size(bytes)?;
            wuff::decompress_woff1(bytes)
        }
        // The crate has the same limit.
        [b'w', b'O', b'F', b'2', ..] => wuff::decompress_woff2(bytes),
        _ => return Ok(None),
    };
    font.map(Some).map_err(|_| {
        error!(
            InvalidFont,
            "the WOFF data is damaged, cut short, or over {MAX_UNPACKED_FONT_BYTES} bytes unpacked"
        )
    })
}

/// The crate allocates whatever a table of WOFF 1 claims.
fn check_size(bytes: &[u8]) -> Result<()> {
    const HEADER_BYTES: usize = 44;
    let Some((header, directory)) = bytes.split_first_chunk::<HEADER_BYTES>() else { return Ok(()) };
    let count = u16::from_be_bytes([header[12], header[13]]);
    // A table has a tag, an offset, a packed length, a length and a checksum.
    let tables = directory.as_chunks::<4>().0.as_chunks::<5>().0.iter().take(count.into());
    let size: u64 = tables.map(|table| u64::from(u32::from_be_bytes(table[3]))).sum();
    ensure!(
        size <= MAX_UNPACKED_FONT_BYTES,
        LimitExceeded,
        "unpacked, the font has {size} bytes; the limit is {MAX_UNPACKED_FONT_BYTES}"
    );
    Ok(())
}
