//! The samples of a TIFF's pages, as they are stored.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use ebl_files::{Error, limits};
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use crate::indices::Indices;
use crate::raster::Samples;
use crate::{Raster, SampleType, check_pixels, geotiff};

/// A file with some of its bytes replaced.
pub(crate) struct Patched {
    file: BufReader<File>,
    patches: Vec<(u64, u8)>,
    place: u64,
}

impl Read for Patched {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(bytes)?;
        for &(place, byte) in self
            .patches
            .iter()
            .filter(|patch| (self.place..self.place + count as u64).contains(&patch.0))
        {
            bytes[(place - self.place) as usize] = byte;
        }
        self.place += count as u64;
        Ok(count)
    }
}

impl Seek for Patched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to).inspect(|&place| self.place = place)
    }
}

/// Hides that a page has colours or a palette, for the decoder would otherwise drop further bands or refuse it.
const AS_GREY: (Tag, u32) = (Tag::PhotometricInterpretation, 1);

/// A decoder at one page, which is told other values for some of its first tags.
fn open(path: &Path, page: u64, told: &[(Tag, u32)]) -> TiffResult<Decoder<Patched>> {
    let (mut file, mut header) = (BufReader::new(File::open(path)?), [0; 4]);
    file.read_exact(&mut header)?;
    let (is_big_endian, word) = (header[0] == b'M', if header[2..].contains(&43) { 8 } else { 4 });
    let bytes = |number: u64, length: usize| {
        Vec::from_iter(
            (0..length)
                .map(|at| (number >> (8 * if is_big_endian { length - 1 - at } else { at })) as u8),
        )
    };
    let mut patches = Vec::from_iter((word as u64..).zip(bytes(page, word)));
    let (count, mut entry) = (if word == 8 { 8 } else { 2 }, vec![0; 4 + 2 * word]);
    file.seek(SeekFrom::Start(page + count))?;
    for start in (page + count..).step_by(entry.len()).take(12) {
        let is_read = file.read_exact(&mut entry).is_ok();
        if let Some(&(_, value)) =
            told.iter().find(|told| is_read && entry[..2] == bytes(told.0.to_u16().into(), 2))
        {
            // One LONG, in place of whatever is there.
            patches.extend(
                (start + 2..).zip([bytes(4, 2), bytes(1, word), bytes(value.into(), 4)].concat()),
            );
        }
    }
    file.rewind()?;
    Ok(Decoder::new(Patched { file, patches, place: 0 })?.with_limits(ceiling()))
}

fn ceiling() -> Limits {
    let mut ceiling = Limits::default();
    (ceiling.decoding_buffer_size, ceiling.intermediate_buffer_size) =
        (limits::DATA_BYTES as usize, limits::DATA_BYTES as usize);
    ceiling.ifd_value_size = limits::DOCUMENT_BYTES as usize;
    ceiling
}

fn first(decoder: &mut Decoder<Patched>, tag: Tag, usual: u16) -> u16 {
    decoder
        .find_tag_unsigned_vec(tag)
        .ok()
        .flatten()
        .and_then(|all| all.first().copied())
        .unwrap_or(usual)
}

/// Whether a page is an ordinary picture, with its own colours, opacity or orientation, and not measurements.
pub(crate) fn is_picture(path: &Path, page: u64) -> bool {
    let Ok(decoder) = &mut open(path, page, &[]) else { return true };
    let [colours, compression, orientation, bits] =
        [Tag::PhotometricInterpretation, Tag::Compression, Tag::Orientation, Tag::BitsPerSample]
            .map(|tag| first(decoder, tag, 1));
    let has_alpha = [1, 2].contains(&first(decoder, Tag::ExtraSamples, 0));
    !(1..=2).contains(&colours)
        || bits < 8
        || orientation != 1
        || [6, 7].contains(&compression)
        || (has_alpha && geotiff::georeference(decoder).is_none())
}

fn unreadable(path: &Path) -> impl Fn(TiffError) -> Error {
    move |error| Error::invalid(path, format!("the TIFF cannot be read: {error}"))
}

