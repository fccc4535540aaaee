//! What the linear classifier makes of a candidate.

use rayon::prelude::*;

use crate::Glyph;
use crate::auto::{Auto, BATCH};
use crate::miscuts::Miscuts;
use crate::scores::{best, dot};

/// The classes that a candidate may be of.
const RIVALS: usize = 8;
/// A miscut with this cosine to a class is that class, as half a dash is a dash.
const SAME: f32 = 0.85;

pub(super) struct Look {
    /// Its whitened features.
    pub vector: Vec<f32>,
    /// The nearest classes and its cosine to each, the nearest first.
    pub nearest: Vec<(usize, f32)>,
    /// Its cosine to the nearest half or pair of glyphs.
    pub miscut: f32,
}

pub(super) struct Classifier<'a> {
    auto: &'a Auto,
    /// Whitened.
    miscuts: Vec<Vec<f32>>,
}

impl<'a> Classifier<'a> {
    pub(super) fn new(auto: &'a Auto, miscuts: &Miscuts) -> Self {
        let mut miscuts = auto.whitened(&miscuts.means());

        let mut cosines = auto.cosines(&miscuts).into_iter();
        miscuts.retain(|_| cosines.next().into_iter().flatten().all(|cosine| cosine < SAME));
        Self { auto, miscuts }
    }

    pub(super) fn looks(&self, glyphs: &[Glyph]) -> Vec<Look> {
        let batch = |glyphs: &[Glyph]| {
            let vectors = self.auto.whitened(&self.auto.features(glyphs));
            let mut miscuts = vec![-1.0_f32; vectors.len()];
            for mean in &self.miscuts {
                miscuts
                    .iter_mut()
                    .zip(&vectors)
                    .for_each(|(most, vector)| *most = most.max(dot(mean, vector)));
            }
            let nearest = |cosines: Vec<f32>| {
                best(&cosines, RIVALS, |_| true)
                    .into_iter()
                    .map(|class| (class, cosines[class]))
                    .collect()
            };
            let nearest = self.auto.cosines(&vectors).into_iter().map(nearest);
            vectors.into_iter().zip(nearest).zip(miscuts).map(|((vector, nearest), miscut)| Look {
                vector,
                nearest,
                miscut,
            })
        };
        glyphs.par_chunks(BATCH).flat_map_iter(batch).collect()
    }
}
