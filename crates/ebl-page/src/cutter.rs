use std::sync::Arc;

use image::{DynamicImage, GrayImage};
use rayon::prelude::*;

use crate::components::{Component, components, glyph_size, ink_darkness};
use crate::rulings::Rulings;
use crate::sheet::Sheet;
use crate::table::Rules;
use crate::underlines::underline;
use crate::{Bounds, Error, Line, Mark, Order, boxes, cells, columns, dots, lattice, lines};

/// A photo is shrunk by a whole factor to the first number of pixels a side, or to the second if that leaves its glyphs too small.
const LONGEST: [u32; 2] = [2400, 4800];
const SMALLEST_GLYPH: f32 = 20.0;

/// The settings with which a page is cut.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cutter {
    order: Order,
    is_grid: bool,
    is_table: bool,
    region: Option<Bounds>,
    quarters: u8,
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

    /// The order that was [set](Self::order).
    pub fn reading_order(&self) -> Order {
        self.order
    }

    /// Whether to give the cells of the main grid or of the printed boxes, and nothing outside them.
    pub fn grid(self, is_grid: bool) -> Self {
        Self { is_grid, ..self }
    }

    /// Whether to give each row of a table as one line, for a [`Table`](crate::Table).
    pub fn table(self, is_table: bool) -> Self {
        Self { is_table, ..self }
    }

    /// Reads only this part of the photo. Boxes are still those in the whole.
    pub fn region(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { region: Some(Bounds { x, y, width, height }), ..self }
    }

    /// Turns the photo clockwise by so many quarters first. Boxes are still those in the photo as it was given.
    pub fn turned(self, quarters: u8) -> Self {
        Self { quarters, ..self }
    }

    /// The marks of each line, by gaps and sizes alone. For that the glyphs must stand apart.
    pub fn cut(&self, photo: &DynamicImage) -> Result<Vec<Vec<Mark>>, Error> {
        let marks =
            |line: Line| Vec::from_iter(line.plain().into_iter().map(|glyph| line.mark(glyph)));
        Ok(self
            .propose(photo)?
            .into_par_iter()
            .map(marks)
            .filter(|marks| !marks.is_empty())
            .collect())
    }

    /// The lines, each with the candidates among which a recogniser may choose.
    pub fn propose(&self, photo: &DynamicImage) -> Result<Vec<Line>, Error> {
        if self.region.is_some_and(|at| {
            at.x >= photo.width() || at.y >= photo.height() || at.width.min(at.height) == 0
        }) {
            return Err(Error::RegionOutside(photo.width(), photo.height()));
        }
        self.lines(photo, LONGEST[0])
    }

    /// The components of a page without rulings. A table loses its underlines too; elsewhere they may be part of a cipher's symbols.
    fn writing(&self, darkness: &mut GrayImage) -> Result<Vec<Component>, Error> {
        let found = components(darkness, self.order)?;
        if !self.is_table || self.order == Order::TopToBottom {
            return Ok(found);
        }
        let size = glyph_size(&found);
        let level: Vec<_> =
            found.par_iter().filter_map(|component| underline(component, size)).collect();
        if level.is_empty() {
            return Ok(found);
        }
        *darkness = Rulings { level, upright: Vec::new() }.erased(darkness);
        components(darkness, self.order)
    }

    fn lines(&self, photo: &DynamicImage, longest: u32) -> Result<Vec<Line>, Error> {
        let Some(mut sheet) = Sheet::of(photo, self.region, self.quarters, self.order, longest)
        else {
            return if self.is_grid && !self.is_table {
                Err(Error::NoGrid)
            } else {
                Ok(Vec::new())
            };
        };
        dots::join(&mut sheet.darkness);
        let mut rulings = Rulings::trace(&sheet.darkness);
        let mut cells = lattice::cells(&rulings, &sheet.darkness);
        let boxes = boxes::cells(&sheet.darkness);
        let count = |rows: &[Vec<cells::Cell>]| rows.iter().map(Vec::len).sum::<usize>();
        if count(&boxes) > 2 * count(&cells) {
            boxes.iter().flatten().for_each(|cell| rulings.add_sides(cell));
            cells = boxes;
        }
        if cells.is_empty() {
            rulings.add_straight(&sheet.darkness);
        }
        if self.is_table {
            rulings.add_rungs(&sheet.darkness);
        }
        let printed = self.is_grid.then(|| sheet.darkness.clone());
        sheet.rules =
            self.is_table.then(|| Rules::new(&rulings, sheet.darkness.clone(), self.order));
        sheet.darkness = rulings.erased(&sheet.darkness);
        cells::unshade(&cells, &mut sheet);
        let (mut components, sheet) = (self.writing(&mut sheet.darkness)?, Arc::new(sheet));
        let (size, ink) = (glyph_size(&components), ink_darkness(&components));
        if size < SMALLEST_GLYPH
            && sheet.factor > 1
            && longest < LONGEST[1]
            && !components.is_empty()
        {
            return self.lines(photo, LONGEST[1]);
        }
        if let Some(printed) = printed {
            match cells::contents(&cells, &components, &sheet, &printed) {
                Ok(rows) => {
                    let line = |row| Line::of_cells(row, |point| self.order.place(point), &sheet);
                    return Ok(ordered(rows, self.order).into_iter().map(line).collect());
                }
                Err(_) if self.is_table => {}
                Err(error) => return Err(error),
            }
        }

        components.retain(|component| component.length(1) < 4.0 * size);
        let walls = cells::Walls::of(&cells, &components, &sheet);
        let lines = lines::lines(components, size, ink, &sheet);
        let lines = if self.is_table { lines } else { columns::in_order(lines, size) };
        Ok(lines
            .into_par_iter()
            .map(|line| Line::of_writing(line, size, ink, &walls, &sheet))
            .collect())
    }
}

/// Takes rows from the top, each from the left.
fn ordered<T>(mut rows: Vec<Vec<T>>, order: Order) -> Vec<Vec<T>> {
    if order != Order::TopToBottom {
        rows.iter_mut().filter(|_| order == Order::RightToLeft).for_each(|row| row.reverse());
        return rows;
    }
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    (0..columns).map(|_| rows.iter_mut().filter_map(Vec::pop).collect()).collect()
}
