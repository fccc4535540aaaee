//! Which photos to paint next: those whose things stand for most others that no mask covers yet.
//!
//! This is greedy facility location. Every label counts alike, however rare, and doubt counts more.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::{Description, Error, Model};

/// A label with less of a photo's area is no thing in it.
const SMALLEST: f32 = 0.002;
/// A thing of this share of the area teaches half as much as a large one.
const SMALL: f32 = 0.01;
/// At most this many things are to be covered.
const CLIENTS: usize = 2000;

/// The regions of one photo that got one label.
#[derive(Debug, Clone)]
struct Thing {
    label: usize,
    area: f32,
    doubt: f32,
    /// Their mean standardised features, at a length of one.
    look: DVector<f32>,
}

/// What [`suggest`] needs to know of a photo, in a few kilobytes.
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
    /// In how many of the photos that label would then have a liker painted example than before.
    pub alike: usize,
    /// The model's confidence in that label in this photo.
    pub confidence: f64,
}

impl Model {
    /// Labels a photo, and keeps what [`suggest`] needs.
    pub fn digest(&self, description: &Description) -> Result<Digest, Error> {
        let (found, design) =
            (self.predict(description)?, self.scaler.design(&description.features));
        let (mut things, dimension) = (BTreeMap::new(), self.scaler.dimension());
        for (region, (&label, &area)) in found.labels.iter().zip(&description.areas).enumerate() {
            let thing = things.entry(label).or_insert_with(|| Thing {
                label,
                area: 0.0,
                doubt: 0.0,
                look: DVector::zeros(dimension),
            });
            thing.area += area;
            thing.doubt += area * (1.0 - found.confidences[region]);
            thing.look.axpy(area, &design.column(region).rows(0, dimension), 1.0);
        }
        let whole = |thing: Thing| Thing {
            doubt: thing.doubt / thing.area,
            look: &thing.look / thing.look.norm().max(1e-9),
            ..thing
        };
        Ok(Digest(things.into_values().filter(|thing| thing.area >= SMALLEST).map(whole).collect()))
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
    let mut sizes = BTreeMap::<usize, f32>::new();
    clients.iter().for_each(|thing| *sizes.entry(thing.label).or_default() += 1.0);
    let weights = Vec::from_iter(
        clients.iter().map(|thing| (0.25 + thing.doubt) / (sizes[&thing.label] + 2.0)),
    );
    let looks = DMatrix::from_fn(clients.len(), first.look.len(), |client, feature| {
        clients[client].look[feature]
    });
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
            Vec::from_iter(
                (0..clients.len())
                    .map(|client| weights[client] * (offer[client] - covered[client]).max(0.0)),
            )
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
