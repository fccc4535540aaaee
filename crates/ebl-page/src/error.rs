/// The most connected components of ink on one page.
pub(crate) const MAX_COMPONENTS: usize = 30_000;

/// Why a photo could not be cut.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cells were asked for, and there are none.
    #[error("no grid or printed boxes were found")]
    NoGrid,
    /// Cells of one glyph were asked for, and they hold more.
    #[error("the cells of the grid hold several glyphs each: read it as a table")]
    CrowdedCells,
    /// The region is empty or lies outside a photo of this width and height.
    #[error("the region holds no part of the image, which has {0} × {1} pixels")]
    RegionOutside(u32, u32),
    /// There are this many separate components of ink, which is past the limit.
    #[error(
        "{0} connected components of ink are past the limit of {MAX_COMPONENTS}: is this a page of glyphs?"
    )]
    TooManyComponents(usize),
}
