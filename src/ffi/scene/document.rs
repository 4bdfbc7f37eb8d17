//! `touchup_document_*`.

use std::ffi::c_char;
use std::sync::Arc;

use super::recording::TouchupScene;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, Strided, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TouchupBounds;
use crate::{Document, DocumentOptions, RasterCause};

/// A PDF or an SVG that has been written: its bytes, and which parts became images. It needs no renderer.
///
/// Ownership: the host's, until `touchup_document_destroy`.
///
/// Threads: any. It never changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupDocument {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

pub(crate) type SharedDocument = Arc<Document>;

/// Start from TOUCHUP_DOCUMENT_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupDocumentOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// The pixels to a unit, in the images that stand for what the format cannot express. Default: 2.
    pub resolution: f64,
    /// The units to an inch of a PDF's page. Default: 72.
    pub dpi: f64,
}
growable!(TouchupDocumentOptions, "TOUCHUP_DOCUMENT_OPTIONS_INIT", { resolution: 2.0, dpi: 72.0 }, telltales: [resolution, dpi]);

/// What a format could not express.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupRasterCause {
    /// A layer's filter, or a box shadow's blur.
    Filter = 0,
    /// A filter of what lies under a layer.
    Backdrop = 1,
    /// A Porter-Duff operator.
    Operator = 2,
    /// Content in perspective.
    Perspective = 3,
    /// A mesh whose colours vary within a triangle.
    Mesh = 4,
    /// A gradient, an image or a pattern, or the way that it extends.
    Paint = 5,
}
choices!(TouchupRasterCause => RasterCause { Filter, Backdrop, Operator, Perspective, Mesh, Paint });

/// A part of a page that became an image.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupRasterized {
    /// The box around it, in the scene's coordinates.
    pub bounds: TouchupBounds,
    /// Its page, counting from 0.
    pub page: u32,
    /// A TouchupRasterCause.
    pub cause: u32,
}

pub(super) unsafe fn document_options(options: *const TouchupDocumentOptions) -> Outcome<DocumentOptions> {
    // SAFETY: the caller keeps the pointer contract.
    let TouchupDocumentOptions { resolution, dpi, .. } = unsafe { read_options(options) }?;
    Ok(DocumentOptions { resolution, dpi })
}

/// Writes a PDF with a page for each of `count` scenes. A page has its scene's size, or else its bounds.
/// A library built without the feature `export` gives TOUCHUP_STATUS_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_document_create_pdf(
    pages: *const TouchupScene,
    count: usize,
    options: *const TouchupDocumentOptions,
    out_document: *mut TouchupDocument,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (pages, options, out) = unsafe {
            (
                Strided::new(pages, count, 0, "pages")?,
                document_options(options)?,
                Out::new(out_document, "out_document")?,
            )
        };
        let pages = pages.iter().enumerate().map(|(index, page)| page.snapshot(&format!("pages[{index}]")));
        let pages = pages.collect::<Outcome<Vec<_>>>()?;
        out.write(TouchupDocument::register(Arc::new(Document::pdf(&pages, &options)?)))
    })
}

/// Writes an SVG of a scene, as `touchup_document_create_pdf` does a page.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_document_create_svg(
    scene: TouchupScene,
    options: *const TouchupDocumentOptions,
    out_document: *mut TouchupDocument,
) -> TouchupStatus {
    guard(|| {
        let scene = scene.snapshot("scene")?;
        // SAFETY: the caller keeps the pointer contract.
        let (options, out) = unsafe { (document_options(options)?, Out::new(out_document, "out_document")?) };
        out.write(TouchupDocument::register(Arc::new(Document::svg(&scene, &options)?)))
    })
}

/// Ends the handle.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_document_destroy(document: TouchupDocument) -> TouchupStatus {
    guard(|| document.release("document").map(drop))
}

/// Lists the bytes of its file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_document_get_bytes(
    document: TouchupDocument,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let document = document.get("document")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_bytes, capacity, out_count, "out_bytes") }?
            .write(document.bytes.iter().copied())
    })
}

/// Writes its file. If that fails, one that was there is left as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_document_save(
    document: TouchupDocument,
    file_name: *const c_char,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| Ok(document.get("document")?.save(unsafe { pointers::file_name(file_name) }?)?))
}

/// Lists the parts that became images.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_document_get_rasterized(
    document: TouchupDocument,
    out_parts: *mut TouchupRasterized,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let document = document.get("document")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_parts, capacity, out_count, "out_parts") }?;
        out.write(document.rasterized.iter().map(|part| TouchupRasterized {
            bounds: part.bounds.into(),
            page: part.page as u32,
            cause: TouchupRasterCause::encode(part.cause),
        }))
    })
}
