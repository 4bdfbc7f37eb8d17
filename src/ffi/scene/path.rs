//! `touchup_path_*`.

use std::ffi::c_char;

use std::ptr;

use arrayvec::ArrayVec;

use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, Strided, collect, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TOUCHUP_NUL_TERMINATED, TouchupBounds, TouchupPoint};
use crate::geometry::{Figure, PathView};
use crate::scene::MAX_FLAT_PATH;
use crate::{FillRule, Path, Point, Verb};

/// An outline that never changes. Scenes refer to it without copying it. It needs no renderer.
///
/// Ownership: the host's, until `touchup_path_destroy`. Scenes and clips that use it keep it alive.
///
/// Threads: any number at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupPath {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// One step of a path. Arrays hold each in a byte.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupVerb {
    /// Starts a subpath at 1 point.
    Move = 0,
    /// A line to 1 point.
    Line = 1,
    /// A quadratic curve through 2 points: the control point, then the end.
    Quad = 2,
    /// A cubic curve through 3 points: two control points, then the end.
    Cubic = 3,
    /// Closes the subpath. It takes no point.
    Close = 4,
}
choices!(TouchupVerb => Verb { Move, Line, Quad, Cubic, Close });

/// Which parts of a path are inside it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupFillRule {
    /// Those that it winds round more often one way than the other.
    NonZero = 0,
    /// Those that it winds round an odd number of times.
    EvenOdd = 1,
}
choices!(TouchupFillRule => FillRule { NonZero, EvenOdd });

/// A path as the host's arrays, which the call copies. Start from TOUCHUP_PATH_DATA_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupPathData {
    /// Set by the initialiser.
    pub size: usize,
    /// TouchupVerb values. With none, straight lines join the points.
    pub verbs: *const u8,
    /// The number of verbs.
    pub verb_count: usize,
    /// If not 0, the last subpath is closed. Default: 0.
    pub closed: u32,
    /// The points that the verbs take, in order.
    pub points: *const TouchupPoint,
    /// The number of points.
    pub point_count: usize,
    /// The stride of `points`.
    pub point_stride: usize,
}
growable!(TouchupPathData, "TOUCHUP_PATH_DATA_INIT", {
    verbs: ptr::null(),
    verb_count: 0,
    closed: 0,
    points: ptr::null(),
    point_count: 0,
    point_stride: 0,
});

/// What `touchup_path_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupPathInfo {
    /// The number of verbs.
    pub verb_count: usize,
    /// The number of points.
    pub point_count: usize,
    /// A rectangle that holds the path; zeros if it has no points.
    pub bounds: TouchupBounds,
}

/// The host's arrays, with each verb known to be one.
struct Arrays<'a> {
    verbs: Strided<'a, u8>,
    points: Strided<'a, TouchupPoint>,
    /// Whether a close must be added.
    lacks_close: bool,
}

impl Arrays<'_> {
    unsafe fn new(data: *const TouchupPathData) -> Outcome<Self> {
        // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
        let (data, verbs, points) = unsafe {
            let data = read_growable(data, "data")?;
            let verbs = Strided::new(data.verbs, data.verb_count, 0, "data.verbs")?;
            (data, verbs, Strided::new(data.points, data.point_count, data.point_stride, "data.points")?)
        };
        TouchupVerb::decode(verbs.iter().max().unwrap_or(0).into(), "one of data.verbs")?;
        let is_open = match data.verb_count {
            0 => data.point_count > 0,
            count => verbs.get(count - 1) != Some(TouchupVerb::Close as u8),
        };
        Ok(Self { verbs, points, lacks_close: data.closed != 0 && is_open })
    }

    fn verbs(&self) -> impl ExactSizeIterator<Item = Verb> {
        let known = TouchupVerb::VALUES;
        let given = self.verbs.iter().len();
        let count = if given == 0 { self.points.iter().len() } else { given };
        (0..count + usize::from(self.lacks_close)).map(move |index| match self.verbs.get(index) {
            Some(byte) => known[usize::from(byte).min(known.len() - 1)].1,
            None if index == count => Verb::Close,
            None if index == 0 => Verb::Move,
            None => Verb::Line,
        })
    }

    fn points(&self) -> impl ExactSizeIterator<Item = Point> {
        self.points.iter().map(Point::from)
    }

    fn to_path(&self) -> Outcome<Path> {
        Ok(Path::new(collect(self.verbs(), "data.verbs")?, collect(self.points(), "data.points")?)?)
    }
}

