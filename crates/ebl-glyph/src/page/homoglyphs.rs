//! Digits and letters that some typefaces print alike.

const PAIRS: [[&str; 2]; 4] = [["1", "l"], ["1", "I"], ["0", "O"], ["0", "o"]];
/// The share of its probability that such a letter lends to its digit.
const LENT: f64 = 0.6;

/// The pairs of a model's classes that only their neighbours tell apart.
pub(super) struct Homoglyphs(Vec<[usize; 2]>);

impl Homoglyphs {
    pub(super) fn among(names: &[String]) -> Self {
        let class = |name: &str| names.iter().position(|own| own == name);
        let pair = |[digit, letter]: &[&str; 2]| Some([class(digit)?, class(letter)?]);
        Self(PAIRS.iter().filter_map(pair).collect())
    }

    pub(super) fn contains(&self, class: usize) -> bool {
        self.0.as_flattened().contains(&class)
    }

    /// Some classes with their probabilities, and then what the letters among them lend.
    pub(super) fn lending(&self, mut shares: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
        let lent = |&(class, share): &(usize, f64)| {
            self.0.iter().find(|pair| pair[1] == class).map(|pair| (pair[0], LENT * share))
        };
        shares.extend(Vec::from_iter(shares.iter().filter_map(lent)));
        shares
    }
}
