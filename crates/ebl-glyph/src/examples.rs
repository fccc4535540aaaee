//! The few samples that a model shows as examples. They are saved beside it, and no answer depends on them.

use crate::Glyph;

/// The most that are kept of a class.
const KEPT: usize = 8;

/// Each class's latest samples. Models that differ only in these are equal.
#[derive(Debug, Clone, Default)]
pub(crate) struct Examples(pub Vec<Vec<Glyph>>);

impl Examples {
    pub(crate) fn add(&mut self, class: usize, sample: &Glyph) {
        self.0.resize(self.0.len().max(class + 1), Vec::new());
        let kept = &mut self.0[class];
        kept.push(Glyph::of_normalised(sample.image.clone()));
        kept.drain(..kept.len().saturating_sub(KEPT));
    }
}

impl PartialEq for Examples {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The glyph whose pixels are nearest to all the others'.
pub(crate) fn most_typical(glyphs: &[Glyph]) -> Option<&Glyph> {
    let distance = |a: &Glyph, b: &Glyph| -> u32 {
        a.image.iter().zip(b.image.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
    };
    glyphs.iter().min_by_key(|glyph| glyphs.iter().map(|other| distance(glyph, other)).sum::<u32>())
}
