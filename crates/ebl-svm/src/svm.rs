use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::groups::{Group, Point};
use crate::model::{Machine, Parts};
use crate::pairs::{FOLDS, Pair, Penalties, pairs};
use crate::probability::fit_slope;
use crate::scaling::Scaling;
use crate::{Error, Kernel, Model, Samples, Status, Vectors};

/// The settings of a training run.
#[derive(Debug, Clone)]
pub struct Svm {
    pub(crate) kernel: Kernel,
    pub(crate) chooses_gamma: bool,
    pub(crate) cost: Option<f64>,
    pub(crate) confidence: Option<f64>,
    pub(crate) memory: usize,
    class_weights: BTreeMap<usize, f64>,
    probabilities: bool,
    standardise: bool,
    seed: u64,
}

impl Svm {
    /// A machine with this kernel, whose C and Q are chosen by cross-validation.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            chooses_gamma: false,
            cost: None,
            confidence: None,
            memory: 1 << 30,
            class_weights: BTreeMap::new(),
            probabilities: false,
            standardise: false,
            seed: 0,
        }
    }

    /// C, the price of a margin error. Infinity asks for a hard margin.
    pub fn cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Q, the price of disagreeing with an explanation. It may be 0 or infinite.
    pub fn confidence(self, confidence: f64) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    /// Replaces the kernel's γ: by cross-validation for RBF, and by one over the mean ‖x‖² otherwise.
    pub fn choose_gamma(self, chooses_gamma: bool) -> Self {
        Self { chooses_gamma, ..self }
    }

    /// Multiplies C for one class.
    pub fn class_weight(mut self, class: usize, weight: f64) -> Self {
        self.class_weights.insert(class, weight);
        self
    }

    /// Whether to calibrate probabilities on held-out decisions, which takes five more solves.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// Whether to give each feature variance 1, and mean 0 unless it is zero in most samples.
    /// The model does the same to whatever it predicts.
    pub fn standardise(self, standardise: bool) -> Self {
        Self { standardise, ..self }
    }

    /// Bytes of kernel values to keep; 1 GiB at first. It changes the time taken, never the model.
    /// Each thread also holds the columns that it is working on, a few hundred at most.
    pub fn memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// The seed that deals the samples into folds.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Trains, on rayon's current thread pool.
    pub fn fit(&self, samples: &Samples) -> Result<Model, Error> {
        self.fit_with_progress(samples, |_, _, _| {})
    }

    /// Trains, and tells `progress` the stage, the parts of it that are done, and their total.
    pub fn fit_with_progress(
        &self,
        samples: &Samples,
        progress: impl Fn(&str, usize, usize) + Sync,
    ) -> Result<Model, Error> {
        self.check()?;
        let scaling = self.standardise.then(|| Scaling::fit(&samples.vectors));
        let scaled: Option<Vectors> = scaling
            .as_ref()
            .map(|by| samples.vectors.rows().iter().map(|row| by.apply(row)).collect());
        let rows = scaled.as_ref().unwrap_or(&samples.vectors).rows();
        let explain = |(sample, row)| {
            (self.confidence != Some(0.0)).then(|| samples.explained(sample, row))?
        };
        let explained: Vec<_> = rows.par_iter().enumerate().map(explain).collect();

        let (mut random, mut folds, mut classes) =
            (ChaCha8Rng::seed_from_u64(self.seed), vec![None; rows.len()], Vec::new());
        for members in &samples.members {
            let point = |&sample: &usize| Point {
                sample,
                whole: &rows[sample],
                explained: explained[sample].as_ref(),
            };
            let mut points: Vec<_> = members.iter().map(point).collect();
            points.shuffle(&mut random);
            for (rank, point) in points.iter().enumerate() {
                folds[point.sample] = (points.len() > 1).then_some((rank % FOLDS) as u8);
            }
            classes.push(points);
        }
        let training = Training { svm: self, folds, progress: &progress };
        let (kernel, penalties) = training.choose(&classes)?;
        for points in &mut classes {
            points.sort_by_key(|point| point.sample);
            points.iter_mut().for_each(|point| {
                point.explained = point.explained.filter(|_| penalties.confidence > 0.0)
            });
        }
        let groups: Vec<_> = classes.into_par_iter().map(Group::new).collect();
        let (mut parts, used) = training.train(kernel, &groups, penalties)?;
        let row = |(sample, is_v): (usize, bool)| {
            explained[sample]
                .as_ref()
                .filter(|_| is_v)
                .map_or(&rows[sample], |parts| &parts.kept)
                .clone()
        };
        (parts.support, parts.scaling) = (used.into_iter().map(row).collect(), scaling);
        Ok(Model(parts))
    }

    fn check(&self) -> Result<(), Error> {
        let check = |name, range, value: Option<f64>, holds: fn(f64) -> bool| match value {
            Some(value) if !holds(value) => Err(Error::Parameter { name, range, value }),
            _ => Ok(()),
        };
        check("the cost", "above 0", self.cost, |cost| cost > 0.0)?;
        check("the confidence", "0 or above", self.confidence, |confidence| confidence >= 0.0)?;
        for &weight in self.class_weights.values() {
            check("a class weight", "finite and above 0", Some(weight), |weight| {
                weight > 0.0 && weight.is_finite()
            })?;
        }
        Ok(self.kernel.check()?)
    }
}

