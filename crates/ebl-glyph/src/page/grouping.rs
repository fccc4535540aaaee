//! Groups of like glyphs, by the linkage of Ward (1963).

use kodama::{Method, linkage};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::survey::{Specimen, unlike};

/// Specimens in one matrix product.
const BLOCK: usize = 256;
/// There are this many groups for each symbol. Two groups of one symbol are easy to merge, and a mixed one is hard to part.
const SPARE: f32 = 1.3;
/// Without a hint, there are as many symbols as the fewest groups whose silhouette reaches this share of the highest.
const NEARLY: f32 = 0.96;

/// For each of some specimens, what `each` makes of its index and its likeness to all the `others`.
pub(super) fn compared<T: Send>(
    some: &[&Specimen],
    others: &[&Specimen],
    each: impl Fn(usize, Vec<f32>) -> T + Sync,
) -> Vec<T> {
    let columns = |specimens: &[&Specimen]| {
        let values = specimens.iter().flat_map(|specimen| specimen.vector.iter().copied());
        DMatrix::from_iterator(some[0].vector.len(), specimens.len(), values)
    };
    if some.is_empty() {
        return Vec::new();
    }
    let rows = columns(others).transpose();
    let block = |(number, block): (usize, &[&Specimen])| {
        let cosines = &rows * columns(block);
        let one = |(index, own): (usize, &&Specimen)| {
            let likenesses = others
                .iter()
                .enumerate()
                .map(|(row, other)| cosines[(row, index)] - unlike(own.measures, other.measures));
            each(number * BLOCK + index, likenesses.collect())
        };
        Vec::from_iter(block.iter().enumerate().map(one))
    };
    some.par_chunks(BLOCK).enumerate().flat_map_iter(block).collect()
}

/// The indices in each group. `symbols` is how many kinds there are thought to be.
pub(super) fn groups(specimens: &[&Specimen], symbols: Option<usize>) -> Vec<Vec<usize>> {
    let count = specimens.len();
    let distances = compared(specimens, specimens, |_, likenesses| {
        Vec::from_iter(likenesses.into_iter().map(|likeness| 1.0 - likeness))
    });
    let mut condensed = Vec::from_iter(
        distances
            .iter()
            .enumerate()
            .flat_map(|(row, all)| all[row + 1..].iter().map(|distance| distance.max(0.0).sqrt())),
    );
    let tree = linkage(&mut condensed, count, Method::Ward);
    let cut = |wanted: usize| {
        let mut groups = Vec::from_iter((0..count).map(|index| vec![index]));
        for step in &tree.steps()[..count.saturating_sub(wanted.max(2))] {
            let merged = [step.cluster1, step.cluster2]
                .map(|group| std::mem::take(&mut groups[group]))
                .concat();
            groups.push(merged);
        }
        groups.retain(|group| !group.is_empty());
        groups
    };
    let estimate = || {
        let sizes = std::iter::successors(Some(2), |size| Some(size + 1 + size / 12))
            .take_while(|&size| size < count);
        let scored: Vec<_> = Vec::from_iter(sizes)
            .into_par_iter()
            .map(|size| (silhouette(&cut(size), &distances), size))
            .collect();
        let most = scored.iter().map(|scored| scored.0).fold(0.0, f32::max);
        scored.into_iter().find(|scored| scored.0 >= NEARLY * most).map_or(count, |best| best.1)
    };
    cut((SPARE * symbols.unwrap_or_else(estimate) as f32).round() as usize)
}

/// How much nearer the specimens lie to their own groups than to the next (Rousseeuw 1987). One that is alone counts 0.
fn silhouette(groups: &[Vec<usize>], distances: &[Vec<f32>]) -> f32 {
    let mut total = 0.0;
    for (index, own) in groups.iter().enumerate().filter(|group| group.1.len() > 1) {
        for &member in own {
            let sum = |group: &Vec<usize>| {
                group.iter().map(|&other| distances[member][other]).sum::<f32>()
            };
            let others = groups.iter().enumerate().filter(|other| other.0 != index);
            let (within, between) = (
                sum(own) / (own.len() - 1) as f32,
                others.map(|(_, other)| sum(other) / other.len() as f32).fold(f32::MAX, f32::min),
            );
            // Unlike glyphs lie 1 apart. A few marks that lie further must not make one group of all the rest look good.
            let between = between.min(1.0);
            total += (between - within) / within.max(between).max(1e-6);
        }
    }
    total
}
