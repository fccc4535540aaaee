use crate::Point;
use crate::geometry::{distance, distance_to_segment};

/// A straight stroke, or a straight piece of a curved one.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rectangle {
    /// One end of the centre line.
    pub start: Point,
    /// The other end.
    pub end: Point,
    /// The pen's width.
    pub width: f32,
}

impl Rectangle {
    /// The length of the centre line.
    pub fn length(&self) -> f32 {
        distance(self.start, self.end)
    }

    /// How far a point is from the centre line.
    pub fn distance(&self, point: Point) -> f32 {
        distance_to_segment(point, self.start, self.end)
    }
}
