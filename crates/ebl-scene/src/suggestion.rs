//! Which photos to paint next: those whose things stand for most others that no mask covers yet.
//!
//! This is greedy facility location. Every thing counts alike, however small, and doubt counts more.

use nalgebra::{DMatrix, DVector};

use crate::{Description, Error, Model};

/// A photo's regions are sorted into this many things.
const THINGS: usize = 20;
/// A thing of this share of the area teaches half as much as a large one.
const SMALL: f32 = 0.003;
/// A thing is covered by a painted one of this likeness. A liker one would teach nothing new.
const ALIKE: f32 = 0.6;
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
    /// The label that would gain most.
    pub label: usize,
    /// How many things of that label, in all the photos, are more like this one's than like any that is painted.
    pub alike: usize,
    /// The model's confidence in that label in this photo.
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
    let clients = Vec::from_iter(things.iter().step_by(things.len().div_ceil(CLIENTS)));
    let looks = DMatrix::from_fn(clients.len(), first.look.len(), |client, feature| {
        clients[client].look[feature]
    });
    let weights = Vec::from_iter(clients.iter().map(|thing| 0.25 + thing.doubt));
    let cover = |digest: &Digest| {
        let likeness = |thing: &Thing| &looks * &thing.look * (thing.area / (thing.area + SMALL));
        digest
            .0
            .iter()
            .map(likeness)
            .fold(DVector::zeros(clients.len()), |best, next| best.sup(&next))
    };
    let mut covered =
        painted.iter().map(cover).fold(DVector::zeros(clients.len()), |best, next| best.sup(&next));
    let (mut offers, mut chosen) =
        (Vec::from_iter(candidates.iter().map(cover).enumerate()), Vec::new());
    while chosen.len() < count {
        let gains = |offer: &DVector<f32>| {
            Vec::from_iter((0..clients.len()).map(|client| {
                weights[client] * (ALIKE.min(offer[client]) - covered[client]).max(0.0)
            }))
        };
        let totals = Vec::from_iter(
            offers.iter().map(|offer| f64::from(gains(&offer.1).iter().sum::<f32>())),
        );
        if totals.is_empty() {
            break;
        }
        let (photo, offer) = offers.remove(ebl_metrics::arg_max(&totals));
        let gains = gains(&offer);
        let of_label = |label: usize| {
            gains
                .iter()
                .zip(&clients)
                .filter(move |(gain, thing)| thing.label == label && **gain > 0.0)
                .map(|pair| *pair.0)
        };
        let worth = |thing: &&Thing| of_label(thing.label).sum::<f32>();
        let best = candidates[photo].0.iter().max_by(|a, b| worth(a).total_cmp(&worth(b)));
        chosen.extend(best.map(|thing| Suggestion {
            photo,
            label: thing.label,
            alike: of_label(thing.label).count(),
            confidence: f64::from(1.0 - thing.doubt),
        }));
        covered = covered.sup(&offer);
    }
    Ok(chosen)
}
