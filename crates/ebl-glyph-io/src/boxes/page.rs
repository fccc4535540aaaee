//! The glyphs of PAGE XML, of any year's schema.

use std::path::Path;

use ebl_page::Bounds;
use imageproc::point::Point;
use roxmltree::{Document, Node};

use super::{Boxes, Marked};
use crate::Error;

fn child<'a, 'b>(node: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// The oldest schema has an element for each point.
fn outline(glyph: Node) -> Option<Vec<Point<i32>>> {
    let coords = child(glyph, "Coords")?;
    let pairs: Option<Vec<_>> = match coords.attribute("points") {
        Some(points) => points.split_whitespace().map(|point| point.split_once(',')).collect(),
        None => coords
            .children()
            .filter(Node::is_element)
            .map(|point| point.attribute("x").zip(point.attribute("y")))
            .collect(),
    };
    let number = |text: &str| text.parse::<i32>().ok().map(|at| at.clamp(0, 1 << 30));
    let mut points = pairs?
        .into_iter()
        .map(|(x, y)| Some(Point::new(number(x)?, number(y)?)))
        .collect::<Option<Vec<_>>>()?;
    while points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    Some(points)
}

pub(super) fn read<'a>(path: &'a Path, text: &str, pages: usize) -> Result<Boxes<'a>, Error> {
    ebl_files::xml::check_depth(path, text, "PAGE XML")?;
    let document = Document::parse(text)
        .map_err(|error| Error::invalid(path, format!("this is not PAGE XML: {error}")))?;
    let page = child(document.root_element(), "Page")
        .ok_or_else(|| Error::invalid(path, "this is XML, but not PAGE XML"))?;
    if pages > 1 {
        return Err(Error::invalid(
            path,
            format!("PAGE XML is of one page, and these are {pages}"),
        ));
    }
    let (mut glyphs, mut counted) = (Vec::new(), (0, 1));
    for (line, node) in (1..).zip(page.descendants().filter(|node| node.has_tag_name("TextLine"))) {
        for glyph in node.descendants().filter(|node| node.has_tag_name("Glyph")) {
            counted = (
                glyph.range().start,
                counted.1
                    + text[counted.0.min(glyph.range().start)..glyph.range().start]
                        .matches('\n')
                        .count(),
            );
            let fault = || Error::invalid(path, "the glyph has no outline").at_line(counted.1);
            let outline = outline(glyph).ok_or_else(fault)?;
            let bounds = Bounds::around(
                outline.iter().map(|point| Bounds::new(point.x as u32, point.y as u32, 1, 1)),
            )
            .ok_or_else(fault)?;
            // Of several readings, that of the lowest index stands.
            let readings = glyph.children().filter(|node| node.has_tag_name("TextEquiv"));
            let reading = readings.min_by_key(|reading| {
                reading.attribute("index").and_then(|index| index.parse::<u32>().ok())
            });
            let label = reading
                .and_then(|reading| child(reading, "Unicode")?.text())
                .map(str::trim)
                .filter(|label| !label.is_empty());
            glyphs.push(Marked {
                page: 0,
                source: counted.1,
                line,
                label: label.map(ebl_files::names::composed),
                bounds,
                outline,
            });
        }
    }
    if glyphs.is_empty() {
        return Err(Error::invalid(path, "it has no Glyph elements")
            .with_hint("if it has lines alone, give their text as a transcript")
            .with_settings(&["transcript"]));
    }
    let [width, height] =
        ["imageWidth", "imageHeight"].map(|name| page.attribute(name)?.parse().ok());
    Ok(Boxes {
        path,
        glyphs,
        is_upward: false,
        is_in_reading_order: true,
        size: width.zip(height).map(<[_; 2]>::from),
    })
}
