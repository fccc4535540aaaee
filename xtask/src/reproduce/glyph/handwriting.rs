//! Real handwriting, and the protocol: draw d of n samples takes files d·n to (d + 1)·n − 1.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ebl::glyph::{Class, Recogniser, Trainer};
use ebl::io::glyph::{Options, read_dataset};
use rayon::prelude::*;

use crate::table::Spread;

/// Training samples that are read for each class.
const MOST: usize = 200;

type Part = (PathBuf, Options<'static>);

pub(super) struct Handwriting {
    pub name: &'static str,
    /// With all their training samples.
    pub classes: Vec<Class>,
    pub tests: Vec<Class>,
    /// Classes that are easily confused.
    pub pairs: Vec<Vec<usize>>,
    /// The paper's claims were made for such characters, and are expected to hold only for them.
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
        let set = Self::read("Chinese characters", train, test, &folder.join("prototypes"))?;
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
        Ok(Self { pairs, is_chinese: true, ..set })
    }

    fn read(name: &'static str, train: Part, test: Part, prototypes: &Path) -> Result<Self> {
        let classes = read_dataset(train.0, &train.1.prototypes(prototypes).per_class(MOST))?
            .classes()
            .to_vec();
        let tests = read_dataset(test.0, &test.1)?.classes().to_vec();
        Ok(Self { name, classes, tests, pairs: Vec::new(), is_chinese: false })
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
        let drawn = |&index: &usize| {
            let class = &self.classes[index];
            let samples = class.samples()[draw * n..][..n].iter().cloned();
            Class::new(class.name())
                .with_samples(samples)
                .with_prototypes(class.prototypes().to_vec())
        };
        Ok(trainer.clone().seed(draw as u64).fit(&task.iter().map(drawn).collect::<Vec<_>>())?)
    }

    /// The error on the test images of the classes in `task`, in %.
    pub(super) fn test(&self, recogniser: &Recogniser, task: &[usize]) -> Result<f64> {
        Ok(100.0 * recogniser.evaluate(task.iter().map(|&class| &self.tests[class]))?.error())
    }

    /// The mean error over the tasks, for each draw that the samples reach to.
    pub(super) fn errors(
        &self,
        trainer: &Trainer,
        tasks: &[Vec<usize>],
        n: usize,
        draws: usize,
    ) -> Result<Spread> {
        let reach = self
            .classes
            .iter()
            .filter_map(|class| class.samples().len().checked_div(n))
            .fold(draws, usize::min);
        let error = |draw| {
            let errors =
                tasks.par_iter().map(|task| self.test(&self.train(trainer, task, n, draw)?, task));
            Ok(Spread::of(errors.collect::<Result<Vec<_>>>()?).mean)
        };
        Ok(Spread::of((0..reach).map(error).collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn names(&self, pairs: &[Vec<usize>]) -> String {
        let name = |pair: &Vec<usize>| {
            format!("{}/{}", self.classes[pair[0]].name(), self.classes[pair[1]].name())
        };
        pairs.iter().map(name).collect::<Vec<_>>().join(", ")
    }
}
