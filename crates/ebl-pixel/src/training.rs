//! Training, and the choice of the scale on held-out parts of the masks.

use ebl_progress::{Cancelled, Observer, Stage};
use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::features::PLACES;
use crate::field::Field;
use crate::inputs::Augmentation;
use crate::network::Network;
use crate::pyramid::View;
use crate::sampling::{IMAGES, Sample, Samples, pick, probabilities};
use crate::{Classifier, Example};

/// The mean intersection over union with which the halves of photos are told apart. Chance gives a third.
const LAYERED: f32 = 0.55;
/// Scribbles lie where the hand happened to be. Their places count only if they spread over this share of the height, and their looks
/// alone score below the second number.
const SPREAD: f32 = 0.6;
const PLAIN: f32 = 0.97;
const USUAL: Augmentation = Augmentation { gain: 0.4, contrast: 0.5, hue: 0.04, noise: 0.8 };
/// Among photos, a mask says more of where things lie than of how they look under another sky.
const OUTDOORS: Augmentation = Augmentation { gain: 0.8, contrast: 0.5, hue: 0.1, noise: 3.5 };
/// A quarter of the labelled pixels are learnt again with each of these amounts of a sensor's noise, so that it is not taken for things.
const GRAINS: [f32; 2] = [0.01, 0.03];
/// A label with this share of the images is their background. It is also learnt from emptied images with these amounts of noise,
/// since the training images seldom show it with nothing near.
const BACKGROUND: f32 = 0.55;
const EMPTY_GRAINS: [f32; 3] = [0.005, 0.02, 0.05];
/// The noise falls with the number of masks, to this.
const LEAST_NOISE: f32 = 0.3;
/// A coarser scale or a backbone must lead by this much, since scribbles keep clear of the edges, where those fail.
const LEAD: f32 = 0.02;
/// How far the scores follow the labels' shares: those of a mask, and those that are estimated beside scribbles.
const PRIOR: [f32; 2] = [0.6, 1.3];
const FIELD: Field = Field { weight: 4.0, rounds: 6 };
/// An image is shrunk by powers of two, to no fewer pixels than the first number; and not tried with more than the second.
const PIXELS: [usize; 2] = [30_000, 100_000_000];

/// How long to train.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Effort {
    /// For a model that is kept.
    #[default]
    Full,
    /// For a first look, while somebody waits.
    Draft,
}

impl Effort {
    /// The steps of a trial, and of the real training.
    fn steps(self) -> [usize; 2] {
        match self {
            Self::Full => [400, 2000],
            Self::Draft => [150, 700],
        }
    }
}

