//! Numbers and labels as people write them.

use ebl_files::names::composed;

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

/// 1 for `True`, and 0 for `False`.
pub(crate) fn truth(text: &str) -> Option<f64> {
    ["false", "true"]
        .iter()
        .position(|word| text.eq_ignore_ascii_case(word))
        .map(|value| value as f64)
}

/// A feature's value, or what is wrong with it. One of up to six digits is rounded to single
/// precision, which loses none of them and halves its room.
pub(crate) fn feature(text: &str) -> Result<f64, String> {
    let digits =
        || text.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').count();
    match number(text) {
        Some(value) if (value as f32).is_finite() => {
            Ok(if text.len() > 6 && digits() > 6 { value } else { f64::from(value as f32) })
        }
        Some(_) => Err(format!("{text:?} is not a finite number below 3.4e38")),
        None if text.is_empty() => Err("the cell is empty".to_owned()),
        None => Err(format!("{:?} is not a number", text.chars().take(40).collect::<String>())),
    }
}

/// Whether the comma in a number could mark thousands, as in `12,500`.
pub(crate) fn may_group_thousands(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
    })
}

/// What makes two labels the same: `+1`, `1` and `1.0` are, and `1.1` and `1.10`, or `7` and `007`, are not.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Label {
    Number(u64),
    Word(String),
}

impl Label {
    pub(crate) fn of(text: &str) -> Self {
        let digits = text.trim_start_matches(['+', '-', '−']);
        let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
        let is_plain = whole.parse::<u64>().is_ok_and(|value| value.to_string() == whole)
            && fraction.bytes().all(|digit| digit == b'0');
        match Self::loosely(text) {
            number @ Self::Number(_) if is_plain => number,
            Self::Number(_) => {
                Self::Word(text.trim_start_matches('+').replace(',', ".").replace('−', "-"))
            }
            Self::Word(_) => Self::Word(composed(text)),
        }
    }

    /// What makes two labels look alike: their value, or their letters in any case.
    pub(crate) fn loosely(text: &str) -> Self {
        match number(text) {
            // Longer numbers are identifiers, whose last digits would be rounded away.
            Some(value) if value.abs() < 1e15 => Self::Number((value + 0.0).to_bits()),
            _ => Self::Word(composed(text).to_lowercase()),
        }
    }
}
