//! COCO's JSON, one file for all photos: polygons and run lengths.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::drawing::{Drawing, Legend, Shape, checksum, parse_colour, size_of, tidy};

#[derive(Deserialize)]
struct File {
    images: Vec<Image>,
    annotations: Vec<Item>,
    categories: Vec<Category>,
}

#[derive(Deserialize)]
struct Image {
    id: Value,
    file_name: String,
    width: Option<f64>,
    height: Option<f64>,
    ebl_checksum: Option<String>,
}

#[derive(Deserialize)]
struct Category {
    id: Value,
    name: String,
    #[serde(default)]
    color: Value,
}

#[derive(Deserialize)]
struct Item {
    image_id: Value,
    category_id: Value,
    segmentation: Option<Segmentation>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "a segmentation of polygons or of run lengths")]
pub(crate) enum Segmentation {
    Polygons(Vec<Vec<f64>>),
    Runs { size: [u32; 2], counts: Vec<u64> },
    Packed { size: [u32; 2], counts: String },
}

pub(crate) fn read(text: &str, legend: &mut Legend) -> Result<Vec<Drawing>, String> {
    let file: File = serde_json::from_str(text)
        .map_err(|error| format!("this is not COCO JSON with segmentations: {error}"))?;
    let names = HashMap::<_, _>::from_iter(
        file.categories.iter().map(|category| (&category.id, tidy(&category.name))),
    );
    for Category { name, color, .. } in &file.categories {
        legend.insert(
            tidy(name),
            color.as_str().and_then(parse_colour).or_else(|| <[u8; 3]>::deserialize(color).ok()),
        );
    }
    let places = HashMap::<_, _>::from_iter(file.images.iter().map(|image| &image.id).zip(0..));
    let empty = |image: &Image| Drawing {
        size: size_of(image.width, image.height),
        photo: image.file_name.clone(),
        ..Drawing::default()
    };
    let mut drawings = Vec::from_iter(file.images.iter().map(|image| (empty(image), Vec::new())));
    for (number, Item { image_id, category_id, segmentation }) in (1..).zip(&file.annotations) {
        let fault = |cause: String| format!("annotation {number}: {cause}");
        let place: usize =
            *places.get(image_id).ok_or_else(|| fault(format!("there is no image {image_id}")))?;
        let name = names
            .get(category_id)
            .ok_or_else(|| fault(format!("there is no category {category_id}")))?;
        let (drawing, given) = &mut drawings[place];
        let shapes = segmentation
            .as_ref()
            .map(|found| shapes(found, &mut drawing.size))
            .transpose()
            .map_err(fault)?
            .unwrap_or_default();
        if shapes.is_empty() {
            drawing.fault.get_or_insert(fault(format!(
                "this {name:?} in {} is a box or points, without a segmentation",
                drawing.photo
            )));
        }
        drawing.shapes.extend(shapes.into_iter().map(|shape| (name.clone(), shape)));
        given.push((name, segmentation));
    }
    let finished = |((mut drawing, given), image): ((Drawing, _), &Image)| {
        // COCO has no order, and a small thing usually lies in front of a large one.
        drawing.shapes.sort_by_cached_key(|(_, shape)| Reverse(shape.size()));
        Drawing { is_uncorrected: image.ebl_checksum == Some(checksum(&given)), ..drawing }
    };
    Ok(drawings.into_iter().zip(&file.images).map(finished).collect())
}

/// Run lengths must have the photo's size, and give it if it is not known.
fn shapes(
    segmentation: &Segmentation,
    photo: &mut Option<(u32, u32)>,
) -> Result<Vec<Shape>, String> {
    let (size, counts) = match segmentation {
        Segmentation::Polygons(all) => {
            return all
                .iter()
                .filter(|flat| !flat.is_empty())
                .map(|flat| Shape::area(flat.as_chunks().0))
                .collect();
        }
        Segmentation::Runs { size, counts } => (size, Some(counts.clone())),
        Segmentation::Packed { size, counts } => (size, unpacked(counts)),
    };
    let (width, height) = *photo.get_or_insert((size[1], size[0]));
    if [height, width] != *size {
        return Err(format!(
            "its run lengths are for {} × {} pixels, and its image has {width} × {height}",
            size[1], size[0]
        ));
    }
    let fills = |counts: &Vec<u64>| {
        counts.iter().map(|&count| u128::from(count)).sum::<u128>()
            == u128::from(size[0]) * u128::from(size[1])
    };
    let counts = counts.filter(fills).ok_or("its run lengths do not fill its size")?;
    Ok(vec![Shape::Runs { corner: [0, 0], length: size[0], is_by_rows: false, counts }])
}

/// Each number is groups of five bits, the lowest first, and from the fourth on is added to the one two before it.
fn unpacked(text: &str) -> Option<Vec<u64>> {
    let (mut counts, mut value, mut shift) = (Vec::<u64>::new(), 0_i64, 0);
    for byte in text.bytes() {
        let group = i64::from(byte.checked_sub(b'0').filter(|_| shift < 55)?);
        value |= (group & 31) << shift;
        shift += 5;
        if group & 32 == 0 {
            let before = if counts.len() > 2 { counts[counts.len() - 2] } else { 0 };
            counts.push(before.checked_add_signed(value - ((group >> 4 & 1) << shift))?);
            (value, shift) = (0, 0);
        }
    }
    Some(counts)
}

#[cfg(test)]
mod tests {
    #[test]
    fn packed_runs_are_those_of_pycocotools() {
        assert_eq!(super::unpacked("3X1le0jNYZOoV1L"), Some(vec![3, 40, 700, 2, 5, 1249, 1]));
    }
}
