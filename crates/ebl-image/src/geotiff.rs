//! GeoTIFF's tags, read from an image and written to its mask.

use std::io::{Cursor, Read, Seek};
use std::path::Path;

use ebl_files::Error;
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::encoder::colortype::{ColorType, Gray8, Gray16, RGB8};
use tiff::encoder::{Compression, TiffEncoder, TiffValue};
use tiff::tags::Tag;

use crate::Georeference;

/// The pixel scale, the tie points, the transformation, and the numbers that the keys refer to.
const NUMBERS: [u16; 4] = [33550, 33922, 34264, 34736];

pub(crate) fn georeference(decoder: &mut Decoder<impl Read + Seek>) -> Option<Georeference> {
    let numbers =
        |tag: u16| Some((tag, decoder.get_tag_f64_vec(Tag::from_u16_exhaustive(tag)).ok()?));
    let numbers = Vec::from_iter(NUMBERS.into_iter().filter_map(numbers));
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    (!numbers.is_empty()).then(|| Georeference {
        numbers,
        keys,
        text: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).ok(),
    })
}

pub(crate) fn nodata(decoder: &mut Decoder<impl Read + Seek>) -> Option<f32> {
    decoder.get_tag_ascii_string(Tag::GdalNodata).ok()?.trim().parse().ok()
}

impl Georeference {
    /// The bytes of a GeoTIFF that lies here, for the file at `path`. `nodata` is the value of the pixels that have none.
    pub fn tiff_of(
        &self,
        path: &Path,
        image: &image::DynamicImage,
        nodata: Option<u32>,
    ) -> Result<Vec<u8>, Error> {
        let size = [image.width(), image.height()];
        match (image.as_luma8(), image.as_luma16()) {
            (Some(bytes), _) => self.encoded::<Gray8>(size, bytes, nodata),
            (_, Some(words)) => self.encoded::<Gray16>(size, words, nodata),
            _ => self.encoded::<RGB8>(size, &image.to_rgb8(), nodata),
        }
        .map_err(|error| Error::invalid(path, error))
    }

    fn encoded<C: ColorType>(
        &self,
        [width, height]: [u32; 2],
        samples: &[C::Inner],
        nodata: Option<u32>,
    ) -> TiffResult<Vec<u8>>
    where
        [C::Inner]: TiffValue,
    {
        let mut bytes = Cursor::new(Vec::new());
        let mut file = TiffEncoder::new(&mut bytes)?.with_compression(Compression::Lzw);
        let mut image = file.new_image::<C>(width, height)?;
        let tags = image.encoder();
        for (tag, numbers) in &self.numbers {
            tags.write_tag(Tag::from_u16_exhaustive(*tag), numbers.as_slice())?;
        }
        (!self.keys.is_empty())
            .then(|| tags.write_tag(Tag::GeoKeyDirectoryTag, self.keys.as_slice()))
            .transpose()?;
        self.text
            .as_deref()
            .map(|text| tags.write_tag(Tag::GeoAsciiParamsTag, text))
            .transpose()?;
        nodata
            .map(|value| tags.write_tag(Tag::GdalNodata, value.to_string().as_str()))
            .transpose()?;
        image.write_data(samples)?;
        Ok(bytes.into_inner())
    }
}
