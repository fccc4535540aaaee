//! Filling a polygon as COCO's own tools do, so that both get the same pixels.
//!
//! The outline is walked on a finer grid. Wherever it crosses the middle of a column, the pixels below turn
//! on or off.

/// Lines of the finer grid to a pixel.
const FINE: i64 = 5;

/// A polygon's corners on the finer grid.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Area(Vec<[i64; 2]>);

/// The grid's points along an edge, one for each step on its longer axis.
fn walk([mut from, mut to]: [[i64; 2]; 2]) -> impl Iterator<Item = [i64; 2]> {
    let axis = usize::from((to[0] - from[0]).abs() < (to[1] - from[1]).abs());
    if from[axis] > to[axis] {
        std::mem::swap(&mut from, &mut to);
    }
    let steps = to[axis] - from[axis];
    let slope = (to[1 - axis] - from[1 - axis]) as f64 / steps.max(1) as f64;
    (0..=steps).map(move |step| {
        let (along, across) =
            (from[axis] + step, (from[1 - axis] as f64 + slope * step as f64 + 0.5) as i64);
        if axis == 0 { [along, across] } else { [across, along] }
    })
}

impl Area {
    pub(crate) fn new(corners: &[[f64; 2]]) -> Self {
        Self(
            corners.iter().map(|corner| corner.map(|at| (FINE as f64 * at + 0.5) as i64)).collect(),
        )
    }

    fn edges(&self) -> impl Iterator<Item = [[i64; 2]; 2]> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// In pixels.
    pub(crate) fn size(&self) -> u64 {
        let twice: i64 = self.edges().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
        (twice.abs() / (2 * FINE * FINE)) as u64
    }

    /// Visits each of its pixels that lies in an image of this size.
    pub(crate) fn fill(&self, (width, height): (u32, u32), mut visit: impl FnMut(u32, u32)) {
        let crossing = |(a, b): ([i64; 2], [i64; 2])| {
            let (left, top) = (a[0].min(b[0]), a[1].min(b[1]));
            let row = (top + FINE / 2).div_euclid(FINE).clamp(0, height.into());
            (a[0] != b[0] && left % FINE == FINE / 2 && left / FINE < width.into())
                .then_some([left / FINE, row].map(|at| at as u32))
        };
        let steps = self.edges().flat_map(|edge| walk(edge).zip(walk(edge).skip(1)));
        let mut crossings = Vec::from_iter(steps.filter_map(crossing));
        crossings.sort_unstable();
        for column in crossings.chunk_by(|a, b| a[0] == b[0]) {
            for &[[x, top], [_, bottom]] in column.as_chunks().0 {
                (top..bottom).for_each(|y| visit(x, y));
            }
        }
    }
}
