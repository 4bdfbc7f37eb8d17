//! Every read and write through a host's pointer.
//!
//! Each `unsafe` function here relies on the pointer contract of the parent module, and checks all
//! that can be checked: null, counts, strides and sizes. Only borrowed slices need alignment.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::{ptr, slice};

use super::status::{Outcome, refuse};
use super::values::{TOUCHUP_NUL_TERMINATED, TOUCHUP_WHOLE_TARGET, TouchupPixels, TouchupRect};
use crate::base::error::try_reserve;
use crate::base::limits::{MAX_ARRAY_LENGTH, MAX_FONT_BYTES};
use crate::{Pixels, Rect};

fn check_not_null<T>(pointer: *const T, argument: &str) -> Outcome {
    if pointer.is_null() {
        refuse!(NullPointer, "{argument} is NULL; it must point to memory");
    }
    Ok(())
}

pub(crate) fn check_count(count: usize, argument: &str) -> Outcome {
    check_limit(count, MAX_ARRAY_LENGTH, argument)
}

fn check_limit(count: usize, limit: usize, argument: &str) -> Outcome {
    if count > limit {
        refuse!(LimitExceeded, "{argument} has {count} elements; it can have at most {limit}");
    }
    Ok(())
}

/// Refuses a span of bytes that no object can have. `None` stands for one that overflowed.
fn check_span<T>(pointer: *const T, bytes: Option<usize>, argument: &str) -> Outcome {
    match bytes {
        Some(bytes) if isize::try_from(bytes).is_ok() && pointer.addr().checked_add(bytes).is_some() => {
            Ok(())
        }
        _ => {
            refuse!(LimitExceeded, "{argument} would reach past the end of memory; check its size and stride")
        }
    }
}

/// A place for one result: checked before the work, and written only after it.
pub(crate) struct Out<T> {
    pointer: *mut T,
    bytes: usize,
}

impl<T: Copy> Out<T> {
    pub(crate) unsafe fn new(pointer: *mut T, argument: &str) -> Outcome<Self> {
        check_not_null(pointer, argument)?;
        Ok(Self { pointer, bytes: size_of::<T>() })
    }

    pub(crate) unsafe fn optional(pointer: *mut T) -> Option<Self> {
        (!pointer.is_null()).then_some(Self { pointer, bytes: size_of::<T>() })
    }

    /// A report, of which a program built with an older header has only the first `out_size` bytes.
    pub(crate) unsafe fn report(pointer: *mut T, out_size: usize, argument: &str) -> Outcome<Self> {
        check_not_null(pointer, argument)?;
        let known = size_of::<T>();
        if out_size > known {
            refuse!(
                VersionMismatch,
                "out_size is {out_size}, more than the {known} bytes that this library knows"
            );
        }
        if out_size == 0 || !out_size.is_multiple_of(size_of::<u32>()) {
            refuse!(BufferTooSmall, "out_size is {out_size}; it must be sizeof *{argument}");
        }
        Ok(Self { pointer, bytes: out_size })
    }

    /// Returns `Ok`, to end a function's body.
    pub(crate) fn write(self, value: T) -> Outcome {
        // SAFETY: the constructor's caller vouched for `bytes` writable bytes, no more than `value` has.
        unsafe { ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), self.pointer.cast(), self.bytes) };
        Ok(())
    }
}

/// A place for a list of results and its length. With no array, only the length is wanted.
pub(crate) struct OutArray<'a, T> {
    pointer: *mut T,
    capacity: usize,
    count: Out<usize>,
    argument: &'a str,
}

impl<'a, T: Copy> OutArray<'a, T> {
    pub(crate) unsafe fn new(
        pointer: *mut T,
        capacity: usize,
        out_count: *mut usize,
        argument: &'a str,
    ) -> Outcome<Self> {
        if capacity > 0 {
            check_not_null(pointer, argument)?;
        }
        check_span(pointer, capacity.checked_mul(size_of::<T>()), argument)?;
        // SAFETY: the caller keeps the pointer contract.
        let count = unsafe { Out::new(out_count, "out_count") }?;
        Ok(Self { pointer, capacity, count, argument })
    }

