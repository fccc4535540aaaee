//! What the linear classifier makes of a candidate.

use rayon::prelude::*;

use super::typography::Typography;
use crate::Glyph;
use crate::auto::{Auto, BATCH};
use crate::miscuts::Miscuts;
use crate::scores::{best, dot};

/// The classes that a candidate may be of.
const RIVALS: usize = 8;
/// A miscut with this cosine to a class is that class, as half a dash is a dash.
const SAME: f32 = 0.85;
/// A candidate is a mark that is no glyph if it has this cosine to one, and that leads any class by the second number.
const NO_GLYPH: [f32; 2] = [0.6, 0.1];

pub(super) struct Look {
    /// Its whitened features.
    pub vector: Vec<f32>,
    /// The nearest classes and its cosine to each, the nearest first; and then any other signs.
    pub nearest: Vec<(usize, f32)>,
    /// Its cosine to the nearest half or pair of glyphs.
    pub miscut: f32,
    /// Whether it is one of the marks that the model was told are no glyph.
    pub is_no_glyph: bool,
}

pub(super) struct Classifier<'a> {
    auto: &'a Auto,
    /// Whitened.
    miscuts: Vec<Vec<f32>>,
    /// By the model alone.
    pub typography: Typography,
    /// The classes that are told by their size and place, and so are always among the rivals.
    pub signs: Vec<usize>,
}

impl<'a> Classifier<'a> {
    pub(super) fn new(auto: &'a Auto, miscuts: &Miscuts, typography: Typography) -> Self {
        let mut miscuts = auto.whitened(&miscuts.means());

        let mut cosines = auto.cosines(&miscuts).into_iter();
        miscuts.retain(|_| cosines.next().into_iter().flatten().all(|cosine| cosine < SAME));
        Self { auto, miscuts, signs: typography.signs(), typography }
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
            let look = |((vector, mut cosines), miscut): ((Vec<f32>, Vec<f32>), f32)| {
                let no_glyph = cosines.pop().unwrap_or(-1.0);
                let mut rivals = best(&cosines, RIVALS, |_| true);
                rivals.extend(Vec::from_iter(
                    self.signs.iter().filter(|sign| !rivals.contains(sign)),
                ));
                let nearest =
                    Vec::from_iter(rivals.into_iter().map(|class| (class, cosines[class])));
                Look {
                    vector,
                    is_no_glyph: no_glyph > NO_GLYPH[0].max(nearest[0].1 + NO_GLYPH[1]),
                    nearest,
                    miscut,
                }
            };
            let cosines = self.auto.cosines(&vectors);
            vectors.into_iter().zip(cosines).zip(miscuts).map(look)
        };
        glyphs.par_chunks(BATCH).flat_map_iter(batch).collect()
    }
}
