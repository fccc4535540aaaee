//! The linear classifier's way to measure likeness, learnt without any label.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::discriminant::Discriminant;
use super::settings::Settings;
use super::sums::Subclass;
use super::{Auto, Lesson};
use crate::Glyph;
use crate::plan::Plan;
use crate::synthesis::distort;

/// The distorted copies of each glyph.
const COPIES: usize = 5;

impl Auto {
    /// One that has no class, and [whitens](Self::whitened) by how these glyphs vary when they are distorted.
    pub(crate) fn measuring(glyphs: &[Glyph], plan: &Plan) -> Self {
        let mut auto = Self::new(plan);
        let with_copies = |glyph: &Glyph| {
            let random =
                &mut ChaCha8Rng::seed_from_u64(plan.seed ^ Lesson::Outlier(glyph).fingerprint());
            Vec::from_iter((0..COPIES).map(|_| distort(glyph, random)).chain([glyph.clone()]))
        };
        let vectors =
            auto.features.of(&glyphs.par_iter().flat_map_iter(with_copies).collect::<Vec<_>>());
        let mut each = vec![Subclass::default(); glyphs.len()];
        let deviations = each
            .iter_mut()
            .zip(vectors.chunks(COPIES + 1))
            .flat_map(|(own, vectors)| own.features.absorb(vectors, 1.0));
        auto.scatter.add(&Vec::from_iter(deviations));
        let settings = Settings { centring: 1.0, ..auto.settings };
        Self { discriminant: Discriminant::fit(&auto.scatter, settings, &each), ..auto }
    }

    /// The whitened mean of each way to write a class.
    pub(crate) fn ways_of_writing(&self, class: usize) -> Vec<Vec<f32>> {
        let own = self.subclasses.iter().filter(|subclass| subclass.class == Some(class));
        self.whitened(&Vec::from_iter(own.map(|subclass| &subclass.features.values)))
    }
}