    pub(crate) fn write(self, values: impl ExactSizeIterator<Item = T>) -> Outcome {
        let Self { pointer, capacity, count, argument } = self;
        let needed = values.len();
        if !pointer.is_null() {
            if needed > capacity {
                refuse!(BufferTooSmall, "{argument} has a capacity of {capacity}; it needs {needed}");
            }
            for (index, value) in (0..capacity).zip(values) {
                // SAFETY: the constructor's caller vouched for `capacity` elements.
                unsafe { pointer.add(index).write_unaligned(value) };
            }
        }
        count.write(needed)
    }
}

/// A struct that can grow at its end, with the defaults of its initialiser macro.
///
/// # Safety
///
/// It is `repr(C)`, starts with `size: usize`, and is valid whatever its bytes are. No telltale holds padding.
pub(crate) unsafe trait Growable: Copy + Default {
    const INITIALISER: &'static str;
    /// The names and bytes of the fields that show a struct to be zeroed, if all of them are zero. The first is
    /// one whose zero makes the call useless. A struct whose zeros are all of use has none.
    const TELLTALES: &'static [(&'static str, Range<usize>)];
}

/// The bytes of the field at `offset`. The function only gives its type.
pub(crate) const fn field_bytes<T, Field>(offset: usize, _: fn(&T) -> &Field) -> Range<usize> {
    offset..offset + size_of::<Field>()
}

/// Implements [`Growable`] and `Default` for a struct that meets the trait's conditions.
macro_rules! growable {
    (
        $name:ident, $initialiser:literal, { $($field:ident: $default:expr),* $(,)? }
        $(, telltales: [$($telltale:ident),+])?
    ) => {
        impl Default for $name {
            fn default() -> Self {
                Self { size: size_of::<Self>(), $($field: $default),* }
            }
        }

        const _: () = assert!(std::mem::offset_of!($name, size) == 0);

        // SAFETY: `size` comes first, and the header's structs hold only numbers and raw pointers.
        unsafe impl $crate::ffi::support::pointers::Growable for $name {
            const INITIALISER: &'static str = $initialiser;
            const TELLTALES: &'static [(&'static str, std::ops::Range<usize>)] = &[$($((
                stringify!($telltale),
                $crate::ffi::support::pointers::field_bytes::<$name, _>(
                    std::mem::offset_of!($name, $telltale),
                    |value| &value.$telltale,
                ),
            )),+)?];
        }
    };
}
pub(crate) use growable;

/// Writes a struct's defaults, for a program in whose header it has `out_size` bytes.
pub(crate) unsafe fn write_defaults<T: Growable>(out: *mut T, out_size: usize) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let out = unsafe { Out::report(out, out_size, "out") }?;
    if !out_size.is_multiple_of(size_of::<usize>()) {
        refuse!(BufferTooSmall, "out_size is {out_size}; it must be sizeof *out");
    }
    let mut value = T::default();
    // SAFETY: the struct starts with its size.
    unsafe { ptr::from_mut(&mut value).cast::<usize>().write(out_size) };
    out.write(value)
}

/// The argument `options`: the defaults if it is null.
#[inline]
pub(crate) unsafe fn read_options<T: Growable>(options: *const T) -> Outcome<T> {
    // SAFETY: the caller keeps the pointer contract.
    if options.is_null() { Ok(T::default()) } else { unsafe { read_growable(options, "options") } }
}

/// As [`read_options`], for a caller that runs [`check_not_zeroed`] after checks of its own.
pub(crate) unsafe fn read_options_maybe_zeroed<T: Growable>(options: *const T) -> Outcome<T> {
    // SAFETY: the caller keeps the pointer contract.
    if options.is_null() { Ok(T::default()) } else { unsafe { read_fields(options, "options") } }
}

/// A struct that must have come from its initialiser.
#[inline]
pub(crate) unsafe fn read_growable<T: Growable>(pointer: *const T, argument: &str) -> Outcome<T> {
    // SAFETY: the caller keeps the pointer contract.
    let value = unsafe { read_fields(pointer, argument) }?;
    check_not_zeroed(&value, argument)?;
    Ok(value)
}

