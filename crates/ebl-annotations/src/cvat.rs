//! CVAT for images 1.1, one XML file for all photos.

use std::str::FromStr;

use roxmltree::{Document, Node};

use crate::drawing::{Drawing, Legend, Shape, ellipse, parse_colour, rectangle, size_of, tidy};

pub(crate) fn read(text: &str, legend: &mut Legend) -> Result<Vec<Drawing>, String> {
    let document =
        Document::parse(text).map_err(|error| format!("this is not CVAT XML: {error}"))?;

    let named =
        |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    if named("track").next().is_some() {
        return Err("this is CVAT for video; export the task as CVAT for images".to_owned());
    }
    for label in named("label") {
        let text = |name| label.children().find(|child| child.has_tag_name(name))?.text();
        if text("type") != Some("tag") {
            legend.extend(
                text("name").map(|name| (tidy(name), text("color").and_then(parse_colour))),
            );
        }
    }
    let drawing = |image: Node| {
        let mut items = Vec::from_iter(
            image.children().filter(|item| item.is_element() && !item.has_tag_name("tag")),
        );
        let size = size_of(value(image, "width").ok(), value(image, "height").ok());
        let mut drawing = Drawing { size, photo: value(image, "name")?, ..Drawing::default() };
        items.sort_by_key(|item| value::<i64>(*item, "z_order").unwrap_or(0));
        for item in items {
            let fault =
                |cause| format!("line {}: {cause}", document.text_pos_at(item.range().start).row);
            let (shapes, label) = (
                shapes(item).map_err(fault)?,
                tidy(&value::<String>(item, "label").map_err(fault)?),
            );
            if shapes.is_empty() {
                drawing.fault.get_or_insert(fault(format!(
                    "this {label:?} is a {}, which outlines no pixels",
                    item.tag_name().name()
                )));
            }
            drawing.shapes.extend(shapes.into_iter().map(|shape| (label.clone(), shape)));
        }
        Ok(drawing)
    };
    document
        .root_element()
        .children()
        .filter(|node| node.has_tag_name("image"))
        .map(drawing)
        .collect()
}

fn value<T: FromStr>(node: Node, name: &str) -> Result<T, String> {
    node.attribute(name)
        .and_then(|text| text.trim().parse().ok())
        .ok_or_else(|| format!("<{}> lacks a valid {name}", node.tag_name().name()))
}

fn list<T: FromStr>(node: Node, name: &str) -> Result<Vec<T>, String> {
    let parsed = |text: &str| {
        text.trim().parse().map_err(|_| format!("{text:.20} in {name} is not a number"))
    };
    value::<String>(node, name)?.split([',', ';']).map(parsed).collect()
}

fn shapes(item: Node) -> Result<Vec<Shape>, String> {
    let points = || list::<f64>(item, "points").map(|flat| flat.as_chunks().0.to_vec());
    let pair = |x, y| Ok::<_, String>([value(item, x)?, value(item, y)?]);
    let degrees = value(item, "rotation").unwrap_or(0.0);
    Ok(vec![match item.tag_name().name() {
        "polygon" => Shape::area(&points()?)?,
        "polyline" => Shape::line(&points()?)?,
        "points" => return points()?.chunks(1).map(Shape::line).collect(),
        "box" => Shape::area(&rectangle([pair("xtl", "ytl")?, pair("xbr", "ybr")?], degrees))?,
        "ellipse" => Shape::area(&ellipse(pair("cx", "cy")?, pair("rx", "ry")?, degrees))?,
        "mask" => Shape::Runs {
            corner: [value(item, "left")?, value(item, "top")?],
            length: value(item, "width")?,
            is_by_rows: true,
            counts: list(item, "rle")?,
        },

        _ => return Ok(Vec::new()),
    }])
}
