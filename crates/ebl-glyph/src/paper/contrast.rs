//! Step 1 of the feature kernel: the stroke-level features that tell two prototypes apart.

use ebl_hough::{Explainer, Ink, Point, Prototype, Rectangle, draw};

use crate::Error;
use crate::frame::{SIDE, between, distance, place};

/// Segments that come this close, in pixels of the frame, touch; and this close, leave a gap.
const TOUCH: f32 = 1.8;
const NEAR: f32 = 5.0;
/// A stroke that differs this much from its counterpart is distinctive.
const DISTINCT: f32 = 0.5;

/// What a stroke-level feature looks like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// One straight stroke.
    Stroke,
    /// Two strokes that meet end to end.
    Corner,
    /// A stroke that ends on another.
    Tee,
    /// Two strokes that cross.
    Crossing,
    /// Two strokes that nearly meet.
    Gap,
    /// Two strokes that run side by side.
    Parallel,
}

/// A stroke, or a meeting of two, that one class has and the other lacks or has in another shape.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Feature {
    /// Which of the two classes has it: 0 or 1.
    pub side: usize,
    /// The index of that class's prototype.
    pub prototype: usize,
    /// The indices of one or two of its [segments](Prototype::segments).
    pub segments: Vec<usize>,
    /// What they make.
    pub shape: Shape,
    /// Where it lies in the placed prototype.
    pub place: Point,
}

/// The differences between the prototypes of two classes.
#[derive(Debug, Clone)]
pub struct Contrast {
    pub(super) prototypes: [Vec<Prototype>; 2],
    pub(super) features: Vec<Feature>,
    pub(super) explainer: Explainer,
}

impl Contrast {
    /// Explains a drawing of each class by the other's strokes, and notes what does not fit.
    pub fn new(first: &[Prototype], second: &[Prototype]) -> Result<Self, Error> {
        let placed =
            |prototypes: &[Prototype]| prototypes.iter().map(place).collect::<Result<Vec<_>, _>>();
        Ok(Self::of_placed([&placed(first)?, &placed(second)?], Explainer::Elastic))
    }

    pub(super) fn of_placed(prototypes: [&[Prototype]; 2], explainer: Explainer) -> Self {
        let mut features = Vec::new();
        for side in 0..2 {
            let rivals: Vec<_> =
                prototypes[1 - side].iter().map(|rival| Ink::new(&drawing(rival))).collect();
            for (index, prototype) in prototypes[side].iter().enumerate() {
                let comparisons = rivals.iter().map(|rival| compare(prototype, explainer, rival));
                let total = |comparison: &[Match]| {
                    comparison.iter().map(|found| found.difference).sum::<f32>()
                };
                let nearest =
                    comparisons.min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default();
                let feature = |(segments, shape, place)| Feature {
                    side,
                    prototype: index,
                    segments,
                    shape,
                    place,
                };
                features.extend(distinctive(&nearest).into_iter().map(feature));
            }
        }
        Self { prototypes: prototypes.map(<[_]>::to_vec), features, explainer }
    }

    /// The two classes' prototypes, placed as a [`Glyph`](crate::Glyph) is.
    pub fn prototypes(&self) -> &[Vec<Prototype>; 2] {
        &self.prototypes
    }

    /// The features.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }
}

pub(super) fn drawing(prototype: &Prototype) -> image::GrayImage {
    draw(prototype.strokes(), SIDE as u32, 2.2)
}

/// A segment, and its counterpart in the other class.
struct Match {
    own: Rectangle,
    other: Option<Rectangle>,
    /// From 0 for the same stroke to 1 for none.
    difference: f32,
}

fn compare(prototype: &Prototype, explainer: Explainer, rival: &Ink) -> Vec<Match> {
    let itself = Ink::new(&drawing(prototype));
    let found = [&itself, rival].map(|ink| prototype.explain_by(explainer, ink).rectangles());
    let matched = |(index, drawn): (usize, Rectangle)| {
        let (own, other) = (found[0][index].unwrap_or(drawn), found[1][index]);
        let difference = other.map_or(1.0, |other| {
            let ends = [(own.start, other.start), (own.end, other.end)]
                .map(|(a, b)| [a[0] - b[0], a[1] - b[1]]);
            let shift = distance(ends[0], [0.0; 2]) + distance(ends[1], [0.0; 2]);
            // A change of length or angle counts for more than a shift, and more in a short stroke.
            ((distance(ends[0], ends[1]) + 0.3 * shift) / (own.length() * 0.25 + 6.0)).min(1.0)
        });
        Match { own, other, difference }
    };
    prototype.segments().into_iter().enumerate().map(matched).collect()
}

fn distinctive(matches: &[Match]) -> Vec<(Vec<usize>, Shape, Point)> {
    // Even prototypes that are nearly alike differ most somewhere.
    let least = matches.iter().map(|found| found.difference).fold(0.0, f32::max).min(DISTINCT);
    let mut features = Vec::new();
    for (index, first) in matches.iter().enumerate() {
        if first.difference >= least {
            features.push((vec![index], Shape::Stroke, along(&first.own, 0.5)));
        }
        for (other, second) in matches.iter().enumerate().skip(index + 1) {
            let Some((shape, place)) = meeting(&first.own, &second.own) else { continue };
            let theirs = first.other.zip(second.other).and_then(|(a, b)| meeting(&a, &b));
            let differs = first.difference.max(second.difference) >= 0.8 * least;
            if differs && theirs.is_none_or(|theirs| theirs.0 != shape) {
                features.push((vec![index, other], shape, place));
            }
        }
    }
    features
}

fn along(segment: &Rectangle, share: f32) -> Point {
    between(segment.start, segment.end, share)
}

/// How and where two segments meet, if they come near each other.
fn meeting(a: &Rectangle, b: &Rectangle) -> Option<(Shape, Point)> {
    let points = (0..=20_u8).map(|step| along(a, f32::from(step) / 20.0));
    let place = points.min_by(|p, q| b.distance(*p).total_cmp(&b.distance(*q)))?;
    let [u, v] = [a, b].map(|line| {
        [0, 1].map(|axis| (line.end[axis] - line.start[axis]) / line.length().max(1e-6))
    });
    let is_parallel = (u[0] * v[1] - u[1] * v[0]).abs() < 0.3;
    let ends_on = |line: &Rectangle, other: &Rectangle| {
        other.distance(line.start).min(other.distance(line.end)) < TOUCH
    };
    let shape = match b.distance(place) {
        apart if apart < TOUCH => match (ends_on(a, b), ends_on(b, a)) {
            (true, true) => Shape::Corner,
            (false, false) => Shape::Crossing,
            _ => Shape::Tee,
        },
        apart if is_parallel && apart < 2.0 * NEAR && b.distance(along(a, 0.5)) < 2.0 * NEAR => {
            Shape::Parallel
        }
        apart if apart < NEAR => Shape::Gap,
        _ => return None,
    };
    Some((shape, place))
}
