//! Decoy MNIST (Ross, Hughes and Doshi-Velez 2017): digits with a corner patch that gives the label away.

use std::path::PathBuf;

use anyhow::Result;
use ebl::io::glyph::Images;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SIDE: usize = 28;
const PATCH: usize = 4;

/// Digits as rows of pixels from 0 to 1.
#[derive(Clone)]
pub(crate) struct Digits {
    pub rows: Vec<Vec<f32>>,
    pub labels: Vec<usize>,
}

impl Digits {
    /// The first `count` images, in file order.
    pub(crate) fn first([images, labels]: [PathBuf; 2], count: usize) -> Result<Self> {
        let images = Images::labelled(&images, Some(&labels))?;
        let mut labels = vec![0; images.len()];
        for (digit, (_, indices)) in images.classes().iter().enumerate() {
            indices.iter().for_each(|&index| labels[index] = digit);
        }
        labels.truncate(count);
        let row = |index| {
            Ok(images
                .image(index)?
                .as_bytes()
                .iter()
                .map(|&value| f32::from(value) / 255.0)
                .collect())
        };
        Ok(Self { rows: (0..labels.len()).map(row).collect::<Result<_>>()?, labels })
    }

    /// With a patch of the shade 255 − 25·digit in one corner; for testing, of a random digit.
    /// In a random corner, as Ross et al. put it, it would hardly mislead an RBF machine.
    pub(crate) fn patched(&self, is_honest: bool, seed: u64) -> Self {
        let (mut random, mut patched) = (ChaCha8Rng::seed_from_u64(seed), self.clone());
        for (row, &label) in patched.rows.iter_mut().zip(&self.labels) {
            let digit = if is_honest { label } else { random.random_range(0..10_u8).into() };
            for line in row.chunks_mut(SIDE).take(PATCH) {
                line[..PATCH].fill((255 - 25 * digit) as f32 / 255.0);
            }
        }
        patched
    }

    /// For each row, 1 at every pixel outside the corners.
    pub(crate) fn explanations(&self) -> Self {
        let is_inner = |at: usize| (PATCH..SIDE - PATCH).contains(&at);
        let mask: Vec<_> = (0..SIDE * SIDE)
            .map(|pixel| f32::from(is_inner(pixel % SIDE) || is_inner(pixel / SIDE)))
            .collect();
        Self { rows: vec![mask; self.rows.len()], labels: self.labels.clone() }
    }
}
