//! Linux's calls on dma-bufs and sync files, from `linux/dma-buf.h` and `linux/sync_file.h`.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use super::Use;
use crate::base::error::{Result, ensure, error};

const DMA_BUF_MAGIC: u32 = 0x444d_4142;
const SYNC_END: u64 = 4;

/// `dma_buf_export_sync_file`, and its twin for importing.
#[repr(C)]
struct FenceTransfer {
    flags: u32,
    fd: i32,
}

/// `sync_file_info`. With zeros, it asks for no details.
type FenceInfo = [u64; 7];

const SYNC: libc::Ioctl = libc::_IOW::<u64>(b'b' as u32, 0);
const EXPORT_FENCES: libc::Ioctl = libc::_IOWR::<FenceTransfer>(b'b' as u32, 2);
const IMPORT_FENCE: libc::Ioctl = libc::_IOW::<FenceTransfer>(b'b' as u32, 3);
const FENCE_INFO: libc::Ioctl = libc::_IOWR::<FenceInfo>(b'>' as u32, 4);

/// A write may read too, as a scroll does.
fn flags(usage: Use) -> u32 {
    if usage == Use::Write { 3 } else { 1 }
}

/// A dma-buf or a sync file that Touchup owns.
pub(super) struct Descriptor(File);

impl Descriptor {
    /// # Safety
    ///
    /// The descriptor must be open, and have no other owner.
    pub unsafe fn adopt(fd: i32) -> Self {
        // SAFETY: the caller vouches for that.
        Self(unsafe { File::from_raw_fd(fd) })
    }

