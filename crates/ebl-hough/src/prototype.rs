use std::ops::Range;

use crate::fit::Template;
use crate::geometry::{advance, corners, distance, length, minus, moments, resample};
use crate::{Elasticity, Error, Point, Rectangle};

/// How far a curve may stray from the straight segments that stand for it, in units of the
/// prototype's radius.
const STRAIGHT: f32 = 0.13;

/// How a symbol is drawn: the centre line of each stroke, in any units.
#[derive(Debug, Clone)]
pub struct Prototype {
    strokes: Vec<Vec<Point>>,
    pub(crate) template: Template,
    /// The template's points on each straight segment.
    pub(crate) segments: Vec<Range<usize>>,
    centre: Point,
    pub(crate) radius: f32,
    is_filled: bool,
}

impl Prototype {
    /// The most strokes in one prototype.
    pub const MAX_STROKES: usize = 200;

    /// Each stroke is a chain of points; a curve is a chain of many, and a dot has one.
    pub fn new(strokes: impl IntoIterator<Item = Vec<Point>>) -> Result<Self, Error> {
        Self::with_elasticity(strokes, &Elasticity::default())
    }

    /// A prototype that explains ink with these settings. Its serialised form holds the strokes alone.
    pub fn with_elasticity(
        strokes: impl IntoIterator<Item = Vec<Point>>,
        elasticity: &Elasticity,
    ) -> Result<Self, Error> {
        if !elasticity.is_sound() {
            return Err(Error::Elasticity);
        }
        let strokes: Vec<_> = strokes.into_iter().filter(|stroke| !stroke.is_empty()).collect();
        if strokes.len() > Self::MAX_STROKES {
            return Err(Error::TooManyStrokes(strokes.len()));
        }
        if !strokes.iter().flatten().flatten().all(|coordinate| coordinate.abs() <= 1e9) {
            return Err(Error::Coordinate);
        }
        let first = *strokes.iter().flatten().next().ok_or(Error::Empty)?;
        let extent =
            strokes.iter().flatten().map(|&point| distance(point, first)).fold(0.0, f32::max);
        // A dot has no size of its own.
        let extent = if extent < 1e-9 { 1.0 } else { extent };
        let total: f32 = strokes.iter().map(|stroke| length(stroke)).sum();
        let spaced = |spacing: f32| {
            strokes
                .iter()
                .map(move |stroke| resample(stroke, spacing.max(total / elasticity.max_points)))
        };
        let fine: Vec<_> = spaced(extent / 50.0).flatten().collect();
        let (centre, spread) = moments(fine.iter().map(|&point| (point, 1.0)));
        let radius = spread[0].hypot(spread[1]).max(extent / 100.0);
        let in_units = |line: Vec<Point>| {
            line.iter().map(|&point| minus(point, centre).map(|part| part / radius)).collect()
        };
        let template = Template::new(
            spaced(elasticity.spacing * radius).map(in_units).collect(),
            spread.map(|part| part / radius),
            *elasticity,
        );
        let mut segments = Vec::new();
        for stroke in &template.strokes {
            let cuts = corners(&template.points[stroke.clone()], STRAIGHT);
            segments.extend(
                cuts.windows(2).map(|cut| stroke.start + cut[0]..stroke.start + cut[1] + 1),
            );
        }
        Ok(Self { strokes, template, segments, centre, radius, is_filled: false })
    }

    /// Notes that the strokes are the outlines of filled shapes. They explain ink as before, and the serialised form lacks the note.
    pub fn filled(self) -> Self {
        Self { is_filled: true, ..self }
    }

    /// Whether it was noted as [`filled`](Self::filled).
    pub fn is_filled(&self) -> bool {
        self.is_filled
    }

    /// The strokes, as given.
    pub fn strokes(&self) -> &[Vec<Point>] {
        &self.strokes
    }

    /// The strokes as evenly spaced points: those that an [`Explanation`](crate::Explanation) moves onto the ink.
    pub fn points(&self) -> Vec<Vec<Point>> {
        self.template
            .strokes
            .iter()
            .map(|stroke| stroke.clone().map(|index| self.point(index)).collect())
            .collect()
    }

    /// The strokes cut into straight segments of no width, in order.
    pub fn segments(&self) -> Vec<Rectangle> {
        let segment = |points: &Range<usize>| Rectangle {
            start: self.point(points.start),
            end: self.point(points.end - 1),
            width: 0.0,
        };
        self.segments.iter().map(segment).collect()
    }

    pub(crate) fn point(&self, index: usize) -> Point {
        advance(self.centre, self.template.points[index], self.radius)
    }
}

impl PartialEq for Prototype {
    fn eq(&self, other: &Self) -> bool {
        self.strokes == other.strokes
    }
}

impl TryFrom<Vec<Vec<Point>>> for Prototype {
    type Error = Error;

    fn try_from(strokes: Vec<Vec<Point>>) -> Result<Self, Error> {
        Self::new(strokes)
    }
}

impl From<Prototype> for Vec<Vec<Point>> {
    fn from(prototype: Prototype) -> Self {
        prototype.strokes
    }
}
