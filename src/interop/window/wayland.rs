//! Paces a Wayland window by the compositor's frame callbacks.
//!
//! In FIFO, a driver waits for those inside its present, where it has the device's queue to itself. A hidden window
//! gets none, so that would stop every target. Touchup presents in mailbox instead, and waits here, holding nothing
//! that other targets need.

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::{PATIENCE, Window};

/// The opcode of `wl_surface.frame`.
const FRAME: u32 = 3;

/// A display, a queue, a proxy or an interface.
type Object = *mut c_void;
type OnDone = unsafe extern "C" fn(*const AtomicBool, Object, u32);

/// Declares what Touchup uses of libwayland-client, which it does not link.
macro_rules! client {
    ($($name:ident: $type:ty,)*) => {
        struct Client {
            $($name: $type,)*
        }

        impl Client {
            /// # Safety
            ///
            /// `library` must be a handle to libwayland-client.
            unsafe fn find(library: NonNull<c_void>) -> Option<Self> {
                Some(Self {
                    $($name: {
                        let name = CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()).ok()?;
                        // SAFETY: the types are those of the library's header.
                        unsafe {
                            let address = NonNull::new(libc::dlsym(library.as_ptr(), name.as_ptr()))?;
                            std::mem::transmute::<NonNull<c_void>, $type>(address)
                        }
                    },)*
                })
            }
        }
    };
}

client! {
    wl_callback_interface: Object,
    wl_display_cancel_read: unsafe extern "C" fn(Object),
    wl_display_create_queue: unsafe extern "C" fn(Object) -> Object,
    wl_display_dispatch_queue_pending: unsafe extern "C" fn(Object, Object) -> c_int,
    wl_display_flush: unsafe extern "C" fn(Object) -> c_int,
    wl_display_get_fd: unsafe extern "C" fn(Object) -> c_int,
    wl_display_prepare_read_queue: unsafe extern "C" fn(Object, Object) -> c_int,
    wl_display_read_events: unsafe extern "C" fn(Object) -> c_int,
    wl_event_queue_destroy: unsafe extern "C" fn(Object),
    wl_proxy_add_listener: unsafe extern "C" fn(Object, *const OnDone, *const AtomicBool) -> c_int,
    wl_proxy_create_wrapper: unsafe extern "C" fn(Object) -> Object,
    wl_proxy_destroy: unsafe extern "C" fn(Object),
    wl_proxy_marshal_array_constructor: unsafe extern "C" fn(Object, u32, *mut Object, Object) -> Object,
    wl_proxy_set_queue: unsafe extern "C" fn(Object, Object),
    wl_proxy_wrapper_destroy: unsafe extern "C" fn(Object),
}

impl Client {
    /// Finds the library that the host has loaded, and keeps loaded for as long as it has a display.
    fn loaded() -> Option<Self> {
        // SAFETY: nothing is loaded or unloaded, so no initialiser runs.
        unsafe {
            let library =
                libc::dlopen(c"libwayland-client.so.0".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            let client = Self::find(NonNull::new(library)?);
            libc::dlclose(library);
            client
        }
    }
}

static LISTENER: OnDone = on_done;

unsafe extern "C" fn on_done(is_due: *const AtomicBool, _: Object, _: u32) {
    // SAFETY: the pacer owns the flag, and destroys the callback before it.
    unsafe { &*is_due }.store(true, Ordering::Relaxed);
}

/// Says when a window is due its next frame.
pub(super) struct Pacer {
    client: Client,
    display: Object,
    /// Touchup's own, so that the host's events are left to the host.
    queue: Object,
    /// A wrapper of the window's surface, whose callbacks come on `queue`.
    surface: Object,
    /// The latest frame's callback, or null.
    callback: Object,
    is_due: Arc<AtomicBool>,
    /// While the window seems hidden: when that was found, or when it last got a frame all the same.
    hidden_at: Option<Instant>,
}

// SAFETY: libwayland-client locks its display, and only the pacer's owner dispatches its queue.
unsafe impl Send for Pacer {}

impl Pacer {
    /// Returns `None` unless the window is Wayland's. The pacer must not outlive it.
    pub fn new(window: &Window) -> Option<Self> {
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(surface)) =
            (window.display, window.window)
        else {
            return None;
        };
        let client = Client::loaded()?;
        let display = display.display.as_ptr();
        // SAFETY: the host vouched for the display and the surface.
        let (queue, surface) = unsafe {
            let queue = NonNull::new((client.wl_display_create_queue)(display))?.as_ptr();
            let surface = (client.wl_proxy_create_wrapper)(surface.surface.as_ptr());
            if surface.is_null() {
                (client.wl_event_queue_destroy)(queue);
                return None;
            }
            (client.wl_proxy_set_queue)(surface, queue);
            (queue, surface)
        };
        let is_due = Arc::new(AtomicBool::new(true));
        Some(Self { client, display, queue, surface, callback: null_mut(), is_due, hidden_at: None })
    }