impl Samples<'_> {
    fn telling(&self) -> Vec<&Sample> {
        self.all.iter().filter(|sample| self.is_telling(sample)).collect()
    }

    /// A column for each sample.
    fn scores(&self, network: &Network, some: &[&Sample]) -> DMatrix<f32> {
        let features = DMatrix::from_row_iterator(
            some.len(),
            self.kinds.len(),
            some.iter().flat_map(|sample| sample.features.iter().copied()),
        );
        network.scores(features.as_view()).transpose()
    }

    /// The mean intersection over union of each half of the samples, by a network of the other half.
    fn held_out(&self, used: usize, effort: Effort) -> f32 {
        let answers = |fold: usize| {
            let (tested, taught): (Vec<_>, Vec<_>) =
                self.telling().into_iter().partition(|sample| sample.fold == fold);
            let scores =
                self.scores(&Network::fit(self, &taught, used, effort.steps()[0], USUAL), &tested);
            let answer = |(sample, scores): (&&Sample, &[f32])| {
                let allowed = self.examples[sample.example].allowed.iter().copied();
                sample.label.zip(allowed.max_by(|&a, &b| scores[a].total_cmp(&scores[b])))
            };
            Vec::from_iter(
                tested.iter().zip(scores.as_slice().chunks(self.labels)).filter_map(answer),
            )
        };
        let mut counts = vec![[0.0; 2]; self.labels];
        for (truth, answer) in (0..2).into_par_iter().flat_map_iter(answers).collect::<Vec<_>>() {
            counts[truth][1] += 1.0;
            counts[answer][usize::from(truth != answer)] += 1.0;
        }
        counts.retain(|[_, union]| *union > 0.0);
        counts.iter().map(|[shared, union]| shared / union).sum::<f32>() / counts.len() as f32
    }

    /// The share of the images' height that lies between the highest labelled pixel and the lowest.
    fn height_labelled(&self) -> f32 {
        let levels = || {
            self.all
                .iter()
                .filter(|sample| sample.label.is_some())
                .map(|sample| sample.features[self.kinds.len() - PLACES])
        };
        levels().fold(0.0, f32::max) - levels().fold(1.0, f32::min)
    }

    /// Whether a pixel's looks tell the top of an image from its bottom, also in images that were not learnt from.
    fn is_layered(&self, effort: Effort) -> bool {
        let used = self.kinds.len() - PLACES;
        let halved = |sample: &Sample| Sample {
            label: Some(usize::from(sample.features[used] > 0.5)),
            features: sample.features.clone(),
            example: 0,
            fold: sample.example % 2,
        };
        let all = self.all.iter().filter(|sample| sample.label.is_none()).map(halved).collect();
        let examples = [Example { allowed: vec![0, 1], tags: None, ..self.examples[0].clone() }];
        Samples { examples: &examples, labels: 2, kinds: self.kinds.clone(), all }
            .held_out(used, effort)
            > LAYERED
    }

    /// Each label's share of the pixels that were taken anywhere, by expectation-maximisation (Saerens et al. 2002).
    fn shares_anywhere(&self, network: &Network, taught: &[f32]) -> Vec<f32> {
        let anywhere = Vec::from_iter(self.all.iter().filter(|sample| sample.label.is_none()));
        let scores = self.scores(network, &anywhere);
        (0..10).fold(taught.to_vec(), |shares, _| {
            let mut sums = vec![1.0; self.labels];
            for (sample, scores) in anywhere.iter().zip(scores.as_slice().chunks(self.labels)) {
                let allowed = &self.examples[sample.example].allowed;
                let shifted = Vec::from_iter(
                    (0..self.labels)
                        .map(|label| scores[label] + (shares[label] / taught[label]).ln()),
                );
                allowed
                    .iter()
                    .zip(probabilities(&shifted, allowed))
                    .for_each(|(&label, share)| sums[label] += share);
            }
            shares_of(&sums)
        })
    }
}

fn shares_of(counts: &[f32]) -> Vec<f32> {
    counts.iter().map(|count| count.max(1e-3) / counts.iter().sum::<f32>()).collect()
}

