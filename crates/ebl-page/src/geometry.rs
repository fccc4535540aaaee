//! Points, and the directions in which a page is read.

/// x to the right, then y downwards.
pub(crate) type Point = [f32; 2];

/// The order in which a page is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Lines from the top, each from the left.
    #[default]
    LeftToRight,
    /// Lines from the top, each from the right.
    RightToLeft,
    /// Columns from the right, each from the top.
    TopToBottom,
}

impl Order {
    /// Swaps the lengths along and across a line for the width and the height, or back.
    pub(crate) fn upright(self, [along, across]: [f32; 2]) -> [f32; 2] {
        if self == Self::TopToBottom { [across, along] } else { [along, across] }
    }

    /// How far a place lies along its line, and across the lines.
    pub(crate) fn place(self, [x, y]: [f32; 2]) -> [f32; 2] {
        match self {
            Self::LeftToRight => [x, y],
            Self::RightToLeft => [-x, y],
            Self::TopToBottom => [y, -x],
        }
    }

    /// The other way.
    pub(crate) fn point(self, [along, across]: [f32; 2]) -> Point {
        if self == Self::TopToBottom { [-across, along] } else { self.place([along, across]) }
    }
}

pub(crate) fn points(pixels: &[[u32; 2]]) -> impl Iterator<Item = Point> {
    pixels.iter().map(|pixel| pixel.map(|at| at as f32))
}

/// The least and the greatest coordinates of some points.
pub(crate) fn extent(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    points.into_iter().fold([[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// The value below which this share of them lie; 0 if there are none.
pub fn quantile<T: Copy + PartialOrd + Default>(
    values: impl IntoIterator<Item = T>,
    share: f32,
) -> T {
    let mut values = Vec::from_iter(values);
    let Some(last) = values.len().checked_sub(1) else { return T::default() };
    let order = |a: &T, b: &T| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
    *values.select_nth_unstable_by((share * last as f32).round() as usize, order).1
}
