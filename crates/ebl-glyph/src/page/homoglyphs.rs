//! Glyphs that some typefaces print alike, or that a little wear makes alike.

/// A class, another that it may be taken for, and the share of its probability which that one lends to it.
const PAIRS: [(&str, &str, f64); 6] = [
    ("1", "l", 0.6),
    ("1", "I", 0.6),
    ("0", "O", 0.6),
    ("0", "o", 0.6),
    (",", ".", 0.1),
    (".", ",", 0.1),
];

/// The pairs of a model's classes that only their neighbours tell apart.
pub(super) struct Homoglyphs(Vec<([usize; 2], f64)>);

impl Homoglyphs {
    pub(super) fn among(names: &[String]) -> Self {
        let class = |name: &str| names.iter().position(|own| own == name);
        let pair =
            |&(own, other, share): &(&str, &str, f64)| Some(([class(own)?, class(other)?], share));
        Self(PAIRS.iter().filter_map(pair).collect())
    }

    pub(super) fn contains(&self, class: usize) -> bool {
        self.0.iter().any(|(pair, _)| pair.contains(&class))
    }

    /// Some classes with their probabilities, and then what they lend.
    pub(super) fn lending(&self, mut shares: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
        let lent = |&(class, probability): &(usize, f64)| {
            let (pair, share) = self.0.iter().find(|(pair, _)| pair[1] == class)?;
            Some((pair[0], share * probability))
        };
        shares.extend(Vec::from_iter(shares.iter().filter_map(lent)));
        shares
    }
}
