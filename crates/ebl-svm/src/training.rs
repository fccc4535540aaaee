//! A training run: the folds, the search for what was not set, and a machine for each pair.

use ebl_progress::{Observer, Stage, UNOBSERVED};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::groups::{Group, Point};
use crate::input::Input;
use crate::linear::suits_coordinate_descent;
use crate::model::{Machine, Parts};
use crate::pairs::{FOLDS, Margin, Pair, Penalties, pairs};
use crate::probability::{fit_sigmoid, fit_slope};
use crate::{Error, Kernel, Model, Samples, Status, Svm, Vectors};

/// Scales are uneven if half of the features spread this many times less than the widest.
const UNEVEN: f64 = 4.0;
/// The less likely scaling must lower the score to this share.
const CLEARLY: f64 = 0.95;

impl Svm {
    /// Trains, on rayon's current thread pool.
    pub fn fit(&self, samples: &Samples) -> Result<Model, Error> {
        self.fit_with(samples, UNOBSERVED)
    }

    /// Trains under an observer, which may cancel.
    pub fn fit_with(&self, samples: &Samples, observer: Observer) -> Result<Model, Error> {
        self.check()?;
        if self.scaling_is_open() {
            return self.with_chosen_scaling(samples, observer)?.fit_with(samples, observer);
        }
        let input = Input::new(self, samples, self.standardise == Some(true));
        let mut training = Training::new(self, samples, &input, observer);
        let (_, kernel, penalties) = training.choose()?;
        training.is_linear =
            penalties.cost.is_finite() && suits_coordinate_descent(&kernel, input.rows.rows());
        let mut classes = std::mem::take(&mut training.classes);
        for points in &mut classes {
            points.sort_by_key(|point| point.sample);
            points.iter_mut().for_each(|point| {
                point.explained = point.explained.filter(|_| penalties.confidence > 0.0)
            });
        }
        let groups: Vec<_> = classes.into_par_iter().map(Group::new).collect();
        let (parts, used) = training.train(kernel, &groups, penalties)?;
        input.completed(parts, &used, samples).map(Model)
    }

    /// This machine with the better of the two scalings, and the settings that were best for it. A near tie
    /// goes to standardising if the features' scales differ widely.
    fn with_chosen_scaling(&self, samples: &Samples, observer: Observer) -> Result<Self, Error> {
        let best = |standardise: bool| {
            let input = Input::new(self, samples, standardise);
            Training::new(self, samples, &input, observer).choose()
        };
        let deviations = samples.deviations();
        let deviations = || {
            deviations
                .iter()
                .filter(|entry| !samples.indicators.contains(&entry.0))
                .map(|entry| entry.1)
        };
        let widest = deviations().fold(0.0, f64::max);
        let is_uneven = 2 * deviations().filter(|deviation| UNEVEN * deviation < widest).count()
            >= deviations().count();
        let (usual, other) = (best(is_uneven)?, best(!is_uneven));
        let (standardise, (_, kernel, Penalties { cost, confidence })) = match other {
            Ok(other)
                if other.0 < CLEARLY * usual.0 - 0.5 / samples.vectors.rows().len() as f64 =>
            {
                (!is_uneven, other)
            }
            Ok(_) | Err(Error::Overflow) => (is_uneven, usual),
            Err(error) => return Err(error),
        };
        Ok(Self { kernel, chooses_gamma: false, ..self.clone() }
            .standardise(standardise)
            .cost(cost)
            .confidence(confidence))
    }
}

/// What the search and the final solves share.
pub(crate) struct Training<'a> {
    pub svm: &'a Svm,
    /// Each class's points, shuffled.
    pub classes: Vec<Vec<Point<'a>>>,
    folds: Vec<Option<u8>>,
    pub observer: Observer<'a>,
    is_linear: bool,
}

