//! A mask as polygons that a person can correct.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use image::GrayImage;
use imageproc::contours::{BorderType, Contour, find_contours};
use imageproc::geometry::{approximate_polygon_dp, contour_area};

/// An outline may stray this share of the photo's longer side.
const TOLERANCE: f64 = 0.003;

/// One piece of one label.
pub(crate) struct Outline {
    pub(crate) label: usize,
    pub(crate) corners: Vec<[i32; 2]>,
    pub(crate) area: u64,
}

/// The outer border of each piece of each label. They have no holes: the largest comes first, and
/// what lies inside it is drawn over it.
pub(crate) fn outlines(
    (width, height): (u32, u32),
    label_at: impl Fn(u32, u32) -> Option<usize>,
) -> Vec<Outline> {
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mut all = Vec::new();
    let tolerance = (TOLERANCE * f64::from(width.max(height))).max(0.5);
    for label in BTreeSet::from_iter(pixels.filter_map(|(x, y)| label_at(x, y))) {
        // Borders are only found within a margin.
        let is_on = |x: u32, y: u32| label_at(x.wrapping_sub(1), y.wrapping_sub(1)) == Some(label);
        let pixels =
            GrayImage::from_fn(width + 2, height + 2, |x, y| [u8::from(is_on(x, y))].into());
        let outline = |Contour { points, .. }: Contour<i32>| {
            let (first, second) = points.split_at(points.len() / 2);
            let halves = [first, second]
                .into_iter()
                .flat_map(|half| approximate_polygon_dp(half, tolerance, false));
            Outline {
                label,
                corners: halves.map(|point| [point.x - 1, point.y - 1]).collect(),
                area: contour_area(&points) as u64,
            }
        };
        let is_piece = |contour: &Contour<i32>| {
            contour.border_type == BorderType::Outer
                && contour_area(&contour.points) > 4.0 * tolerance * tolerance
        };
        all.extend(find_contours(&pixels).into_iter().filter(is_piece).map(outline));
    }
    all.sort_by_key(|outline| Reverse(outline.area));
    all
}
