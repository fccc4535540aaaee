//! CSV with a row for each glyph, as `read` writes it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use ebl_files::names::{composed, stem_of};
use ebl_files::sheet::Sheet;
use ebl_page::Bounds;

use super::{Boxes, Marked};
use crate::{Error, Images};

pub(super) fn read<'a>(path: &'a Path, text: &str, pages: &Images) -> Result<Boxes<'a>, Error> {
    let mut rows = Sheet::new(path, text).rows();
    let header = rows.next().transpose()?;
    let column =
        |name: &str| header.as_ref()?.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    let [Some(x), Some(y), Some(width), Some(height)] = ["x", "y", "width", "height"].map(column)
    else {
        let hint = "give CSV with the columns x, y, width, height and label, a box file of Tesseract, or PAGE XML";
        return Err(Error::invalid(path, "this is no file of boxes").with_hint(hint));
    };
    let [file, line, label] = ["file", "line", "label"].map(column);
    if file.is_none() && pages.len() > 1 {
        return Err(Error::invalid(
            path,
            format!("it has no column file, to say which of the {} pages a box is on", pages.len()),
        ));
    }

    let rows = rows.collect::<Result<Vec<_>, _>>()?;
    let names = BTreeSet::from_iter(
        rows.iter().filter_map(|row| row.cells.get(file?)).filter(|name| !name.is_empty()),
    );
    let (named, mut glyphs) =
        (pages_named(names, pages).map_err(|cause| Error::invalid(path, cause))?, Vec::new());
    for row in &rows {
        let cell = |column: Option<usize>| row.cells.get(column?).filter(|cell| !cell.is_empty());
        let number = |column: usize| {
            let text = cell(Some(column)).unwrap_or_default();
            let value = text
                .replace(',', ".")
                .parse::<f64>()
                .ok()
                .filter(|value| (0.0..1e9).contains(value));
            value.map(|value| value.round() as u32).ok_or_else(|| {
                Error::invalid(path, format!("{text:?} is no number of pixels")).at_line(row.line)
            })
        };
        let page =
            cell(file).map_or((pages.len() == 1).then_some(0), |name| named.get(name).copied());
        // Without its label, a row of `read` is an empty cell or a foreign glyph.
        let name = cell(label).map(as_read);
        if let Some(page) = page.filter(|_| name.is_some() || label.is_none()) {
            let (bounds, line) = (
                Bounds::new(number(x)?, number(y)?, number(width)?, number(height)?),
                cell(line).and_then(|line| as_read(line).parse().ok()),
            );
            glyphs.push(Marked {
                page,
                source: row.line,
                line: line.unwrap_or(1),
                label: name,
                bounds,
                outline: Vec::new(),
            });
        }
    }
    Ok(Boxes {
        path,
        glyphs,
        is_upward: false,
        is_in_reading_order: column("position").is_some(),
        size: None,
    })
}

/// The page of each name that has one: by the whole path, or else by the end of that, or by the stem. A page has one name at most.
fn pages_named<'a>(
    mut names: BTreeSet<&'a str>,
    pages: &Images,
) -> Result<HashMap<&'a str, usize>, String> {
    fn number(name: &str) -> Option<u32> {
        name.rsplit_once('#')?.1.parse().ok()
    }
    let tests: [fn(&str, &str) -> bool; 3] = [
        |own, name| own == name,
        |own, name| Path::new(own).ends_with(name) || Path::new(name).ends_with(own),
        |own, name| stem_of(own) == stem_of(name) && number(own) == number(name),
    ];
    let (mut free, mut named) = (
        Vec::from_iter((0..pages.len()).map(|page| (page, composed(pages.name(page))))),
        HashMap::new(),
    );
    for is_it in tests {
        let mut taken = HashSet::new();
        for (page, own) in &free {
            match Vec::from_iter(names.iter().copied().filter(|name| is_it(own, name)))[..] {
                [] => {}
                [name] if named.insert(name, *page).is_none() => _ = taken.insert(*page),
                [name] => return Err(format!("{name:?} could be several of the pages")),
                [first, second, ..] => {
                    return Err(format!("both {first:?} and {second:?} could be the page {own}"));
                }
            }
        }
        free.retain(|(page, _)| !taken.contains(page));
        names.retain(|name| !named.contains_key(name));
    }
    Ok(named)
}

/// A label without the apostrophe that keeps it from being a formula, or the point that pandas gives a column with an empty cell.
fn as_read(label: &str) -> String {
    let text = label.strip_prefix('\'').filter(|rest| ebl_files::inert(rest) == label);
    text.or(label.strip_suffix(".0").filter(|whole| whole.parse::<u32>().is_ok()))
        .unwrap_or(label)
        .to_owned()
}
