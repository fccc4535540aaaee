use image::GrayImage;
use imageproc::union_find::DisjointSetForest;

/// The box round some pixels, and their number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub low: [u32; 2],
    pub high: [u32; 2],
    pub count: usize,
}

impl Default for Extent {
    fn default() -> Self {
        Self { low: [u32::MAX; 2], high: [0; 2], count: 0 }
    }
}

impl Extent {
    /// Of the pixels above a level, if there are any.
    pub(crate) fn above(image: &GrayImage, level: u8) -> Option<Self> {
        let mut extent = Self::default();
        for (y, row) in (0..).zip(image.chunks(image.width().max(1) as usize)) {
            let is_above = |value: &u8| *value > level;
            if let Some((first, last)) =
                row.iter().position(is_above).zip(row.iter().rposition(is_above))
            {
                extent.add(
                    [[first as u32, y], [last as u32, y]],
                    row[first..=last].iter().map(|value| u32::from(is_above(value))).sum::<u32>()
                        as usize,
                );
            }
        }
        (extent.count > 0).then_some(extent)
    }

    /// Adds so many pixels between two corners.
    fn add(&mut self, [low, high]: [[u32; 2]; 2], count: usize) {
        self.low = [0, 1].map(|axis| self.low[axis].min(low[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(high[axis]));
        self.count += count;
    }

    pub(crate) fn of(mark: &[Run]) -> Self {
        let mut extent = Self::default();
        mark.iter().for_each(|&Run { y, first, last }| {
            extent.add([[first, y], [last, y]], (last + 1 - first) as usize)
        });
        extent
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.high[axis] + 1 - self.low[axis])
    }

    /// The share of the box that the pixels fill.
    pub(crate) fn fill(&self) -> f32 {
        self.count as f32 / (self.size()[0] as f32 * self.size()[1] as f32)
    }
}

/// Pixels side by side in one row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub y: u32,
    pub first: u32,
    pub last: u32,
}

/// The connected marks of pixels above a level. Joining runs is several times as fast as joining pixels.
pub(crate) fn marks(image: &GrayImage, level: u8) -> Vec<Vec<Run>> {
    let mut runs = Vec::new();
    for (y, row) in (0..).zip(image.chunks(image.width().max(1) as usize)) {
        let mut x = 0;
        while let Some(gap) = row[x..].iter().position(|&value| value > level) {
            let first = x + gap;
            x = first + row[first..].iter().take_while(|&&value| value > level).count();
            runs.push(Run { y, first: first as u32, last: x as u32 - 1 });
        }
    }
    let (mut sets, mut above) = (DisjointSetForest::new(runs.len()), 0);
    for (index, run) in runs.iter().enumerate() {
        while (runs[above].y + 1, runs[above].last + 1) < (run.y, run.first) {
            above += 1;
        }
        let touching = runs[above..index]
            .iter()
            .take_while(|other| other.y < run.y && other.first <= run.last + 1);
        (above..above + touching.count()).for_each(|other| sets.union(index, other));
    }
    let mut marks = vec![Vec::new(); runs.len()];
    runs.iter().enumerate().for_each(|(index, &run)| marks[sets.root(index)].push(run));
    marks.retain(|mark| !mark.is_empty());
    marks
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use imageproc::region_labelling::{Connectivity, connected_components};
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn marks_are_the_connected_components() {
        for seed in 0..50 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let image =
                GrayImage::from_fn(13, 9, |_, _| [u8::from(random.random_bool(0.35))].into());
            let mut slow = BTreeMap::<_, BTreeSet<_>>::new();
            for (x, y, mark) in
                connected_components(&image, Connectivity::Eight, [0].into()).enumerate_pixels()
            {
                slow.entry(mark[0]).or_default().insert((x, y));
            }
            let pixels = |mark: Vec<Run>| {
                BTreeSet::from_iter(
                    mark.iter().flat_map(|run| (run.first..=run.last).map(|x| (x, run.y))),
                )
            };
            assert_eq!(
                BTreeSet::from_iter(marks(&image, 0).into_iter().map(pixels)),
                slow.split_off(&1).into_values().collect()
            );
        }
    }
}
