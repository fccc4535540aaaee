//! The slices of a file, and which pages of a TIFF hold the bands of each.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use ebl_files::Error;
use ebl_files::folders::ending;
use image::DynamicImage;
use tiff::decoder::Decoder;
use tiff::encoder::colortype::{Gray8, Gray16, RGB8};
use tiff::encoder::{Compression, TiffEncoder};
use tiff::tags::Tag;

use crate::{Raster, bands, later_pages, read_image, read_page};

/// An image file, as one or more slices.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stack {
    path: PathBuf,
    /// Where each page of a TIFF starts.
    pages: Vec<u64>,
    /// How many pages are the bands of one slice, and how many pages apart those lie.
    channels: usize,
    stride: usize,
}

/// What follows a key in ImageJ's description, or is the value of an attribute in OME's.
fn value<'a>(description: &'a str, key: &str) -> Option<&'a str> {
    let rest = description.split_once(key)?.1.trim_start_matches(['"', '\'']);
    rest.split(|letter: char| !letter.is_alphanumeric()).next()
}

impl Stack {
    /// Each page of a TIFF is a slice, unless ImageJ's or OME's description says that some are bands. Any other file has one.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let single = Self { path: path.to_owned(), pages: Vec::new(), channels: 1, stride: 1 };
        let file = ["tif", "tiff"]
            .contains(&ending(path).as_str())
            .then(|| File::open(path).ok())
            .flatten();
        let Some(mut decoder) = file.and_then(|file| Decoder::new(BufReader::new(file)).ok())
        else {
            return Ok(single);
        };
        let pages = Vec::from_iter(
            decoder.ifd_pointer().map(|first| first.0).into_iter().chain(later_pages(path)),
        );
        let description = decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default();
        let number = |key: &str| {
            value(&description, key)
                .and_then(|number| number.parse().ok())
                .unwrap_or(1_usize)
                .max(1)
        };
        let samples = decoder.get_tag_unsigned::<usize>(Tag::SamplesPerPixel).unwrap_or(1).max(1);
        let (channels, stride) = match value(&description, "DimensionOrder=") {
            Some(order) => {
                let before = order
                    .chars()
                    .take_while(|&axis| axis != 'C')
                    .filter(|axis| "ZT".contains(*axis));
                (
                    (number(" SizeC=") / samples).max(1),
                    before
                        .map(|axis| number(&format!(" Size{axis}=")))
                        .fold(1, usize::saturating_mul),
                )
            }
            None if description.starts_with("ImageJ=") && samples == 1 => {
                (number("\nchannels="), 1)
            }
            None => (1, 1),
        };
        let stride = if channels == 1 { 1 } else { stride };
        if number("\nimages=") > pages.len() * samples
            || !pages.len().is_multiple_of(channels.saturating_mul(stride))
        {
            let cause = format!(
                "its description speaks of other pages than the {} that it holds",
                pages.len()
            );
            return Err(Error::invalid(path, cause).with_hint("save it whole, as one OME-TIFF"));
        }
        Ok(Self { pages, channels, stride, ..single })
    }

    /// The number of slices, at least one.
    pub fn slices(&self) -> usize {
        (self.pages.len() / self.channels).max(1)
    }

    fn pages_of(&self, slice: usize) -> Vec<u64> {
        let first = slice / self.stride * self.stride * self.channels + slice % self.stride;
        self.pages.iter().skip(first).step_by(self.stride).take(self.channels).copied().collect()
    }

    /// One slice, from 0.
    pub fn read(&self, slice: usize) -> Result<Raster, Error> {
        match self.pages_of(slice)[..] {
            [] => read_image(&self.path).map(Raster::from),
            [page] if bands::is_picture(&self.path, page) => {
                read_page(&self.path, page).map(Raster::from)
            }
            ref pages => bands::read(&self.path, pages),
        }
    }

    /// The first page of a slice as a picture.
    pub fn image(&self, slice: usize) -> Result<DynamicImage, Error> {
        self.pages_of(slice)
            .first()
            .map_or_else(|| read_image(&self.path), |&page| read_page(&self.path, page))
    }

    /// A slice's grey levels or palette indices as they are stored. `None` if it holds colours.
    pub fn indices(&self, slice: usize) -> Result<Option<crate::indices::Indices>, Error> {
        self.pages_of(slice).first().map_or_else(
            || crate::read_indices(&self.path),
            |&page| bands::indices(&self.path, page),
        )
    }
}

/// A TIFF with a page for each of some images, for the file at `path`. They are of 8 or 16 bits of grey, or else become RGB.
pub fn tiff_of_pages(
    path: &Path,
    pages: impl Iterator<Item = Result<DynamicImage, Error>>,
) -> Result<Vec<u8>, Error> {
    let (mut bytes, fault) = (Cursor::new(Vec::new()), |error| Error::invalid(path, error));
    let mut file = TiffEncoder::new(&mut bytes).map_err(fault)?.with_compression(Compression::Lzw);
    for page in pages {
        let page = page?;
        match &page {
            DynamicImage::ImageLuma8(grey) => {
                file.write_image::<Gray8>(page.width(), page.height(), grey)
            }
            DynamicImage::ImageLuma16(grey) => {
                file.write_image::<Gray16>(page.width(), page.height(), grey)
            }
            _ => file.write_image::<RGB8>(page.width(), page.height(), &page.to_rgb8()),
        }
        .map_err(fault)?;
    }
    Ok(bytes.into_inner())
}