impl<'a> Training<'a> {
    fn new(svm: &'a Svm, samples: &Samples, input: &'a Input, observer: Observer<'a>) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(svm.seed);
        let (mut folds, mut classes) = (vec![None; input.explained.len()], Vec::new());
        for members in &samples.members {
            let point = |&sample: &usize| Point {
                sample,
                weight: samples.weights.get(sample).copied().unwrap_or(1.0),
                whole: &input.rows.rows()[sample],
                explained: input.explained[sample].as_ref(),
            };
            let mut points: Vec<_> = members.iter().map(point).collect();
            points.shuffle(&mut random);
            for (rank, point) in points.iter().enumerate() {
                folds[point.sample] = (points.len() > 1).then_some((rank % FOLDS) as u8);
            }
            classes.push(points);
        }
        Self { svm, classes, folds, observer, is_linear: false }
    }
}

impl Training<'_> {
    pub(crate) fn pair<'a>(
        &'a self,
        cache: &'a Cache,
        classes: [usize; 2],
        stage: &'a Stage,
    ) -> Pair<'a> {
        let class_weights =
            classes.map(|class| self.svm.class_weights.get(&class).copied().unwrap_or(1.0));
        Pair {
            matrix: cache.pair(classes, !self.is_linear),
            is_linear: self.is_linear,
            class_weights,
            folds: &self.folds,
            stage,
        }
    }

    /// A model that still lacks its support vectors, and which those are: the sample, and whether v.
    fn train(
        &self,
        kernel: Kernel,
        groups: &[Group],
        penalties: Penalties,
    ) -> Result<(Parts, Vec<(usize, bool)>), Error> {
        let cache = Cache::new(&kernel, groups, self.svm.memory);
        let pairs = Vec::from_iter(pairs(groups.len()));
        let stage = Stage::new(self.observer, "training", pairs.len());
        let train = |index: usize| {
            let mut pair = self.pair(&cache, pairs[index], &stage);
            let solution = pair.solve(penalties)?;
            if solution.status() == Status::Infeasible {
                return Err(Error::Infeasible);
            }
            let margins = if self.svm.probabilities {
                pair.cross_validate(&[penalties])?.concat()
            } else {
                Vec::new()
            };
            Ok((pair.terms(&solution), solution.bias(), solution.status(), solution.gap(), margins))
        };
        let trained = stage.map(0..pairs.len(), train)?;

        let mut used: Vec<_> =
            trained.iter().flat_map(|pair| pair.0.iter().map(|term| term.0)).collect();
        used.par_sort_unstable();
        used.dedup();
        let term =
            |(key, factor): &(_, f64)| (used.partition_point(|other| other < key) as u32, *factor);
        let margins: Vec<_> = trained.iter().flat_map(|pair| &pair.4).copied().collect();
        // LIBSVM's coupling lets an exported model keep its labels. It iterates, which is too slow for hundreds of classes.
        let slope = self.svm.probabilities.then(|| fit_slope(&margins));
        let sizes = || groups.iter().map(|group| group.points.len());
        let mut weights = (0..groups.len())
            .map(|class| self.svm.class_weights.get(&class).copied().unwrap_or(1.0));
        let is_uneven = sizes().max() > sizes().min().map(|least| 2 * least)
            || weights.next().is_some_and(|first| weights.any(|weight| weight != first));
        let is_as_libsvm = groups.len() <= 100 && (groups.len() > 2 || is_uneven);
        let sigmoid = |slope: f64, margins: &[Margin]| {
            if is_uneven && margins.len() >= 20 { fit_sigmoid(margins) } else { [-slope, 0.0] }
        };
        let parts = Parts {
            kernel: kernel.clone(),
            classes: groups.len(),
            cost: penalties.cost,
            confidence: penalties.confidence,
            scaling: None,
            is_double: false,
            support: Vectors::default(),
            machines: trained
                .par_iter()
                .map(|pair| Machine { terms: pair.0.iter().map(term).collect(), bias: pair.1 })
                .collect(),
            slope: slope.filter(|_| !is_as_libsvm),
            sigmoids: slope.filter(|_| is_as_libsvm).map_or(Vec::new(), |slope| {
                trained.iter().map(|pair| sigmoid(slope, &pair.4)).collect()
            }),
            status: trained.iter().map(|pair| pair.2).fold(Status::Converged, Status::max),
            gap: trained.iter().map(|pair| pair.3).fold(0.0, f64::max),
        };
        Ok((parts, used))
    }
}
