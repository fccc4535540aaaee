//! Labelled shapes, and the mask that they make.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use ebl_files::names::composed;
use image::{ImageBuffer, Luma};
use imageproc::drawing::{draw_line_segment_mut, draw_polygon_mut};
use imageproc::point::Point;

use crate::area::Area;

/// No coordinate is larger, or drawing its lines would take long.
const FARTHEST: f64 = 200_000.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Its corners are pixels, which belong to it, as in LabelMe.
    Polygon(Vec<Point<i32>>),
    /// Its corners lie between pixels, as in COCO and CVAT.
    Area(Area),
    /// A scribble, or with one point a dot.
    Line(Vec<Point<i32>>),
    /// Runs that are off and on in turn, through a box at `corner`: along lines of `length` pixels,
    /// which are rows or else columns.
    Runs { corner: [u32; 2], length: u32, is_by_rows: bool, counts: Vec<u64> },
}

fn pixels(points: &[[f64; 2]]) -> Result<Vec<Point<i32>>, String> {
    match points.as_flattened().iter().find(|at| !(-FARTHEST..=FARTHEST).contains(*at)) {
        Some(at) => Err(format!("the coordinate {at} is past the limit of {FARTHEST}")),
        None => {
            Ok(points.iter().map(|[x, y]| Point::new(x.round() as i32, y.round() as i32)).collect())
        }
    }
}

const SQUARE: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

/// The corners of a box between two of them, turned clockwise about its middle by so many degrees.
pub(crate) fn rectangle([a, b]: [[f64; 2]; 2], degrees: f64) -> Vec<[f64; 2]> {
    placed(
        SQUARE,
        [0, 1].map(|axis| a[axis].midpoint(b[axis])),
        [0, 1].map(|axis| 0.5 * (b[axis] - a[axis])),
        degrees,
    )
}

pub(crate) fn ellipse(middle: [f64; 2], radii: [f64; 2], degrees: f64) -> Vec<[f64; 2]> {
    placed(
        (0..64).map(|step| (TAU * f64::from(step) / 64.0).sin_cos().into()),
        middle,
        radii,
        degrees,
    )
}

fn placed(
    unit: impl IntoIterator<Item = [f64; 2]>,
    middle: [f64; 2],
    radii: [f64; 2],
    degrees: f64,
) -> Vec<[f64; 2]> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let scaled = unit.into_iter().map(|[x, y]| [x * radii[0], y * radii[1]]);
    scaled.map(|[x, y]| [middle[0] + cos * x - sin * y, middle[1] + sin * x + cos * y]).collect()
}

impl Shape {
    pub(crate) fn line(points: &[[f64; 2]]) -> Result<Self, String> {
        pixels(points).map(Self::Line)
    }

    pub(crate) fn polygon(points: &[[f64; 2]]) -> Result<Self, String> {
        let mut corners = pixels(points)?;
        corners.dedup();
        corners.truncate(
            corners.len() - usize::from(corners.len() > 1 && corners.first() == corners.last()),
        );
        Ok(if corners.len() < 3 { Self::Line(corners) } else { Self::Polygon(corners) })
    }

    /// A polygon whose corners lie between the pixels. One without an inside is a line.
    pub(crate) fn area(points: &[[f64; 2]]) -> Result<Self, String> {
        Ok(match Self::polygon(points)? {
            line @ Self::Line(_) if points.len() < 3 => line,
            _ => Self::Area(Area::new(points)),
        })
    }

    /// A band of this width along each step of a line.
    pub(crate) fn bands(points: &[[f64; 2]], width: f64) -> Result<Vec<Self>, String> {
        let band = |&[a, b]: &[[f64; 2]; 2]| {
            let (along, middle) =
                ([b[0] - a[0], b[1] - a[1]], [0, 1].map(|axis| a[axis].midpoint(b[axis]) + 0.5));
            let radii = [0.5 * (along[0].hypot(along[1]) + 1.0), 0.5 * width];
            Self::area(&placed(SQUARE, middle, radii, along[1].atan2(along[0]).to_degrees()))
        };
        points.array_windows().map(band).collect()
    }

