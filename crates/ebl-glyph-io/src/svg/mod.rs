//! The strokes of an SVG drawing: its lines as they are, and what is filled as it is traced.

mod picture;
mod shapes;
mod source;

use std::path::Path;

use ebl_glyph::Point;
use resvg::usvg::Tree;

use self::picture::Picture;
use self::shapes::{Shape, colour};
use crate::prototypes::CANVAS;
use crate::{Error, fills};

/// The strokes, and whether they are all the outlines of filled shapes.
pub(super) fn strokes(path: &Path, text: &str) -> Result<(Vec<Vec<Point>>, bool), Error> {
    let tree = source::parse(path, text)?;
    let (mut strokes, is_filled) = drawn(path, text, &tree)?;
    strokes.iter_mut().flatten().flatten().for_each(|at| *at *= CANVAS / tree.size().height());
    Ok((strokes, is_filled))
}

fn drawn(path: &Path, text: &str, tree: &Tree) -> Result<(Vec<Vec<Point>>, bool), Error> {
    let mut shapes = Vec::new();
    shapes::collect(tree.root(), 1.0, false, &mut shapes);
    let has_lines = shapes.iter().any(|shape| shape.stroke.is_some());
    let has_other_content = text.contains("<text") || text.contains("<image");
    let refusal = || match has_other_content {
        true => Error::invalid(
            path,
            "the drawing has text or a picture, and no lines or shapes of its own",
        )
        .with_hint("turn the text into paths, or export the drawing as PNG and use that"),
        false => Error::invalid(path, "the drawing has no strokes or shapes that show"),
    };
    // Open paths that were given no style at all are filled, but are meant as lines.
    if !has_lines && !text.contains("fill") && !shapes.iter().all(Shape::is_closed) {
        return Ok((shapes.iter().flat_map(Shape::polylines).collect(), false));
    }
    // So is the filling of an open line, which is what SVG does when it is not told otherwise.
    let is_filled =
        |shape: &Shape| shape.fill.is_some() && (shape.stroke.is_none() || shape.is_closed());
    let pen = |shape: &Shape| shape.stroke.map(|stroke| colour(stroke.paint()));
    if has_lines
        && shapes
            .iter()
            .all(|shape| !is_filled(shape) && !shape.is_clipped && pen(shape) == pen(&shapes[0]))
    {
        return Ok((shapes.iter().flat_map(Shape::polylines).collect(), false));
    }

    let picture = Picture::of(tree, &shapes).ok_or_else(refusal)?;
    let is_inked = |shape: &&Shape| {
        is_filled(shape) && shape.fill.is_some_and(|fill| picture.fills(fill.paint(), shape))
    };
    let (filled, others): (Vec<_>, Vec<_>) = shapes.iter().partition(is_inked);
    let lines = others
        .into_iter()
        .filter(|shape| shape.stroke.is_some_and(|stroke| picture.shows(stroke.paint())));
    let mut strokes: Vec<_> = lines.flat_map(|shape| picture.visible_lines(shape)).collect();
    let ink = picture.ink_within(&filled).ok_or_else(refusal)?;
    let traced = fills::trace(&ink, picture.canvas(tree, shapes.len()))
        .map_err(|error| Error::invalid(path, error))?;
    strokes.extend(
        traced
            .strokes
            .into_iter()
            .map(|stroke| stroke.into_iter().map(|point| picture.place(point)).collect()),
    );
    // Text on a plain background would otherwise be learnt as the background's outline.
    if strokes.is_empty() || (has_other_content && !has_lines && shapes.len() == 1) {
        Err(refusal())
    } else {
        let is_filled = traced.filled == strokes.len();
        Ok((strokes, is_filled))
    }
}