/// What the search and the final solves share.
pub(crate) struct Training<'a> {
    pub svm: &'a Svm,
    folds: Vec<Option<u8>>,
    pub progress: &'a (dyn Fn(&str, usize, usize) + Sync),
}

impl Training<'_> {
    pub(crate) fn pair<'a>(&'a self, cache: &'a Cache, classes: [usize; 2]) -> Pair<'a> {
        let class_weights =
            classes.map(|class| self.svm.class_weights.get(&class).copied().unwrap_or(1.0));
        Pair { matrix: cache.pair(classes), class_weights, folds: &self.folds }
    }

    /// A model that still lacks its support vectors, and which those are: the sample, and whether v.
    fn train(
        &self,
        kernel: Kernel,
        groups: &[Group],
        penalties: Penalties,
    ) -> Result<(Parts, Vec<(usize, bool)>), Error> {
        let cache = Cache::new(&kernel, groups, self.svm.memory);
        let (pairs, done) = (Vec::from_iter(pairs(groups.len())), AtomicUsize::new(0));
        let train = |&classes: &[usize; 2]| {
            let mut pair = self.pair(&cache, classes);
            let solution = pair.solve(penalties)?;
            if solution.status() == Status::Infeasible {
                return Err(Error::Infeasible);
            }
            let margins = if self.svm.probabilities {
                pair.cross_validate(&[penalties])?.concat()
            } else {
                Vec::new()
            };
            (self.progress)("training", done.fetch_add(1, Relaxed) + 1, pairs.len());
            Ok((pair.terms(&solution), solution.bias(), solution.status(), solution.gap(), margins))
        };
        (self.progress)("training", 0, pairs.len());
        let trained: Vec<_> =
            pairs.par_iter().with_max_len(1).map(train).collect::<Result<_, _>>()?;

        let mut used: Vec<_> =
            trained.iter().flat_map(|pair| pair.0.iter().map(|term| term.0)).collect();
        used.par_sort_unstable();
        used.dedup();
        let term =
            |(key, factor): &(_, f64)| (used.partition_point(|other| other < key) as u32, *factor);
        let margins: Vec<_> = trained.iter().flat_map(|pair| &pair.4).copied().collect();
        let parts = Parts {
            kernel: kernel.clone(),
            classes: groups.len(),
            cost: penalties.cost,
            confidence: penalties.confidence,
            scaling: None,
            support: Vectors::default(),
            machines: trained
                .par_iter()
                .map(|pair| Machine { terms: pair.0.iter().map(term).collect(), bias: pair.1 })
                .collect(),
            slope: self.svm.probabilities.then(|| fit_slope(&margins)),
            status: trained.iter().map(|pair| pair.2).fold(Status::Converged, Status::max),
            gap: trained.iter().map(|pair| pair.3).fold(0.0, f64::max),
        };
        Ok((parts, used))
    }
}
