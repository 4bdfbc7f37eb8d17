//! The files that a document may read.

use std::fs::OpenOptions;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::base::error::{Result, ensure, error, try_reserve};
use crate::base::limits::MAX_SVG_BYTES;

/// The most symbolic links that Linux follows in one path.
const MAX_SYMLINKS: u32 = 40;

pub(super) enum Access {
    /// No file may be read, for this reason.
    Denied(&'static str),
    Within {
        /// No path may leave it.
        root: Folder,
        /// Where relative paths start, in the order of trying.
        starts: Vec<PathBuf>,
        /// The message for a link that fails. It is the same for an absent file as for one outside `root`, so that a
        /// document cannot probe for files.
        refusal: &'static str,
    },
}

impl Access {
    /// `document` is the path of the SVG, if it has one.
    pub fn new(resource_dir: Option<&Path>, document: Option<&Path>) -> Result<Self> {
        let beside = document.map(|path| Folder::new(&path.with_file_name("."), "the SVG's folder"));
        Ok(match (resource_dir, beside.transpose()?) {
            (Some(named), beside) => {
                let root = Folder::new(named, "resource_dir")?;
                let mut starts = vec![root.real.clone()];
                starts.extend(beside.map(|folder| folder.real));
                Self::Within { root, starts, refusal: "there is no such file inside resource_dir" }
            }
            (None, Some(root)) => Self::Within {
                starts: vec![root.real.clone()],
                root,
                refusal: "there is no such file inside the SVG's folder, and others need resource_dir",
            },
            (None, None) => Self::Denied("an SVG given as bytes reads no file without resource_dir"),
        })
    }

    /// The file that a link leads to.
    pub fn locate(&self, link: &str) -> Result<PathBuf> {
        let link = link.trim();
        ensure!(!link.starts_with("data:"), InvalidData, "its data URL is malformed");
        let path = link.strip_prefix("file://").or(link.strip_prefix("file:")).unwrap_or(link);
        let is_remote = path.contains("://") || path.starts_with("//") || path.starts_with(r"\\");
        ensure!(!is_remote, Unsupported, "nothing is read from the network");
        match self {
            Self::Denied(reason) => Err(error!(Io, "{reason}")),
            Self::Within { root, starts, refusal } => {
                // Programs write both URLs and plain paths, with either slash.
                let spellings = [unescaped(path), path.into(), path.replace('\\', "/").into()];
                let from = |start: &PathBuf| spellings.iter().find_map(|path| root.find(start, path));
                starts.iter().find_map(from).ok_or_else(|| error!(Io, "{refusal}"))
            }
        }
    }
}

pub(super) struct Folder {
    /// The folder's absolute path as the host spelt it. A document may use that spelling too.
    given: PathBuf,
    /// Its path without symbolic links.
    real: PathBuf,
}

impl Folder {
    /// `role` names it in errors.
    fn new(path: &Path, role: &str) -> Result<Self> {
        let name = path.display();
        let unreadable = |cause: io::Error| error!(Io, "{role} {name} cannot be read: {cause}");
        let real = path.canonicalize().map_err(unreadable)?;
        ensure!(real.is_dir(), Io, "{role} {name} is not a folder");
        Ok(Self { given: std::path::absolute(path).map_err(unreadable)?, real })
    }

    /// Where `path` leads from `start`, if that is inside this folder.
    fn find(&self, start: &Path, path: &Path) -> Option<PathBuf> {
        self.follow(start.into(), path, &mut 0).filter(|found| found.starts_with(&self.real))
    }

    /// Resolves a path as `canonicalize` does, but looks at nothing outside this folder. Otherwise
    /// `../secret/../here/a.png` would tell whether `secret` exists.
    fn follow(&self, mut place: PathBuf, mut path: &Path, symlinks: &mut u32) -> Option<PathBuf> {
        if let Ok(inside) = path.strip_prefix(&self.given) {
            place.clone_from(&self.real);
            path = inside;
        }
        for step in path.components() {
            match step {
                Component::CurDir => {}
                Component::ParentDir => _ = place.pop(),
                _ => place.push(step),
            }
            let is_on_the_way_in = self.real.starts_with(&place);
            if is_on_the_way_in {
                continue;
            }
            if !place.starts_with(&self.real) || *symlinks > MAX_SYMLINKS {
                return None;
            }
            if place.symlink_metadata().ok()?.is_symlink() {
                *symlinks += 1;
                let target = place.read_link().ok()?;
                place.pop();
                place = self.follow(place, &target, symlinks)?;
            }
        }
        Some(place)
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
    // The file may have been swapped for a pipe since the check, and opening that must not block.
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
    let bytes =
        Vec::from_iter(percent_encoding::percent_decode_str(url.split(['?', '#']).next().unwrap_or(url)));
    #[cfg(unix)]
    let path: std::ffi::OsString = std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    let path = String::from_utf8_lossy(&bytes).into_owned();
    path.into()
}
