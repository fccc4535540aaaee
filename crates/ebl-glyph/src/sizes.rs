//! How large each class is beside the others, and how high it stands on the line.

use ebl_model::{Error, Reader, Writer};
use ebl_page::quantile;

use crate::frame::extent;
use crate::renaming::Regrouping;
use crate::{Glyph, Prototype};

/// The width of the pen with which a drawing would be written, in glyph heights.
const PEN: f32 = 0.13;
/// Drawings are to scale if this share of them, besides points and dashes, are below this share of the large ones' size.
const SMALLER: [f32; 2] = [0.1, 0.8];

/// What was measured of each class. Samples are in pixels and drawings in their own units, so each kind is
/// compared with its like alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sizes {
    /// The width and the height of each, in a row.
    samples: Vec<Vec<f32>>,
    /// The same, and then where its middle lies, downwards.
    drawings: Vec<Vec<f32>>,
}

/// A class's width, its height and how far its middle lies below the usual one, in the usual class's height.
pub(crate) type Proportions = [f32; 3];

impl Sizes {
    pub(crate) fn add_sample(&mut self, class: usize, sample: &Glyph) {
        self.samples.resize(self.samples.len().max(class + 1), Vec::new());
        self.samples[class].extend(sample.size().into_iter().flatten());
    }

    pub(crate) fn add_drawing(&mut self, class: usize, drawing: &Prototype) {
        self.drawings.resize(self.drawings.len().max(class + 1), Vec::new());
        let (low, [width, height]) =
            extent(drawing.strokes().iter().flatten().copied()).unwrap_or_default();
        self.drawings[class].extend([width, height, low[1] + 0.5 * height]);
    }

    pub(crate) fn regroup(&mut self, regrouping: &Regrouping) {
        regrouping.gather(&mut self.samples);
        regrouping.gather(&mut self.drawings);
    }

    pub(crate) fn has_samples(&self, class: usize) -> bool {
        self.samples.get(class).is_some_and(|own| !own.is_empty())
    }

    /// Whether the drawings keep their true sizes, as a font's letters do. People mostly draw to fill the canvas.
    pub(crate) fn are_drawn_to_scale(&self) -> bool {
        let drawings = medians::<3>(&self.drawings, self.drawings.len());
        let mut sides = Vec::from_iter(drawings.iter().flatten().map(|own| own[0].max(own[1])));
        let large = quantile(sides.iter().copied(), 0.75);
        sides.retain(|&side| side > 0.5 * large);
        quantile(sides, SMALLER[0]) < SMALLER[1] * large
    }

    /// Those of each class, as far as they are known.
    pub(crate) fn proportions(&self, classes: usize) -> Vec<Option<Proportions>> {
        let (samples, drawings) =
            (medians::<2>(&self.samples, classes), medians::<3>(&self.drawings, classes));
        let height = quantile(samples.iter().flatten().map(|sample| sample[1]), 0.5);
        // Perhaps only a dash and a dot were drawn.
        let (drawn, longer) =
            (|| drawings.iter().flatten(), |drawing: &[f32; 3]| drawing[0].max(drawing[1]));
        let unit = quantile(drawn().map(|drawing| drawing[1]), 0.5)
            .max(0.8 * quantile(drawn().map(longer), 0.7))
            .max(1e-9)
            / (1.0 - PEN);
        let level = quantile(
            drawn().filter(|drawing| longer(drawing) > 0.5 * unit).map(|drawing| drawing[2]),
            0.5,
        );
        let proportions = |(sample, drawing): (Option<[f32; 2]>, Option<[f32; 3]>)| {
            let drawing = drawing.map(|[width, height, middle]| {
                [PEN + width / unit, PEN + height / unit, (middle - level) / unit]
            });
            let sample = sample.map(|sides| {
                [sides[0] / height, sides[1] / height, drawing.map_or(0.0, |drawing| drawing[2])]
            });
            sample.or(drawing)
        };
        samples.iter().copied().zip(drawings.iter().copied()).map(proportions).collect()
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.lists("sizes.samples", self.samples.iter().cloned());
        writer.lists("sizes.drawings", self.drawings.iter().cloned());
    }

    pub(crate) fn read(reader: &Reader) -> Result<Self, Error> {
        let (samples, drawings) =
            (reader.lists::<f32>("sizes.samples")?, reader.lists::<f32>("sizes.drawings")?);
        reader.check(
            "sizes.samples",
            samples.iter().flatten().all(|side| (0.5..1e9).contains(side)),
        )?;
        reader
            .check("sizes.drawings", drawings.iter().flatten().all(|value| value.abs() < 1e10))?;
        Ok(Self { samples, drawings })
    }
}

fn medians<const N: usize>(rows: &[Vec<f32>], classes: usize) -> Vec<Option<[f32; N]>> {
    let median = |class: usize| {
        let all = Some(rows.get(class)?.as_chunks::<N>().0).filter(|all| !all.is_empty())?;
        // Of two the smaller counts, since it is headings that stray.
        Some(std::array::from_fn(|part| quantile(all.iter().map(|one| one[part]), 0.49)))
    };
    (0..classes).map(median).collect()
}