/// The argument `data`.
pub(crate) unsafe fn from_data(data: *const TouchupPathData) -> Outcome<Path> {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { Arrays::new(data) }?.to_path()
}

/// The same for one draw. A short path allocates nothing.
pub(crate) unsafe fn with_data(
    data: *const TouchupPathData,
    draw: impl FnOnce(Figure) -> Outcome,
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let arrays = unsafe { Arrays::new(data) }?;
    if arrays.verbs().len().max(arrays.points().len()) > MAX_FLAT_PATH {
        return draw(Figure::Shared(&arrays.to_path()?));
    }
    let mut verbs = ArrayVec::<_, MAX_FLAT_PATH>::new();
    let mut points = ArrayVec::<_, MAX_FLAT_PATH>::new();
    verbs.extend(arrays.verbs());
    points.extend(arrays.points());
    let path = PathView { verbs: &verbs, points: &points };
    path.check()?;
    draw(Figure::Arrays(path))
}

/// The argument `svg_path`.
pub(crate) unsafe fn from_svg(svg_path: *const c_char) -> Outcome<Path> {
    // SAFETY: the caller keeps the pointer contract.
    Ok(Path::from_svg(unsafe { pointers::string(svg_path, TOUCHUP_NUL_TERMINATED, "svg_path") }?)?)
}

pub(crate) unsafe fn hand_over(path: Path, out_path: *mut TouchupPath) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { Out::new(out_path, "out_path") }?.write(TouchupPath::register(path))
}

/// Creates a path from arrays of verbs and points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create(
    data: *const TouchupPathData,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(from_data(data)?, out_path) })
}

/// Creates a path from SVG path data, such as "M0 0 L90 0 L0 90 Z".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_svg(
    svg_path: *const c_char,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(from_svg(svg_path)?, out_path) })
}

/// Creates a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_rect(
    rect: TouchupBounds,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Path::rect(rect.into())?, out_path) })
}

/// Creates a rectangle with round corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_rounded_rect(
    rect: TouchupBounds,
    radius: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Path::rounded_rect(rect.into(), radius)?, out_path) })
}

/// Creates an ellipse whose axes lie along x and y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_ellipse(
    center: TouchupPoint,
    radius_x: f64,
    radius_y: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Path::ellipse(center.into(), radius_x, radius_y)?, out_path) })
}

/// Ends the handle. What was drawn with the path stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_path_destroy(path: TouchupPath) -> TouchupStatus {
    guard(|| path.release("path").map(drop))
}

/// Reports the counts and the bounds. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_get_info(
    path: TouchupPath,
    out_info: *mut TouchupPathInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(TouchupPathInfo {
            verb_count: path.verbs().len(),
            point_count: path.points().len(),
            bounds: path.bounds().map(Into::into).unwrap_or_default(),
        })
    })
}

/// Lists the path's TouchupVerb values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_get_verbs(
    path: TouchupPath,
    out_verbs: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_verbs, capacity, out_count, "out_verbs") }?;
        out.write(path.verbs().iter().map(|&verb| TouchupVerb::encode(verb) as u8))
    })
}

/// Lists the path's points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_get_points(
    path: TouchupPath,
    out_points: *mut TouchupPoint,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_points, capacity, out_count, "out_points") }?;
        out.write(path.points().iter().map(|&point| point.into()))
    })
}
