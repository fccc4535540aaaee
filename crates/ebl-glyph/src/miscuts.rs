//! What a wrong cut of a line looks like: each class's left half, its right half, and two of it joined.

use ebl_model::{Error, Reader, Writer};
use image::GrayImage;
use image::imageops::{Triangle, crop_imm, resize, thumbnail};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Glyph;
use crate::auto::{Auto, Lesson, Mean};
use crate::frame::extent;
use crate::renaming::Regrouping;
use crate::stored::are_moderate;
use crate::synthesis::render;

/// A model of more classes has none: they would lie on other classes, and triple its size.
const CLASSES: usize = 150;
/// So many are made of a drawing and of a sample, until a class has the third number.
const MADE: [usize; 3] = [3, 2, 12];

/// The mean features of each class's three.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Miscuts(Vec<[Mean; 3]>);

impl Miscuts {
    pub(crate) fn learn(&mut self, lessons: &[Lesson], classes: usize, auto: &Auto) {
        if classes > CLASSES {
            return self.0.clear();
        }
        let (mut counts, mut wanted) =
            (Vec::from_iter(self.0.iter().map(|means| means[0].weight as usize)), Vec::new());
        counts.resize(classes, 0);
        for &lesson in lessons {
            let (class, made) = match lesson {
                Lesson::Prototype(class, ..) => (class, MADE[0]),
                Lesson::Sample(class, _) => (class, MADE[1]),
                _ => continue,
            };
            if let Some(count) = counts.get_mut(class).filter(|count| **count < MADE[2]) {
                *count += made;
                wanted.extend((0..made as u64).map(|copy| (class, lesson, copy)));
            }
        }
        let compose = |&(_, lesson, copy): &(usize, Lesson, u64)| {
            let random = &mut ChaCha8Rng::seed_from_u64(lesson.fingerprint() ^ copy);
            let [first, second] = [(); 2].map(|()| match lesson {
                Lesson::Prototype(.., drawn) => trimmed(render(drawn, random).ink()),
                Lesson::Sample(_, glyph) | Lesson::Taken(_, glyph) | Lesson::Outlier(glyph) => {
                    trimmed(glyph.ink())
                }
            });
            let [left, right] = halves(&first, random.random_range(0.4..0.6));
            [left, right, joined(&first, &second)].map(Glyph::of_ink)
        };
        let features = auto.features(&wanted.par_iter().flat_map_iter(compose).collect::<Vec<_>>());
        for (&(class, ..), vectors) in wanted.iter().zip(features.chunks(3)) {
            self.0.resize(self.0.len().max(class + 1), Default::default());
            self.0[class]
                .iter_mut()
                .zip(vectors)
                .for_each(|(mean, vector)| mean.add(&Mean::of(&[vector], 1.0)));
        }
    }

    /// Merged classes keep those of the first.
    pub(crate) fn regroup(&mut self, regrouping: &Regrouping) {
        let mut each = Vec::from_iter(self.0.drain(..).map(|means| vec![means]));
        regrouping.gather(&mut each);
        self.0 = each.into_iter().map(|all| all.into_iter().next().unwrap_or_default()).collect();
    }

    pub(crate) fn means(&self) -> Vec<&[f32]> {
        self.0
            .iter()
            .flatten()
            .filter(|mean| mean.weight > 0.0)
            .map(|mean| &mean.values[..])
            .collect()
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.lists(
            "miscuts",
            self.0.iter().flatten().map(|mean| [&[mean.weight], &mean.values[..]].concat()),
        );
    }

    pub(crate) fn read(reader: &Reader, auto: &Auto) -> Result<Self, Error> {
        let rows = reader.lists::<f32>("miscuts")?;
        let is_sound = |row: &Vec<f32>| {
            are_moderate(row) && (row[..] == [0.0] || row.len() == 1 + auto.dimension())
        };
        reader.check("miscuts", rows.len().is_multiple_of(3) && rows.iter().all(is_sound))?;
        let mean = |row: &Vec<f32>| Mean { weight: row[0], values: row[1..].to_vec() };
        Ok(Self(rows.as_chunks().0.iter().map(|three| three.each_ref().map(mean)).collect()))
    }
}

fn trimmed(ink: &GrayImage) -> GrayImage {
    let inked = ink.enumerate_pixels().filter(|pixel| pixel.2[0] > 64);
    let ([x, y], [width, height]) =
        extent(inked.map(|(x, y, _)| [x as f32, y as f32])).unwrap_or_default();
    crop_imm(ink, x as u32, y as u32, width as u32 + 1, height as u32 + 1).to_image()
}

/// This share of its width, from the left and from the right.
fn halves(ink: &GrayImage, share: f32) -> [GrayImage; 2] {
    let part = (ink.width() as f32 * share).ceil() as u32;
    [0, ink.width() - part].map(|start| crop_imm(ink, start, 0, part, ink.height()).to_image())
}

/// Side by side, at one height, and just touching.
fn joined(first: &GrayImage, second: &GrayImage) -> GrayImage {
    let (width, height) = first.dimensions();
    let second =
        resize(second, (second.width() * height / second.height()).clamp(1, 100), height, Triangle);
    let start = width - width.min(height) / 12;
    let shade =
        |ink: &GrayImage, x: u32, y: u32| ink.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0]);
    let pair = GrayImage::from_fn(start + second.width(), height, |x, y| {
        [shade(first, x, y).max(shade(&second, x.wrapping_sub(start), y))].into()
    });
    thumbnail(&pair, pair.width().min(120), height)
}
