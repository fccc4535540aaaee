//! The centre lines of an SVG drawing.

use std::path::Path;

use ebl_glyph::Point;
use quick_xml::events::Event;
use usvg::tiny_skia_path::{self as skia, PathSegment};
use usvg::{Group, ImageHrefResolver, Node, Options, Resolvers, Tree};

use crate::{Error, limits};

/// Straight pieces that stand for one Bézier curve.
const PIECES: u8 = 12;

pub(super) fn strokes(path: &Path, text: &str) -> Result<Vec<Vec<Point>>, Error> {
    check_depth(path, text)?;
    // KanjiVG declares its prefix only in its DTD, where the parser does not look.
    let text = text.trim_start().replace("xmlns:kvg", "xmlns-kvg").replace("kvg:", "kvg-");
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = Tree::from_str(&text, &Options::default(), &Resolvers { image_href });
    let tree = tree.map_err(|error| Error::invalid(path, error))?;
    let mut shapes = Vec::new();
    collect(tree.root(), &mut shapes);
    let is_filled = |shape: &usvg::Path| shape.fill().is_some() && shape.stroke().is_none();
    let (fills, lines): (Vec<_>, Vec<_>) = shapes.into_iter().partition(|shape| is_filled(shape));
    if lines.is_empty() {
        // Paths that were given no style at all are filled too, but are meant as lines.
        let is_closed =
            |shape: &&usvg::Path| shape.data().segments().last() == Some(PathSegment::Close);
        if (fills.iter().all(is_closed) && text.contains("fill")) || text.contains("<text") {
            let hint =
                "draw each stroke as a line, or export the drawing as PNG and use that".to_owned();
            return Err(Error::invalid(
                path,
                "the drawing has filled shapes or text, but no centre lines",
            )
            .with_hint(hint));
        }
        return Ok(fills.into_iter().flat_map(polylines).collect());
    }
    // Among lines, a small filled shape is a dot and a large one is the background.
    let bounds = |shapes: Vec<&usvg::Path>| {
        Vec::from_iter(shapes.into_iter().filter_map(usvg::Path::abs_bounding_box))
    };
    let size = |bounds: &usvg::Rect| bounds.width().max(bounds.height());
    let longest = bounds(lines.clone()).iter().map(size).fold(0.0, f32::max);
    let dots = bounds(fills).into_iter().filter(|dot| size(dot) < 0.5 * longest);
    let dots = dots.map(|dot| vec![[dot.x() + 0.5 * dot.width(), dot.y() + 0.5 * dot.height()]]);
    Ok(lines.into_iter().flat_map(polylines).chain(dots).collect())
}

/// The SVG parser recurses, so the depth is measured first by one that does not.
fn check_depth(path: &Path, text: &str) -> Result<(), Error> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    while depth <= limits::SVG_DEPTH {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            // An entity may hold elements.
            Ok(Event::DocType(declarations)) => {
                depth += declarations.bytes().filter(|&byte| byte == b'<').count()
            }
            Ok(Event::Eof) => return Ok(()),
            Ok(_) => {}
            Err(error) => return Err(Error::invalid(path, format!("this is not SVG: {error}"))),
        }
    }
    Err(Error::too_large(path, "the nesting of elements", format!("{} levels", limits::SVG_DEPTH)))
}

fn collect<'a>(group: &'a Group, shapes: &mut Vec<&'a usvg::Path>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => collect(inner, shapes),
            Node::Path(shape) if shape.is_visible() => shapes.push(shape),
            _ => {}
        }
    }
}

fn polylines(shape: &usvg::Path) -> Vec<Vec<Point>> {
    let mut lines: Vec<Vec<skia::Point>> = Vec::new();
    for segment in shape.data().segments() {
        match (segment, lines.last_mut()) {
            (PathSegment::MoveTo(point), _) => lines.push(vec![point]),
            (PathSegment::LineTo(point), Some(line)) => line.push(point),
            (PathSegment::QuadTo(a, b), Some(line)) => {
                line.extend(curve([line[line.len() - 1], a, b]))
            }
            (PathSegment::CubicTo(a, b, c), Some(line)) => {
                line.extend(curve([line[line.len() - 1], a, b, c]))
            }
            (PathSegment::Close, Some(line)) => line.push(line[0]),
            (_, None) => {}
        }
    }
    lines.iter_mut().for_each(|line| shape.abs_transform().map_points(line));
    lines.iter().map(|line| line.iter().map(|point| [point.x, point.y]).collect()).collect()
}

/// Points along a Bézier curve, after its first, by de Casteljau's rule.
fn curve<const N: usize>(controls: [skia::Point; N]) -> impl Iterator<Item = skia::Point> {
    (1..=PIECES).map(move |piece| {
        let (mut points, t) = (controls, f32::from(piece) / f32::from(PIECES));
        for index in (1..N).rev().flat_map(|count| 0..count) {
            let (a, b) = (points[index], points[index + 1]);
            points[index] = skia::Point::from_xy(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y));
        }
        points[0]
    })
}
