//! Real handwriting, and the protocol: draw d of n samples takes files d·n to (d + 1)·n − 1.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ebl::glyph::{Class, Recogniser, Trainer};
use ebl::io::glyph::{Options, read_dataset};
use rayon::prelude::*;

use crate::table::Spread;

/// Training samples that are read for each class.
const MOST: usize = 600;

type Part = (PathBuf, Options<'static>);

pub(super) struct Handwriting {
    pub name: &'static str,
    /// With all their training samples.
    pub classes: Vec<Class>,
    /// Without any, a draw is tested on the samples that it leaves, and may wrap round.
    pub tests: Option<Vec<Class>>,
    /// Classes that are easily confused.
    pub pairs: Vec<Vec<usize>>,
    /// The samples a class along a learning curve.
    pub sizes: [usize; 3],
    pub is_chinese: bool,
}

impl Handwriting {
    pub(super) fn digits(folder: &Path, name: &'static str) -> Result<Self> {
        let [train, test] = ["train", "t10k"].map(|part| {
            let [images, labels] = crate::mnist(folder, part);
            (images, Options::new().labels(labels))
        });
        let set = Self::read(name, train, test, &crate::in_project("fixtures/digits/prototypes"))?;
        Ok(Self {
            pairs: [[4, 9], [3, 5], [3, 8], [7, 9], [5, 8], [2, 7]].map(Vec::from).into(),
            ..set
        })
    }

    pub(super) fn hanzi(folder: &Path) -> Result<Self> {
        let [train, test] = ["train", "test"].map(|part| (folder.join(part), Options::new()));
        let set = Self::read("ten Chinese pairs", train, test, &folder.join("prototypes"))?;
        let index = |name: &str| {
            set.classes
                .iter()
                .position(|class| class.name() == name)
                .context("pairs.txt names an unknown class")
        };
        let pairs = std::fs::read_to_string(folder.join("pairs.txt"))?;
        let pairs = pairs
            .split_whitespace()
            .map(|pair| pair.split(',').map(index).collect())
            .collect::<Result<_>>()?;
        Ok(Self { pairs, sizes: [5, 20, 100], is_chinese: true, ..set })
    }

    fn read(name: &'static str, train: Part, test: Part, prototypes: &Path) -> Result<Self> {
        let classes = read_dataset(train.0, &train.1.prototypes(prototypes).per_class(MOST))?
            .classes()
            .to_vec();
        let tests = Some(read_dataset(test.0, &test.1)?.classes().to_vec());
        Ok(Self { name, classes, tests, pairs: Vec::new(), sizes: [2, 5, 20], is_chinese: false })
    }

    /// The 15 closest pairs on which no constant was chosen. Those were chosen on the listed pairs,
    /// and on pairs whose indices have an even sum.
    pub(super) fn with_other_pairs(self) -> Self {
        let is_listed = |pair: &[usize]| {
            self.pairs.iter().any(|listed| pair.iter().all(|class| listed.contains(class)))
        };
        let mut pairs = self.closest_first(0..self.classes.len());
        pairs.retain(|pair| (pair[0] + pair[1]) % 2 == 1 && !is_listed(pair));
        pairs.truncate(15);
        Self { name: "other Chinese pairs", pairs, ..self }
    }

    /// Every pair of these classes, by the distance between their mean training images. Ranking by
    /// a method's errors would credit the other methods with its bad luck.
    pub(super) fn closest_first(&self, classes: Range<usize>) -> Vec<Vec<usize>> {
        let mean = |class: &Class| {
            let (samples, pixels) = (class.samples(), class.samples()[0].image().len());
            let ink = |pixel: usize| {
                samples.iter().map(|glyph| f64::from(glyph.image().as_raw()[pixel])).sum::<f64>()
            };
            Vec::from_iter((0..pixels).map(|pixel: usize| ink(pixel) / samples.len() as f64))
        };
        let means: Vec<_> = self.classes.iter().map(mean).collect();
        let mut pairs = Vec::from_iter(
            classes.clone().flat_map(|a| (a + 1..classes.end).map(move |b| vec![a, b])),
        );
        pairs.sort_by_cached_key(|pair| {
            means[pair[0]].iter().zip(&means[pair[1]]).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
                as u64
        });
        pairs
    }

    /// The classes in `task` with some of their samples.
    pub(super) fn part(
        &self,
        task: &[usize],
        samples: impl Fn(usize) -> Range<usize>,
    ) -> Vec<Class> {
        let part = |&index: &usize| {
            let (class, all) = (&self.classes[index], self.classes[index].samples());
            Class::new(class.name())
                .with_samples(samples(all.len()).map(|at| all[at % all.len()].clone()))
                .with_prototypes(class.prototypes().to_vec())
        };
        task.iter().map(part).collect()
    }

    /// Its name where all classes are learnt together.
    pub(super) fn script(&self) -> &str {
        if self.is_chinese { "Chinese characters" } else { self.name }
    }

    /// One task that holds every class.
    pub(super) fn all(&self) -> Vec<Vec<usize>> {
        vec![(0..self.classes.len()).collect()]
    }

    /// Trains on one draw of the classes in `task`, with the draw as the seed.
    pub(super) fn train(
        &self,
        trainer: &Trainer,
        task: &[usize],
        n: usize,
        draw: usize,
    ) -> Result<Recogniser> {
        Ok(trainer.clone().seed(draw as u64).fit(&self.part(task, |_| draw * n..(draw + 1) * n))?)
    }

    /// For each draw that the samples reach to, each task's error in % and its model's Q.
    pub(super) fn trials(
        &self,
        trainer: &Trainer,
        tasks: &[Vec<usize>],
        n: usize,
        draws: usize,
    ) -> Result<Vec<Vec<(f64, f64)>>> {
        let reaches =
            |class: &Class| class.samples().len().checked_div(n).filter(|_| self.tests.is_some());
        let trial = |task: &Vec<usize>, draw: usize| {
            let recogniser = self.train(trainer, task, n, draw)?;
            let scores = match &self.tests {
                Some(tests) => recogniser.evaluate(task.iter().map(|&class| &tests[class]))?,
                None => {
                    recogniser.evaluate(&self.part(task, |all| (draw + 1) * n..draw * n + all))?
                }
            };
            Ok((100.0 * scores.error(), recogniser.confidence()))
        };
        (0..self.classes.iter().filter_map(reaches).fold(draws, usize::min))
            .map(|draw| tasks.par_iter().map(|task| trial(task, draw)).collect())
            .collect()
    }

    /// The mean error over the tasks, and its spread over the draws.
    pub(super) fn errors(
        &self,
        trainer: &Trainer,
        tasks: &[Vec<usize>],
        n: usize,
        draws: usize,
    ) -> Result<Spread> {
        Ok(mean_errors(&self.trials(trainer, tasks, n, draws)?))
    }

    pub(super) fn names(&self, pairs: &[Vec<usize>]) -> String {
        let name = |pair: &Vec<usize>| {
            format!("{}/{}", self.classes[pair[0]].name(), self.classes[pair[1]].name())
        };
        pairs.iter().map(name).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn mean_errors(trials: &[Vec<(f64, f64)>]) -> Spread {
    Spread::of(trials.iter().map(|draw| Spread::of(draw.iter().map(|trial| trial.0)).mean))
}
