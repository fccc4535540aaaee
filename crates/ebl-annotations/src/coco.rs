//! COCO's JSON, one file for all photos: polygons and run lengths.

use std::cmp::Reverse;
use std::collections::HashMap;

use ebl_files::names::stem_of;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Outline;
use crate::drawing::{Drawing, Legend, Shape, parse_colour, tidy};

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
    width: Option<u32>,
    height: Option<u32>,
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

#[derive(Deserialize)]
#[serde(untagged, expecting = "a segmentation of polygons or of run lengths")]
enum Segmentation {
    Polygons(Vec<Vec<f64>>),
    Runs { size: [u32; 2], counts: Vec<u64> },
    Packed { size: [u32; 2], counts: String },
}

pub(crate) fn read(text: &str, legend: &mut Legend) -> Result<Vec<(String, Drawing)>, String> {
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
    let empty = |image: &Image| {
        (
            stem_of(&image.file_name),
            Drawing { size: image.width.zip(image.height), shapes: Vec::new() },
        )
    };
    let mut drawings = Vec::from_iter(file.images.iter().map(empty));
    for (number, Item { image_id, category_id, segmentation }) in (1..).zip(&file.annotations) {
        let fault = |cause: String| format!("annotation {number}: {cause}");
        let place: usize =
            *places.get(image_id).ok_or_else(|| fault(format!("there is no image {image_id}")))?;
        let name = names
            .get(category_id)
            .ok_or_else(|| fault(format!("there is no category {category_id}")))?;
        let shapes = segmentation.as_ref().map(shapes).transpose().map_err(fault)?;
        drawings[place]
            .1
            .shapes
            .extend(shapes.into_iter().flatten().map(|shape| (name.clone(), shape)));
    }
    if !file.annotations.is_empty() && drawings.iter().all(|(_, drawing)| drawing.shapes.is_empty())
    {
        return Err("its annotations are boxes alone, without a segmentation".to_owned());
    }
    // COCO has no order, and a small thing usually lies in front of a large one.
    drawings.iter_mut().for_each(|(_, drawing)| {
        drawing.shapes.sort_by_cached_key(|(_, shape)| Reverse(shape.area()))
    });
    Ok(drawings)
}

fn shapes(segmentation: &Segmentation) -> Result<Vec<Shape>, String> {
    let (size, counts) = match segmentation {
        Segmentation::Polygons(all) => {
            return all.iter().map(|flat| Shape::polygon(flat.as_chunks().0)).collect();
        }
        Segmentation::Runs { size, counts } => (size, Some(counts.clone())),
        Segmentation::Packed { size, counts } => (size, unpacked(counts)),
    };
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

/// Gathers the photos of one file.
#[derive(Default)]
pub struct CocoWriter {
    images: Vec<Value>,
    annotations: Vec<Value>,
}

impl CocoWriter {
    /// Adds a photo by its path, with its size.
    pub fn add(&mut self, photo: &str, (width, height): (u32, u32), outlines: &[Outline]) {
        let image = self.images.len() + 1;
        self.images
            .push(json!({ "id": image, "file_name": photo, "width": width, "height": height }));
        for Outline { label, corners, area } in outlines {
            let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
            let [[left, right], [top, bottom]] = [0, 1]
                .map(|axis| [along(axis).min(), along(axis).max()].map(Option::unwrap_or_default));
            self.annotations.push(json!({
                "id": self.annotations.len() + 1, "image_id": image, "category_id": label + 1, "iscrowd": 0, "area": area,
                "segmentation": [corners.as_flattened()], "bbox": [left, top, right - left, bottom - top],
            }));
        }
    }

    /// The file, given each label's name and colour, if a photo was added.
    pub fn text(&self, legend: &[(String, [u8; 3])]) -> Option<String> {
        let categories = Vec::from_iter((1..).zip(legend).map(|(id, (name, colour))| json!({ "id": id, "name": name, "supercategory": "", "color": colour })));
        (!self.images.is_empty()).then(|| json!({ "info": {}, "images": self.images, "annotations": self.annotations, "categories": categories }).to_string())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn packed_runs_are_those_of_pycocotools() {
        assert_eq!(super::unpacked("3X1le0jNYZOoV1L"), Some(vec![3, 40, 700, 2, 5, 1249, 1]));
    }
}
