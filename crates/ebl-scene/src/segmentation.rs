use crate::canvas::Canvas;
use crate::slic::{Segmenter, slic};

/// A photo's regions, at the working size.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Segmentation {
    pub width: usize,
    pub height: usize,
    pub count: usize,
    /// Each pixel's region, row by row.
    pub regions: Vec<u16>,
    pub segmenter: Segmenter,
}

impl Segmentation {
    pub(crate) fn new(canvas: &Canvas, segmenter: Segmenter) -> Self {
        let (regions, count) = slic(canvas, &segmenter);
        Self { width: canvas.width, height: canvas.height, count, regions, segmenter }
    }

    /// Each stretch of a row that lies in one region: the region, the row and the columns.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (usize, usize, std::ops::Range<usize>)> {
        self.regions.chunks_exact(self.width).enumerate().flat_map(|(y, row)| {
            row.chunk_by(|a, b| a == b).scan(0, move |x, run| {
                *x += run.len();
                Some((usize::from(run[0]), y, *x - run.len()..*x))
            })
        })
    }

    /// The pairs of regions that touch. Each has the length of its border, in sides of an average
    /// region, discounted for the change of colour across it (Boykov and Jolly 2001).
    pub(crate) fn edges(&self, colours: &[[f32; 3]]) -> Vec<(usize, usize, f32)> {
        let mut lengths = vec![0u32; self.count * self.count];
        let across =
            self.regions.chunks_exact(self.width).flat_map(|row| row.iter().zip(&row[1..]));
        let down = self.regions.iter().zip(&self.regions[self.width..]);
        across.chain(down).filter(|(a, b)| a != b).for_each(|(&a, &b)| {
            lengths[usize::from(a.min(b)) * self.count + usize::from(a.max(b))] += 1;
        });
        let side = (self.regions.len() as f32 / self.count as f32).sqrt();
        let touching = lengths.into_iter().enumerate().filter(|&(_, length)| length > 0);
        let borders: Vec<_> = touching
            .map(|(pair, length)| (pair / self.count, pair % self.count, length as f32 / side))
            .collect();
        let contrast = |j: usize, k: usize| {
            colours[j].iter().zip(colours[k]).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
        };
        let usual = 1.0
            + borders.iter().map(|&(j, k, _)| contrast(j, k)).sum::<f32>() / borders.len() as f32;
        borders
            .into_iter()
            .map(|(j, k, length)| (j, k, length * (-contrast(j, k) / usual).exp()))
            .collect()
    }
}
