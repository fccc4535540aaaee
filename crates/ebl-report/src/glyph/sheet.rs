//! A reading, as the [editor](crate::editor) is given it.

use ebl_glyph::{Cell, Entry, Prediction, Recogniser, Table};
use ebl_page::Bounds;
use image::{DynamicImage, ImageFormat};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::figure::data_url;

/// Larger pictures are shrunk to this many pixels a side.
const PHOTO: u32 = 2400;
const GLYPH: u32 = 128;

/// The glyphs of a page, or some images of one glyph each.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// What to call it.
    pub name: String,
    /// The [`identity`] of the photo; `None` if there is none.
    pub page: Option<String>,
    /// The photo's width and height.
    pub size: [u32; 2],
    /// By how many quarters the photo must be turned clockwise to be upright.
    pub quarters: u8,
    /// Whether each entry of its lines is a cell of a grid.
    #[serde(rename = "isGrid")]
    pub is_grid: bool,
    /// A step along a line, in the photo.
    pub direction: [i8; 2],
    /// The address of a picture of the photo.
    pub photo: String,
    /// Without a photo there is one line.
    pub lines: Vec<Vec<Shown>>,
}

/// A glyph or an empty cell, and what it is read as.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Shown {
    /// The [`identity`] of its image.
    pub page: String,
    /// Its x, y, width and height there.
    #[serde(rename = "box")]
    pub bounds: [u32; 4],
    /// The name of its file, if it has one of its own.
    pub name: Option<String>,
    /// `None` if it is foreign or empty.
    pub label: Option<String>,
    /// The two likeliest classes, and their probabilities.
    pub guesses: Vec<(String, f32)>,
    /// The lower of its probability and of how well it is known.
    pub trust: f32,
    /// Whether a space stands before it.
    pub space: bool,
    /// Whether it is an empty cell.
    pub is_empty: bool,
    /// Its column in a table.
    pub column: Option<usize>,
    /// Its ink, as a data URL.
    pub image: Option<String>,
}

/// A class, and what it looks like.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Example {
    name: String,
    image: Option<String>,
}

