//! LabelMe's JSON, one file for each photo.

use base64::Engine;
use serde::Deserialize;
use serde_json::json;

use crate::drawing::{Drawing, Shape, checksum, ellipse, rectangle, size_of, tidy};
use crate::outlines::{Outline, outlines};

/// In pixels, as LabelMe draws them.
const LINE_WIDTH: f64 = 10.0;
const POINT_RADIUS: f64 = 5.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    shapes: Vec<Item>,
    image_width: Option<f64>,
    image_height: Option<f64>,
    ebl_checksum: Option<String>,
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
    let given =
        checksum(&Vec::from_iter(file.shapes.iter().map(|item| (&item.label, &item.points))));
    let mut drawing = Drawing {
        size: size_of(file.image_width, file.image_height),
        is_uncorrected: file.ebl_checksum == Some(given),
        ..Drawing::default()
    };
    for (number, item) in (1..).zip(&file.shapes) {
        let shapes = shapes(item).map_err(|cause| format!("shape {number}: {cause}"))?;
        drawing.shapes.extend(shapes.into_iter().map(|shape| (tidy(&item.label), shape)));
    }
    Ok(drawing)
}

fn shapes(Item { points, shape_type, mask, .. }: &Item) -> Result<Vec<Shape>, String> {
    let disc = |middle, radius| Shape::polygon(&ellipse(middle, [radius; 2], 0.0));
    let shape = match (shape_type.as_deref().unwrap_or("polygon"), &points[..]) {
        ("polygon" | "oriented_rectangle" | "rotation", _) | ("rectangle", [_, _, _, _]) => {
            Shape::polygon(points)
        }
        ("rectangle", &[a, b]) => Shape::polygon(&rectangle([a, b], 0.0)),
        ("circle", &[middle, rim]) => disc(middle, (rim[0] - middle[0]).hypot(rim[1] - middle[1])),
        ("line" | "linestrip", [_, _, ..]) => return Shape::bands(points, LINE_WIDTH),
        ("point" | "points" | "line" | "linestrip", _) => {
            return points.iter().map(|&point| disc(point, POINT_RADIUS)).collect();
        }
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

/// A mask as LabelMe's JSON. `photo` leads from the file's folder to the photo.
pub fn to_labelme(
    photo: &str,
    (width, height): (u32, u32),
    label_at: impl Fn(u32, u32) -> Option<usize>,
    labels: &[String],
) -> String {
    let outlines = outlines((width, height), label_at);
    let points = |outline: &Outline| {
        Vec::from_iter(outline.corners.iter().map(|corner| corner.map(f64::from)))
    };
    let mark = checksum(&Vec::from_iter(
        outlines.iter().map(|outline| (&labels[outline.label], points(outline))),
    ));
    let shape = |Outline { label, corners, .. }: &Outline| json!({ "label": labels[*label], "points": corners, "group_id": null, "shape_type": "polygon", "flags": {} });
    let shapes = Vec::from_iter(outlines.iter().map(shape));
    json!({ "version": "5.0.1", "flags": {}, "shapes": shapes, "imagePath": photo, "imageData": null, "imageHeight": height, "imageWidth": width, "eblChecksum": mark }).to_string()
}
