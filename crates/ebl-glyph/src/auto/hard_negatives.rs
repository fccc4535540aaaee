//! Hard negative mining: the examples of other classes that each verifier trains against.

use ebl_progress::{Cancelled, Observer, Stage};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::shortlist::{Shortlist, best};

/// An example is offered as a negative to this many subclasses.
pub(super) const RIVALS: usize = 8;
/// They are looked for among this many, whose means lie nearest to that of its own.
const NEIGHBOURS: usize = 64;
/// Negatives for each of a subclass's own examples.
pub(super) const NEGATIVES: f32 = 1.7;

/// For each subclass, the examples of other classes that look most like it, as (subclass, example).
pub(super) fn hard_negatives(
    shortlist: &Shortlist,
    gradients: &[(DVector<f32>, DMatrix<f32>)],
    classes: &[usize],
    observer: Observer,
) -> Result<Vec<Vec<(usize, usize)>>, Cancelled> {
    let rivals = |subclass: usize| {
        let ((mean, examples), mut found) = (&gradients[subclass], Vec::new());
        let is_other = |other: usize| classes[other] != classes[subclass];
        let mut near = best(&shortlist.scores(mean.as_slice()), NEIGHBOURS, is_other);
        near.sort_unstable();
        near.push(subclass);
        let (shortlist, own) = (shortlist.among(&near), near.len() - 1);
        for (example, column) in examples.column_iter().enumerate() {
            let scores = shortlist.scores(column.as_slice());
            let rivals = best(&scores, RIVALS, |at| at != own).into_iter();
            found.extend(rivals.map(|at| (near[at], scores[own] - scores[at], subclass, example)));
        }
        Ok::<_, Cancelled>(found)
    };
    let mut found = Stage::new(observer, "finding hard negatives", classes.len())
        .map(0..classes.len(), rivals)?
        .concat();
    found.par_sort_by(|a, b| a.1.total_cmp(&b.1));
    let wanted = |subclass: usize| (NEGATIVES * gradients[subclass].1.ncols() as f32) as usize + 10;
    let mut negatives = vec![Vec::new(); classes.len()];
    for (rival, _, subclass, example) in found {
        if negatives[rival].len() < wanted(rival) {
            negatives[rival].push((subclass, example));
        }
    }
    // A subclass that is never mistaken for another must still have seen others.
    for (subclass, negatives) in negatives.iter_mut().enumerate() {
        let others = (1..classes.len())
            .map(|step| (subclass + step) % classes.len())
            .filter(|&other| classes[other] != classes[subclass]);
        let spare = others
            .cycle()
            .enumerate()
            .map(|(index, other)| (other, index % gradients[other].1.ncols()));
        negatives.extend(spare.take((wanted(subclass) / 2).saturating_sub(negatives.len())));
    }
    Ok(negatives)
}
