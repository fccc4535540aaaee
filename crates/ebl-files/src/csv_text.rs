//! CSV in which a cell that a spreadsheet would run as a formula stays text.

use std::borrow::Cow;

/// Puts an apostrophe before a formula. Numbers such as `-1`, and a lone sign, are not formulas.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && cell.len() > 1
        && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

/// Rows as CSV, with each cell [`inert`].
pub fn csv_of(rows: &[impl AsRef<[String]>]) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.as_ref().iter().map(|cell| inert(cell).into_owned()))
            .expect("memory takes any row");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
}
