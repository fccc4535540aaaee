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

impl Bounds {
    /// By its left and top edges and its size.
    pub fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The least box that holds them all, if there are any.
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Option<Self> {
        boxes.into_iter().reduce(|a, b| {
            let (x, y) = (a.x.min(b.x), a.y.min(b.y));
            Self {
                x,
                y,
                width: a.right().max(b.right()) - x,
                height: a.bottom().max(b.bottom()) - y,
            }
        })
    }

    /// In pixels.
    pub fn area(self) -> f64 {
        f64::from(self.width) * f64::from(self.height)
    }

    /// The area that it has in common with another.
    pub fn shared(self, other: Self) -> f64 {
        let across = self.right().min(other.right()).saturating_sub(self.x.max(other.x));
        f64::from(across)
            * f64::from(self.bottom().min(other.bottom()).saturating_sub(self.y.max(other.y)))
    }

    /// Their intersection over their union.
    pub fn overlap(self, other: Self) -> f64 {
        self.shared(other) / (self.area() + other.area() - self.shared(other)).max(1.0)
    }

    /// The first column past it.
    pub fn right(self) -> u32 {
        self.x.saturating_add(self.width)
    }

    /// The first row past it.
    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.height)
    }

    /// Its x and y halfway, rounded down.
    pub fn middle(self) -> [u32; 2] {
        [self.x + self.width / 2, self.y + self.height / 2]
    }
}

/// From x, y, width and height.
impl From<[u32; 4]> for Bounds {
    fn from([x, y, width, height]: [u32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Bounds> for [u32; 4] {
    fn from(Bounds { x, y, width, height }: Bounds) -> Self {
        [x, y, width, height]
    }
}
