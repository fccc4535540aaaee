use std::collections::BTreeMap;

use ebl_pixel::{NONE, Object};

use crate::Error;

/// A label, or none, for each pixel of a photo.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mask {
    pub(crate) size: (u32, u32),
    pub(crate) labels: Vec<u16>,
}

impl Mask {
    /// Asks for each pixel's label, row by row. A label from 65,535 up counts as none.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut label: impl FnMut(u32, u32) -> Option<usize>,
    ) -> Self {
        let mut labels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            labels.extend(
                (0..width)
                    .map(|x| label(x, y).and_then(|label| label.try_into().ok()).unwrap_or(NONE)),
            );
        }
        Self { size: (width, height), labels }
    }

    /// The width and the height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// One pixel's label; none outside the mask.
    pub fn label(&self, x: u32, y: u32) -> Option<usize> {
        let (width, height) = self.size;
        (x < width && y < height)
            .then(|| decode(self.labels[y as usize * width as usize + x as usize]))?
    }

    /// Changes one pixel's label, unless it lies outside.
    pub fn set(&mut self, x: u32, y: u32, label: Option<usize>) {
        if x < self.size.0 && y < self.size.1 {
            self.labels[y as usize * self.size.0 as usize + x as usize] =
                label.and_then(|label| label.try_into().ok()).unwrap_or(NONE);
        }
    }

    /// Every pixel's label, row by row.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = Option<usize>> + '_ {
        self.labels.iter().copied().map(decode)
    }

    /// Whether any pixel has this label.
    pub fn shows(&self, label: usize) -> bool {
        self.labels().any(|shown| shown == Some(label))
    }

    /// The share of all pixels that each of so many labels has.
    pub fn shares(&self, labels: usize) -> Vec<f64> {
        let mut counts = vec![0_usize; labels];
        for run in self.labels.chunk_by(|a, b| a == b) {
            counts.get_mut(usize::from(run[0])).into_iter().for_each(|count| *count += run.len());
        }
        counts.into_iter().map(|count| count as f64 / self.labels.len().max(1) as f64).collect()
    }

    /// Counts this mask's labelled pixels by their label here and their label in `answer`.
    pub fn compare(&self, answer: &Self) -> Result<BTreeMap<(usize, Option<usize>), u64>, Error> {
        answer.check_size(self.size)?;
        let (mut counts, mut others) = (BTreeMap::new(), &answer.labels[..]);
        for run in self.labels.chunk_by(|a, b| a == b) {
            let (beside, rest) = others.split_at(run.len());
            others = rest;
            let Some(truth) = decode(run[0]) else { continue };
            for part in beside.chunk_by(|a, b| a == b) {
                *counts.entry((truth, decode(part[0]))).or_default() += part.len() as u64;
            }
        }
        Ok(counts)
    }

    /// Each connected thing, by label and then from the top. Round ones that touch are told apart.
    pub fn objects(&self) -> Vec<Object> {
        ebl_pixel::objects(&self.labels, self.size.0 as usize)
    }

    /// The mask without labels where an image of its size has no data.
    pub fn within(mut self, raster: &ebl_image::Raster) -> Self {
        for (y, row) in (0..)
            .zip(self.labels.chunks_mut(self.size.0.max(1) as usize))
            .take_while(|_| raster.has_gaps())
        {
            (0..)
                .zip(row)
                .filter(|pixel| raster.is_missing(pixel.0, y))
                .for_each(|pixel| *pixel.1 = NONE);
        }
        self
    }

    pub(crate) fn as_raw(&self) -> &[u16] {
        &self.labels
    }

    pub(crate) fn check_size(&self, expected: (u32, u32)) -> Result<(), Error> {
        if self.size == expected { Ok(()) } else { Err(Error::Size { expected, found: self.size }) }
    }
}

fn decode(label: u16) -> Option<usize> {
    (label != NONE).then_some(label.into())
}
