use image::{DynamicImage, GrayImage};
use rayon::prelude::*;

use crate::blots::{Blot, blots, glyph_size};
use crate::rulings::Rulings;
use crate::sheet::Sheet;
use crate::{Error, Mark, boxes, cells, joining, lattice, lines};

/// The order in which a page is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Lines from the top, each from the left.
    #[default]
    LeftToRight,
    /// Lines from the top, each from the right.
    RightToLeft,
    /// Columns from the right, each from the top.
    TopToBottom,
}

impl Order {
    /// How far a place lies along its line, and across the lines.
    pub(crate) fn place(self, [x, y]: [f32; 2]) -> [f32; 2] {
        match self {
            Self::LeftToRight => [x, y],
            Self::RightToLeft => [-x, y],
            Self::TopToBottom => [y, -x],
        }
    }
}

/// Gives the log-odds that an image shows exactly one glyph.
pub(crate) type Judge<'a> = &'a (dyn Fn(&GrayImage) -> f32 + Sync);

/// The settings with which a page is cut.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cutter {
    order: Order,
    is_grid: bool,
}

impl Cutter {
    /// The most blots of ink on one page.
    pub const MAX_BLOTS: usize = 30_000;

    /// Lines of writing, from left to right.
    pub fn new() -> Self {
        Self::default()
    }

    /// The reading order.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Whether to give the cells of the main grid or of the printed boxes, and nothing outside them.
    pub fn grid(self, is_grid: bool) -> Self {
        Self { is_grid, ..self }
    }

    /// The marks of each line. Pieces are joined into glyphs by their sizes and gaps alone.
    pub fn cut(&self, photo: &DynamicImage) -> Result<Vec<Vec<Mark>>, Error> {
        self.marks(photo, None)
    }

    /// Where pieces could be joined in several ways, `judge` helps to choose. It is given an image
    /// like a [`Mark`]'s, and returns the log-odds that this is one whole glyph.
    pub fn cut_with(
        &self,
        photo: &DynamicImage,
        judge: impl Fn(&GrayImage) -> f32 + Sync,
    ) -> Result<Vec<Vec<Mark>>, Error> {
        self.marks(photo, Some(&judge))
    }

    fn marks(&self, photo: &DynamicImage, judge: Option<Judge>) -> Result<Vec<Vec<Mark>>, Error> {
        let Some(mut sheet) = Sheet::of(photo) else {
            return if self.is_grid { Err(Error::NoGrid) } else { Ok(Vec::new()) };
        };
        let mut rulings = Rulings::trace(&sheet.darkness);
        let mut cells = lattice::cells(&rulings, &sheet.darkness);
        let boxes = boxes::cells(&sheet.darkness);
        let count = |rows: &[Vec<cells::Cell>]| rows.iter().map(Vec::len).sum::<usize>();
        if count(&boxes) > 2 * count(&cells) {
            boxes.iter().flatten().for_each(|cell| rulings.add_sides(cell));
            cells = boxes;
        }
        let printed = self.is_grid.then(|| sheet.darkness.clone());
        sheet.darkness = rulings.erased(&sheet.darkness);
        cells::unshade(&cells, &mut sheet);
        let mut blots = blots(&sheet.darkness, self.order)?;
        if let Some(printed) = printed {
            if cells.is_empty() {
                return Err(Error::NoGrid);
            }
            return Ok(ordered(cells::marks(&cells, &blots, &sheet, &printed), self.order));
        }

        let size = glyph_size(&blots);
        blots.retain(|blot| blot.size() < 4.0 * size);
        let walls = cells::Walls::of(&cells, &blots, &sheet);
        let line = |blots: Vec<Blot>| {
            let glyphs = joining::glyphs(blots, size, &walls, &sheet, judge);
            Vec::from_iter(glyphs.iter().map(|glyph| sheet.mark(&glyph.pixels)))
        };
        let lines = lines::lines(blots, size).into_par_iter().map(line);
        Ok(lines.filter(|line| !line.is_empty()).collect())
    }
}

/// Takes rows from the top, each from the left.
fn ordered(mut rows: Vec<Vec<Mark>>, order: Order) -> Vec<Vec<Mark>> {
    if order != Order::LeftToRight {
        rows.iter_mut().for_each(|row| row.reverse());
    }
    if order != Order::TopToBottom {
        return rows;
    }
    let column = |index| rows.iter().filter_map(|row| row.get(index).cloned()).collect();
    (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect()
}
