//! Tesseract's box file: a label, the left, bottom, right and top edges, and the page, on each line.

use std::path::Path;

use ebl_page::Bounds;

use super::{Boxes, Marked};
use crate::Error;

/// A space has a box too, and a tab ends a line of writing.
fn parsed(line: &str) -> Option<(&str, [u32; 5])> {
    let mut words = line.split(" #").next()?.trim_end().rsplitn(6, ' ');
    let mut number = || words.next()?.parse().ok();
    let [page, top, right, bottom, left] = [number()?, number()?, number()?, number()?, number()?];
    Some((words.next()?, [left, bottom, right, top, page]))
}

pub(super) fn is_boxes(text: &str) -> bool {
    text.lines().find(|line| !line.trim().is_empty()).and_then(parsed).is_some()
}

pub(super) fn read<'a>(path: &'a Path, text: &str, pages: usize) -> Result<Boxes<'a>, Error> {
    let (mut glyphs, mut line) = (Vec::<Marked>::new(), 1);
    for (source, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        let fault = |cause: &str| Error::invalid(path, cause).at_line(source);
        let (label, [left, bottom, right, top, page]) =
            parsed(text).ok_or_else(|| fault("this is not a label and five whole numbers"))?;
        let (bounds, page) = (
            Bounds::new(left, bottom, right.saturating_sub(left), top.saturating_sub(bottom)),
            page as usize,
        );
        let before = glyphs.last().filter(|before| before.page == page).map(|before| before.bounds);
        if page >= pages {
            return Err(fault(&format!("the box is on page {}, and there are {pages}", page + 1)));
        }
        if label.trim().is_empty() {
            continue;
        }
        if label == "WordStr" || (before == Some(bounds) && bounds.width > 3 * bounds.height) {
            return Err(fault("the box is that of a whole line, not of a glyph")
                .with_hint("give the page's text as a transcript")
                .with_settings(&["transcript"]));
        }
        line = before.map_or(1, |before| line + usize::from(bounds.right() < before.x));
        glyphs.push(Marked {
            page,
            source,
            line,
            label: Some(label.trim().to_owned()),
            bounds,
            outline: Vec::new(),
        });
    }
    Ok(Boxes { path, glyphs, is_upward: true, is_in_reading_order: false, size: None })
}
