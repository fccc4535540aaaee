//! Numbers and labels as people write them.

use crate::names::composed;

/// A number with a decimal point or a decimal comma; NaN and ∞ included.
pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| text.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok())
}

/// A feature's value, or what is wrong with it.
pub(super) fn feature(text: &str) -> Result<f32, String> {
    match number(text).map(|value| value as f32) {
        Some(value) if value.is_finite() => Ok(value),
        Some(_) => Err(format!("{text:?} is not a finite number below 3.4e38")),
        None if text.is_empty() => Err("the cell is empty".to_owned()),
        None => Err(format!("{:?} is not a number", text.chars().take(40).collect::<String>())),
    }
}

/// Whether the comma in a number could mark thousands, as in `12,500`.
pub(super) fn may_group_thousands(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
    })
}

/// What makes two labels the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Label {
    Number(u64),
    Word(String),
}

impl Label {
    pub(super) fn of(text: &str) -> Self {
        match number(text) {
            // Longer numbers are identifiers, whose last digits would be rounded away.
            Some(value) if value.abs() < 1e15 => Self::Number((value + 0.0).to_bits()),
            _ => Self::Word(composed(text)),
        }
    }
}
