//! Bending a prototype onto ink, coarse to fine: smoothly over the glyph, and more so along a stroke.

use pulp::Arch;

use crate::geometry::{advance, heading, minus, orientation};
use crate::matching::{Cloud, bell, dots, share_out};
use crate::{Elasticity, Ink, Point};

/// Points along a prototype's strokes, about its centre and in units of its radius.
#[derive(Debug, Clone)]
pub(crate) struct Template {
    pub points: Vec<Point>,
    /// The points of each stroke.
    pub strokes: Vec<std::ops::Range<usize>>,
    pub elasticity: Elasticity,
    spread: Point,
    /// Each round's pulls when the ink is the prototype itself. Blurred matching draws the ends of
    /// strokes inwards; taking these off undoes that.
    biases: Vec<Vec<Point>>,
}

impl Template {
    pub(crate) fn new(lines: Vec<Vec<Point>>, spread: Point, elasticity: Elasticity) -> Self {
        let mut template = Self {
            points: Vec::new(),
            strokes: Vec::new(),
            elasticity,
            spread,
            biases: Vec::new(),
        };
        for line in lines {
            template.strokes.push(template.points.len()..template.points.len() + line.len());
            template.points.extend(line);
        }
        let own = template.cloud(&template.points);
        template.biases =
            elasticity.reaches.map(|reach| share_out(&own, &own, reach, &elasticity).pulls).into();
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

    /// The points, made as wide and as tall as the ink.
    pub(crate) fn stretched(&self, ink: &Ink) -> Vec<Point> {
        let stretch = [0, 1].map(|axis| (ink.spread[axis] + 0.1) / (self.spread[axis] + 0.1));
        self.points.iter().map(|[x, y]| [x * stretch[0], y * stretch[1]]).collect()
    }

    /// Where each point lies in the ink's own units, and its share of the ink.
    pub(crate) fn fit(&self, ink: &Ink) -> (Vec<Point>, Vec<f32>) {
        let mut points = self.stretched(ink);
        let (rest, elasticity) = (self.cloud(&points), &self.elasticity);
        let rounds = elasticity.reaches.into_iter().zip(elasticity.stiffnesses);
        Arch::new().dispatch(
            #[inline(always)]
            || {
                for ((reach, stiffness), biases) in rounds.zip(&self.biases) {
                    let matching = share_out(&self.cloud(&points), &ink.cloud, reach, elasticity);
                    let mut weighted = [(); 3].map(|()| vec![0.0; rest.x.len()]);
                    for (index, (pull, bias)) in matching.pulls.iter().zip(biases).enumerate() {
                        let (pull, weight) = (minus(*pull, *bias), matching.shares[index].min(2.0));
                        [weighted[0][index], weighted[1][index], weighted[2][index]] =
                            [weight, weight * pull[0], weight * pull[1]];
                    }
                    self.follow(&mut points, &rest, &weighted, stiffness);
                }
                let shares =
                    share_out(&self.cloud(&points), &ink.cloud, elasticity.last_reach, elasticity)
                        .shares;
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
        let Elasticity { own_stroke_weight, over_relaxation, .. } = self.elasticity;
        for stroke in &self.strokes {
            for index in stroke.clone() {
                let [px, py] = rest.place(index);
                for ((out, x), y) in closeness.iter_mut().zip(&rest.x).zip(&rest.y) {
                    *out = bell(near * ((x - px) * (x - px) + (y - py) * (y - py)));
                }
                closeness[stroke.clone()]
                    .iter_mut()
                    .for_each(|closeness| *closeness *= own_stroke_weight);
                let [total, dx, dy] = dots(&closeness, [weights, x, y]);
                points[index] = advance(points[index], [dx, dy], over_relaxation / (total + 1.0));
            }
        }
    }
}
