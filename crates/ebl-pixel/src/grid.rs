//! Coarse features that cover a whole image, such as a backbone's.

/// Some numbers for each cell of a grid that covers an image. They are enlarged bilinearly.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid(pub(crate) Vec<crate::plane::Plane>);

impl Grid {
    /// `value` gives a channel's number at a column and a row. There is at least one cell.
    pub fn from_fn(
        columns: usize,
        rows: usize,
        channels: usize,
        value: impl Fn(usize, [usize; 2]) -> f32,
    ) -> Self {
        let (width, height) = (columns.max(1), rows.max(1));
        let plane = |channel| crate::plane::Plane {
            width,
            height,
            values: (0..width * height)
                .map(|cell| value(channel, [cell % width, cell / width]))
                .collect(),
        };
        Self((0..channels).map(plane).collect())
    }

    /// Fills `out` with one channel along a row of an image of this size, from a pixel on.
    #[inline(always)]
    pub(crate) fn row(
        &self,
        channel: usize,
        size: [usize; 2],
        [x, y]: [usize; 2],
        out: &mut [f32],
    ) {
        let plane = &self.0[channel];
        let place = |at: usize, pixels: usize, cells: usize| {
            ((at as f32 + 0.5) * cells as f32 / pixels as f32 - 0.5).clamp(0.0, cells as f32 - 1.0)
        };
        let level = place(y, size[1], plane.height);
        let ([above, below], down) =
            ([0, 1].map(|step| plane.row(level as isize + step)), level.fract());
        for (x, value) in (x..).zip(out) {
            let at = place(x, size[0], plane.width);
            let cell = at as i32 as usize;
            let [left, right] = [cell, (cell + 1).min(plane.width - 1)]
                .map(|cell| above[cell] + down * (below[cell] - above[cell]));
            *value = left + (at - cell as f32) * (right - left);
        }
    }
}
