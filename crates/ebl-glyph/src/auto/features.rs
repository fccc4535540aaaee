//! Stage one: a glyph as a vector. It is the network's embedding, and then the directions of the glyph's edges.

use std::borrow::Borrow;

use ebl_embedding::{Frame, Network};
use rayon::prelude::*;

use super::BATCH;
use crate::Glyph;
use crate::edges::{Descriptor, LENGTH};
use crate::synthesis::fingerprint;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Features {
    pub network: Network,
    pub descriptor: Descriptor,
    /// The lengths of the two parts.
    pub weights: [f32; 2],
    /// Of all three.
    fingerprint: u64,
}

impl Features {
    pub(super) fn new(network: Network, descriptor: Descriptor, weights: [f32; 2]) -> Self {
        let settings = format!("{descriptor:?} {weights:?}");
        Self {
            fingerprint: fingerprint(network.as_bytes().iter().copied().chain(settings.bytes())),
            network,
            descriptor,
            weights,
        }
    }

    pub(super) fn dimension(&self) -> usize {
        self.network.dimension() + LENGTH
    }

    pub(super) fn of(&self, glyphs: &[impl Borrow<Glyph> + Sync]) -> Vec<Vec<f32>> {
        glyphs
            .par_chunks(BATCH)
            .flat_map_iter(|glyphs| {
                self.batch(&Vec::from_iter(glyphs.iter().map(|glyph| glyph.borrow())))
            })
            .collect()
    }

    fn batch(&self, glyphs: &[&Glyph]) -> Vec<Vec<f32>> {
        let remembered = |glyph: &&Glyph| {
            glyph
                .features
                .as_ref()?
                .get()
                .filter(|known| known.0 == self.fingerprint)
                .map(|known| known.1.clone())
        };
        let remembered = Vec::from_iter(glyphs.iter().map(remembered));
        let new = Vec::from_iter(
            glyphs.iter().zip(&remembered).filter(|both| both.1.is_none()).map(|both| *both.0),
        );
        let mut computed =
            if new.is_empty() { Vec::new() } else { self.computed(&new) }.into_iter();
        let features = |(glyph, remembered): (&&Glyph, Option<Vec<f32>>)| {
            let features = remembered.or_else(|| computed.next())?;
            glyph
                .features
                .iter()
                .for_each(|memory| _ = memory.get_or_init(|| (self.fingerprint, features.clone())));
            Some(features)
        };
        glyphs.iter().zip(remembered).filter_map(features).collect()
    }

    fn computed(&self, glyphs: &[&Glyph]) -> Vec<Vec<f32>> {
        let frames = Vec::from_iter(glyphs.iter().map(|glyph| Frame::of_ink(glyph.ink())));
        let joined = |(embedding, glyph): (Vec<f32>, &&Glyph)| {
            let parts = [embedding, self.descriptor.plain(glyph)].into_iter().zip(self.weights);
            parts
                .flat_map(|(part, weight)| part.into_iter().map(move |value| weight * value))
                .collect()
        };
        self.network.embed(&frames).into_iter().zip(glyphs).map(joined).collect()
    }
}
