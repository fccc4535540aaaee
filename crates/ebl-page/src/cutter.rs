use image::{DynamicImage, GrayImage};
use rayon::prelude::*;

use crate::components::{Component, components, glyph_size};
use crate::joining::Judge;
use crate::rulings::Rulings;
use crate::sheet::Sheet;
use crate::{Error, Mark, Order, boxes, cells, joining, lattice, lines};

/// The settings with which a page is cut.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cutter {
    order: Order,
    is_grid: bool,
}

impl Cutter {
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
        let mut components = components(&sheet.darkness, self.order)?;
        if let Some(printed) = printed {
            if cells.is_empty() {
                return Err(Error::NoGrid);
            }
            return Ok(ordered(cells::marks(&cells, &components, &sheet, &printed), self.order));
        }

        let size = glyph_size(&components);
        components.retain(|component| component.size() < 4.0 * size);
        let walls = cells::Walls::of(&cells, &components, &sheet);
        let line = |components: Vec<Component>| {
            let glyphs = joining::glyphs(components, size, &walls, &sheet, judge);
            Vec::from_iter(glyphs.iter().map(|glyph| sheet.mark(&glyph.pixels)))
        };
        let lines = lines::lines(components, size).into_par_iter().map(line);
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
