//! The pixels that are learnt from.

use std::collections::BTreeMap;

use ebl_kernel::numeric::softmax;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::features::Tile;
use crate::pyramid::{Kind, View};
use crate::{Image, NONE};

/// About so many labelled pixels are taken. Each label's number goes by the square root of its area.
const LABELLED: f32 = 40_000.0;
/// So many more are taken anywhere, whether or not they have a label.
const ANYWHERE: usize = 6000;
/// A pixel of which only the tags are known weighs this much.
const TAGGED: f32 = 0.3;
/// Held-out pixels lie in other squares of a board of this many a side, or in other images if there are so many.
const BOARD: usize = 4;
pub(crate) const IMAGES: usize = 3;

/// An image to learn from.
#[derive(Debug, Clone)]
pub struct Example<'a> {
    /// The image.
    pub image: Image<'a>,
    /// Each pixel's label or [`NONE`], row by row; or nothing.
    pub labels: &'a [u16],
    /// The labels that its scene allows.
    pub allowed: Vec<usize>,
    /// Those among them that it shows, if that is known.
    pub tags: Option<Vec<usize>>,
}

pub(crate) struct Sample {
    pub features: Vec<f32>,
    pub example: usize,
    /// `None` for one of those that were taken anywhere.
    pub label: Option<usize>,
    pub fold: usize,
}

pub(crate) struct Samples<'a> {
    pub examples: &'a [Example<'a>],
    pub labels: usize,
    pub kinds: Vec<Kind>,
    pub all: Vec<Sample>,
}

/// A pixel's column and row, and its label.
type Pixel = ([usize; 2], Option<usize>);
/// A pixel of an example, and its label.
pub(crate) type Pick = (usize, [usize; 2], Option<usize>);

impl Example<'_> {
    pub(crate) fn without_backbone(&self) -> Self {
        Self { image: Image { backbone: None, ..self.image.clone() }, ..self.clone() }
    }

    fn label(&self, pixel: usize) -> Option<usize> {
        let (width, raster) = (self.image.size(1)[0], self.image.samples.raster());
        let label = usize::from(*self.labels.get(pixel).filter(|&&label| label != NONE)?);
        (self.allowed.contains(&label)
            && !raster.is_missing((pixel % width) as u32, (pixel / width) as u32))
        .then_some(label)
    }
}

/// The pixels to learn from, and each label's number of pixels.
pub(crate) fn pick(examples: &[Example], labels: usize) -> (Vec<Pick>, Vec<f32>) {
    let (mut counts, mut picks, random) =
        (vec![0_usize; labels], Vec::new(), &mut ChaCha8Rng::seed_from_u64(0));
    let labelled = || {
        examples.iter().enumerate().flat_map(|(index, example)| {
            (0..example.labels.len())
                .filter_map(move |pixel| Some((index, pixel, example.label(pixel)?)))
        })
    };
    labelled().for_each(|(.., label)| counts[label] += 1);
    let areas = Vec::from_iter(counts.iter().map(|&count| count as f32));
    let roots: f32 = areas.iter().map(|area| area.sqrt()).sum();
    let chances = Vec::from_iter(areas.iter().map(|area| LABELLED / roots / area.sqrt()));
    let place = |example: usize, pixel: usize| {
        [pixel % examples[example].image.size(1)[0], pixel / examples[example].image.size(1)[0]]
    };
    let taken = labelled().filter(|&(.., label)| random.random::<f32>() < chances[label]);
    picks
        .extend(taken.map(|(example, pixel, label)| (example, place(example, pixel), Some(label))));
    for example in (0..examples.len()).cycle().take(ANYWHERE) {
        let [x, y] =
            examples[example].image.size(1).map(|side| random.random_range(0..side.max(1)));
        picks.extend(
            (!examples[example].image.samples.raster().is_missing(x as u32, y as u32)).then_some((
                example,
                [x, y],
                None,
            )),
        );
    }
    (picks, areas)
}

impl<'a> Samples<'a> {
    pub(crate) fn of(
        examples: &'a [Example<'a>],
        picks: &[Pick],
        labels: usize,
        view: View,
    ) -> Self {
        let (mut tiles, shrink) = (BTreeMap::<_, Vec<_>>::new(), view.shrink);
        for &(example, pixel, label) in picks {
            let side = examples[example].image.tile_side();
            tiles
                .entry((example, pixel.map(|at| at / shrink / side * side)))
                .or_default()
                .push((pixel, label));
        }
        let has_images =
            examples.iter().filter(|example| !example.labels.is_empty()).count() >= IMAGES;
        let describe = |(&(example, corner), picks): (&(usize, [usize; 2]), &Vec<Pixel>)| {
            let image = &examples[example].image;
            let tile = Tile::new(image, view, corner, image.tile_side());
            let sample = |&(pixel, label): &([usize; 2], Option<usize>)| {
                let square =
                    (0..2).map(|axis| BOARD * pixel[axis] / image.size(1)[axis]).sum::<usize>();
                Sample {
                    features: tile.at(pixel.map(|at| at / shrink)).collect(),
                    example,
                    label,
                    fold: if has_images { example } else { square } % 2,
                }
            };
            (tile.kinds(), Vec::from_iter(picks.iter().map(sample)))
        };
        let (mut kinds, all): (Vec<_>, Vec<_>) = tiles.par_iter().map(describe).unzip();
        Self {
            examples,
            labels,
            kinds: kinds.pop().unwrap_or_default(),
            all: all.into_iter().flatten().collect(),
        }
    }

    /// Whether a sample has a label, or tags that rule one out.
    pub(crate) fn is_telling(&self, sample: &Sample) -> bool {
        let example = &self.examples[sample.example];
        sample.label.is_some()
            || example.tags.as_ref().is_some_and(|tags| tags.len() < example.allowed.len())
    }

    /// Turns scores into the slope of the loss: the log-likelihood of its label or tags, among the allowed labels.
    pub(crate) fn slope(&self, sample: &Sample, scores: &mut [f32]) {
        let Example { allowed, tags, .. } = &self.examples[sample.example];
        let weight = if sample.label.is_some() { 1.0 } else { TAGGED };
        let (all, tags) = (probabilities(scores, allowed), tags.as_deref().unwrap_or(allowed));
        let own = if sample.label.is_some() { Vec::new() } else { probabilities(scores, tags) };
        scores.fill(0.0);
        allowed.iter().zip(all).for_each(|(&label, share)| scores[label] += weight * share);
        let right =
            sample.label.map(|label| (label, 1.0)).into_iter().chain(tags.iter().copied().zip(own));
        right.for_each(|(label, share)| scores[label] -= weight * share);
    }
}

/// The softmax of some of the scores.
pub(crate) fn probabilities(scores: &[f32], among: &[usize]) -> Vec<f32> {
    let mut shares = Vec::from_iter(among.iter().map(|&label| scores[label]));
    softmax(&mut shares, f32::exp);
    shares
}