    fn copy_of(fd: i32, name: &str) -> Result<Self> {
        // SAFETY: any number may be passed.
        let copy = unsafe { libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 0) };
        if copy >= 0 {
            // SAFETY: it is new.
            return Ok(unsafe { Self::adopt(copy) });
        }
        Err(match io::Error::last_os_error() {
            cause if cause.raw_os_error() == Some(libc::EBADF) => {
                error!(InvalidArgument, "{name} is {fd}, which is not an open descriptor")
            }
            cause => error!(Io, "{name} cannot be duplicated: {cause}"),
        })
    }

    /// A duplicate of the host's descriptor. `name` is its name in errors.
    pub fn of_dmabuf(fd: i32, name: &str) -> Result<Self> {
        let copy = Self::copy_of(fd, name)?;
        // SAFETY: zeros are a valid `statfs`, and the call writes only that.
        let kind = unsafe {
            let mut system: libc::statfs = std::mem::zeroed();
            libc::fstatfs(copy.raw(), &mut system);
            system.f_type
        };
        ensure!(kind as u32 == DMA_BUF_MAGIC, InvalidArgument, "{name} is {fd}, which is not a dma-buf");
        Ok(copy)
    }

    /// As [`Self::of_dmabuf`].
    pub fn of_sync_file(fd: i32, name: &str) -> Result<Self> {
        let copy = Self::copy_of(fd, name)?;
        let answer = copy.control(FENCE_INFO, &mut FenceInfo::default());
        ensure!(answer.is_ok(), InvalidArgument, "{name} is {fd}, which is not a sync_file");
        Ok(copy)
    }

    pub fn duplicate(&self) -> Result<Self> {
        Self::copy_of(self.raw(), "a descriptor")
    }

    pub fn raw(&self) -> i32 {
        self.0.as_raw_fd()
    }

    /// Passes the descriptor to another owner.
    pub fn into_raw(self) -> i32 {
        self.0.into_raw_fd()
    }

    /// A dma-buf's size in bytes.
    pub fn length(&self) -> u64 {
        // SAFETY: the call takes no pointer. Seeking a dma-buf's end only tells its size.
        unsafe { libc::lseek(self.raw(), 0, libc::SEEK_END) }.try_into().unwrap_or(0)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        let identity = |it: &Self| it.0.metadata().ok().map(|file| (file.dev(), file.ino()));
        identity(self) == identity(other)
    }

    pub fn is_writable(&self) -> bool {
        // SAFETY: the call takes no pointer.
        unsafe { libc::fcntl(self.raw(), libc::F_GETFL) & libc::O_ACCMODE == libc::O_RDWR }
    }

    /// `argument` must be the type that the request was made with.
    fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<()> {
        // SAFETY: the request states the argument's size, beyond which the kernel does not reach.
        while unsafe { libc::ioctl(self.raw(), request, std::ptr::from_mut(argument)) } != 0 {
            let cause = io::Error::last_os_error();
            if !matches!(cause.kind(), io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) {
                return Err(cause);
            }
        }
        Ok(())
    }

    /// A sync file of the dma-buf's fences that this use must wait for. Linux gives one from version 6.0 on.
    pub fn implicit_fences(&self, usage: Use) -> Option<Self> {
        let mut transfer = FenceTransfer { flags: flags(usage), fd: -1 };
        // SAFETY: on success the kernel has made a new descriptor.
        self.control(EXPORT_FENCES, &mut transfer).ok().map(|()| unsafe { Self::adopt(transfer.fd) })
    }

    /// Makes the dma-buf's other users wait for a sync file. Returns whether the kernel took it.
    pub fn add_fence(&self, fence: &Self, usage: Use) -> bool {
        self.control(IMPORT_FENCE, &mut FenceTransfer { flags: flags(usage), fd: fence.raw() }).is_ok()
    }

    /// Waits until a dma-buf is ready for a use, or with [`Use::Read`] until a sync file is signalled. Returns whether it is.
    pub fn wait(&self, usage: Use, timeout: Option<Duration>) -> bool {
        let events = if usage == Use::Write { libc::POLLOUT } else { libc::POLLIN };
        let start = Instant::now();
        loop {
            let left =
                timeout.map(|timeout| timeout.saturating_sub(start.elapsed()).as_micros().div_ceil(1000));
            let milliseconds = left.map_or(-1, |left| left.try_into().unwrap_or(i32::MAX));
            // SAFETY: the list has one entry.
            let ready = unsafe {
                libc::poll(&mut libc::pollfd { fd: self.raw(), events, revents: 0 }, 1, milliseconds)
            };
            if ready >= 0 || io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
                return ready > 0;
            }
        }
    }

    /// Brings the CPU's caches up to date with a dma-buf.
    pub fn begin_access(&self, usage: Use) -> io::Result<()> {
        self.control(SYNC, &mut u64::from(flags(usage)))
    }

    pub fn end_access(&self, usage: Use) {
        if let Err(cause) = self.control(SYNC, &mut (u64::from(flags(usage)) | SYNC_END)) {
            log::warn!("the CPU's access to a dma-buf could not be ended: {cause}");
        }
    }

    /// Maps all of a dma-buf. Its size cannot change, so no access faults.
    pub fn map(&self) -> io::Result<Mapping> {
        let length = self.length() as usize;
        let is_writable = self.is_writable();
        let protection = libc::PROT_READ | if is_writable { libc::PROT_WRITE } else { 0 };
        // SAFETY: the kernel picks the address.
        match unsafe { libc::mmap(std::ptr::null_mut(), length, protection, libc::MAP_SHARED, self.raw(), 0) }
        {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            start => Ok(Mapping { start: start.cast(), length, is_writable }),
        }
    }
}

pub(super) struct Mapping {
    start: *mut u8,
    length: usize,
    is_writable: bool,
}

// SAFETY: a mapping belongs to the process, not to a thread.
unsafe impl Send for Mapping {}

impl Mapping {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: they are mapped until `self` is dropped. Fences keep other writers away, and any byte is valid.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        assert!(self.is_writable, "a read-only dma-buf is refused as a target");
        // SAFETY: as in `bytes`.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.length) }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: nothing borrows the bytes any more.
        unsafe { libc::munmap(self.start.cast(), self.length) };
    }
}
