//! Bending a prototype onto ink, coarse to fine: smoothly over the glyph, and more so along a stroke.

use pulp::Arch;

use crate::geometry::{advance, heading, minus, orientation};
use crate::matching::{Cloud, bell, dots, share_out};
use crate::{Ink, Point};

/// For each round: how far a point looks for ink, and over what distance points move together.
const ROUNDS: [(f32, f32); 4] = [(0.26, 0.95), (0.195, 0.65), (0.145, 0.44), (0.11, 0.3)];
/// How far a point looks for ink once it has come to rest.
const LAST_REACH: f32 = 0.12;
/// How much more a point follows its own stroke than another.
const LOYALTY: f32 = 3.0;
/// Each move overshoots the mean pull, which saves rounds.
const STEP: f32 = 1.65;

/// Points along a prototype's strokes, about its centre and in units of its radius.
#[derive(Debug, Clone)]
pub(crate) struct Template {
    pub points: Vec<Point>,
    /// The points of each stroke.
    pub strokes: Vec<std::ops::Range<usize>>,
    spread: Point,
    /// Each round's pulls when the ink is the prototype itself. Blurred matching draws the ends of
    /// strokes inwards; taking these off undoes that.
    biases: Vec<Vec<Point>>,
}

impl Template {
    pub(crate) fn new(lines: Vec<Vec<Point>>, spread: Point) -> Self {
        let mut template =
            Self { points: Vec::new(), strokes: Vec::new(), spread, biases: Vec::new() };
        for line in lines {
            template.strokes.push(template.points.len()..template.points.len() + line.len());
            template.points.extend(line);
        }
        let own = template.cloud(&template.points);
        template.biases = ROUNDS.map(|(reach, _)| share_out(&own, &own, reach).pulls).into();
        template
    }

    fn cloud(&self, points: &[Point]) -> Cloud {
        Cloud::new(self.strokes.iter().flat_map(|stroke| {
            stroke.clone().map(|index| {
                let (before, after) =
                    (index.max(stroke.start + 1) - 1, (index + 1).min(stroke.end - 1));
                (points[index], orientation(heading(points[before], points[after])), 1.0)
            })
        }))
    }

    /// Where each point lies in the ink's own units, and its share of the ink.
    pub(crate) fn fit(&self, ink: &Ink) -> (Vec<Point>, Vec<f32>) {
        let stretch = [0, 1].map(|axis| (ink.spread[axis] + 0.1) / (self.spread[axis] + 0.1));
        let mut points: Vec<_> =
            self.points.iter().map(|[x, y]| [x * stretch[0], y * stretch[1]]).collect();
        let rest = self.cloud(&points);
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for ((reach, stiffness), biases) in ROUNDS.into_iter().zip(&self.biases) {
                    let matching = share_out(&self.cloud(&points), &ink.cloud, reach);
                    let mut weighted = [(); 3].map(|()| vec![0.0; rest.x.len()]);
                    for (index, (pull, bias)) in matching.pulls.iter().zip(biases).enumerate() {
                        let (pull, weight) = (minus(*pull, *bias), matching.shares[index].min(2.0));
                        [weighted[0][index], weighted[1][index], weighted[2][index]] =
                            [weight, weight * pull[0], weight * pull[1]];
                    }
                    self.follow(&mut points, &rest, &weighted, stiffness);
                }
                let shares = share_out(&self.cloud(&points), &ink.cloud, LAST_REACH).shares;
                (points, shares)
            },
        )
    }

    /// Moves each point by the mean pull on its neighbours, in which its own stroke counts most.
    #[inline(always)]
    fn follow(
        &self,
        points: &mut [Point],
        rest: &Cloud,
        [weights, x, y]: &[Vec<f32>; 3],
        stiffness: f32,
    ) {
        let (near, mut closeness) = (stiffness.powi(-2), vec![0.0; rest.x.len()]);
        for stroke in &self.strokes {
            for index in stroke.clone() {
                let [px, py] = rest.place(index);
                for ((out, x), y) in closeness.iter_mut().zip(&rest.x).zip(&rest.y) {
                    *out = bell(near * ((x - px) * (x - px) + (y - py) * (y - py)));
                }
                closeness[stroke.clone()].iter_mut().for_each(|closeness| *closeness *= LOYALTY);
                let [total, dx, dy] = dots(&closeness, [weights, x, y]);
                points[index] = advance(points[index], [dx, dy], STEP / (total + 1.0));
            }
        }
    }
}