    /// Asks to be told when the frame that is presented next has been shown.
    pub fn ask(&mut self) {
        self.forget_callback();
        let Client { wl_proxy_marshal_array_constructor: request, wl_callback_interface, .. } = self.client;
        // SAFETY: the request's one argument is the new callback, whose one event is `done`.
        unsafe {
            self.callback = request(self.surface, FRAME, &mut null_mut(), wl_callback_interface);
            if !self.callback.is_null() {
                self.is_due.store(false, Ordering::Relaxed);
                (self.client.wl_proxy_add_listener)(self.callback, &LISTENER, Arc::as_ptr(&self.is_due));
            }
        }
    }

    fn forget_callback(&mut self) {
        if let Some(callback) = NonNull::new(std::mem::replace(&mut self.callback, null_mut())) {
            // SAFETY: the proxy is the pacer's own, and nothing refers to it any more.
            unsafe { (self.client.wl_proxy_destroy)(callback.as_ptr()) };
        }
    }

    /// Returns whether the window is due a frame. A hidden window is waited for only once, since the same thread may
    /// serve other windows.
    pub fn wait(&mut self) -> bool {
        let timeout = if self.hidden_at.is_some() { Duration::ZERO } else { PATIENCE };
        if self.is_due_by(Instant::now() + timeout) {
            self.hidden_at = None;
            return true;
        }
        // A surface that was unmapped gets no callback until it has a frame, so one is let through now and then.
        let is_let_through = self.hidden_at.is_some_and(|since| since.elapsed() >= PATIENCE);
        if is_let_through || self.hidden_at.is_none() {
            self.hidden_at = Some(Instant::now());
        }
        is_let_through
    }

    /// Reads events until the callback comes, or the deadline. A broken connection is left for the driver to report.
    fn is_due_by(&self, deadline: Instant) -> bool {
        let mut is_over = false;
        loop {
            // SAFETY: the display and the queue are alive.
            let dispatched =
                unsafe { (self.client.wl_display_dispatch_queue_pending)(self.display, self.queue) };
            if dispatched < 0 || self.is_due.load(Ordering::Relaxed) {
                return true;
            }
            if is_over {
                return false;
            }
            let left = deadline.saturating_duration_since(Instant::now());
            self.read_events(left);
            is_over = left.is_zero();
        }
    }

    /// Waits for events and sorts them into their queues, in the way that lets other threads do so too.
    fn read_events(&self, timeout: Duration) {
        let Self { ref client, display, queue, .. } = *self;
        // SAFETY: the display and the queue are alive, and a prepared read is always made or cancelled.
        unsafe {
            if (client.wl_display_prepare_read_queue)(display, queue) != 0 {
                return;
            }
            (client.wl_display_flush)(display);
            let mut socket =
                libc::pollfd { fd: (client.wl_display_get_fd)(display), events: libc::POLLIN, revents: 0 };
            if libc::poll(&mut socket, 1, timeout.as_micros().div_ceil(1000) as c_int) > 0 {
                (client.wl_display_read_events)(display);
            } else {
                (client.wl_display_cancel_read)(display);
            }
        }
    }
}

impl Drop for Pacer {
    fn drop(&mut self) {
        self.forget_callback();
        // SAFETY: both are the pacer's own, and the queue goes after its proxies.
        unsafe {
            (self.client.wl_proxy_wrapper_destroy)(self.surface);
            (self.client.wl_event_queue_destroy)(self.queue);
        }
    }
}
