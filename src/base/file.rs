//! Writes whole files, so that a write that fails leaves the old file as it was.
//!
//! The bytes go to a draft beside the file, which is renamed over the file once it is complete. Where a new file
//! could not stand in for the old one, the old file is overwritten in place, and its bytes are restored if the write
//! fails.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::{Result, error};

/// The longest chain of symbolic links that Linux follows.
const MAX_LINKS: usize = 40;

/// Writes a whole file, or says which one cannot be written and why.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write(path, bytes)
        .map_err(|cause| error!(Io, "the file at path {} cannot be written: {cause}", path.display()))
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would ignore the old file's permissions, so open the file for writing to check them.
    let mut old = match OpenOptions::new().write(true).open(path) {
        Ok(old) => old,
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let name = follow_links(path).ok_or(cause)?;
            return finish(draft_beside(&name, 0o666)?, bytes, &name);
        }
        Err(cause) => return Err(cause),
    };
    // A device or a pipe has no old content to protect.
    if !old.metadata().is_ok_and(|metadata| metadata.is_file()) {
        return old.write_all(bytes);
    }
    let Some(name) = follow_links(path) else { return overwrite(path, bytes) };
    match replace(old, &name, bytes) {
        Err(cause) if forbids_replacing(&cause) => overwrite(path, bytes),
        outcome => outcome,
    }
}

/// The name that a path's symbolic links lead to, whether or not a file has it.
///
/// `None` for the name of a descriptor, such as `/dev/stdout`, whose holder would never see a new file.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut name = path.to_path_buf();
    for _ in 0..=MAX_LINKS {
        let folder = folder_of(&name);
        if folder.canonicalize().is_ok_and(|real| real.starts_with("/proc") || real == Path::new("/dev/fd")) {
            return None;
        }
        match fs::read_link(&name) {
            Ok(next) => name = folder.join(next),
            Err(_) => return Some(name),
        }
    }
    None
}

fn folder_of(name: &Path) -> &Path {
    name.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file that is removed when it is dropped. `mode` is its permissions on Unix, before the umask.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(crate) fn draft_beside(name: &Path, mode: u32) -> io::Result<NamedTempFile> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    // The draft is opened here, because `tempfile`'s own errors would name the draft.
    tempfile::Builder::new().prefix(".touchup-").make_in(folder_of(name), |draft| options.open(draft))
}

fn finish(mut draft: NamedTempFile, bytes: &[u8], name: &Path) -> io::Result<()> {
    write_through(draft.as_file_mut(), bytes)?;
    draft.persist(name)?;
    Ok(())
}

/// Writes and syncs, because some file systems report a full disk only when the bytes must reach it.
fn write_through(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    match file.sync_data() {
        Err(cause) if matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        outcome => outcome,
    }
}

fn replace(old: File, name: &Path, bytes: &[u8]) -> io::Result<()> {
    // Private until it has the old file's permissions.
    let draft = draft_beside(name, 0o600)?;
    inherit(draft.as_file(), &old)?;
    // Windows cannot replace a file that is open.
    drop(old);
    finish(draft, bytes, name)
}

/// Gives a draft the old file's owner, permissions and extended attributes, which hold its access control list.
#[cfg(unix)]
fn inherit(draft: &File, old: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let metadata = old.metadata()?;
    // After a rename, the file's other hard links would keep the old bytes.
    if metadata.nlink() > 1 {
        return Err(ErrorKind::Unsupported.into());
    }
    fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
    // Listing fails on a file system without extended attributes, which is no error here.
    for attribute in old.list_xattr().into_iter().flatten() {
        if let Some(value) = old.get_xattr(&attribute)? {
            draft.set_xattr(&attribute, &value)?;
        }
    }
    draft.set_permissions(metadata.permissions())
}

#[cfg(not(unix))]
fn inherit(draft: &File, old: &File) -> io::Result<()> {
    draft.set_permissions(old.metadata()?.permissions())
}

/// Whether an error rules out replacing the file but perhaps not overwriting it: the folder allows no new files, the
/// draft cannot be given the old file's owner, or the file is a mount point.
fn forbids_replacing(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::ResourceBusy
            | ErrorKind::InvalidInput
            | ErrorKind::Unsupported
    )
}

/// Writes over the old bytes without first freeing their space, so that there is room to put them back.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let old_length = file.metadata()?.len();
    let new_length = bytes.len() as u64;
    let mut covered = Vec::new();
    // A file may be writable and not readable.
    if let Ok(old) = File::open(path) {
        old.take(new_length).read_to_end(&mut covered)?;
    }
    if let Err(cause) = write_through(&mut file, bytes) {
        // The first failure is the one to report.
        _ = file.set_len(old_length);
        _ = file.rewind().and_then(|()| file.write_all(&covered));
        return Err(cause);
    }
    file.set_len(new_length)
}
