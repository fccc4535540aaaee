//! The scores of a classifier: its [`Confusion`], and with probabilities its calibration.
//!
//! ```
//! use ebl_metrics::Scores;
//!
//! let mut scores = Scores::new(["cat", "dog"]);
//! scores.add(0, Some((0, 0.9)));
//! scores.add(1, Some((0, 0.6)));
//! assert_eq!(scores.confusion().mistakes(), [("dog", Some("cat"), 1)]);
//! assert_eq!(scores.rejecting(0.8).unlabelled(), 1);
//! ```

mod comparisons;
mod confusion;
mod scores;

pub use comparisons::{aligned, area_under_curve, edit_distance};
pub use confusion::Confusion;
pub use scores::{Case, Scores};

/// Text that a terminal shows and does not obey: control characters but the line feed are spelt out.
pub fn printable(text: &str) -> String {
    let is_obeyed = |character: char| character.is_control() && character != '\n';
    text.chars()
        .map(|character| {
            if is_obeyed(character) {
                character.escape_default().to_string()
            } else {
                character.into()
            }
        })
        .collect()
}

/// The index of the first of the largest values; 0 if there are none.
pub fn arg_max(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// The indices of all values, that of the largest first. Equal values keep their order.
pub fn ranking(values: &[f64]) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..values.len());
    indices.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    indices
}
