//! A page that is cut once, and may be read many times.

use std::sync::OnceLock;

use ebl_page::{Bounds, Line};
use rayon::prelude::*;

use crate::Glyph;

/// The lines of a page. It keeps the features of the candidates that are looked at, so a better model reads it again quickly.
pub struct CutPage {
    pub(super) lines: Vec<Line>,
    quarters: u8,
    glyphs: Vec<Vec<OnceLock<Option<Glyph>>>>,
}

impl CutPage {
    pub(super) fn new(lines: Vec<Line>, quarters: u8) -> Self {
        let glyphs =
            lines.iter().map(|line| vec![OnceLock::new(); line.candidates().len()]).collect();
        Self { lines, quarters, glyphs }
    }

    /// By how many quarters the photo was turned clockwise.
    pub fn quarters(&self) -> u8 {
        self.quarters
    }

    /// Whether its lines are the rows of a grid, with one glyph or none in each cell.
    pub fn is_grid(&self) -> bool {
        self.lines.iter().any(Line::is_of_cells)
    }

    /// Makes every reading keep to these boxes, in place of any before.
    pub fn fix(&mut self, boxes: &[Bounds]) {
        self.lines.par_iter_mut().for_each(|line| line.fix(boxes));
    }

    /// In reading order.
    pub fn into_lines(self) -> Vec<Line> {
        self.lines
    }

    /// `None` for an empty cell.
    pub(super) fn glyph(&self, line: usize, candidate: usize) -> Option<&Glyph> {
        self.glyphs[line][candidate]
            .get_or_init(|| {
                Glyph::of_mark(&self.lines[line].mark(candidate)).map(Glyph::remembering)
            })
            .as_ref()
    }
}
