//! Catches the errors of wgpu's calls on one thread.
//!
//! On its own device, Touchup has a handler for every error. A host's wgpu device keeps the host's handler, which by
//! default panics, so there every call is made inside a scope:
//!
//! - An allocation and a submit each have a scope of their own, whose error fails the call.
//! - Each public call that uses the device has a scope around it, whose error is only logged. wgpu marks what it
//!   refuses as invalid, so an error that matters also fails the submit.

use wgpu::{ErrorFilter, ErrorScopeGuard};

use super::{Device, Origin, lost, refusal};

/// Scopes on one thread must end in the reverse of the order in which they began.
pub(crate) struct ErrorScope([Option<ErrorScopeGuard>; 3]);

impl ErrorScope {
    /// An error that was caught, if there was any.
    pub fn end(mut self) -> Option<wgpu::Error> {
        self.pop_all()
    }

    fn pop_all(&mut self) -> Option<wgpu::Error> {
        let guards = self.0.iter_mut().rev().filter_map(Option::take);
        // The outermost is that for memory, whose lack causes the other errors.
        guards.filter_map(|guard| pollster::block_on(guard.pop())).last()
    }
}

impl Drop for ErrorScope {
    fn drop(&mut self) {
        if let Some(cause) = self.pop_all() {
            log::warn!("{}", refusal(cause));
        }
    }
}

impl Device {
    pub fn error_scope(&self) -> ErrorScope {
        let filters = [ErrorFilter::OutOfMemory, ErrorFilter::Validation, ErrorFilter::Internal];
        ErrorScope(filters.map(|filter| Some(self.raw.push_error_scope(filter))))
    }

    /// Keeps errors from the host's handler until the result is dropped.
    pub fn shield_host(&self) -> Option<ErrorScope> {
        matches!(self.origin, Origin::Wgpu).then(|| self.error_scope())
    }

    /// Makes calls whose errors the next [`Self::check`] reports.
    pub(crate) fn catching<T>(&self, calls: impl FnOnce() -> T) -> T {
        let scope = self.shield_host();
        let result = calls();
        if let Some(cause) = scope.and_then(ErrorScope::end) {
            self.fault.lock().get_or_insert_with(|| refusal(cause));
        }
        result
    }

    /// Finds out whether a host's wgpu device is lost. wgpu tells only the host's callback, but it then makes invalid
    /// buffers without raising any error.
    pub fn probe(&self) {
        let Some(scope) = self.shield_host() else { return };
        let usage = wgpu::BufferUsages::MAP_WRITE;
        let descriptor = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: true };
        let is_valid = self.raw.create_buffer(&descriptor).get_mapped_range_mut(..).is_ok();
        if scope.end().is_none() && !is_valid {
            *self.fault.lock() = Some(lost("the host's wgpu device makes no more buffers"));
        }
    }
}