/// Fields that an older, shorter struct lacks take their defaults.
#[inline]
unsafe fn read_fields<T: Growable>(pointer: *const T, argument: &str) -> Outcome<T> {
    check_not_null(pointer, argument)?;
    // SAFETY: every version of the struct starts with its size.
    let size = unsafe { pointer.cast::<usize>().read_unaligned() };
    let known = size_of::<T>();
    let initialiser = T::INITIALISER;
    if size > known {
        refuse!(
            VersionMismatch,
            "{argument}.size is {size}, more than the {known} bytes that this library knows; start from \
             {initialiser}, and run with a library at least as new as the header"
        );
    }
    // A size that ended inside a pointer would leave half of one.
    if size == 0 || !size.is_multiple_of(size_of::<usize>()) {
        refuse!(InvalidArgument, "{argument}.size is {size}; start from {initialiser}, which sets it");
    }
    if size == known {
        // SAFETY: it has that many bytes, and any bytes are a valid `T`.
        return Ok(unsafe { pointer.read_unaligned() });
    }
    let mut value = T::default();
    // SAFETY: both sides have at least `size` bytes, and any bytes are a valid `T`.
    unsafe { ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), size) };
    Ok(value)
}

/// Refuses a struct whose first `size` bytes were zeroed instead of initialised.
///
/// It compares bytes, so -0 passes. That is how `TOUCHUP_SCALE` and the wrappers write a zero that is meant.
#[inline]
pub(crate) fn check_not_zeroed<T: Growable>(value: &T, argument: &str) -> Outcome {
    // SAFETY: the struct starts with its size.
    let size = unsafe { ptr::from_ref(value).cast::<usize>().read() };
    let Some((field, first)) = T::TELLTALES.first() else { return Ok(()) };
    // SAFETY: a telltale lies inside the struct, and holds no padding.
    let is_zero = |offset: usize| unsafe { ptr::from_ref(value).cast::<u8>().add(offset).read() } == 0;
    let mut offsets = T::TELLTALES.iter().flat_map(|(_, bytes)| bytes.start..bytes.end.min(size));
    if first.start < size && offsets.all(is_zero) {
        let initialiser = T::INITIALISER;
        refuse!(
            InvalidArgument,
            "{argument} was zeroed, so {argument}.{field} is zero instead of its default; start from {initialiser}"
        );
    }
    Ok(())
}

/// A struct's `reserved` field, which a later version may give a meaning.
#[inline]
pub(crate) fn check_reserved(reserved: u32, argument: &str) -> Outcome {
    if reserved != 0 {
        refuse!(InvalidArgument, "{argument}.reserved is {reserved}; it must be 0");
    }
    Ok(())
}

/// One value, or `None` for a null pointer.
pub(crate) unsafe fn read_optional<T: Copy>(pointer: *const T) -> Option<T> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    (!pointer.is_null()).then(|| unsafe { pointer.read_unaligned() })
}

/// A host's array whose elements lie `stride` bytes apart.
pub(crate) struct Strided<'a, T> {
    first: *const T,
    count: usize,
    stride: usize,
    borrow: PhantomData<&'a T>,
}

impl<T: Copy> Strided<'_, T> {
    /// A stride of 0 means tightly packed.
    #[inline]
    pub(crate) unsafe fn new(first: *const T, count: usize, stride: usize, argument: &str) -> Outcome<Self> {
        check_count(count, argument)?;
        if count > 0 {
            check_not_null(first, argument)?;
        }
        let element = size_of::<T>();
        let stride = if stride == 0 { element } else { stride };
        if stride < element {
            refuse!(
                InvalidArgument,
                "{argument} has a stride of {stride}; it must be 0, or at least {element}"
            );
        }
        check_span(first, count.checked_mul(stride), argument)?;
        Ok(Self { first, count, stride, borrow: PhantomData })
    }

    /// A null array has no elements.
    pub(crate) unsafe fn optional(
        first: *const T,
        count: usize,
        stride: usize,
        argument: &str,
    ) -> Outcome<Self> {
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Self::new(first, if first.is_null() { 0 } else { count }, stride, argument) }
    }

    pub(crate) fn get(&self, index: usize) -> Option<T> {
        (index < self.count).then(|| self.read(index))
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = T> {
        (0..self.count).map(|index| self.read(index))
    }

    fn read(&self, index: usize) -> T {
        // SAFETY: both callers stay below `count`, and the constructor's caller vouched for that many.
        unsafe { self.first.byte_add(index * self.stride).read_unaligned() }
    }
}

/// An empty vector with room for `count` elements, or a status where a plain one would abort.
pub(crate) fn reserve<T>(count: usize, argument: &str) -> Outcome<Vec<T>> {
    let mut vector = Vec::new();
    try_reserve(&mut vector, count, argument)?;
    Ok(vector)
}

