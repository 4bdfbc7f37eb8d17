//! The files that a document may read.

use std::fs::OpenOptions;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::error::{Result, ensure, error, try_reserve};
use crate::base::limits::MAX_SVG_BYTES;

pub(super) enum Access {
    /// With the reason.
    Denied(&'static str),
    /// Relative paths start in this folder.
    From(PathBuf),
    /// They start in this folder, which has no links in its path, and none may leave it.
    Within(PathBuf),
}

impl Access {
    pub fn within(folder: &Path) -> Result<Self> {
        let name = folder.display();
        let folder = folder
            .canonicalize()
            .map_err(|cause| error!(Io, "resource_dir {name} cannot be read: {cause}"))?;
        ensure!(folder.is_dir(), Io, "resource_dir {name} is not a folder");
        Ok(Self::Within(folder))
    }

    /// The file that a link leads to.
    pub fn locate(&self, link: &str) -> Result<PathBuf> {
        let link = link.trim();
        ensure!(!link.starts_with("data:"), InvalidData, "its data URL is malformed");
        let path = link.strip_prefix("file://").unwrap_or(link);
        let is_remote = path.contains("://") || path.starts_with("//") || path.starts_with(r"\\");
        ensure!(!is_remote, Unsupported, "nothing is read from the network");
        let folder = match self {
            Self::Denied(reason) => return Err(error!(Io, "{reason}")),
            Self::From(folder) | Self::Within(folder) => folder,
        };
        // Programs write both URLs and plain paths, with either slash.
        let spellings = [unescaped(path), path.into(), path.replace('\\', "/").into()];
        let found = spellings.iter().find_map(|path| folder.join(path).canonicalize().ok());
        match self {
            Self::Within(_) => found
                .filter(|path| path.starts_with(folder))
                .ok_or_else(|| error!(Io, "there is no such file inside resource_dir")),
            _ => found.ok_or_else(|| error!(Io, "there is no such file")),
        }
    }
}

/// Reads a regular file. A device or a pipe might never end.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let unreadable = |cause: io::Error| error!(Io, "the file at path {name} cannot be read: {cause}");
    let metadata = path.metadata().map_err(unreadable)?;
    ensure!(metadata.is_file(), Io, "the path {name} is not a regular file");
    let length = metadata.len();
    ensure!(
        length <= MAX_SVG_BYTES as u64,
        LimitExceeded,
        "the file at path {name} has {length} bytes; the limit is {MAX_SVG_BYTES}"
    );
    let mut options = OpenOptions::new();
    // It may have been swapped for a pipe since.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let mut bytes = Vec::new();
    try_reserve(&mut bytes, length as usize, "a file")?;
    let file = options.read(true).open(path).map_err(unreadable)?;
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// The path of a URL, without its query and its escapes such as `%20`.
fn unescaped(url: &str) -> PathBuf {
    let (mut rest, mut bytes) = (url.split(['?', '#']).next().unwrap_or(url).as_bytes(), Vec::new());
    while let [first, others @ ..] = rest {
        let digit = |index: usize| char::from(*others.get(index)?).to_digit(16);
        match (first, digit(0), digit(1)) {
            (b'%', Some(high), Some(low)) => {
                bytes.push((16 * high + low) as u8);
                rest = &others[2..];
            }
            _ => {
                bytes.push(*first);
                rest = others;
            }
        }
    }
    #[cfg(unix)]
    let path: std::ffi::OsString = std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    let path = String::from_utf8_lossy(&bytes).into_owned();
    path.into()
}
