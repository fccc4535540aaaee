use image::GrayImage;

/// A glyph on a page, or a cell of a grid.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Its ink alone, upright and dark on white; `None` for an empty cell.
    pub image: Option<GrayImage>,
    /// Where that ink lies, or else the cell.
    pub bounds: Bounds,
}

/// A box in the photo's own pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}
