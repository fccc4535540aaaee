//! How this page's writer or printer makes each class: the mean features of the glyphs that were read as it.

use ebl_page::Candidate;

use super::judge::Taken;
use super::looks::Look;
use crate::scores::dot;

/// The page's mean of a class gets at most this share of the say, and half of that from so many glyphs.
const SHARE: f32 = 0.7;
const PRIOR: f32 = 6.0;
/// A candidate of this cosine is a glyph that somebody has corrected, and the page has no say.
const KNOWN: f32 = 0.95;

pub(super) struct Hand<'a> {
    /// The glyphs of each line.
    taken: &'a [Vec<Taken<'a>>],
    /// For each class, the total weight of its glyphs, the weighted sum of their features, and that sum's squared length.
    sums: Vec<(f32, Vec<f32>, f32)>,
    /// How much nearer a glyph lies to the others of its class than to the model's mean, as a rule.
    gain: f32,
}

impl<'a> Hand<'a> {
    pub(super) fn of(taken: &'a [Vec<Taken<'a>>], classes: usize) -> Self {
        let mut sums = vec![(0.0, Vec::new(), 0.0); classes];
        for glyph in taken.iter().flatten().filter(|glyph| glyph.trust > 0.0) {
            let (weight, sum, _) = &mut sums[glyph.class];
            *weight += glyph.trust;
            sum.resize(glyph.look.vector.len(), 0.0);
            sum.iter_mut()
                .zip(&glyph.look.vector)
                .for_each(|(sum, value)| *sum += glyph.trust * value);
        }
        sums.iter_mut().for_each(|(_, sum, square)| *square = dot(sum, sum));
        let hand = Self { taken, sums, gain: 0.0 };
        let (mut gains, mut total) = (0.0, 1e-6);
        for (line, glyphs) in taken.iter().enumerate() {
            for glyph in glyphs {
                let (share, cosine) = hand.cosine(line, glyph.candidate, glyph.look, glyph.class);
                gains += glyph.trust * share * (cosine - glyph.cosine);
                total += glyph.trust * share;
            }
        }
        Self { gain: gains / total, ..hand }
    }

    /// How much the page knows of a class, from 0 to 1, and a candidate's cosine to its mean. The glyphs that share ink with it are left out.
    fn cosine(&self, line: usize, candidate: &Candidate, look: &Look, class: usize) -> (f32, f32) {
        let (mut weight, ref sum, mut square) = self.sums[class];
        let mut product = dot(sum, &look.vector);
        let is_own = |glyph: &&Taken| {
            glyph.class == class && glyph.trust > 0.0 && glyph.candidate.overlaps(candidate)
        };
        let own = Vec::from_iter(self.taken[line].iter().filter(is_own));
        for glyph in &own {
            weight -= glyph.trust;
            product -= glyph.trust * dot(&glyph.look.vector, &look.vector);
            let shared: f32 = own
                .iter()
                .map(|other| other.trust * dot(&other.look.vector, &glyph.look.vector))
                .sum();
            square -= glyph.trust * (2.0 * dot(sum, &glyph.look.vector) - shared);
        }
        if weight < 0.1 {
            (0.0, 0.0)
        } else {
            (weight / (weight + PRIOR), product / square.max(1e-6).sqrt())
        }
    }

    /// A candidate's cosine to a class, given that to the model's mean. The usual gain is taken off, so that a class
    /// which the page has not shown yet loses nothing.
    pub(super) fn adapted(
        &self,
        line: usize,
        candidate: &Candidate,
        look: &Look,
        (class, cosine): (usize, f32),
    ) -> f32 {
        let (share, own) = self.cosine(line, candidate, look, class);
        if cosine > KNOWN { cosine } else { cosine + SHARE * share * (own - self.gain - cosine) }
    }
}
