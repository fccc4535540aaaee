//! The limits on what is read. Input past one is refused before it takes memory.

/// Pixels in one image.
pub const IMAGE_PIXELS: u64 = 120_000_000;
/// Pages in one PDF.
pub const PDF_PAGES: usize = 10_000;
/// Bytes in a PDF.
pub const PDF_BYTES: u64 = 1 << 30;
/// Bytes in a prototype, a knowledge file or another small text file.
pub const DOCUMENT_BYTES: u64 = 64 << 20;
/// Bytes in a table, a font, a model or an unpacked IDX file.
pub const DATA_BYTES: u64 = 4 << 30;
/// Levels of nested elements in an SVG or a CVAT file.
pub const SVG_DEPTH: usize = 200;
/// Images on one page of `ebl glyph explain`.
pub const EXPLAINED_IMAGES: usize = 2000;
/// Scenes, and labels, in a knowledge file.
pub const SCENE_NAMES: usize = 1000;
/// Bytes of a backbone's features that a cache keeps, unless it is told otherwise.
pub const CACHE_BYTES: u64 = 4 << 30;
