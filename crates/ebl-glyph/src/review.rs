//! Faults in a set of classes that training would not notice.

use std::collections::HashMap;

use ebl_hough::Ink;
use image::GrayImage;
use rayon::prelude::*;

use crate::prototypes::least_misfit;
use crate::{Class, frame};

/// At most this many classes are looked at, and this many samples among them.
const CLASSES: usize = 10;
const SAMPLES: usize = 100;
/// Fewer samples than this say nothing.
const FEWEST: usize = 6;
/// A sample's rank is the share of the other classes that fit it better than its own: 0.5 by chance.
/// Samples are suspect when their mean rank, less its standard error, is above this. The bound is higher
/// for few classes, since all samples of two alike ones may fit the same drawing best.
fn suspect(classes: usize) -> f32 {
    0.27 + 0.5 / (classes - 1) as f32
}

/// How well samples fit the classes that they were put in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// Better than chance, or there are too few to tell.
    Plausible,
    /// Far better with their rows and columns swapped.
    Transposed,
    /// About as well as they fit the other classes.
    Chance,
}

/// What looks wrong in the classes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Pairs of equal samples in different classes, each as the indices of its class and its sample.
    pub shared: Vec<[(usize, usize); 2]>,
    /// How the samples fit their prototypes or, without prototypes, each other.
    pub fit: Fit,
}

impl Review {
    /// Compares all samples with each other, and up to a hundred with the classes.
    pub fn new(classes: &[Class]) -> Self {
        Self {
            shared: shared(classes),
            fit: by_prototypes(classes)
                .or_else(|| by_neighbours(classes))
                .unwrap_or(Fit::Plausible),
        }
    }
}

fn shared(classes: &[Class]) -> Vec<[(usize, usize); 2]> {
    let (mut seen, mut pairs) = (HashMap::new(), Vec::new());
    for (class, Class { samples, .. }) in classes.iter().enumerate() {
        for (sample, glyph) in samples.iter().enumerate() {
            let first = *seen.entry(glyph.image.as_raw()).or_insert((class, sample));
            pairs.extend((first.0 != class).then_some([first, (class, sample)]));
        }
    }
    pairs
}

/// The index of a class, and the image of one of its samples.
type Sample<'a> = (usize, &'a GrayImage);

/// Some of the classes, evenly spaced, and some of their samples.
fn some(mut classes: Vec<&Class>) -> Option<(Vec<&Class>, Vec<Sample<'_>>)> {
    classes = classes.iter().copied().step_by(classes.len().div_ceil(CLASSES).max(1)).collect();
    let each = SAMPLES / classes.len().max(1);
    let samples = classes.iter().enumerate().flat_map(|(index, &class)| {
        class.samples.iter().take(each).map(move |glyph| (index, &glyph.image))
    });
    let samples: Vec<_> = samples.collect();
    (classes.len() > 1 && samples.len() >= FEWEST).then_some((classes, samples))
}

fn rank(misfits: &[f32], own: usize) -> f32 {
    misfits.iter().filter(|&&misfit| misfit < misfits[own]).count() as f32
        / (misfits.len() - 1) as f32
}

/// The mean, less its standard error.
fn lower_bound(values: &[f32]) -> f32 {
    let count = values.len() as f32;
    let mean = values.iter().sum::<f32>() / count;
    mean - values.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt() / count
}

fn by_prototypes(classes: &[Class]) -> Option<Fit> {
    let (classes, samples) = some(
        classes
            .iter()
            .filter(|class| !class.samples.is_empty() && !class.prototypes.is_empty())
            .collect(),
    )?;
    let place = |class: &&Class| {
        class.prototypes.iter().map(frame::place).collect::<Result<Vec<_>, _>>().ok()
    };
    let prototypes: Vec<_> = classes.par_iter().map(place).collect::<Option<_>>()?;
    let measure = |&(own, image): &Sample| {
        let ink = Ink::new(image);
        let misfits: Vec<_> =
            prototypes.iter().filter_map(|class| least_misfit(class, &ink)).collect();
        let turned =
            Ink::new(&GrayImage::from_fn(image.height(), image.width(), |x, y| image[(y, x)]));
        let is_better_turned = least_misfit(&prototypes[own], &turned)
            .is_some_and(|misfit| misfit < 0.8 * misfits[own]);
        (rank(&misfits, own), f32::from(is_better_turned))
    };
    let (ranks, better_turned): (Vec<_>, Vec<_>) = samples.par_iter().map(measure).unzip();
    Some(if lower_bound(&better_turned) > 0.45 {
        Fit::Transposed
    } else if lower_bound(&ranks) > suspect(classes.len()) {
        Fit::Chance
    } else {
        Fit::Plausible
    })
}

/// Ranks the classes by their nearest other sample.
fn by_neighbours(classes: &[Class]) -> Option<Fit> {
    let (classes, samples) =
        some(classes.iter().filter(|class| class.samples.len() >= 5).collect())?;
    let measure = |(index, &(own, image)): (usize, &Sample)| {
        let mut nearest = vec![f32::INFINITY; classes.len()];
        for (_, &(class, other)) in samples.iter().enumerate().filter(|other| other.0 != index) {
            let distance: u32 =
                image.iter().zip(other.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
            nearest[class] = nearest[class].min(distance as f32);
        }
        rank(&nearest, own)
    };
    let ranks: Vec<_> = samples.par_iter().enumerate().map(measure).collect();
    (lower_bound(&ranks) > suspect(classes.len())).then_some(Fit::Chance)
}
