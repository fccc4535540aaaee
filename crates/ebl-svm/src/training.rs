//! A training run: the folds, the search for what was not set, and a machine for each pair.

use ebl_progress::{Observer, Stage, UNOBSERVED};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::groups::{Group, Point};
use crate::linear::suits_coordinate_descent;
use crate::model::{Machine, Parts};
use crate::pairs::{FOLDS, Pair, Penalties, pairs};
use crate::probability::fit_slope;
use crate::scaling::Scaling;
use crate::{Error, Kernel, Model, Samples, Status, Svm, Vectors};

impl Svm {
    /// Trains, on rayon's current thread pool.
    pub fn fit(&self, samples: &Samples) -> Result<Model, Error> {
        self.fit_with(samples, UNOBSERVED)
    }

    /// Trains under an observer, which may cancel.
    pub fn fit_with(&self, samples: &Samples, observer: Observer) -> Result<Model, Error> {
        self.check()?;
        let scaling = self.standardise.then(|| Scaling::fit(&samples.vectors, &samples.indicators));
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
        let mut training = Training { svm: self, folds, observer, is_linear: false };
        let (kernel, penalties) = training.choose(&classes)?;
        training.is_linear = penalties.cost.is_finite() && suits_coordinate_descent(&kernel, rows);
        for points in &mut classes {
            points.sort_by_key(|point| point.sample);
            points.iter_mut().for_each(|point| {
                point.explained = point.explained.filter(|_| penalties.confidence > 0.0)
            });
        }
        let groups: Vec<_> = classes.into_par_iter().map(Group::new).collect();
        let (mut parts, used) = training.train(kernel, &groups, penalties)?;
        let row = |(sample, is_v): (usize, bool)| {
            explained[sample].as_ref().filter(|_| is_v).map_or(&rows[sample], |parts| &parts.kept)
        };
        let support = Vec::from_iter(used.into_iter().map(row));
        if !parts.collapse(&support) {
            parts.support = support.into_iter().cloned().collect();
        }
        parts.scaling = scaling;
        Ok(Model(parts))
    }
}

/// What the search and the final solves share.
pub(crate) struct Training<'a> {
    pub svm: &'a Svm,
    folds: Vec<Option<u8>>,
    pub observer: Observer<'a>,
    is_linear: bool,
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
        let is_as_libsvm = (3..=100).contains(&groups.len());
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
            slope: slope.filter(|_| !is_as_libsvm),
            sigmoids: slope
                .filter(|_| is_as_libsvm)
                .map_or(Vec::new(), |slope| vec![[-slope, 0.0]; trained.len()]),
            status: trained.iter().map(|pair| pair.2).fold(Status::Converged, Status::max),
            gap: trained.iter().map(|pair| pair.3).fold(0.0, f64::max),
        };
        Ok((parts, used))
    }
}
