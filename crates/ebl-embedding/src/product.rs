//! The inner loop: products of 16-bit whole numbers, of which AVX2 does twice as many a cycle as of floats.
//! They are exact, so every processor gives the same sums.

/// Pixels and output channels in a tile. Their sums fill twelve of AVX2's sixteen registers.
pub(crate) const PIXELS: usize = 6;
pub(crate) const CHANNELS: usize = 16;

/// For each channel of a tile, its weights of two neighbouring inputs.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Step(pub [[i16; 2]; CHANNELS]);

pub(crate) type Sums = [[i32; CHANNELS]; PIXELS];

/// The windows of a tile's pixels. Each is `rows` runs of the input, `pitch` values apart.
#[derive(Clone, Copy)]
pub(crate) struct Windows<'a> {
    pub input: &'a [i16],
    pub starts: [usize; PIXELS],
    pub rows: usize,
    pub pitch: usize,
}

impl<'a> Windows<'a> {
    #[inline(always)]
    fn run(&self, pixel: usize, row: usize, pairs: usize) -> &'a [[i16; 2]] {
        &self.input[self.starts[pixel] + row * self.pitch..].as_chunks().0[..pairs]
    }

    pub(crate) fn times(self, weights: &[Step]) -> Sums {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return simd.vectorize(
                #[inline(always)]
                || self.times_by_avx2(simd, weights),
            );
        }
        self.times_anywhere(weights)
    }

    pub(crate) fn times_anywhere(self, weights: &[Step]) -> Sums {
        let (mut sums, pairs) = ([[0; CHANNELS]; PIXELS], weights.len() / self.rows);
        for (pixel, sums) in sums.iter_mut().enumerate() {
            for (row, steps) in weights.chunks(pairs).enumerate() {
                for (&[a, b], Step(step)) in self.run(pixel, row, pairs).iter().zip(steps) {
                    for (sum, &[c, d]) in sums.iter_mut().zip(step) {
                        *sum += i32::from(a) * i32::from(c) + i32::from(b) * i32::from(d);
                    }
                }
            }
        }
        sums
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn times_by_avx2(self, simd: pulp::x86::V3, weights: &[Step]) -> Sums {
        use pulp::{cast, i16x16};

        let (mut sums, pairs) = ([[simd.splat_i32x8(0); 2]; PIXELS], weights.len() / self.rows);
        for row in 0..self.rows {
            let steps = &weights[row * pairs..][..pairs];
            let mut runs = [&[][..]; PIXELS];
            for (pixel, run) in runs.iter_mut().enumerate() {
                *run = self.run(pixel, row, pairs);
            }
            for (at, step) in steps.iter().enumerate() {
                let halves: [i16x16; 2] = cast(step.0);
                for (sums, run) in sums.iter_mut().zip(runs) {
                    let pair = cast(simd.splat_i32x8(cast(run[at])));
                    for (sum, half) in sums.iter_mut().zip(halves) {
                        *sum = simd.wrapping_add_i32x8(
                            *sum,
                            simd.multiply_wrapping_add_adjacent_i16x16(pair, half),
                        );
                    }
                }
            }
        }
        cast(sums)
    }
}
