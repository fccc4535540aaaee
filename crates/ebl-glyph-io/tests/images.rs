//! Image files of the less usual kinds.

use std::fs::{self, File};

use ebl_glyph_io::Images;
use ebl_image::read_image;
use image::{DynamicImage, GrayImage, ImageFormat, Luma};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

fn stripes(period: u32) -> GrayImage {
    GrayImage::from_fn(16, 12, |x, _| Luma([255 * u8::from(x % period == 0)]))
}

#[test]
fn a_folder_gives_every_image_and_page_and_counts_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut pages = TiffEncoder::new(File::create(path("a.TIF")).unwrap()).unwrap();
    for period in [2, 3, 4] {
        pages.write_image::<colortype::Gray8>(16, 12, &stripes(period)).unwrap();
    }
    let colour = DynamicImage::from(stripes(5)).into_rgb8();
    colour.save(path("b.gif")).unwrap();
    colour.save(path("c.webp")).unwrap();
    colour.save_with_format(path("d.jfif"), ImageFormat::Jpeg).unwrap();
    fs::write(path("e.pdf"), "%PDF").unwrap();

    let images = Images::unlabelled(&[folder.path().to_owned()], |error| panic!("{error}"));
    assert_eq!(images.len(), 6);
    for (index, period) in [2, 3, 4, 5, 5].into_iter().enumerate() {
        assert_eq!(images.image(index).unwrap().into_luma8(), stripes(period));
    }
    assert!(images.name(2).ends_with("a.TIF#3") && images.image(5).is_ok());
    assert_eq!(images.warnings(), [ebl_files::Warning::PassedOver(vec![path("e.pdf")]).into()]);
}

#[test]
fn a_tiff_that_cannot_be_read_says_how_to_save_it() {
    for (tag, value, kind) in
        [(Tag::PhotometricInterpretation, 3_u16, "palette"), (Tag::Compression, 3, "Group 3")]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut encoder = TiffEncoder::new(file.as_file()).unwrap();
        let mut page = encoder.new_image::<colortype::Gray8>(16, 12).unwrap();
        page.encoder().write_tag(tag, value).unwrap();
        page.write_data(&stripes(2)).unwrap();
        let message = read_image(file.path()).unwrap_err().to_string();
        assert!(message.contains(kind) && message.contains("save it as PNG"), "{message}");
    }
}
