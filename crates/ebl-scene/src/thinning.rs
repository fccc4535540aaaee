//! A sample of an image's regions, so that thousands of images fit in memory.

use std::collections::BTreeMap;

use crate::error::check_length;
use crate::{Description, Error};

/// One of the run with this rank. The golden ratio varies its place from run to run.
pub(crate) fn one_of<T: Copy>(run: &[T], rank: usize) -> T {
    run[((0.618_034 * rank as f32).fract() * run.len() as f32) as usize]
}

impl Description {
    /// About `most` of the regions, and their labels. Each label keeps its share of the area, and a
    /// rare one keeps more of its regions. The result has no pixels and no edges, and is for training.
    pub fn thinned(
        &self,
        labels: &[Option<usize>],
        most: usize,
    ) -> Result<(Self, Vec<Option<usize>>), Error> {
        check_length("region labels", self.count(), labels.len())?;
        let mut members = BTreeMap::<_, Vec<usize>>::new();
        labels
            .iter()
            .enumerate()
            .for_each(|(region, &label)| members.entry(label).or_default().push(region));
        let claim = |regions: &Vec<usize>| (regions.len() as f32).sqrt();
        let (claims, mut kept, mut areas) =
            (members.values().map(claim).sum::<f32>(), Vec::new(), Vec::new());
        for regions in members.values() {
            let count = ((most as f32 * claim(regions) / claims) as usize).clamp(1, regions.len());
            // Each kept region stands for a run of the others. Where it lies in its run varies, or all might share a column.
            for rank in 0..count {
                let run =
                    &regions[rank * regions.len() / count..(rank + 1) * regions.len() / count];
                kept.push(one_of(run, rank));
                areas.push(run.iter().map(|&region| self.areas[region]).sum());
            }
        }
        let thinned = Self {
            source: self.source,
            features: self.features.select_columns(&kept),
            positions: kept.iter().map(|&region| self.positions[region]).collect(),
            areas,
            edges: Vec::new(),
            whole: self.whole.clone(),
            patches: None,
            pixels: None,
        };
        Ok((thinned, kept.iter().map(|&region| labels[region]).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_label_keeps_its_regions_and_its_area() {
        let labels = Vec::from_iter((0..400).map(|region| Some(usize::from(region % 200 == 7))));
        let (thin, labels) = Description::of_regions(&[[0.0]; 400], &[[0.0; 2]; 400])
            .unwrap()
            .thinned(&labels, 40)
            .unwrap();
        let rare = Vec::from_iter(
            thin.areas
                .iter()
                .zip(&labels)
                .filter(|region| *region.1 == Some(1))
                .map(|region| *region.0),
        );
        assert_eq!((thin.count(), rare), (39, vec![0.0025; 2]));
        assert!((thin.areas.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }
}
