//! The negative examples of each verifier.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::shortlist::{Shortlist, best};

/// An example is offered as an impostor to this many ways.
const RIVALS: usize = 8;
/// Impostors for each of a way's own examples.
const IMPOSTORS: f32 = 1.7;

/// For each way, the examples of other classes that look most like it, as (way, example).
pub(super) fn impostors(
    shortlist: &Shortlist,
    gradients: &[DMatrix<f32>],
    classes: &[usize],
) -> Vec<Vec<(usize, usize)>> {
    let rivals = |(way, examples): (usize, &DMatrix<f32>)| {
        let mut found = Vec::new();
        for (example, column) in examples.column_iter().enumerate() {
            let scores = shortlist.scores(column.as_slice());
            let rivals = best(&scores, RIVALS, |other| classes[other] != classes[way]);
            found.extend(
                rivals.into_iter().map(|rival| (rival, scores[way] - scores[rival], way, example)),
            );
        }
        found
    };
    let mut found: Vec<_> = gradients.par_iter().enumerate().flat_map_iter(rivals).collect();
    found.par_sort_by(|a, b| a.1.total_cmp(&b.1));
    let wanted = |way: usize| (IMPOSTORS * gradients[way].ncols() as f32) as usize + 10;
    let mut impostors = vec![Vec::new(); classes.len()];
    for (rival, _, way, example) in found {
        if impostors[rival].len() < wanted(rival) {
            impostors[rival].push((way, example));
        }
    }
    // A way that is never mistaken for another must still have seen others.
    for (way, impostors) in impostors.iter_mut().enumerate() {
        let others = (1..classes.len())
            .map(|step| (way + step) % classes.len())
            .filter(|&other| classes[other] != classes[way]);
        let spare = others
            .cycle()
            .enumerate()
            .map(|(index, other)| (other, index % gradients[other].ncols()));
        impostors.extend(spare.take((wanted(way) / 2).saturating_sub(impostors.len())));
    }
    impostors
}
