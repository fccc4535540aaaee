//! One number for each pixel, and the filters on it. Past its edges, a plane goes on as it ends.

use std::array::from_fn;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

/// The natural logarithm of a positive number, to four places. Unlike the library's, it runs in vector registers.
#[inline(always)]
pub(crate) fn ln(value: f32) -> f32 {
    let bits = value.to_bits() as i32;
    let (exponent, rest) =
        (((bits >> 23) - 127) as f32, f32::from_bits((bits as u32 & 0x7f_ffff) | 0x3f80_0000));
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    std::f32::consts::LN_2 * exponent
        + 2.0 * ratio * (1.0 + square * (1.0 / 3.0 + square * (0.2 + square / 7.0)))
}

impl Plane {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self { width, height, values: vec![0.0; width * height] }
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: isize) -> &[f32] {
        &self.values[y.clamp(0, self.height as isize - 1) as usize * self.width..][..self.width]
    }

    /// By the binomial filter of five taps, whose deviation is 1.
    #[inline(always)]
    pub(crate) fn blurred(&self) -> Self {
        let (mut blurred, mut line) =
            (Self::new(self.width, self.height), vec![0.0; self.width + 4]);
        let taps = |[a, b, c, d, e]: [f32; 5]| (a + e + 4.0 * (b + d) + 6.0 * c) * (1.0 / 16.0);
        for (y, out) in (0..).zip(blurred.values.chunks_mut(self.width)) {
            let [a, b, c, d, e] = from_fn(|tap| self.row(y + tap as isize - 2));
            for (x, value) in line[2..self.width + 2].iter_mut().enumerate() {
                *value = taps([a[x], b[x], c[x], d[x], e[x]]);
            }
            let [first, last] = [line[2], line[self.width + 1]];
            line[..2].fill(first);
            line[self.width + 2..].fill(last);
            let [a, b, c, d, e] = from_fn(|tap| &line[tap..][..out.len()]);
            for (x, value) in out.iter_mut().enumerate() {
                *value = taps([a[x], b[x], c[x], d[x], e[x]]);
            }
        }
        blurred
    }

    /// Every other pixel of every other row.
    #[inline(always)]
    pub(crate) fn halved(&self) -> Self {
        let mut halved = Self::new(self.width.div_ceil(2), self.height.div_ceil(2));
        for (out, rows) in
            halved.values.chunks_mut(halved.width).zip(self.values.chunks(2 * self.width))
        {
            let (pairs, odd) = rows[..self.width].as_chunks::<2>();
            out.iter_mut().zip(pairs).for_each(|(value, pair)| *value = pair[0]);
            out[pairs.len()..].copy_from_slice(odd);
        }
        halved
    }

    /// Planes made of each pixel's derivatives: along x and y, and then xx, yy and xy.
    #[inline(always)]
    pub(crate) fn of_derivatives<const N: usize>(
        &self,
        work: impl Fn([f32; 5]) -> [f32; N],
    ) -> [Self; N] {
        let (width, mut planes) = (self.width, from_fn(|_| Self::new(self.width, self.height)));
        let mut lines: [_; 3] = from_fn(|_| vec![0.0; width + 2]);
        for y in 0..self.height {
            for (tap, line) in lines.iter_mut().enumerate() {
                line[1..=width].copy_from_slice(self.row((y + tap) as isize - 1));
                (line[0], line[width + 1]) = (line[1], line[width]);
            }
            let [[a, b, c], [d, e, f], [g, h, i]] = lines
                .each_ref()
                .map(|line| [&line[..width], &line[1..=width], &line[2..width + 2]]);
            let outs = planes.each_mut().map(|plane| &mut plane.values[y * width..][..width]);
            for x in 0..width {
                let made = work([
                    0.5 * (f[x] - d[x]),
                    0.5 * (h[x] - b[x]),
                    d[x] + f[x] - 2.0 * e[x],
                    b[x] + h[x] - 2.0 * e[x],
                    0.25 * (a[x] + i[x] - c[x] - g[x]),
                ]);
                for plane in 0..N {
                    outs[plane][x] = made[plane];
                }
            }
        }
        planes
    }

    /// The value between pixels.
    pub(crate) fn at(&self, [x, y]: [f32; 2]) -> f32 {
        let [x, y] = [x.clamp(0.0, self.width as f32 - 1.0), y.max(0.0)];
        let along = |row: &[f32]| {
            row[x as usize]
                + x.fract() * (row[(x as usize + 1).min(self.width - 1)] - row[x as usize])
        };
        let [above, below] = [0, 1].map(|step| along(self.row(y as isize + step)));
        above + y.fract() * (below - above)
    }

    /// Fills `out` with a row of this plane as it would be 2^`level` times as large. `x` is a multiple of that, and so is the length.
    #[inline(always)]
    pub(crate) fn enlarge(
        &self,
        level: usize,
        [x, y]: [usize; 2],
        line: &mut Vec<f32>,
        out: &mut [f32],
    ) {
        #[inline(always)]
        fn spread<const N: usize>(line: &[f32], out: &mut [f32]) {
            for (out, pair) in out.as_chunks_mut::<N>().0.iter_mut().zip(line.array_windows::<2>())
            {
                for (step, value) in out.iter_mut().enumerate() {
                    *value = pair[0] + step as f32 / N as f32 * (pair[1] - pair[0]);
                }
            }
        }
        let (down, count) =
            ((y % (1 << level)) as f32 / (1 << level) as f32, (out.len() >> level) + 1);
        let [above, below] =
            [0, 1].map(|step| &self.row((y >> level) as isize + step)[x >> level..]);
        line.clear();
        line.extend(
            above
                .iter()
                .zip(below)
                .take(count)
                .map(|(above, below)| above + down * (below - above)),
        );
        line.resize(count, line[line.len() - 1]);
        match level {
            0 => out.copy_from_slice(&line[..count - 1]),
            1 => spread::<2>(line, out),
            2 => spread::<4>(line, out),
            3 => spread::<8>(line, out),
            4 => spread::<16>(line, out),
            _ => spread::<32>(line, out),
        }
    }
}
