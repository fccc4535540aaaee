//! A list of new names for classes.

use std::path::Path;

use ebl_files::limits;
use ebl_files::names::{composed, spelt_out};
use ebl_files::sheet::Sheet;
use ebl_files::text::read_text;
use ebl_glyph::Recogniser;

use crate::Error;
use crate::transcript::OUTLIER;

/// Reads CSV with a class of the model and its new name in each row, for [`Recogniser::renamed`]. Rows above the first class are a title
/// or a header. A class without a new name keeps its own, and one that is named `?` is no glyph.
pub fn read_renames(
    path: &Path,
    model: &Recogniser,
) -> Result<Vec<(String, Option<String>)>, Error> {
    let (text, mut renames, mut is_header) =
        (read_text(path, limits::DOCUMENT_BYTES)?, Vec::new(), true);
    let (sheet, mut has_header) = (Sheet::new(path, &text), false);
    let rows = sheet.records().collect::<Result<Vec<_>, _>>()?;
    // A spreadsheet may give every row further empty cells, but one row alone has them from a comma.
    let narrowest =
        rows.iter().map(|row| row.cells.len()).filter(|&cells| cells > 1).min().unwrap_or(2);
    let (lines, mut may_have_notes) = (Vec::from_iter(text.lines()), false);
    for row in rows {
        let [old, new] = [0, 1].map(|column| composed(row.cells.get(column).unwrap_or_default()));
        let has_open_quote =
            lines.get(row.line - 1).is_some_and(|line| line.matches('"').count() % 2 == 1);
        let is_muddled = has_open_quote
            || !may_have_notes && row.cells.iter().skip(2).any(|cell| !cell.is_empty())
            || new.is_empty() && row.cells.len() > narrowest;
        is_header &= model.class(&old).is_none();
        match model.class(&old) {
            None if is_header && new.is_empty() => {}
            // Any further row, or one with a number, is a mistyped class.
            None if is_header && !has_header && !old.contains(char::is_numeric) => {
                has_header = true;
                may_have_notes = row.cells.len() > 2
                    && ["name", "new"].iter().any(|word| new.to_lowercase().contains(word));
            }
            None => {
                return Err(Error::invalid(path, format!("the model has no class {old:?}"))
                    .at_line(row.line));
            }
            Some(_) if is_muddled => {
                return Err(Error::invalid(
                    path,
                    format!("this row does not hold just one new name for the class {old:?}"),
                )
                .at_line(row.line)
                .with_hint(
                    "give two columns; write U+002C for a comma, and U+0022 for a quotation mark",
                ));
            }
            Some(_) if new.is_empty() => {}
            Some(_) => renames.push((old, new_name(&new))),
        }
    }
    if is_header {
        return Err(Error::invalid(path, "no row begins with a class of the model")
            .with_hint("write the old and the new name as 1,e"));
    }
    Ok(renames)
}

/// The name that a user has typed for a class; `None` for `?`, which says that it is no glyph.
pub fn new_name(typed: &str) -> Option<String> {
    (typed != OUTLIER).then(|| spelt_out(typed))
}
