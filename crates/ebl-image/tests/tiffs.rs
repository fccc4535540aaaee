//! TIFFs as instruments and their programs save them. In each, a sample is `x + 20 y`, plus 400 for each band and 1,600 for each slice before its own.
#![cfg(feature = "files")]

use std::path::Path;

use ebl_image::{Raster, Scale, Stack};

fn open(name: &str) -> Stack {
    Stack::open(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/tiffs/{name}.tif")),
    )
    .unwrap()
}

fn samples(raster: &Raster, band: usize) -> Vec<f32> {
    let (scale, mut all) = (Scale(vec![[0.0, 1.0]; raster.bands()]), vec![0.0; 360]);
    all.chunks_mut(20)
        .enumerate()
        .for_each(|(y, row)| scale.apply(raster).unwrap().read(band, [0, y], row));
    all
}

#[test]
fn every_layout_gives_the_samples_as_they_were_measured() {
    for (name, slices, bands) in [
        ("packed-12-bits", 1, 1),
        ("signed-big-endian", 1, 1),
        ("bigtiff-doubles", 1, 1),
        ("rgb-and-infrared", 1, 4),
        ("planes-of-tiles", 1, 4),
        ("pages", 2, 1),
        ("imagej", 2, 2),
        ("ome-slices-first", 2, 3),
    ] {
        let stack = open(name);
        assert_eq!(stack.slices(), slices, "{name}");
        for (slice, band) in (0..slices).flat_map(|slice| (0..bands).map(move |band| (slice, band)))
        {
            let raster = stack.read(slice).unwrap();
            assert_eq!((raster.size(), raster.bands()), ((20, 18), bands), "{name}");
            let expected =
                Vec::from_iter((0..360).map(|pixel| (pixel + 400 * band + 1600 * slice) as f32));
            assert_eq!(samples(&raster, band), expected, "{name}");
        }
    }
}

#[test]
fn nodata_and_nan_are_gaps_and_a_mask_keeps_the_georeference() {
    let raster = open("geotiff").read(0).unwrap();
    let gaps = samples(&raster, 0).into_iter().enumerate().filter(|pixel| pixel.1.is_nan());
    assert_eq!(Vec::from_iter(gaps.map(|pixel| pixel.0)), [3, 21]);
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mask.tif");
    let mask = image::GrayImage::from_fn(20, 18, |x, _| [x as u8].into()).into();
    std::fs::write(&file, raster.georeference().unwrap().tiff_of(&file, &mask, Some(7)).unwrap())
        .unwrap();
    let written = Stack::open(&file).unwrap();
    assert_eq!(written.read(0).unwrap().georeference(), raster.georeference());
    assert_eq!(written.indices(0).unwrap().unwrap().as_raw()[6..9], [6, u16::MAX, 8]);
}

#[test]
fn a_learnt_scale_gives_a_sample_the_same_shade_in_every_image() {
    let [dim, bright] = [0, 1].map(|slice| open("pages").read(slice).unwrap());
    let scale = Scale::of(&[dim.clone(), bright.clone()]);
    assert_eq!(scale, Scale(vec![[0.0, 1959.0]]));
    assert_eq!(
        [&dim, &bright].map(|raster| scale.apply(raster).unwrap().picture()[(19, 17)][0]),
        [47, 255]
    );
    assert!(
        scale.apply(&open("imagej").read(0).unwrap()).unwrap_err().to_string().contains("2 bands")
    );
}
