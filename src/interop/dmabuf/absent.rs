//! Takes the place of `descriptor.rs` where there are no dma-bufs. No descriptor can be made, so no method runs.

use std::io;
use std::time::Duration;

use super::Use;
use crate::base::error::{Result, error};

pub(super) struct Descriptor(());
pub(super) struct Mapping(());

impl Descriptor {
    pub fn of_dmabuf(_: i32, name: &str) -> Result<Self> {
        Err(error!(Unsupported, "{name} needs Linux"))
    }

    pub fn of_sync_file(fd: i32, name: &str) -> Result<Self> {
        Self::of_dmabuf(fd, name)
    }
}

macro_rules! unreachable_methods {
    ($type:ty { $({ $($signature:tt)* })* }) => {
        impl $type {
            $(pub $($signature)* { unreachable!("only Linux has dma-bufs") })*
        }
    };
}

unreachable_methods!(Descriptor {
    { unsafe fn adopt(_: i32) -> Self }
    { fn duplicate(&self) -> Result<Self> }
    { fn raw(&self) -> i32 }
    { fn into_raw(self) -> i32 }
    { fn length(&self) -> u64 }
    { fn is_same_file(&self, _: &Self) -> bool }
    { fn is_writable(&self) -> bool }
    { fn implicit_fences(&self, _: Use) -> Option<Self> }
    { fn add_fence(&self, _: &Self, _: Use) -> bool }
    { fn wait(&self, _: Use, _: Option<Duration>) -> bool }
    { fn begin_access(&self, _: Use) -> io::Result<()> }
    { fn end_access(&self, _: Use) }
    { fn map(&self) -> io::Result<Mapping> }
});

unreachable_methods!(Mapping {
    { fn bytes(&self) -> &[u8] }
    { fn bytes_mut(&mut self) -> &mut [u8] }
});
