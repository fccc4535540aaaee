//! What is written in each cell of a grid.

use std::collections::BTreeMap;

use image::{GrayImage, ImageBuffer, Luma};
use imageproc::drawing::draw_polygon_mut;

use crate::Error;
use crate::components::{Component, glyph_size};
use crate::geometry::{Point, extent, points, quantile};
use crate::sheet::Sheet;

/// A component with this share of its ink in a second cell is two glyphs that touch.
const SHARED: f32 = 0.3;
/// What lies wholly within this share of a cell's rim is left over from its border.
const RIM: f32 = 0.13;
/// A cell with less ink than this share of its side is empty.
const SMALLEST: f32 = 0.12;
/// A component fainter than this share of its cell's darkest is a stain.
const STAIN: f32 = 0.5;
/// A cell that is this much covered holds a printed marker, or was blacked out.
const COVERED: f32 = 0.34;
/// One glyph is at most this many times as long as it is wide, and this many times the size of a usual component.
const CROWDED: [f32; 2] = [1.6, 4.0];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell {
    /// Clockwise from the top left.
    pub corners: [Point; 4],
    /// The thickness of its border.
    pub frame: f32,
}

impl Cell {
    pub(crate) fn middle(&self) -> Point {
        self.place([0.5; 2])
    }

    pub(crate) fn length(&self, axis: usize) -> f32 {
        let [start, end] =
            [0.0, 1.0].map(|end| self.place(if axis == 0 { [end, 0.5] } else { [0.5, end] }));
        end[axis] - start[axis]
    }

    /// The place that is these shares of the way across and down.
    fn place(&self, [across, down]: Point) -> Point {
        let [a, b, c, d] = self.corners;
        let mix = |from: f32, to: f32, share: f32| from + share * (to - from);
        [0, 1].map(|axis| mix(mix(a[axis], b[axis], across), mix(d[axis], c[axis], across), down))
    }

    fn reaches_inside(&self, pixels: &[[u32; 2]]) -> bool {
        let inner = [[RIM, RIM], [1.0 - RIM, RIM], [1.0 - RIM, 1.0 - RIM], [RIM, 1.0 - RIM]]
            .map(|share| self.place(share));
        points(pixels).any(|[x, y]| {
            (0..4)
                .map(|side| (inner[side], inner[(side + 1) % 4]))
                .all(|(a, b)| (b[0] - a[0]) * (y - a[1]) >= (b[1] - a[1]) * (x - a[0]))
        })
    }

    /// The darkness at places all over it.
    fn shades(&self, darkness: &GrayImage) -> impl Iterator<Item = u8> {
        let shares = (0..400_u16)
            .map(|step| [step % 20, step / 20].map(|at| 0.06 + 0.88 * f32::from(at) / 19.0));
        let shade = |[x, y]: Point| {
            darkness.get_pixel_checked(x as u32, y as u32).map_or(0, |pixel| pixel[0])
        };
        shares.map(|share| self.place(share)).map(shade)
    }

    fn is_covered(&self, printed: &GrayImage) -> bool {
        quantile(self.shades(printed), 1.0 - COVERED) > 150
    }
}

/// Takes out the screen of dots with which a cell is shaded.
pub(crate) fn unshade(rows: &[Vec<Cell>], sheet: &mut Sheet) {
    let screen = |cell: &Cell| {
        let [light, usual] = [0.25, 0.5].map(|share| quantile(cell.shades(&sheet.darkness), share));
        if light > 0 && usual < 80 { 1.7 * f32::from(usual) } else { 0.0 }
    };
    let screens = Vec::from_iter([0.0].into_iter().chain(rows.iter().flatten().map(screen)));
    let numbers = Numbers::of(rows, sheet);
    for (shade, &number) in sheet.darkness.iter_mut().zip(numbers.0.iter()) {
        *shade = shade.saturating_sub(screens[number as usize] as u8);
    }
}

/// The number of each pixel's cell, from 1; 0 outside them all.
struct Numbers(ImageBuffer<Luma<u32>, Vec<u32>>);

impl Numbers {
    fn of(rows: &[Vec<Cell>], sheet: &Sheet) -> Self {
        let mut numbers = ImageBuffer::new(sheet.darkness.width(), sheet.darkness.height());
        for (cell, number) in rows.iter().flatten().zip(1..) {
            let corners =
                cell.corners.map(|[x, y]| imageproc::point::Point::new(x as i32, y as i32));
            if corners[0] != corners[3] {
                draw_polygon_mut(&mut numbers, &corners, Luma([number]));
            }
        }
        Self(numbers)
    }

