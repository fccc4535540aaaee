//! Which photos to paint next: those whose things stand for most others that no mask covers yet.
//!
//! Each thing in the photos gains by the logarithm of the painted area that is like it, and photos are
//! taken greedily. So every thing counts alike, however small, and the first example of a kind counts most.

use ebl_metrics::arg_max;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::thinning::one_of;
use crate::{Description, Error, Model};

/// A photo's regions are sorted into this many things.
const THINGS: usize = 40;
/// Painted area starts to teach at about this share of a photo.
const SMALL: f32 = 0.005;
/// Things of less likeness than this teach nothing of each other.
const UNLIKE: f32 = 0.25;
/// At most this many things are to be covered.
const CLIENTS: usize = 2000;

/// Regions of one photo that look alike, and the label of the most typical. What the model has
/// never seen is a thing of its own, whatever label it got.
#[derive(Debug, Clone)]
struct Thing {
    label: usize,
    area: f32,
    doubt: f32,
    /// Their mean standardised features, at a length of one.
    look: DVector<f32>,
}

/// What [`suggest`] needs to know of a photo, in some tens of kilobytes.
#[derive(Debug, Clone)]
pub struct Digest(Vec<Thing>);

/// A photo that is worth painting.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its index among the candidates.
    pub photo: usize,
    /// The label that the model gives its most useful thing.
    pub label: usize,
    /// For how many things, of up to 2,000 in all the photos, its most useful one would add a tenth or more to the painted area that is like them.
    pub alike: usize,
    /// The model's confidence in that label.
    pub confidence: f64,
}

impl Model {
    /// Labels a photo, and keeps what [`suggest`] needs.
    pub fn digest(&self, description: &Description) -> Result<Digest, Error> {
        let (found, design) =
            (self.predict(description)?, self.scaler.design(&description.features));
        let mut looks = design.rows(0, self.scaler.dimension()).into_owned();
        looks.column_iter_mut().for_each(|mut look| _ = look.try_normalize_mut(0.0));
        let likeness = |look: &DVector<f32>| looks.tr_mul(look);
        // Each next centre is the region least like all before it (Gonzalez 1985).
        let (mut nearest, mut owners) =
            (DVector::from_element(looks.ncols(), f32::MIN), vec![0; looks.ncols()]);
        for thing in 0..THINGS {
            for (region, &value) in
                likeness(&looks.column(nearest.imin()).into()).iter().enumerate()
            {
                if value > nearest[region] {
                    (nearest[region], owners[region]) = (value, thing);
                }
            }
        }
        let thing = |thing: usize| {
            let members = || (0..owners.len()).filter(|&region| owners[region] == thing);
            let look = members()
                .fold(DVector::zeros(looks.nrows()), |sum, region| sum + looks.column(region))
                .try_normalize(0.0)?;
            let typical = members().max_by(|&a, &b| {
                looks.column(a).dot(&look).total_cmp(&looks.column(b).dot(&look))
            })?;
            let area: f32 = members().map(|region| description.areas[region]).sum();
            let doubt = members()
                .map(|region| description.areas[region] * (1.0 - found.confidences[region]))
                .sum::<f32>()
                / area;
            Some(Thing { label: found.labels[typical], area, doubt, look })
        };
        Ok(Digest((0..THINGS).filter_map(thing).collect()))
    }
}

/// The `count` most useful candidates, the best first, given the photos that are painted already.
/// All the digests are one model's.
pub fn suggest(
    candidates: &[Digest],
    painted: &[Digest],
    count: usize,
) -> Result<Vec<Suggestion>, Error> {
    let things = Vec::from_iter(candidates.iter().flat_map(|digest| &digest.0));
    let Some(first) = things.first() else { return Ok(Vec::new()) };
    for thing in candidates.iter().chain(painted).flat_map(|digest| &digest.0) {
        crate::error::check_length("features", first.look.len(), thing.look.len())?;
    }
    // A photo's things lie in an order, so a fixed stride could meet only some kinds.
    let step = things.len().div_ceil(CLIENTS);
    let clients =
        Vec::from_iter(things.chunks(step).enumerate().map(|(rank, run)| one_of(run, rank)));
    let looks = DMatrix::from_fn(clients.len(), first.look.len(), |client, feature| {
        clients[client].look[feature]
    });
    let offer = |things: &[Thing]| {
        let alike = |thing: &Thing| {
            (&looks * &thing.look)
                .map(|likeness| thing.area * (likeness - UNLIKE).max(0.0) / (1.0 - UNLIKE))
        };
        things.iter().map(alike).fold(DVector::zeros(clients.len()), |sum, next| sum + next)
    };
    let mut covered = painted
        .iter()
        .fold(DVector::from_element(clients.len(), SMALL), |sum, digest| sum + offer(&digest.0));
    let mut offers =
        Vec::from_par_iter(candidates.par_iter().map(|digest| offer(&digest.0)).enumerate());
    let mut chosen = Vec::new();
    while chosen.len() < count && !offers.is_empty() {
        let gain =
            |offer: &DVector<f32>| f64::from(offer.component_div(&covered).map(f32::ln_1p).sum());
        let (photo, whole) =
            offers.remove(arg_max(&Vec::from_iter(offers.iter().map(|offer| gain(&offer.1)))));
        let parts = Vec::from_iter(candidates[photo].0.chunks(1).map(offer));
        // For its size, since a large sky always adds much.
        let worth = Vec::from_iter(
            parts
                .iter()
                .zip(&candidates[photo].0)
                .map(|(part, thing)| gain(part) / f64::from(thing.area + 0.02)),
        );
        let best = candidates[photo].0.iter().zip(&parts).nth(arg_max(&worth));
        chosen.extend(best.map(|(thing, part)| {
            Suggestion {
                photo,
                label: thing.label,
                alike: part
                    .iter()
                    .zip(&covered)
                    .filter(|(part, covered)| 10.0 * **part >= **covered)
                    .count(),
                confidence: f64::from(1.0 - thing.doubt),
            }
        }));
        covered += whole;
    }
    Ok(chosen)
}
