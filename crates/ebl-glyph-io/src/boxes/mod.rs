//! Glyphs whose places somebody has marked.

mod csv;
mod page;
mod tesseract;

use std::collections::HashMap;
use std::path::Path;

use ebl_files::limits;
use ebl_files::names::composed;
use ebl_files::text::read_text;
use ebl_page::{Bounds, Order, quantile};
use image::{DynamicImage, GrayImage, Luma};
use imageproc::distance_transform::Norm;
use imageproc::drawing::draw_polygon_mut;
use imageproc::point::Point;

use crate::cutting::Sample;
use crate::{Error, Images};

/// The pixels that are cut round a box.
const MARGIN: u32 = 1;

struct Marked {
    /// The index of its page.
    page: usize,
    /// The line of the file that holds it, and the line of writing.
    source: usize,
    line: usize,
    label: Option<String>,
    bounds: Bounds,
    /// Corners within the bounds, if it is no box.
    outline: Vec<Point<i32>>,
}

/// The boxes of some pages.
pub(crate) struct Boxes<'a> {
    path: &'a Path,
    glyphs: Vec<Marked>,
    /// Whether y counts from the bottom of the page.
    is_upward: bool,
    /// Whether its lines are numbered as they are read.
    is_in_reading_order: bool,
    /// That of the page, if the file says.
    size: Option<[u32; 2]>,
}

impl<'a> Boxes<'a> {
    /// Tells the format by the content.
    pub(crate) fn read(path: &'a Path, pages: &Images) -> Result<Self, Error> {
        let text = composed(read_text(path, limits::DOCUMENT_BYTES)?);
        let boxes = if tesseract::is_boxes(&text) {
            tesseract::read(path, &text, pages.len())?
        } else if text.trim_start().starts_with('<') {
            page::read(path, &text, pages.len())?
        } else {
            csv::read(path, &text, pages)?
        };
        if boxes.glyphs.is_empty() {
            Err(Error::invalid(path, "it holds no box of a glyph on these pages"))
        } else {
            Ok(boxes)
        }
    }

    /// By how many quarters a page must be turned clockwise, for its lines to follow each other as they do in this order.
    fn quarters(&self, page: usize, order: Order) -> Result<usize, Error> {
        let own = Vec::from_iter(
            self.glyphs.iter().filter(|glyph| self.is_in_reading_order && glyph.page == page),
        );
        let lines =
            Vec::from_iter(own.chunk_by(|a, b| a.line == b.line).filter(|line| line.len() > 1));
        let place = |glyph: &Marked| glyph.bounds.middle().map(i64::from);
        let step = |from: &Marked, to: &Marked, axis: usize| place(to)[axis] - place(from)[axis];
        let lengths = [0, 1].map(|axis| {
            lines.iter().map(|line| step(line[0], line[line.len() - 1], axis).abs()).sum::<i64>()
        });
        let across = usize::from(lengths[0] > lengths[1]);
        let ahead = |[a, b]: &[&[&Marked]; 2]| {
            step(a[0], b[0], across).signum() * (b[0].line.cmp(&a[0].line) as i64)
        };
        let quarters = match (across, lines.array_windows().map(ahead).sum::<i64>().signum()) {
            (_, 0) => return Ok(0),
            (1, 1) => 0,
            (0, 1) => 1,
            (1, _) => 2,
            _ => 3,
        };
        match order {
            Order::TopToBottom => Ok((quarters + 1) % 4),
            _ if quarters == 3 => Err(Error::invalid(
                self.path,
                "its lines run down the page: they are columns, or the page lies on its side",
            )
            .with_hint(
                "give the reading order of columns; or save the page upright, and read it again",
            )
            .with_settings(&["order"])),
            _ => Ok(quarters),
        }
    }

    /// The samples of a page, upright.
    pub(crate) fn cut(
        &self,
        page: usize,
        photo: &DynamicImage,
        order: Order,
    ) -> Result<Vec<Sample>, Error> {
        let shades = DynamicImage::from(ebl_image::on_white(photo)).into_luma8();
        let (width, height) = shades.dimensions();
        if let Some([across, down]) = self.size.filter(|&size| size != [width, height]) {
            return Err(Error::invalid(
                self.path,
                format!(
                    "it is of a page of {across} × {down} pixels, and this one has {width} × {height}"
                ),
            ));
        }
        let (mut positions, quarters) = (HashMap::new(), self.quarters(page, order)?);
        let sample = |Marked { source, line, label, bounds, outline, .. }: &Marked| {
            if bounds.width.min(bounds.height) == 0
                || bounds.right() > width + MARGIN
                || bounds.bottom() > height + MARGIN
            {
                return Err(Error::invalid(
                    self.path,
                    format!(
                        "the box is empty, or lies outside the page of {width} × {height} pixels"
                    ),
                )
                .at_line(*source));
            }
            let top =
                if self.is_upward { height.saturating_sub(bounds.bottom()) } else { bounds.y };
            let image =
                cropped(&shades, Bounds::new(bounds.x, top, bounds.width, bounds.height), outline);
            let image = (0..quarters).fold(image, |image, _| image::imageops::rotate90(&image));
            let position = positions.entry(*line).and_modify(|count| *count += 1).or_insert(1);
            Ok(Sample { page, line: *line, position: *position, class: label.clone(), image })
        };
        self.glyphs.iter().filter(|glyph| glyph.page == page).map(sample).collect()
    }
}

/// With a margin. What lies outside any outline becomes paper.
fn cropped(page: &GrayImage, bounds: Bounds, outline: &[Point<i32>]) -> GrayImage {
    let [left, top] = [bounds.x, bounds.y].map(|at| at.saturating_sub(MARGIN));
    let mut image = image::imageops::crop_imm(
        page,
        left,
        top,
        bounds.right() + MARGIN - left,
        bounds.bottom() + MARGIN - top,
    )
    .to_image();
    if outline.len() > 2 && outline.first() != outline.last() {
        let (mut inside, corner) =
            (GrayImage::new(image.width(), image.height()), Point::new(left as i32, top as i32));
        draw_polygon_mut(
            &mut inside,
            &Vec::from_iter(outline.iter().map(|&point| point - corner)),
            Luma([255]),
        );
        let inside = imageproc::morphology::dilate(&inside, Norm::LInf, MARGIN as u8);
        let paper = quantile(
            image.iter().zip(inside.iter()).filter(|pixel| *pixel.1 == 0).map(|pixel| *pixel.0),
            0.5,
        );
        image
            .iter_mut()
            .zip(inside.iter())
            .filter(|pixel| *pixel.1 == 0)
            .for_each(|pixel| *pixel.0 = paper);
    }
    image
}
