//! Print that is cut at its own box keeps every stem.

use image::{GrayImage, Luma};
use imageproc::filter::gaussian_blur_f32;

#[test]
fn a_stem_beside_the_edge_is_no_border() {
    for (stems, stem, height) in [(2, 4, 20), (2, 5, 22), (3, 4, 21), (2, 6, 30)] {
        let width = (2 * stems - 1) * stem;
        let letter = GrayImage::from_fn(width + 2, height + 2, |x, y| {
            let is_inside = (1..=width).contains(&x) && (1..=height).contains(&y);
            Luma([if is_inside && ((x - 1) / stem % 2 == 0 || y < 4) { 70 } else { 215 }])
        });
        let found = ebl_ink::find(&gaussian_blur_f32(&letter, 1.0).into(), 96).unwrap();
        let row = Vec::from_iter(
            (0..found.ink.ink.width()).map(|x| found.ink.ink[(x, height / 2)][0] > 127),
        );
        let runs = row.chunk_by(|a, b| a == b).filter(|run| run[0]).count();
        assert_eq!((runs, found.doubt.is_none()), (stems as usize, true), "{stems} of {stem}");
    }
}

#[test]
fn the_sliver_of_a_neighbour_is_left_out_unless_the_crop_has_no_margin() {
    for (margin, width) in [(1, 7), (0, 16)] {
        let crop = GrayImage::from_fn(16, 36, |x, y| {
            let is_stem = (2..7).contains(&x) && (margin..36 - margin).contains(&y);
            Luma([if is_stem || (x >= 14 && (12..28).contains(&y)) { 60 } else { 215 }])
        });
        assert!(
            ebl_ink::find(&crop.into(), 96).unwrap().ink.ink.width().abs_diff(width) <= 1,
            "{margin}"
        );
    }
}