/// The size of a page, and its samples by plane; each plane has one band or all of them.
fn page(path: &Path, start: u64) -> Result<((u32, u32), DecodingResult), Error> {
    let decoder = &mut open(path, start, &[AS_GREY]).map_err(unreadable(path))?;
    let size @ (width, height) = decoder.dimensions().map_err(unreadable(path))?;
    check_pixels(path, width, height)?;
    let [bits, bands, planes] =
        [Tag::BitsPerSample, Tag::SamplesPerPixel, Tag::PlanarConfiguration]
            .map(|tag| first(decoder, tag, 1));
    let (is_tiled, mut samples) =
        (decoder.get_chunk_type() == ChunkType::Tile, DecodingResult::U8(Vec::new()));
    match bits {
        8 | 16 | 32 | 64 if is_tiled && planes == 2 => {
            planes_of_tiles(decoder, bands.into(), &mut samples)
        }
        8 | 16 | 32 | 64 => decoder.read_image_to_buffer(&mut samples).map(drop),
        9..16 if bands == 1 && !is_tiled => unpacked(path, start, width, bits.into())
            .map(|words| samples = DecodingResult::U16(words)),
        _ => {
            let cause = format!(
                "a TIFF whose samples are packed in {bits} bits in this way cannot be read"
            );
            return Err(Error::invalid(path, cause).with_hint("save it with 8 or 16 bits a sample"));
        }
    }
    .map_err(unreadable(path))?;
    Ok((size, samples))
}

/// The decoder's own way panics at the lower edge of every plane but the first.
fn planes_of_tiles(
    decoder: &mut Decoder<Patched>,
    bands: u32,
    samples: &mut DecodingResult,
) -> TiffResult<()> {
    let ((width, height), (tile_width, tile_height)) =
        (decoder.dimensions()?, decoder.chunk_dimensions());
    samples.resize_to(&decoder.image_buffer_layout()?, &ceiling())?;
    let (mut buffer, across, down) =
        (samples.as_buffer(0), width.div_ceil(tile_width), height.div_ceil(tile_height));
    let pitch = buffer.byte_len() / (bands * height) as usize;
    for index in 0..across * down * bands {
        let (mut tile, (columns, _)) =
            (decoder.read_chunk(index)?, decoder.chunk_data_dimensions(index));
        let (top, depth) = (index / across % down * tile_height, pitch / width as usize);
        let rows = buffer
            .as_bytes_mut()
            .chunks_mut(pitch)
            .skip((index / (across * down) * height + top) as usize);
        for (row, own) in rows
            .zip(tile.as_buffer(0).as_bytes().chunks(columns as usize * depth))
            .take((height - top) as usize)
        {
            row[(index % across * tile_width) as usize * depth..]
                .iter_mut()
                .zip(own)
                .for_each(|(byte, own)| *byte = *own);
        }
    }
    Ok(())
}

/// Samples of 9 to 15 bits, which the decoder is told are rows of bytes.
fn unpacked(path: &Path, start: u64, width: u32, bits: u32) -> TiffResult<Vec<u16>> {
    let pitch = (width * bits).div_ceil(8);
    let mut bytes =
        open(path, start, &[AS_GREY, (Tag::BitsPerSample, 8), (Tag::ImageWidth, pitch)])?
            .read_image()?;
    let sample = |row: &[u8], bit: u32| {
        let three = (0..3).fold(0, |three, at| {
            three << 8 | u32::from(row.get((bit / 8 + at) as usize).copied().unwrap_or(0))
        });
        (three >> (24 - bits - bit % 8) & ((1 << bits) - 1)) as u16
    };
    Ok(bytes
        .as_buffer(0)
        .as_bytes()
        .chunks(pitch as usize)
        .flat_map(|row| (0..width).map(move |x| sample(row, x * bits)))
        .collect())
}

fn converted(samples: DecodingResult) -> (Samples, SampleType) {
    macro_rules! floats {
        ($samples:expr) => {
            Samples::Floats($samples.into_iter().map(|sample| sample as f32).collect())
        };
    }
    match samples {
        DecodingResult::U8(bytes) => (Samples::Bytes(bytes), SampleType::Byte),
        DecodingResult::U16(words) => (Samples::Words(words), SampleType::Whole),
        DecodingResult::F32(floats) => (Samples::Floats(floats), SampleType::Float),
        DecodingResult::F16(halves) => {
            (Samples::Floats(halves.into_iter().map(f32::from).collect()), SampleType::Float)
        }
        DecodingResult::F64(all) => (floats!(all), SampleType::Float),
        DecodingResult::U32(all) => (floats!(all), SampleType::Whole),
        DecodingResult::U64(all) => (floats!(all), SampleType::Whole),
        DecodingResult::I8(all) => (floats!(all), SampleType::Whole),
        DecodingResult::I16(all) => (floats!(all), SampleType::Whole),
        DecodingResult::I32(all) => (floats!(all), SampleType::Whole),
        DecodingResult::I64(all) => (floats!(all), SampleType::Whole),
    }
}

/// How the samples of all the pages lie, one page after another.
struct Layout {
    pixels: usize,
    /// The bands that lie side by side, and those that are kept, of how many.
    run: usize,
    kept: usize,
    bands: usize,
    nodata: Option<f32>,
}

