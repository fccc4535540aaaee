//! Real handwriting, and the protocol: draw d of n samples takes files d·n to (d + 1)·n − 1.

use std::path::Path;

use anyhow::{Context, Result};
use ebl_glyph::{Class, Glyph, Recogniser, Trainer};
use ebl_io::glyph::{Images, read_prototypes};
use rayon::prelude::*;

use crate::table::Spread;

/// Training samples that are read for each class.
const MOST: usize = 200;

pub(super) struct Handwriting {
    pub name: &'static str,
    /// With all their training samples.
    pub classes: Vec<Class>,
    pub tests: Vec<Vec<Glyph>>,
    /// Classes that are easily confused.
    pub pairs: Vec<Vec<usize>>,
    /// The paper's claims were made for such characters, and are expected to hold only for them.
    pub is_chinese: bool,
}

impl Handwriting {
    pub(super) fn digits(folder: &Path, name: &'static str) -> Result<Self> {
        let [train, test] = ["train", "t10k"].map(|part| crate::mnist(folder, part));
        let set =
            Self::read(name, &train?, &test?, &crate::in_project("fixtures/digits/prototypes"))?;
        Ok(Self {
            pairs: [[4, 9], [3, 5], [3, 8], [7, 9], [5, 8], [2, 7]].map(Vec::from).into(),
            ..set
        })
    }

    pub(super) fn hanzi(folder: &Path) -> Result<Self> {
        let [train, test] =
            ["train", "test"].map(|part| Images::labelled(&folder.join(part), None));
        let set = Self::read("Chinese characters", &train?, &test?, &folder.join("prototypes"))?;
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

    fn read(name: &'static str, train: &Images, test: &Images, prototypes: &Path) -> Result<Self> {
        let glyphs = |images: &Images, indices: &[usize]| -> Result<Vec<_>> {
            indices
                .par_iter()
                .map(|&index| images.glyph(index)?.context("an image is blank"))
                .collect()
        };
        let mut prototypes = read_prototypes(prototypes, None)?;
        let class = |(name, indices): &(String, Vec<usize>)| {
            let samples = glyphs(train, &indices[..indices.len().min(MOST)])?;
            Ok(Class::new(name)
                .with_samples(samples)
                .with_prototypes(prototypes.remove(name).unwrap_or_default()))
        };
        let classes = train.classes().iter().map(class).collect::<Result<_>>()?;
        let tests = test
            .classes()
            .iter()
            .map(|(_, indices)| glyphs(test, indices))
            .collect::<Result<_>>()?;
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
    pub(super) fn test(&self, recogniser: &Recogniser, task: &[usize]) -> f64 {
        let is_wrong = |(truth, &class): (usize, &usize)| {
            recogniser
                .predict(&self.tests[class])
                .into_iter()
                .map(move |prediction| f64::from(prediction.class != truth))
        };
        100.0 * Spread::of(task.iter().enumerate().flat_map(is_wrong)).mean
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
            let errors = tasks
                .par_iter()
                .map(|task| Ok(self.test(&self.train(trainer, task, n, draw)?, task)));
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