impl Classifier {
    /// Learns so many labels. `None` unless two of them have pixels. The examples must have the same bands and backbone, and
    /// every label that they allow must be below that number.
    pub fn fit(
        examples: &[Example],
        labels: usize,
        effort: Effort,
        observer: Observer,
    ) -> Result<Option<Self>, Cancelled> {
        let (picks, areas) = pick(examples, labels);
        if areas.iter().filter(|&&area| area > 0.0).count() < 2 {
            return Ok(None);
        }
        let masked = Vec::from_iter(
            examples
                .iter()
                .filter(|example| !example.labels.is_empty())
                .map(|example| example.labels.len()),
        );
        let (total, is_scribbled) = (
            masked.iter().sum::<usize>(),
            2.0 * areas.iter().sum::<f32>() < masked.iter().sum::<usize>() as f32,
        );
        let pixels = total / masked.len();
        let shrinks = (0..6)
            .map(|power| 1 << power)
            .filter(|&shrink| shrink == 1 || pixels / (shrink * shrink) >= PIXELS[0]);
        let shrinks = Vec::from_iter(shrinks.filter(|shrink| {
            total / (shrink * shrink) <= PIXELS[1].max(PIXELS[0] * 4 * masked.len())
        }));
        let stage = Stage::new(observer, "learning the pixels", shrinks.len() + 2);

        let plain = Vec::from_iter(examples.iter().map(Example::without_backbone));
        let mut best: Option<(f32, usize, Samples)> = None;
        for shrink in shrinks {
            let samples = Samples::of(&plain, &picks, labels, View::plain(shrink));
            let score = samples.held_out(samples.kinds.len() - PLACES, effort);
            if best.as_ref().is_none_or(|best| score > best.0 + LEAD) {
                best = Some((score, shrink, samples));
            }
            stage.advance(1)?;
        }
        let Some((score, shrink, samples)) = best else { return Ok(None) };
        let is_placed = examples.len() >= IMAGES
            && (!is_scribbled || score < PLAIN && samples.height_labelled() > SPREAD)
            && samples.is_layered(effort);
        let view = View { is_upright: is_placed, ..View::plain(shrink) };
        let samples = if is_placed { Samples::of(&plain, &picks, labels, view) } else { samples };
        let deep = examples[0]
            .image
            .backbone
            .is_some()
            .then(|| Samples::of(examples, &picks, labels, view));
        let deep =
            deep.filter(|deep| deep.held_out(deep.kinds.len() - PLACES, effort) > score + LEAD);
        let (has_backbone, mut samples) = (deep.is_some(), deep.unwrap_or(samples));
        for (turn, grain) in GRAINS.into_iter().enumerate().filter(|_| !is_placed) {
            let some = Vec::from_iter(
                picks.iter().skip(turn).step_by(4).filter(|pick| pick.2.is_some()).copied(),
            );
            samples
                .all
                .extend(Samples::of(samples.examples, &some, labels, View { grain, ..view }).all);
        }
        stage.advance(1)?;

        let mut counts = vec![0.0; labels];
        samples.all.iter().filter_map(|sample| sample.label).for_each(|label| counts[label] += 1.0);
        let (counts, used) =
            (shares_of(&counts), samples.kinds.len() - if is_placed { 0 } else { PLACES });
        let shares = |samples: &Samples, network: &Network| match is_scribbled {
            true => samples.shares_anywhere(network, &counts),
            false => shares_of(&areas),
        };
        let background = (!is_placed).then(|| {
            let trial = Network::fit(&samples, &samples.telling(), used, effort.steps()[0], USUAL);
            shares(&samples, &trial).iter().position(|&share| share > BACKGROUND)
        });
        if let Some(label) = background.flatten() {
            for (turn, grain) in EMPTY_GRAINS.into_iter().enumerate() {
                let own = picks.iter().filter(|pick| pick.2 == Some(label));
                let (some, view) = (
                    Vec::from_iter(own.skip(turn).step_by(16).copied()),
                    View { grain, is_emptied: true, ..view },
                );
                samples.all.extend(Samples::of(samples.examples, &some, labels, view).all);
            }
        }
        let (masks, augmentation) = (masked.len() as f32, if is_placed { OUTDOORS } else { USUAL });
        let augmentation = Augmentation {
            noise: LEAST_NOISE.max(augmentation.noise / masks.powf(0.7)),
            ..augmentation
        };
        let steps = effort.steps()[1] * masked.len().isqrt().min(6);
        let mut network = Network::fit(&samples, &samples.telling(), used, steps, augmentation);
        let shares = shares(&samples, &network);
        // From five masks to fifty, rare labels come to be worth some accuracy, as they do among regions.
        let (prior, biases) = (
            PRIOR[usize::from(is_scribbled)] - 0.9 * (masks / 5.0).log10().clamp(0.0, 1.0),
            network.0[1].nrows() - 1,
        );
        for label in 0..labels {
            network.0[1][(biases, label)] += if areas[label] > 0.0 {
                prior * (shares[label] / counts[label]).ln()
            } else {
                -100.0
            };
        }
        stage.advance(1)?;
        Ok(Some(Self { network, field: FIELD, shrink, pixels, is_placed, has_backbone }))
    }
}
