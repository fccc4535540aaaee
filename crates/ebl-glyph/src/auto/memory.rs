//! What a model keeps of its training, so that it can be updated.

use ebl_model::{Error, Reader, Writer};
use image::GrayImage;
use nalgebra::DMatrix;

use super::gradients::LENGTH;
use super::shortlist::Moments;
use crate::frame::SIDE;
use crate::stored::weights;
use crate::{Class, Glyph};

/// The most samples of each class that are kept. Its verifiers' support vectors stand for the rest.
const KEPT: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Memory {
    /// The latest samples of each class.
    pub samples: Vec<Vec<Glyph>>,
    /// How many samples of each class were learnt.
    pub counts: Vec<u32>,
    pub moments: Moments,
}

impl Memory {
    pub(super) fn of(classes: &[Class], moments: Moments) -> Self {
        let mut memory = Self { samples: Vec::new(), counts: Vec::new(), moments };
        classes.iter().enumerate().for_each(|(index, class)| memory.add(index, &class.samples));
        memory
    }

    /// Notes more samples of a class, or those of the next one.
    pub(super) fn add(&mut self, class: usize, samples: &[Glyph]) {
        if class == self.samples.len() {
            self.samples.push(Vec::new());
            self.counts.push(0);
        }
        let (kept, latest) =
            (&mut self.samples[class], &samples[samples.len().saturating_sub(KEPT)..]);
        kept.extend(latest.iter().map(|glyph| Glyph::of_normalised(glyph.image.clone())));
        kept.drain(..kept.len().saturating_sub(KEPT));
        self.counts[class] = self.counts[class].saturating_add(samples.len() as u32);
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        let Moments { means, factor } = &self.moments;
        let pixels = |samples: &Vec<Glyph>| {
            Vec::from_iter(samples.iter().flat_map(|glyph| glyph.image.iter().copied()))
        };
        writer.lists("samples", self.samples.iter().map(pixels));
        writer.array("counts", &[self.counts.len()], &self.counts);
        writer.array("means", &[means.ncols(), LENGTH], means.as_slice());
        let lower = Vec::from_iter(
            (0..LENGTH).flat_map(|row| (0..=row).map(move |column| factor[(row, column)])),
        );
        writer.array("scatter_factor", &[lower.len()], &lower);
    }

    pub(super) fn read(reader: &Reader, classes: usize, subclasses: usize) -> Result<Self, Error> {
        let pixels = reader.lists::<u8>("samples")?;
        reader.check(
            "samples",
            pixels.len() == classes && pixels.iter().all(|all| all.len() % (SIDE * SIDE) == 0),
        )?;
        let glyph = |pixels: &[u8]| {
            GrayImage::from_raw(SIDE as u32, SIDE as u32, pixels.to_vec()).map(Glyph::of_normalised)
        };
        let samples =
            pixels.iter().map(|all| all.chunks(SIDE * SIDE).filter_map(glyph).collect()).collect();

        let means =
            DMatrix::from_vec(LENGTH, subclasses, weights(reader, "means", &[subclasses, LENGTH])?);
        let lower = weights(reader, "scatter_factor", &[LENGTH * (LENGTH + 1) / 2])?;
        let entry = |row: usize, column: usize| {
            if column <= row { lower[row * (row + 1) / 2 + column] } else { 0.0 }
        };
        let factor = DMatrix::from_fn(LENGTH, LENGTH, entry);
        reader.check("scatter_factor", factor.diagonal().min() > 1e-6)?;
        Ok(Self {
            samples,
            counts: reader.array("counts", &[classes])?,
            moments: Moments { means, factor },
        })
    }
}
