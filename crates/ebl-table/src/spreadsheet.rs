//! Excel's and OpenDocument's spreadsheets, as the text of a CSV file.

use std::collections::BTreeMap;
use std::path::Path;

use calamine::{Data, Reader, Sheets};
use ebl_files::folders::ending;
use ebl_files::names::{did_you_mean, quoted};

use crate::Error;
use crate::csv::in_quotes;

/// The most cells from a sheet's first corner to its last.
const CELLS: u64 = 200_000_000;

/// Each row's cells by their columns.
type Cells = BTreeMap<u32, Vec<(u32, String)>>;

pub(crate) fn is_spreadsheet(path: &Path) -> bool {
    ["xlsx", "xlsm", "xlsb", "xls", "ods"].contains(&ending(path).as_str())
}

/// The sheet of this name, or the only one with any cells, with a line for each row and tabs between its cells.
pub(crate) fn as_text(path: &Path, sheet: Option<&str>) -> Result<String, Error> {
    let fault = |error: calamine::Error| {
        Error::invalid(path, format!("the spreadsheet cannot be read: {error}"))
    };
    let mut book = calamine::open_workbook_auto(path).map_err(fault)?;
    let (names, mut filled) = (book.sheet_names(), Vec::new());
    if let Some(wanted) =
        sheet.filter(|wanted| !names.iter().any(|name| name.eq_ignore_ascii_case(wanted)))
    {
        let message = format!("it has no sheet {wanted:?}, only {}", quoted(&names));
        return Err(Error::invalid(path, message)
            .with_hint(did_you_mean(wanted, names.iter().map(String::as_str))));
    }
    for name in names
        .into_iter()
        .filter(|name| sheet.is_none_or(|wanted| name.eq_ignore_ascii_case(wanted)))
    {
        let rows = cells(&mut book, &name).map_err(fault)?;
        filled.extend((!rows.is_empty()).then_some((name, rows)));
    }
    if filled.len() > 1 {
        let names = Vec::from_iter(filled.into_iter().map(|sheet| sheet.0));
        let error = Error::invalid(path, format!("it has the sheets {}", quoted(&names)));
        return Err(error.with_hint("name the one to read").with_settings(&["sheet"]));
    }
    let rows = filled.pop().unwrap_or_default().1;
    let columns = || rows.values().flatten().map(|cell| cell.0);
    let (first, last) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let (width, height) = (last - first + 1, rows.keys().last().map_or(0, |last| last + 1));
    if u64::from(width) * u64::from(height) > CELLS {
        return Err(Error::too_large(path, format!("a sheet of {height} × {width} cells"), CELLS));
    }
    let line = |row: u32| {
        let mut cells = vec![""; width as usize];
        rows.get(&row)
            .into_iter()
            .flatten()
            .for_each(|(column, text)| cells[(column - first) as usize] = text);
        cells.join("\t") + "\n"
    };
    Ok((0..height).map(line).collect())
}

fn cells<R: std::io::Read + std::io::Seek>(
    book: &mut Sheets<R>,
    name: &str,
) -> Result<Cells, calamine::Error> {
    let mut rows = Cells::new();
    let mut add = |(row, column), data: &Data| {
        if *data != Data::Empty {
            rows.entry(row).or_default().push((column, text(data)));
        }
    };
    // A range would take memory for every cell up to one stray in the far corner.
    if let Sheets::Xlsx(book) = book {
        let mut reader = book.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell()? {
            add(cell.get_position(), &cell.get_value().clone().into());
        }
    } else {
        let range = book.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        range
            .used_cells()
            .for_each(|(row, column, data)| add((top + row as u32, left + column as u32), data));
    }
    Ok(rows)
}

fn text(data: &Data) -> String {
    match data {
        // With a fourth decimal, its point cannot be taken for a mark of thousands.
        Data::Float(value)
            if value.to_string().rsplit_once('.').is_some_and(|parts| parts.1.len() == 3) =>
        {
            format!("{value}0")
        }
        Data::DateTime(moment) if moment.is_datetime() && moment.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        Data::DateTime(time) if time.as_f64() < 1.0 => {
            let (.., hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{hour:02}:{minute:02}:{second:02}")
        }
        Data::String(text) => in_quotes(text),
        Data::Error(_) => String::new(),
        other => other.to_string(),
    }
}
