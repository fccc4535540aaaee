//! CVAT for images 1.1, one XML file for all photos.

use std::str::FromStr;

use ebl_files::names::stem_of;
use roxmltree::{Document, Node};

use crate::drawing::{Drawing, Drawings, Legend, Shape, parse_colour, tidy};

pub(crate) fn read(text: &str, legend: &mut Legend) -> Drawings {
    let document =
        Document::parse(text).map_err(|error| format!("this is not CVAT XML: {error}"))?;
    if !document.root_element().has_tag_name("annotations") {
        return Ok(None);
    }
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
        let (mut items, mut all) =
            (Vec::from_iter(image.children().filter(Node::is_element)), Vec::new());
        items.sort_by_key(|item| value::<i64>(*item, "z_order").unwrap_or(0));
        for item in items {
            let fault =
                |cause| format!("line {}: {cause}", document.text_pos_at(item.range().start).row);
            for shape in shapes(item).map_err(fault)? {
                all.push((tidy(&value::<String>(item, "label").map_err(fault)?), shape));
            }
        }
        let size = value(image, "width").ok().zip(value(image, "height").ok());
        Ok((stem_of(&value::<String>(image, "name")?), Drawing { size, shapes: all }))
    };
    document
        .root_element()
        .children()
        .filter(|node| node.has_tag_name("image"))
        .map(drawing)
        .collect::<Result<_, _>>()
        .map(Some)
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
        "polygon" => Shape::polygon(&points()?)?,
        "polyline" => Shape::line(&points()?)?,
        "points" => return points()?.chunks(1).map(Shape::line).collect(),
        "box" => Shape::rectangle([pair("xtl", "ytl")?, pair("xbr", "ybr")?], degrees)?,
        "ellipse" => Shape::ellipse(pair("cx", "cy")?, pair("rx", "ry")?, degrees)?,
        "mask" => Shape::Runs {
            corner: [value(item, "left")?, value(item, "top")?],
            length: value(item, "width")?,
            is_by_rows: true,
            counts: list(item, "rle")?,
        },
        // Tags, skeletons and cuboids cover no pixels.
        _ => return Ok(Vec::new()),
    }])
}
