use ebl_hough::Point;
use rand::Rng;
use rand_distr::StandardNormal;

use crate::frame::MIDDLE;

/// Between the knots of the spline, in pixels.
const CELL: f32 = 12.0;

pub(super) fn normal(random: &mut impl Rng, deviation: f32) -> f32 {
    deviation * random.sample::<f32, _>(StandardNormal)
}

/// A smooth, random map of the frame: a slant and a turn, and a quadratic spline of shifts.
pub(super) struct Warp {
    linear: [Point; 2],
    shifts: [[Point; 7]; 7],
}

impl Warp {
    /// `bend` is the deviation of the shifts, in pixels, and `lean` scales the slant and the turn.
    pub(super) fn new(random: &mut impl Rng, bend: f32, lean: f32) -> Self {
        let [turn, slant, stretch] =
            [0.1, 0.19, 0.2].map(|deviation| normal(random, lean * deviation));
        // Whole rows and columns also move as one, which changes the proportions of the parts.
        let lines = [(); 7].map(|()| [(); 2].map(|()| normal(random, 0.5 * bend)));
        let shifts = lines.map(|row| {
            lines.map(|column| [column[0], row[1]].map(|shift| shift + normal(random, bend)))
        });
        Self { linear: [[stretch.exp(), slant - turn], [turn, 1.0]], shifts }
    }

    pub(super) fn apply(&self, place: Point) -> Point {
        let [(column, across), (row, down)] = place.map(|at| {
            let at = ((at - MIDDLE) / CELL + 2.5).clamp(0.0, 4.999);
            let part = at - at as i32 as f32;
            (
                at as i32 as usize,
                [0.5 * (1.0 - part).powi(2), 0.5 + part * (1.0 - part), 0.5 * part * part],
            )
        });
        let mut moved =
            self.linear.map(|[a, b]| MIDDLE + a * (place[0] - MIDDLE) + b * (place[1] - MIDDLE));
        for (shifts, outer) in self.shifts[row..].iter().zip(down) {
            for (shift, inner) in shifts[column..].iter().zip(across) {
                moved = [0, 1].map(|axis| moved[axis] + outer * inner * shift[axis]);
            }
        }
        moved
    }
}
