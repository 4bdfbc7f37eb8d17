//! Targets that are windows, and those that OpenGL imports.

use std::ffi::c_void;
use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::{self, NonNull};

use raw_window_handle::{self as rwh, RawDisplayHandle, RawWindowHandle};

use super::renderer::TouchupRenderer;
use super::target::{HeldTarget, TouchupTarget, TouchupTargetOptions, target_options};
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::{PresentMode, Window};

/// Whose window it is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupWindowSystem {
    /// `display` is a Display, after XInitThreads, and `xid` a Window.
    Xlib = 0,
    /// `display` is an xcb_connection_t, and `xid` an xcb_window_t.
    Xcb = 1,
    /// `display` is a wl_display, and `surface` a wl_surface.
    Wayland = 2,
    /// `display` is an HINSTANCE, and `surface` an HWND.
    Win32 = 3,
    /// `surface` is an NSView. Create the target on the main thread.
    Appkit = 4,
}
choices!(TouchupWindowSystem => TouchupWindowSystem { Xlib, Xcb, Wayland, Win32, Appkit });

/// When a window shows a frame. Where a mode is missing, the nearest stands in, and at last FIFO.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPresentMode {
    /// Each in turn, at a refresh. A render waits while the queue is full.
    Fifo = 0,
    /// The newest, at a refresh.
    Mailbox = 1,
    /// At once, which may tear.
    Immediate = 2,
}
choices!(TouchupPresentMode => PresentMode { Fifo, Mailbox, Immediate });

/// A host's window, which must outlive its target. Start from TOUCHUP_WINDOW_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupWindow {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupWindowSystem, which says what the other fields hold. Default: Xlib.
    pub system: u32,
    /// The window, on X11.
    pub xid: u32,
    /// The connection to the window system.
    pub display: *mut c_void,
    /// The window, elsewhere.
    pub surface: *mut c_void,
}
growable!(TouchupWindow, "TOUCHUP_WINDOW_INIT", {
    system: TouchupWindowSystem::Xlib as u32,
    xid: 0,
    display: ptr::null_mut(),
    surface: ptr::null_mut(),
});

impl TouchupWindow {
    fn handles(self) -> Outcome<(RawDisplayHandle, RawWindowHandle)> {
        let needed = |pointer, name: &str| match NonNull::new(pointer) {
            Some(pointer) => Ok(pointer),
            None => refuse!(NullPointer, "window.{name} is NULL; this window system needs it"),
        };
        let display = || needed(self.display, "display");
        let surface = || needed(self.surface, "surface");
        let xid = || match NonZeroU32::new(self.xid) {
            Some(xid) => Ok(xid),
            None => refuse!(InvalidArgument, "window.xid is 0; it must be an X11 window"),
        };
        Ok(match TouchupWindowSystem::decode(self.system, "window.system")? {
            TouchupWindowSystem::Xlib => (
                rwh::XlibDisplayHandle::new(Some(display()?), 0).into(),
                rwh::XlibWindowHandle::new(xid()?.get() as _).into(),
            ),
            TouchupWindowSystem::Xcb => (
                rwh::XcbDisplayHandle::new(Some(display()?), 0).into(),
                rwh::XcbWindowHandle::new(xid()?).into(),
            ),
            TouchupWindowSystem::Wayland => (
                rwh::WaylandDisplayHandle::new(display()?).into(),
                rwh::WaylandWindowHandle::new(surface()?).into(),
            ),
            TouchupWindowSystem::Win32 => {
                let number = |it: NonNull<c_void>| -> NonZeroIsize { it.expose_provenance().cast_signed() };
                let mut window = rwh::Win32WindowHandle::new(number(surface()?));
                window.hinstance = Some(number(display()?));
                (rwh::WindowsDisplayHandle::new().into(), window.into())
            }
            TouchupWindowSystem::Appkit => {
                (rwh::AppKitDisplayHandle::new().into(), rwh::AppKitWindowHandle::new(surface()?).into())
            }
        })
    }
}

/// What `touchup_target_export` reports: a dedicated allocation that holds GL_RGBA8 in optimal tiling,
/// top row first.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupExport {
    /// An opaque file descriptor. The host imports it or closes it.
    pub fd: i32,
    /// The memory's size.
    pub bytes: u64,
    /// Must equal GL_DEVICE_UUID_EXT.
    pub device_uuid: [u8; 16],
    /// Must equal GL_DRIVER_UUID_EXT.
    pub driver_uuid: [u8; 16],
}

/// Creates a target whose frames are shown in a window of `width` by `height` pixels. The renderer
/// must be on a GPU of its own. Of the options, `alpha` and `transform` apply: what lies behind the
/// window shows through where the window system allows, unless `alpha` is opaque.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_create_window(
    renderer: TouchupRenderer,
    window: *const TouchupWindow,
    width: u32,
    height: u32,
    options: *const TouchupTargetOptions,
    out_target: *mut TouchupTarget,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract, and the struct's comment asks that the window last.
        let (window, options, out) = unsafe {
            let (display, window) = read_growable(window, "window")?.handles()?;
            let options = target_options(width, height, options)?;
            (Window::from_raw(display, window), options, Out::new(out_target, "out_target")?)
        };
        let target = renderer.window(window, &options)?;
        out.write(TouchupTarget::register(HeldTarget { target, belongs_to_canvas: false }))
    })
}

/// Follows a window to a new size in pixels. Resize the canvas too.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_target_resize_window(
    target: TouchupTarget,
    width: u32,
    height: u32,
) -> TouchupStatus {
    guard(|| Ok(target.get("target")?.target.resize_window(width, height)?))
}

/// Sets a window's TouchupPresentMode, which is FIFO at first.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_target_set_present_mode(target: TouchupTarget, mode: u32) -> TouchupStatus {
    guard(|| Ok(target.get("target")?.target.set_present_mode(TouchupPresentMode::decode(mode, "mode")?)?))
}

/// Opens a new file descriptor for the memory of an exported target. `out_size` is `sizeof *out_export`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_export(
    target: TouchupTarget,
    out_export: *mut TouchupExport,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_export, out_size, "out_export") }?;
        let crate::Export { fd, bytes, device_uuid, driver_uuid } = target.export()?;
        out.write(TouchupExport { fd, bytes, device_uuid, driver_uuid })
    })
}