impl Layout {
    /// The kept bands side by side, and which pixels have no data or no opacity.
    fn arranged<T: Copy + Into<f32>>(&self, samples: Vec<T>) -> (Vec<T>, Vec<bool>) {
        let at = |pixel: usize, band: usize| {
            samples[(band / self.run * self.pixels + pixel) * self.run + band % self.run]
        };
        let is_missing = |pixel: usize| {
            (0..self.kept).all(|band| Some(at(pixel, band).into()) == self.nodata)
                || (self.kept < self.bands && at(pixel, self.kept).into() == 0.0)
        };
        let may_lack = self.nodata.is_some() || self.kept < self.bands;
        let missing = Vec::from_iter((0..self.pixels * usize::from(may_lack)).map(is_missing));
        if self.run == self.kept && self.kept == self.bands {
            return (samples, missing);
        }
        (
            (0..self.pixels * self.kept)
                .map(|sample| at(sample / self.kept, sample % self.kept))
                .collect(),
            missing,
        )
    }
}

/// The pages as the bands of one image.
pub(crate) fn read(path: &Path, pages: &[u64]) -> Result<Raster, Error> {
    let decoder = &mut open(path, pages[0], &[AS_GREY]).map_err(unreadable(path))?;
    let each = usize::from(first(decoder, Tag::SamplesPerPixel, 1));
    let bands = each * pages.len();
    if bands > Raster::MAX_BANDS {
        return Err(Error::too_large(
            path,
            format!("an image of {bands} bands"),
            Raster::MAX_BANDS.to_string(),
        ));
    }
    let (size, samples) = page(path, pages[0])?;
    let ((mut samples, kind), pixels) = (converted(samples), size.0 as usize * size.1 as usize);
    let differ = || Error::invalid(path, "its bands differ in size or depth");
    for &later in &pages[1..] {
        let (own, more) = page(path, later)?;
        match (&mut samples, converted(more).0) {
            (Samples::Bytes(all), Samples::Bytes(more)) if own == size => all.extend(more),
            (Samples::Words(all), Samples::Words(more)) if own == size => all.extend(more),
            (Samples::Floats(all), Samples::Floats(more)) if own == size => all.extend(more),
            _ => return Err(differ()),
        }
    }
    let extra =
        decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).ok().flatten().unwrap_or_default();
    let kept =
        bands - usize::from(bands > 1 && extra.last().is_some_and(|kind| [1, 2].contains(kind)));
    let run = if first(decoder, Tag::PlanarConfiguration, 1) == 2 { 1 } else { each };
    let layout = Layout { pixels, run, kept, bands, nodata: geotiff::nodata(decoder) };
    let (samples, missing) = match samples {
        Samples::Bytes(all) if all.len() == pixels * bands => {
            let (bytes, missing) = layout.arranged(all);
            match kept {
                3 => (
                    Samples::Picture(
                        image::RgbImage::from_raw(size.0, size.1, bytes).ok_or_else(differ)?,
                    ),
                    missing,
                ),
                _ => (Samples::Bytes(bytes), missing),
            }
        }
        Samples::Words(all) if all.len() == pixels * bands => {
            let (words, missing) = layout.arranged(all);
            (Samples::Words(words), missing)
        }
        Samples::Floats(all) if all.len() == pixels * bands => {
            let (floats, missing) = layout.arranged(all);
            (Samples::Floats(floats), missing)
        }
        _ => return Err(differ()),
    };
    let mut raster = Raster {
        georeference: geotiff::georeference(decoder),
        ..Raster::new(size, kept, samples, kind)
    };
    if missing.contains(&true) {
        raster.missing.resize(pixels, false);
        raster.missing.iter_mut().zip(missing).for_each(|(own, missing)| *own |= missing);
    }
    Ok(raster)
}

/// A page's numbers, with the largest for no data and for what is no whole number of 16 bits. `None` if it holds colours, or single bits.
pub(crate) fn indices(path: &Path, page: u64) -> Result<Option<Indices>, Error> {
    let decoder = &mut open(path, page, &[AS_GREY]).map_err(unreadable(path))?;
    if first(decoder, Tag::SamplesPerPixel, 1) > 1 {
        return Ok(None);
    }
    if first(decoder, Tag::BitsPerSample, 1) == 1 {
        let bits = crate::read_page(path, page)?.into_luma8();
        return Ok(Indices::from_raw(
            bits.width(),
            bits.height(),
            bits.iter().map(|&level| u16::from(level > 0)).collect(),
        ));
    }
    let raster = read(path, &[page])?;
    let (mut indices, mut row) =
        (Indices::new(raster.size.0, raster.size.1), vec![0.0; raster.size.0 as usize]);
    for (y, indices) in indices.chunks_mut(row.len().max(1)).enumerate() {
        raster.read(0, [0, y], &mut row);
        indices.iter_mut().zip(&row).for_each(|(index, &value)| {
            *index = if f32::from(value as u16) == value { value as u16 } else { u16::MAX }
        });
    }
    Ok(Some(indices))
}
