//! A drawing as it looks, which shows what is clipped, covered, or of the paper's own colour.

use std::collections::BTreeMap;

use ebl_glyph::Point;
use image::{GrayImage, Luma};
use resvg::tiny_skia::{FillRule, Mask, Pixmap, Transform};
use resvg::usvg::{self, Rect, Tree};

use super::shapes::{Shape, colour};

/// The drawing's longer side and its margin, in pixels.
pub(super) const SIDE: f32 = 256.0;
const MARGIN: f32 = 6.0;
/// A colour that is this far from the paper's, in some channel, is ink.
const INK: u8 = 24;
const WHITE: [u8; 3] = [255; 3];

pub(super) struct Picture {
    /// How far each pixel is from the paper's colour.
    ink: GrayImage,
    paper: [u8; 3],
    /// From the drawing's units to pixels.
    transform: Transform,
}

fn contrast(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

fn holds(outer: Rect, inner: Rect) -> bool {
    outer.left() <= inner.left()
        && outer.top() <= inner.top()
        && outer.right() >= inner.right()
        && outer.bottom() >= inner.bottom()
}

impl Picture {
    /// The size beside which a shape counts as small, in pixels: that of the canvas for one or two shapes, as in `.` and `:`, or else the drawing's.
    pub(super) fn canvas(&self, tree: &Tree, shapes: usize) -> f32 {
        if shapes > 2 {
            SIDE
        } else {
            SIDE.max(self.transform.sy * tree.size().height().min(tree.size().width()))
        }
    }

    pub(super) fn of(tree: &Tree, shapes: &[Shape]) -> Option<Self> {
        let bounds: Vec<_> =
            shapes.iter().filter_map(|shape| shape.path.abs_stroke_bounding_box()).collect();
        let all = bounds.iter().try_fold(*bounds.first()?, |all, next| all.join(next))?;
        let scale = SIDE / all.width().max(all.height());
        let transform = Transform::from_row(
            scale,
            0.0,
            0.0,
            scale,
            MARGIN - scale * all.x(),
            MARGIN - scale * all.y(),
        );
        let side = (SIDE + 2.0 * MARGIN) as u32;
        let mut pixmap = Pixmap::new(side, side).filter(|_| transform.is_finite())?;
        resvg::render(tree, transform, &mut pixmap.as_mut());

        let pixels = pixmap.data().as_chunks::<4>().0;
        let mut counts = BTreeMap::<_, usize>::new();
        pixels
            .iter()
            .filter(|pixel| pixel[3] == 255)
            .for_each(|&[r, g, b, _]| *counts.entry([r, g, b]).or_default() += 1);
        let commonest = counts.into_iter().max_by_key(|entry| entry.1).map(|entry| entry.0);
        let is_behind =
            bounds.len() > 1 && bounds[1..].iter().all(|&other| holds(bounds[0], other));
        let background = shapes[0]
            .fill
            .filter(|_| is_behind && shapes[0].is_closed())
            .and_then(|fill| colour(fill.paint()));
        let on = |paper: [u8; 3]| {
            let far = |&[r, g, b, opacity]: &[u8; 4]| {
                let through =
                    paper.map(|level| (u16::from(level) * u16::from(255 - opacity) / 255) as u8);
                contrast(
                    [
                        r.saturating_add(through[0]),
                        g.saturating_add(through[1]),
                        b.saturating_add(through[2]),
                    ],
                    paper,
                )
            };
            let ink = GrayImage::from_raw(side, side, pixels.iter().map(far).collect())?;
            ink.iter().any(|&far| far > INK).then_some(Self { ink, paper, transform })
        };
        background
            .filter(|_| background == commonest)
            .into_iter()
            .chain([WHITE, [0; 3]])
            .find_map(on)
    }

    /// Whether a paint differs from the paper.
    pub(super) fn shows(&self, paint: &usvg::Paint) -> bool {
        colour(paint).is_none_or(|colour| contrast(colour, self.paper) > INK)
    }

    /// Whether a shape's filling is ink. One that is much paler than its outline is only a tint.
    pub(super) fn fills(&self, paint: &usvg::Paint, shape: &Shape) -> bool {
        let strength = |paint| colour(paint).map_or(255, |colour| contrast(colour, self.paper));
        self.shows(paint)
            && shape.stroke.is_none_or(|stroke| strength(paint) > strength(stroke.paint()) / 2)
    }

    /// The parts of a shape's outline that show.
    pub(super) fn visible_lines(&self, shape: &Shape) -> Vec<Vec<Point>> {
        let scale = self.transform.sx;
        let width = shape.stroke.map_or(0.0, |stroke| stroke.width().get())
            * shape.path.abs_transform().get_scale().0
            * scale;
        // A hairline or a dashed one would look broken.
        if width < 0.3 || shape.stroke.is_some_and(|stroke| stroke.dasharray().is_some()) {
            return shape.polylines();
        }
        let is_ink = |&[x, y]: &Point| {
            let [x, y] =
                [scale * x + self.transform.tx, scale * y + self.transform.ty].map(|at| at as u32);
            let mut near = (x.saturating_sub(1)..=x.saturating_add(1))
                .flat_map(|x| (y.saturating_sub(1)..=y.saturating_add(1)).map(move |y| (x, y)));
            near.any(|(x, y)| self.ink.get_pixel_checked(x, y).is_some_and(|far| far[0] > INK / 4))
        };
        let mut lines = Vec::new();
        for line in shape.polylines() {
            let between = |&[a, b]: &[Point; 2]| {
                let steps =
                    (scale * (b[0] - a[0]).hypot(b[1] - a[1])).clamp(1.0, 2.0 * SIDE) as u16;
                (0..steps).map(move |step| {
                    [0, 1].map(|axis| {
                        a[axis] + (b[axis] - a[axis]) * f32::from(step) / f32::from(steps)
                    })
                })
            };
            let points: Vec<_> =
                line.array_windows().flat_map(between).chain(line.last().copied()).collect();
            if points.iter().all(is_ink) {
                lines.push(line);
            } else {
                let runs = points.chunk_by(|a, b| is_ink(a) == is_ink(b));
                lines.extend(
                    runs.filter(|run| is_ink(&run[0]) && run.len() as f32 > width + 4.0)
                        .map(<[_]>::to_vec),
                );
            }
        }
        lines
    }

    /// The ink that shows within these shapes, bright on black.
    pub(super) fn ink_within(&self, shapes: &[&Shape]) -> Option<GrayImage> {
        let mut mask = Mask::new(self.ink.width(), self.ink.height())?;
        for shape in shapes {
            let (path, transform) =
                (shape.path.data(), self.transform.pre_concat(shape.path.abs_transform()));
            let rule = if shape.fill?.rule() == usvg::FillRule::EvenOdd {
                FillRule::EvenOdd
            } else {
                FillRule::Winding
            };
            mask.fill_path(path, rule, true, transform);
        }
        let is_ink = |x: u32, y: u32| {
            mask.data()[(y * self.ink.width() + x) as usize] > 127 && self.ink[(x, y)][0] > INK
        };
        Some(GrayImage::from_fn(self.ink.width(), self.ink.height(), |x, y| {
            Luma([255 * u8::from(is_ink(x, y))])
        }))
    }

    /// The place of a pixel's centre in the drawing's units.
    pub(super) fn place(&self, [x, y]: Point) -> Point {
        let Transform { sx, tx, ty, .. } = self.transform;
        [(x + 0.5 - tx) / sx, (y + 0.5 - ty) / sx]
    }
}
