//! LabelMe's JSON, one file for each photo.

use base64::Engine;
use serde::Deserialize;
use serde_json::json;

use crate::Outline;
use crate::drawing::{Drawing, Shape, tidy};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    shapes: Vec<Item>,
    image_width: Option<u32>,
    image_height: Option<u32>,
}

#[derive(Deserialize)]
struct Item {
    label: String,
    points: Vec<[f64; 2]>,
    shape_type: Option<String>,
    /// A PNG of the box between the two points.
    mask: Option<String>,
}

pub(crate) fn read(text: &str) -> Result<Drawing, String> {
    let file: File =
        serde_json::from_str(text).map_err(|error| format!("this is not LabelMe JSON: {error}"))?;
    let mut drawing = Drawing { size: file.image_width.zip(file.image_height), shapes: Vec::new() };
    for (number, item) in (1..).zip(&file.shapes) {
        let shapes = shapes(item).map_err(|cause| format!("shape {number}: {cause}"))?;
        drawing.shapes.extend(shapes.into_iter().map(|shape| (tidy(&item.label), shape)));
    }
    Ok(drawing)
}

fn shapes(Item { points, shape_type, mask, .. }: &Item) -> Result<Vec<Shape>, String> {
    let shape = match (shape_type.as_deref().unwrap_or("polygon"), &points[..]) {
        ("polygon" | "oriented_rectangle", _) | ("rectangle", [_, _, _, _]) => {
            Shape::polygon(points)
        }
        ("rectangle", &[a, b]) => Shape::rectangle([a, b], 0.0),
        ("circle", &[middle, rim]) => {
            Shape::ellipse(middle, [(rim[0] - middle[0]).hypot(rim[1] - middle[1]); 2], 0.0)
        }
        ("line" | "linestrip", _) => Shape::line(points),
        ("point" | "points", _) => return points.chunks(1).map(Shape::line).collect(),
        ("mask", &[corner, _]) => bitmap(corner, mask.as_deref().unwrap_or_default())
            .ok_or("its mask is no PNG in Base64".to_owned()),
        (kind, _) => Err(format!("a {kind:?} of {} points cannot be read", points.len())),
    };
    Ok(vec![shape?])
}

fn bitmap(corner: [f64; 2], text: &str) -> Option<Shape> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(text).ok()?;
    let image = ebl_image::decode("".as_ref(), &bytes).ok()?.into_luma8();
    let runs = image.chunk_by(|a, b| (*a > 0) == (*b > 0)).map(|run| run.len() as u64);
    let counts = (*image.first()? > 0).then_some(0).into_iter().chain(runs).collect();
    Some(Shape::Runs {
        corner: corner.map(|at| at as u32),
        length: image.width(),
        is_by_rows: true,
        counts,
    })
}

/// `photo` leads from the file's folder to the photo.
pub fn to_labelme(
    photo: &str,
    (width, height): (u32, u32),
    outlines: &[Outline],
    labels: &[String],
) -> String {
    let shape = |Outline { label, corners, .. }: &Outline| json!({ "label": labels[*label], "points": corners, "group_id": null, "shape_type": "polygon", "flags": {} });
    let shapes = Vec::from_iter(outlines.iter().map(shape));
    json!({ "version": "5.0.1", "flags": {}, "shapes": shapes, "imagePath": photo, "imageData": null, "imageHeight": height, "imageWidth": width }).to_string()
}
