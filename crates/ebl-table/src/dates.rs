//! Dates and times of day as numbers: days, counted as spreadsheets count them.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

const YEAR_FIRST: [&str; 3] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"];
const NAMED_MONTH: [&str; 5] = ["%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const TIMES: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
/// Day 0 of a spreadsheet, 30 December 1899, in days of the common era.
const EPOCH: i32 = 693_594;

/// The days that a date, a time or both stand for, with `01/02/2024` in January if `is_month_first`.
pub(crate) fn days(cell: &str, is_month_first: bool) -> Option<f64> {
    if cell.len() < 4 || !cell.contains(|sign: char| sign.is_ascii_digit()) {
        return None;
    }
    let is_year_first = cell.bytes().take(4).all(|digit| digit.is_ascii_digit());
    let ordered = if is_month_first { MONTH_FIRST } else { DAY_FIRST };
    let formats =
        if is_year_first { YEAR_FIRST.to_vec() } else { [&ordered[..], &NAMED_MONTH].concat() };
    let Some((date, rest)) =
        formats.iter().find_map(|format| NaiveDate::parse_and_remainder(cell, format).ok())
    else {
        return time(cell);
    };
    let year = match date.year() {
        // Two digits, as spreadsheets read them. One is no year.
        short @ ..100 if cell[..cell.len() - rest.len()].ends_with(&format!("{short:02}")) => {
            short + if short < 30 { 2000 } else { 1900 }
        }
        year @ 1000.. => year,
        _ => return None,
    };
    let hours = if rest.is_empty() { 0.0 } else { time(rest.strip_prefix(['T', ' '])?)? };
    Some(f64::from(date.with_year(year)?.num_days_from_ce() - EPOCH) + hours)
}

/// A share of a day, in universal time if a zone is given.
fn time(text: &str) -> Option<f64> {
    // 16:9 is a ratio.
    text.split_once(':')?.1.get(..2)?.parse::<u8>().ok()?;
    let (time, zone) =
        TIMES.iter().find_map(|format| NaiveTime::parse_and_remainder(text, format).ok())?;
    let offset = match zone.trim() {
        "" | "Z" | "UTC" => 0,
        zone => zone.parse::<chrono::FixedOffset>().ok()?.local_minus_utc(),
    };
    let seconds = f64::from(time.num_seconds_from_midnight()) + 1e-9 * f64::from(time.nanosecond());
    Some((seconds - f64::from(offset)) / 86_400.0)
}

/// Whether these dates have the month first, if one can only be read one way.
pub(crate) fn shown_order<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<bool> {
    cells.find_map(|cell| match [false, true].map(|order| days(cell, order).is_some()) {
        [day_first, month_first] if day_first != month_first => Some(month_first),
        _ => None,
    })
}