    /// In pixels.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Polygon(corners) => imageproc::geometry::contour_area(corners) as u64,
            Self::Area(area) => area.size(),
            Self::Line(_) => 0,
            Self::Runs { counts, .. } => {
                counts.iter().skip(1).step_by(2).fold(0, |sum, &count| sum.saturating_add(count))
            }
        }
    }

    fn draw(&self, canvas: &mut ImageBuffer<Luma<u16>, Vec<u16>>, value: Luma<u16>) {
        match *self {
            Self::Polygon(ref corners) => draw_polygon_mut(canvas, corners, value),
            Self::Area(ref area) => {
                area.fill(canvas.dimensions(), |x, y| canvas.put_pixel(x, y, value))
            }
            Self::Line(ref points) => {
                let place = |point: &Point<i32>| (point.x as f32, point.y as f32);
                for (from, to) in points.first().into_iter().chain(points).zip(points) {
                    draw_line_segment_mut(canvas, place(from), place(to), value);
                }
            }
            Self::Runs { corner: [left, top], length, is_by_rows, ref counts } => {
                let (length, end, mut start) =
                    (u64::from(length.max(1)), 4 * canvas.len() as u64, 0_u64);
                for (run, &count) in counts.iter().enumerate() {
                    let stop = start.saturating_add(count).min(end);
                    for at in (start..stop).take_while(|_| run % 2 == 1) {
                        let [along, line] = [at % length, at / length].map(|at| at as u32);
                        let (x, y) = if is_by_rows { (along, line) } else { (line, along) };
                        canvas
                            .get_pixel_mut_checked(left.saturating_add(x), top.saturating_add(y))
                            .into_iter()
                            .for_each(|pixel| *pixel = value);
                    }
                    start = stop;
                }
            }
        }
    }
}

/// One photo's shapes, each with its label. A later one covers an earlier one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Drawing {
    /// The photo's size, if the file gives it.
    pub size: Option<(u32, u32)>,
    /// The photo's path, as the file spells it.
    pub photo: String,
    /// Whether these are a model's own outlines, which nobody has changed.
    pub is_uncorrected: bool,
    /// Why it cannot serve as a mask, if it holds something that outlines no pixels.
    pub fault: Option<String>,
    pub(crate) shapes: Vec<(String, Shape)>,
}

impl Drawing {
    /// The label of each shape.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.shapes.iter().map(|shape| &shape.0)
    }

    /// Each pixel's label plus 1, and 0 outside every shape.
    pub fn painted(
        &self,
        (width, height): (u32, u32),
        label: impl Fn(&str) -> Option<usize>,
    ) -> ImageBuffer<Luma<u16>, Vec<u16>> {
        let mut canvas = ImageBuffer::new(width, height);
        for (name, shape) in &self.shapes {
            shape.draw(&mut canvas, Luma([label(name).map_or(0, |label| label as u16 + 1)]));
        }
        canvas
    }
}

/// The labels that some files name, with any colours.
pub type Legend = BTreeMap<String, Option<[u8; 3]>>;

/// What an export notes of each photo's outlines, so that a change to them shows.
pub(crate) fn checksum(outlines: &impl serde::Serialize) -> String {
    format!("{:08x}", crc32fast::hash(&serde_json::to_vec(outlines).unwrap_or_default()))
}

/// A width and a height, which some programs write as `160.0`.
pub(crate) fn size_of(width: Option<f64>, height: Option<f64>) -> Option<(u32, u32)> {
    Some((width? as u32, height? as u32)).filter(|&(width, height)| width > 0 && height > 0)
}

pub(crate) fn tidy(label: &str) -> String {
    composed(label.trim())
}

/// A colour like `#87ceeb`.
pub fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.trim().strip_prefix('#')?;
    let is_sound = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_sound)?.to_be_bytes();
    Some(colour)
}