    /// A component's pixels in each cell that it reaches, the most first.
    fn shares(&self, component: &Component) -> Vec<(u32, Vec<[u32; 2]>)> {
        let mut shares = BTreeMap::<_, Vec<_>>::new();
        component
            .pixels
            .iter()
            .for_each(|&[x, y]| shares.entry(self.0[(x, y)][0]).or_default().push([x, y]));
        let mut shares = Vec::from_iter(shares);
        shares.sort_by_key(|share| std::cmp::Reverse(share.1.len()));
        shares
    }
}

pub(crate) enum Content {
    Written(Vec<[u32; 2]>),
    Empty(Cell),
}

/// What each cell holds. `printed` is the page before its rulings were erased.
pub(crate) fn contents(
    rows: &[Vec<Cell>],
    components: &[Component],
    sheet: &Sheet,
    printed: &GrayImage,
) -> Result<Vec<Vec<Content>>, Error> {
    if rows.is_empty() {
        return Err(Error::NoGrid);
    }
    let (numbers, mut contents) = (Numbers::of(rows, sheet), BTreeMap::<_, Vec<_>>::new());
    for component in components {
        let mut shares = numbers.shares(component);
        if shares
            .get(1)
            .is_none_or(|second| (second.1.len() as f32) < SHARED * component.pixels.len() as f32)
            && shares.len() < 4
        {
            shares = vec![(shares[0].0, component.pixels.clone())];
        }
        shares
            .into_iter()
            .for_each(|(number, pixels)| contents.entry(number).or_default().push(pixels));
    }
    let mut number = 0;
    let mut content = |cell: &Cell| {
        number += 1;
        let mut parts = contents.remove(&number).unwrap_or_default();
        parts.retain(|pixels| cell.reaches_inside(pixels));
        let shade = |pixels: &Vec<[u32; 2]>| {
            f32::from(quantile(pixels.iter().map(|&[x, y]| sheet.darkness[(x, y)][0]), 0.8))
        };
        let darkest = parts.iter().map(shade).fold(0.0, f32::max);
        let most = parts.iter().map(Vec::len).max().unwrap_or(0);
        parts.retain(|pixels| shade(pixels) >= STAIN * darkest && 40 * pixels.len() > most);
        let size = |pixels: &Vec<[u32; 2]>| {
            let [low, high] = extent(points(pixels));
            (high[0] - low[0]).max(high[1] - low[1]) + 1.0
        };
        let is_written = parts
            .iter()
            .any(|pixels| size(pixels) >= SMALLEST * cell.length(0).min(cell.length(1)));
        match is_written && !cell.is_covered(printed) {
            true => Content::Written(parts.concat()),
            false => Content::Empty(*cell),
        }
    };
    let contents =
        Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(&mut content))));
    if are_crowded(&contents, glyph_size(components)) {
        Err(Error::CrowdedCells)
    } else {
        Ok(contents)
    }
}

/// Whether most of the ink lies in cells that hold a word or a column. `size` is that of the page's components.
fn are_crowded(rows: &[Vec<Content>], size: f32) -> bool {
    let (mut crowded, mut all) = (0, 0);
    for content in rows.iter().flatten() {
        if let Content::Written(pixels) = content {
            let [low, high] = extent(points(pixels));
            let [width, height] = [0, 1].map(|axis| high[axis] - low[axis]);
            let is_crowded = width.max(height)
                > (CROWDED[0] * width.min(height).max(size)).min(CROWDED[1] * size);
            (crowded, all) = (crowded + usize::from(is_crowded) * pixels.len(), all + pixels.len());
        }
    }
    2 * crowded > all
}

/// The cells, if the writing keeps within them, as it does on a form and not on squared paper.
pub(crate) struct Walls(Option<Numbers>);

impl Walls {
    pub(crate) fn of(rows: &[Vec<Cell>], components: &[Component], sheet: &Sheet) -> Self {
        let keeps_within = |numbers: &Numbers| {
            let astray: usize = components
                .iter()
                .map(|component| component.pixels.len() - numbers.shares(component)[0].1.len())
                .sum();
            30 * astray < components.iter().map(|component| component.pixels.len()).sum()
        };
        Self((!rows.is_empty()).then(|| Numbers::of(rows, sheet)).filter(keeps_within))
    }

    /// The log-odds that the cells give for two neighbouring pieces to be one glyph.
    pub(crate) fn odds_of_joining(&self, a: &Component, b: &Component) -> f32 {
        match self.0.as_ref().map(|numbers| [a, b].map(|component| numbers.shares(component)[0].0))
        {
            None | Some([0, 0]) => 0.0,
            Some([a, b]) if a == b => 1.2,
            Some(_) => -4.0,
        }
    }
}
