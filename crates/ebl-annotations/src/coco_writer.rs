//! Masks as COCO's JSON, exact to the pixel.

use image::imageops::crop_imm;
use image::{ImageBuffer, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};
use serde_json::json;

use crate::area::Area;
use crate::coco::Segmentation;
use crate::drawing::checksum;

type Pieces = ImageBuffer<Luma<u32>, Vec<u32>>;

/// One connected piece of one label.
#[derive(Debug)]
struct Piece {
    label: usize,
    segmentation: Segmentation,
    area: u64,
    /// Left, top, width and height.
    bounds: [i64; 4],
}

/// One photo's mask as COCO holds it: a polygon along the pixels' edges for each piece, or run lengths for
/// a piece with holes.
#[derive(Debug)]
pub struct CocoPhoto {
    path: String,
    size: (u32, u32),
    pieces: Vec<Piece>,
}

impl CocoPhoto {
    /// `path` leads from the file's folder to the photo.
    pub fn new(
        path: String,
        (width, height): (u32, u32),
        label_at: impl Fn(u32, u32) -> Option<usize>,
    ) -> Self {
        // imageproc's labelling panics on nearly as many pieces as pixels, so the image gets an empty row more.
        let value = |x, y| label_at(x, y).map_or(0, |label| label as u16 + 1);
        let labels = ImageBuffer::from_fn(width, height + 1, |x, y| {
            Luma([if y < height { value(x, y) } else { 0 }])
        });
        let pieces = connected_components(&labels, Connectivity::Four, Luma([0]));
        let pieces = crop_imm(&pieces, 0, 0, width, height).to_image();
        let mut found = std::collections::BTreeMap::<u32, (_, u64)>::new();
        for (x, y, &Luma([piece])) in pieces.enumerate_pixels().filter(|pixel| pixel.2[0] > 0) {
            found.entry(piece).or_insert(((x, y), 0)).1 += 1;
        }
        let piece = |(piece, (first, area)): (u32, ((u32, u32), u64))| {
            let corners = border(&pieces, first);
            let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
            let [[left, right], [top, bottom]] = [0, 1]
                .map(|axis| [along(axis).min(), along(axis).max()].map(Option::unwrap_or_default));
            let corners = Vec::from_iter(corners.iter().map(|corner| corner.map(|at| at as f64)));
            let segmentation = match Area::new(&corners).size() == area {
                true => Segmentation::Polygons(vec![corners.concat()]),
                false => Segmentation::Runs {
                    size: [height, width],
                    counts: runs(&pieces, piece, left as u32..right as u32),
                },
            };
            Piece {
                label: usize::from(labels[first][0]) - 1,
                segmentation,
                area,
                bounds: [left, top, right - left, bottom - top],
            }
        };
        Self { path, size: (width, height), pieces: found.into_iter().map(piece).collect() }
    }
}

/// The corners round the piece whose first pixel this is, found by keeping it on the right.
fn border(pieces: &Pieces, first: (u32, u32)) -> Vec<[i64; 2]> {
    let start = [first.0, first.1].map(i64::from);
    let (mut at, mut heading, mut corners) = (start, [1, 0], vec![start]);
    loop {
        at = [at[0] + heading[0], at[1] + heading[1]];
        if at == start {
            return corners;
        }
        let [right, left] = [[-heading[1], heading[0]], [heading[1], -heading[0]]];
        let is_inside = |side: [i64; 2]| {
            let [x, y] = [0, 1].map(|axis| at[axis] + (heading[axis] + side[axis] - 1) / 2);
            pieces.get_pixel_checked(x as u32, y as u32) == Some(&pieces[first])
        };
        if !is_inside(right) || is_inside(left) {
            heading = if is_inside(right) { left } else { right };
            corners.push(at);
        }
    }
}

/// The lengths of the runs that are off and on in turn, down the columns.
fn runs(pieces: &Pieces, piece: u32, columns: std::ops::Range<u32>) -> Vec<u64> {
    let (height, mut counts) =
        (pieces.height(), vec![u64::from(columns.start) * u64::from(pieces.height())]);
    let mut add = |is_on: bool, count: u64| match counts.len().is_multiple_of(2) == is_on {
        true => counts.last_mut().into_iter().for_each(|last| *last += count),
        false => counts.extend((count > 0).then_some(count)),
    };
    columns.clone().for_each(|x| (0..height).for_each(|y| add(pieces[(x, y)][0] == piece, 1)));
    add(false, u64::from(pieces.width() - columns.end) * u64::from(height));
    counts
}

/// The file of some photos, given each label's name and colour.
pub fn to_coco(photos: &[CocoPhoto], legend: &[(String, [u8; 3])]) -> String {
    let (mut images, mut annotations) = (Vec::new(), Vec::new());
    for (image, CocoPhoto { path, size, pieces }) in (1..).zip(photos) {
        let mark = checksum(&Vec::from_iter(
            pieces.iter().map(|piece| (&legend[piece.label].0, &piece.segmentation)),
        ));
        images.push(json!({ "id": image, "file_name": path, "width": size.0, "height": size.1, "ebl_checksum": mark }));
        for Piece { label, segmentation, area, bounds } in pieces {
            annotations.push(json!({
                "id": annotations.len() + 1, "image_id": image, "category_id": label + 1, "area": area, "bbox": bounds,
                "iscrowd": u8::from(matches!(segmentation, Segmentation::Runs { .. })), "segmentation": segmentation,
            }));
        }
    }
    let category = |(id, (name, colour)): (u32, &(String, [u8; 3]))| json!({ "id": id, "name": name, "supercategory": "", "color": colour });
    let categories = Vec::from_iter((1..).zip(legend).map(category));
    json!({ "info": {}, "images": images, "annotations": annotations, "categories": categories })
        .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mask_of_four_by_three_pixels_comes_back_as_it_went() {
        let legend = ["a", "b"].map(|name| (name.to_owned(), [0; 3]));
        for bits in 0..1 << 12 {
            let label = |x: u32, y: u32| Some(bits >> (4 * y + x) & 1);
            let text = to_coco(&[CocoPhoto::new("p.png".into(), (4, 3), label)], &legend);
            let drawing = crate::coco::read(&text, &mut crate::Legend::new()).unwrap().remove(0);
            let painted = drawing.painted((4, 3), |name| Some(usize::from(name == "b")));
            assert!(drawing.is_uncorrected);
            assert!(
                painted
                    .enumerate_pixels()
                    .all(|(x, y, value)| Some(usize::from(value[0]) - 1) == label(x, y)),
                "{text}"
            );
        }
    }
}