pub(crate) fn collect<T>(values: impl ExactSizeIterator<Item = T>, argument: &str) -> Outcome<Vec<T>> {
    let mut vector = reserve(values.len(), argument)?;
    vector.extend(values);
    Ok(vector)
}

/// As [`collect`]. A short list is written straight into place; a long one first shows that there is room.
pub(crate) fn share<T>(values: impl ExactSizeIterator<Item = T>, argument: &str) -> Outcome<Arc<[T]>> {
    Ok(if values.len() <= 4096 { values.collect() } else { collect(values, argument)?.into() })
}

pub(crate) unsafe fn borrow<'a, T>(
    first: *const T,
    count: usize,
    limit: usize,
    argument: &str,
) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_not_null(first, argument)?;
    check_limit(count, limit, argument)?;
    check_span(first, count.checked_mul(size_of::<T>()), argument)?;
    if !first.is_aligned() {
        refuse!(InvalidArgument, "{argument} must be aligned to {} bytes", align_of::<T>());
    }
    // SAFETY: it is aligned and not null, and the caller vouches for `count` elements.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

pub(crate) unsafe fn copy_bytes(first: *const u8, length: usize, argument: &str) -> Outcome<Vec<u8>> {
    // SAFETY: the caller keeps the pointer contract.
    collect(unsafe { borrow(first, length, MAX_FONT_BYTES, argument) }?.iter().copied(), argument)
}

/// Bytes that are read in place, so there may be as many as memory holds.
pub(crate) unsafe fn borrow_bytes<'a>(first: *const u8, length: usize, argument: &str) -> Outcome<&'a [u8]> {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { borrow(first, length, isize::MAX as usize, argument) }
}

/// `None` for the whole target.
pub(crate) unsafe fn rects<'a>(
    first: *const TouchupRect,
    count: usize,
    argument: &str,
) -> Outcome<Option<&'a [Rect]>> {
    if first.is_null() && count == TOUCHUP_WHOLE_TARGET {
        return Ok(None);
    }
    // SAFETY: the caller keeps the pointer contract.
    Ok(Some(bytemuck::cast_slice(unsafe { borrow(first, count, MAX_ARRAY_LENGTH, argument) }?)))
}

pub(crate) unsafe fn pixels<'a>(pixels: TouchupPixels, argument: &str) -> Outcome<Pixels<'a>> {
    let TouchupPixels { data, length, stride } = pixels;
    check_not_null(data, argument)?;
    check_span(data, Some(length), argument)?;
    // SAFETY: it is not null, and the caller vouches for sole use of `length` bytes.
    Ok(Pixels::new(unsafe { slice::from_raw_parts_mut(data.cast(), length) }, stride))
}

unsafe fn until_nul<'a>(first: *const c_char, argument: &str) -> Outcome<&'a [u8]> {
    check_not_null(first, argument)?;
    // SAFETY: it is not null, and the caller vouches for a terminator.
    Ok(unsafe { CStr::from_ptr(first) }.to_bytes())
}

/// UTF-8 of `length` bytes, or up to its NUL for `TOUCHUP_NUL_TERMINATED`.
pub(crate) unsafe fn string<'a>(first: *const c_char, length: usize, argument: &str) -> Outcome<&'a str> {
    // SAFETY: the caller keeps the pointer contract.
    let bytes = unsafe {
        match length {
            TOUCHUP_NUL_TERMINATED => until_nul(first, argument),
            _ => borrow(first.cast(), length, MAX_ARRAY_LENGTH, argument),
        }
    }?;
    check_count(bytes.len(), argument)?;
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(error) => {
            refuse!(InvalidData, "{argument} must be UTF-8, but byte {} is not", error.valid_up_to())
        }
    }
}

/// The argument `file_name`.
pub(crate) unsafe fn file_name(first: *const c_char) -> Outcome<PathBuf> {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { path(first, "file_name") }
}

/// Any bytes on Unix, UTF-8 elsewhere.
pub(crate) unsafe fn path(first: *const c_char, argument: &str) -> Outcome<PathBuf> {
    #[cfg(unix)]
    // SAFETY: the caller keeps the pointer contract.
    let name: &std::ffi::OsStr =
        std::os::unix::ffi::OsStrExt::from_bytes(unsafe { until_nul(first, argument) }?);
    #[cfg(not(unix))]
    // SAFETY: the caller keeps the pointer contract.
    let name = unsafe { string(first, TOUCHUP_NUL_TERMINATED, argument) }?;
    Ok(name.into())
}
