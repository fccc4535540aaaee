//! Plain numbers, truth values and gaps.

/// A number with a decimal point or a decimal comma; NaN and ∞ included.
pub(crate) fn number(text: &str) -> Option<f64> {
    let spelt_otherwise = || {
        text.contains([',', '−'])
            .then(|| text.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok())?
    };
    text.parse().ok().or_else(spelt_otherwise)
}

/// Whether a cell says that its value is not known.
pub(crate) fn is_missing(text: &str) -> bool {
    ["", "?", "NA", "N/A", "NaN"].iter().any(|sign| text.eq_ignore_ascii_case(sign))
}

/// Among numbers, a gap may also be what databases and spreadsheets write for one.
pub(crate) fn is_gap(text: &str) -> bool {
    const SIGNS: [&str; 15] = [
        "NULL", "None", "nil", "\\N", "<NA>", "NaT", "n.a.", ".", "-", "–", "#N/A", "#DIV/0!",
        "#VALUE!", "#NUM!", "#REF!",
    ];
    is_missing(text) || SIGNS.iter().any(|sign| text.eq_ignore_ascii_case(sign))
}

/// 1 for `True`, and 0 for `False`.
pub(crate) fn truth(text: &str) -> Option<f64> {
    ["false", "true"]
        .iter()
        .position(|word| text.eq_ignore_ascii_case(word))
        .map(|value| value as f64)
}

/// As much of a cell as a message shows.
pub(crate) fn shown(text: &str) -> String {
    text.chars().take(40).collect()
}

pub(crate) fn no_number(text: &str) -> String {
    format!("{:?} is not a number", shown(text))
}

/// A feature's value, or what is wrong with it.
pub(crate) fn feature(text: &str) -> Result<f64, String> {
    match number(text) {
        Some(value) => checked(value, text),
        None if text.is_empty() => Err("the cell is empty".to_owned()),
        None => Err(no_number(text)),
    }
}

/// The value that `text` stands for, if it is in range. One of up to six digits is rounded to single
/// precision, which loses none of them and halves its room.
pub(crate) fn checked(value: f64, text: &str) -> Result<f64, String> {
    let digits =
        || text.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').count();
    match (value as f32).is_finite() {
        true if text.len() > 6 && digits() > 6 => Ok(value),
        true => Ok(f64::from(value as f32)),
        false => Err(format!("{text:?} is not a finite number below 3.4e38")),
    }
}
