//! The values that flags take.

use bytesize::ByteSize;

type Parsed<T> = Result<T, &'static str>;

fn number(text: &str, holds: fn(f64) -> bool, advice: &'static str) -> Parsed<f64> {
    text.parse().ok().filter(|&value| holds(value)).ok_or(advice)
}

pub(crate) fn fraction(text: &str) -> Parsed<f64> {
    number(text, |value| (0.0..=1.0).contains(&value), "give a number from 0 to 1, such as 0.8")
}

pub(crate) fn not_negative(text: &str) -> Parsed<f64> {
    number(text, |value| value >= 0.0, "give a number, 0 or above")
}

pub(crate) fn positive(text: &str) -> Parsed<f64> {
    number(text, |value| value > 0.0, "give a number above 0")
}

pub(crate) fn finite(text: &str) -> Parsed<f64> {
    number(text, |value| (0.0..f64::INFINITY).contains(&value), "give a finite number, 0 or above")
}

pub(crate) fn signed(text: &str) -> Parsed<f64> {
    number(text, f64::is_finite, "give a finite number")
}

pub(crate) fn class_weight(text: &str) -> Parsed<(String, f64)> {
    let (label, weight) =
        text.rsplit_once('=').ok_or("give a label and its weight, such as rare=5")?;
    Ok((label.to_owned(), finite(weight).and(positive(weight))?))
}

pub(crate) fn size(text: &str) -> Parsed<usize> {
    let text = if text.parse::<f64>().is_ok() { format!("{text}M") } else { text.to_owned() };
    text.parse::<ByteSize>()
        .map(|size| size.as_u64() as usize)
        .map_err(|_| "give a size such as 500M or 2G")
}