/// A name for an image that goes by its pixels alone, so that corrections find it again wherever it lies.
pub fn identity(image: &DynamicImage) -> String {
    let digest = Sha256::new()
        .chain_update(image.width().to_le_bytes())
        .chain_update(image.as_bytes())
        .finalize();
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// One for each of a model's classes.
pub fn examples(recogniser: &Recogniser) -> Result<Vec<Example>, Error> {
    let inked = |mut image| {
        image::imageops::invert(&mut image);
        data_url(&DynamicImage::ImageLuma8(image), ImageFormat::Png)
    };
    let example = |(class, name): (usize, &String)| {
        Ok(Example { name: name.clone(), image: recogniser.example(class).map(inked).transpose()? })
    };
    recogniser.classes().iter().enumerate().map(example).collect()
}

pub(super) fn shrunk(image: &DynamicImage, side: u32) -> DynamicImage {
    if image.width().max(image.height()) > side {
        image.thumbnail(side, side)
    } else {
        image.clone()
    }
}

impl Shown {
    /// An image of one glyph, yet to be [read](Self::read_as).
    pub fn of_image(name: &str, image: &DynamicImage) -> Result<Self, Error> {
        let small = shrunk(image, GLYPH);
        let small =
            if small.color() == image::ColorType::L8 { small } else { small.into_rgba8().into() };
        let (page, bounds) = (identity(image), [0, 0, image.width(), image.height()]);
        Ok(Self {
            page,
            bounds,
            name: Some(name.to_owned()),
            image: Some(data_url(&small, ImageFormat::Png)?),
            ..Self::default()
        })
    }

    /// With this answer, which is `None` for a blank.
    pub fn read_as(self, prediction: Option<&Prediction>) -> Self {
        let Some(prediction) = prediction else {
            return Self { is_empty: true, trust: 1.0, ..self };
        };
        let guesses = prediction
            .top(2)
            .into_iter()
            .map(|(name, share)| (name.to_owned(), share as f32))
            .collect();
        let trust = if prediction.is_foreign() {
            0.0
        } else {
            prediction.probability().min(0.7 + 0.3 * prediction.known.unwrap_or(1.0))
        };
        Self { label: prediction.label().map(String::from), guesses, trust: trust as f32, ..self }
    }

    fn of_entry(
        page: &str,
        Entry { mark, prediction, follows_space, .. }: &Entry,
    ) -> Result<Self, Error> {
        let image = mark
            .image
            .as_ref()
            .map(|ink| data_url(&ink.clone().into(), ImageFormat::Png))
            .transpose()?;
        Ok(Self {
            page: page.to_owned(),
            bounds: mark.bounds.into(),
            space: *follows_space,
            image,
            ..Self::default()
        }
        .read_as(prediction.as_ref()))
    }

    /// The glyphs of a cell. A sign that left no ink gets the gap where it would stand.
    fn of_cell(page: &str, column: usize, cell: &Cell) -> Result<Vec<Self>, Error> {
        let mut glyphs = Vec::<Self>::new();
        for (entry, sign) in cell.entries.iter().zip(&cell.signs) {
            if let Some((sign, before)) = sign.as_ref().zip(glyphs.last()) {
                let ([a, b], side) = (
                    [Bounds::from(before.bounds), entry.mark.bounds],
                    entry.mark.bounds.height.max(entry.mark.bounds.width) / 4 + 1,
                );
                let [x, y] = [
                    a.right().min(b.right()) + a.x.max(b.x),
                    a.bottom().min(b.bottom()) + a.y.max(b.y),
                ]
                .map(|sum| sum.saturating_sub(side) / 2);
                glyphs.push(Self {
                    page: page.to_owned(),
                    bounds: [x, y, side, side],
                    label: Some(sign.clone()),
                    ..Self::default()
                });
            }
            glyphs.push(Self::of_entry(page, entry)?);
        }
        Ok(glyphs.into_iter().map(|glyph| Self { column: Some(column), ..glyph }).collect())
    }
}

impl Sheet {
    /// Of images that each show one glyph.
    pub fn of_images(name: &str, glyphs: Vec<Shown>) -> Self {
        Self { name: name.to_owned(), direction: [1, 0], lines: vec![glyphs], ..Self::default() }
    }

    /// Of a photo, which was read with so many quarter turns, and perhaps as a grid. It has no lines and no picture yet.
    pub fn of_photo(name: &str, photo: &DynamicImage, quarters: u8, is_grid: bool) -> Self {
        Self {
            name: name.to_owned(),
            page: Some(identity(photo)),
            size: [photo.width(), photo.height()],
            quarters,
            is_grid,
            ..Self::default()
        }
    }

    /// A photo as JPEG, at the size at which it is shown.
    pub fn picture(photo: &DynamicImage) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 88);
        DynamicImage::from(ebl_image::on_white(&shrunk(photo, PHOTO)))
            .write_with_encoder(encoder)
            .map_err(Error::new)?;
        Ok(bytes)
    }

    /// With what was read from its photo: the rows of the table if there is one, and otherwise the lines.
    pub fn with_reading(self, lines: &[Vec<Entry>], table: Option<&Table>) -> Result<Self, Error> {
        match table {
            Some(table) => self.with_rows(&table.rows),
            None => self.with_lines(lines),
        }
    }

    fn with_lines(self, lines: &[Vec<Entry>]) -> Result<Self, Error> {
        let page = self.page.as_deref().unwrap_or_default();
        let lines = lines
            .iter()
            .map(|line| line.iter().map(|entry| Shown::of_entry(page, entry)).collect())
            .collect::<Result<_, _>>()?;
        Ok(self.with(lines))
    }

    fn with_rows(self, rows: &[Vec<Cell>]) -> Result<Self, Error> {
        let page = self.page.as_deref().unwrap_or_default();
        let row = |cells: &Vec<Cell>| {
            Ok(cells
                .iter()
                .enumerate()
                .map(|(column, cell)| Shown::of_cell(page, column, cell))
                .collect::<Result<Vec<_>, _>>()?
                .concat())
        };
        let lines = rows.iter().map(row).collect::<Result<_, Error>>()?;
        Ok(self.with(lines))
    }

    fn with(self, lines: Vec<Vec<Shown>>) -> Self {
        let steps = || lines.iter().flat_map(|line| line.array_windows());
        let [across, down] = [0, 1].map(|axis| {
            steps().map(|[a, b]| i64::from(b.bounds[axis]) - i64::from(a.bounds[axis])).sum::<i64>()
        });
        let direction = if down.abs() > across.abs() {
            [0, down.signum() as i8]
        } else {
            [if across < 0 { -1 } else { 1 }, 0]
        };
        Self { direction, lines, ..self }
    }
}
