use std::ops::Range;

use pulp::Arch;

use crate::geometry::{advance, length, minus};
use crate::ink::inked;
use crate::matching::{Cloud, dots};
use crate::vote::best_rectangle;
use crate::{Ink, Point, Prototype, Rectangle};

/// A stroke or segment with less support than this is missing.
const FOUND: f32 = 0.4;

/// A way to find a prototype's strokes in ink.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Explainer {
    /// Bends the whole prototype onto the ink.
    #[default]
    Elastic,
    /// The paper's: each segment takes the nearest like stroke that
    /// [`find_strokes`](crate::find_strokes) extracts with the Hough transform.
    Hough,
}

/// Why an image may show a prototype: where its strokes lie in the ink, and how well.
/// Places are in the image's pixels.
#[derive(Debug, Clone)]
pub struct Explanation<'a> {
    prototype: &'a Prototype,
    ink: &'a Ink,
    points: Vec<Point>,
    shares: Vec<f32>,
}

impl Prototype {
    /// Finds this prototype's strokes in the ink.
    ///
    /// Takes time in proportion to the length of the strokes times the area of the ink, both
    /// relative to the symbol's size: about 0.1 ms for a Chinese character.
    pub fn explain<'a>(&'a self, ink: &'a Ink) -> Explanation<'a> {
        let (points, shares) = self.template.fit(ink);
        let points =
            points.into_iter().map(|point| advance(ink.centre, point, ink.radius)).collect();
        Explanation { prototype: self, ink, points, shares }
    }

    /// Like [`explain`](Self::explain), in a way of the caller's choice.
    pub fn explain_by<'a>(&'a self, explainer: Explainer, ink: &'a Ink) -> Explanation<'a> {
        match explainer {
            Explainer::Elastic => self.explain(ink),
            Explainer::Hough => {
                let (points, shares) = crate::plain::matched(self, ink);
                Explanation { prototype: self, ink, points, shares }
            }
        }
    }
}

impl Explanation<'_> {
    /// Each stroke, bent onto the ink. The points are the [`Prototype::points`], moved.
    pub fn strokes(&self) -> Vec<Vec<Point>> {
        self.prototype
            .template
            .strokes
            .iter()
            .map(|stroke| self.points[stroke.clone()].to_vec())
            .collect()
    }

    /// For each point of each stroke in turn, the ink that it accounts for: about 1 if the image
    /// agrees with the prototype, 0 where ink is missing, and above 1 where there is ink to spare.
    pub fn shares(&self) -> &[f32] {
        &self.shares
    }

    fn support_of(&self, points: &Range<usize>) -> f32 {
        self.shares[points.clone()].iter().map(|share| share.min(1.0)).sum::<f32>()
            / points.len() as f32
    }

    /// How well each stroke was found, from 0 to 1.
    pub fn support(&self) -> Vec<f32> {
        self.prototype.template.strokes.iter().map(|stroke| self.support_of(stroke)).collect()
    }

    /// The indices of the strokes that were not found.
    pub fn missing_strokes(&self) -> Vec<usize> {
        self.support()
            .into_iter()
            .enumerate()
            .filter(|(_, support)| *support < FOUND)
            .map(|(index, _)| index)
            .collect()
    }

    /// The share of the ink that no stroke accounts for.
    pub fn surplus(&self) -> f32 {
        (1.0 - self.shares.iter().sum::<f32>() / self.shares.len() as f32).max(0.0)
    }

    /// Where each of the [`Prototype::segments`] should lie, whether or not there is ink.
    pub fn expected_segments(&self) -> Vec<Rectangle> {
        let ink: f32 = self.ink.image.iter().map(|&value| f32::from(value) / 255.0).sum();
        let drawn: f32 = self.strokes().iter().map(|stroke| length(stroke)).sum();
        let width = (ink / drawn.max(1.0)).clamp(1.0, self.ink.radius);
        let segment = |points: &Range<usize>| Rectangle {
            start: self.points[points.start],
            end: self.points[points.end - 1],
            width,
        };
        self.prototype.segments.iter().map(segment).collect()
    }

    /// The rectangle of ink that realises each of the [`Prototype::segments`], if there is one:
    /// the winner of a Hough vote among the angles and offsets near those expected.
    pub fn rectangles(&self) -> Vec<Option<Rectangle>> {
        let pixels = inked(&self.ink.image);
        let found = |(expected, points): (Rectangle, &Range<usize>)| {
            (self.support_of(points) >= FOUND)
                .then(|| best_rectangle(&pixels, &expected, self.ink.radius))?
        };
        self.expected_segments().into_iter().zip(&self.prototype.segments).map(found).collect()
    }

    /// For each of the [`Prototype::segments`], the pixels that realise it, as `y × width + x`.
    /// A pixel at a crossing serves both strokes; stray ink serves none.
    pub fn pixels(&self) -> Vec<Vec<usize>> {
        let rectangles = self.rectangles();
        let mut owned = vec![Vec::new(); rectangles.len()];
        for (place, _) in inked(&self.ink.image) {
            let outside = |rectangle: &Option<Rectangle>| {
                rectangle.map_or(f32::INFINITY, |r| r.distance(place) - 0.5 * r.width)
            };
            let nearest = rectangles.iter().map(outside).fold(0.2 * self.ink.radius, f32::min);
            for (rectangle, owned) in rectangles.iter().zip(&mut owned) {
                if outside(rectangle) <= nearest.max(0.0) {
                    owned.push(
                        place[1] as usize * self.ink.image.width() as usize + place[0] as usize,
                    );
                }
            }
        }
        owned
    }

    /// The places in the prototype's own frame that these places in the image stand for.
    pub fn to_prototype(&self, places: &[Point]) -> Vec<Point> {
        let scale = self.prototype.radius / self.ink.radius;
        let found = Cloud::new(
            self.points
                .iter()
                .zip(&self.shares)
                .map(|(&point, share)| (point, [0.0; 2], share.min(1.0) + 0.2)),
        );
        let mut shifts = [(); 2].map(|()| vec![0.0; found.x.len()]);
        for (index, &point) in self.points.iter().enumerate() {
            let shift = minus(self.prototype.point(index), point.map(|part| scale * part));
            [shifts[0][index], shifts[1][index]] = shift.map(|part| part * found.mass[index]);
        }
        let warp_radius = self.prototype.template.elasticity.warp_radius;
        let (near, mut weights) =
            ((warp_radius * self.ink.radius).powi(-2), vec![0.0; found.x.len()]);
        let mut moved = Vec::with_capacity(places.len());
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for &[px, py] in places {
                    // Heavy tails, so that a place far from every stroke still follows the nearest.
                    for ((out, x), y) in weights.iter_mut().zip(&found.x).zip(&found.y) {
                        let falloff =
                            1.0 / (1.0 + near * ((x - px) * (x - px) + (y - py) * (y - py)));
                        *out = (falloff * falloff) * (falloff * falloff);
                    }
                    let [total, dx, dy] = dots(&weights, [&found.mass, &shifts[0], &shifts[1]]);
                    moved.push(advance([scale * px, scale * py], [dx, dy], 1.0 / total.max(1e-30)));
                }
            },
        );
        moved
    }
}
