//! The shapes of a drawing that are painted at all.

use ebl_glyph::Point;
use resvg::usvg::tiny_skia_path::{self as skia, PathSegment};
use resvg::usvg::{self, Group, Node, Paint};

/// Straight pieces that stand for one Bézier curve.
const PIECES: u8 = 12;
/// Paint that is less opaque than this does not show.
const CLEAR: f32 = 0.04;

pub(super) struct Shape<'a> {
    pub path: &'a usvg::Path,
    pub stroke: Option<&'a usvg::Stroke>,
    pub fill: Option<&'a usvg::Fill>,
    /// Whether a clip path or a mask may hide a part of it.
    pub is_clipped: bool,
}

/// Adds the shapes in the order in which they are painted.
pub(super) fn collect<'a>(
    group: &'a Group,
    opacity: f32,
    is_clipped: bool,
    shapes: &mut Vec<Shape<'a>>,
) {
    let opacity = opacity * group.opacity().get();
    let is_clipped = is_clipped || group.clip_path().is_some() || group.mask().is_some();
    for node in group.children() {
        match node {
            Node::Group(inner) => collect(inner, opacity, is_clipped, shapes),
            Node::Path(path) if path.is_visible() => {
                let stroke =
                    path.stroke().filter(|stroke| opacity * stroke.opacity().get() > CLEAR);
                let fill = path.fill().filter(|fill| opacity * fill.opacity().get() > CLEAR);
                shapes.extend((stroke.is_some() || fill.is_some()).then_some(Shape {
                    path,
                    stroke,
                    fill,
                    is_clipped,
                }));
            }
            _ => {}
        }
    }
}

/// The colour of a plain paint.
pub(super) fn colour(paint: &Paint) -> Option<[u8; 3]> {
    if let Paint::Color(colour) = paint {
        Some([colour.red, colour.green, colour.blue])
    } else {
        None
    }
}

impl Shape<'_> {
    /// Whether each of its lines ends where it starts.
    pub(super) fn is_closed(&self) -> bool {
        let meets = |line: &Vec<Point>| {
            (0..2).all(|axis| (line[0][axis] - line[line.len() - 1][axis]).abs() < 1e-3)
        };
        self.polylines().iter().all(meets)
    }

    pub(super) fn polylines(&self) -> Vec<Vec<Point>> {
        let mut lines: Vec<Vec<skia::Point>> = Vec::new();
        for segment in self.path.data().segments() {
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
        lines.iter_mut().for_each(|line| self.path.abs_transform().map_points(line));
        lines.iter().map(|line| line.iter().map(|point| [point.x, point.y]).collect()).collect()
    }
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
