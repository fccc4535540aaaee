//! Which labels a caption mentions.

use std::collections::{BTreeSet, HashMap};

use ebl_files::names::composed;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

/// Plurals to which the stemmer gives another stem than to their singulars.
const IRREGULAR: [(&str, &str); 16] = [
    ("buses", "bus"),
    ("cacti", "cactus"),
    ("calves", "calf"),
    ("children", "child"),
    ("feet", "foot"),
    ("geese", "goose"),
    ("knives", "knife"),
    ("leaves", "leaf"),
    ("men", "man"),
    ("mice", "mouse"),
    ("oxen", "ox"),
    ("people", "person"),
    ("shelves", "shelf"),
    ("teeth", "tooth"),
    ("wolves", "wolf"),
    ("women", "woman"),
];

/// Phrases, as lists of English stems, and the label that each one names.
#[derive(Default)]
pub(crate) struct Vocabulary {
    phrases: HashMap<Vec<String>, usize>,
    longest: usize,
}

impl Vocabulary {
    /// Returns the other label that the phrase named until now, if any.
    pub(crate) fn add(&mut self, phrase: &str, label: usize) -> Option<usize> {
        let stems = stems(phrase);
        self.longest = self.longest.max(stems.len());
        self.phrases.insert(stems, label).filter(|&other| other != label)
    }

    /// The longest phrase wins, so that "hot dog" is no mention of a dog if both are labels.
    pub(crate) fn mentions(&self, caption: &str) -> BTreeSet<usize> {
        let (stems, mut labels) = (stems(caption), BTreeSet::new());
        let mut rest = &stems[..];
        while !rest.is_empty() {
            let mut lengths = (1..=self.longest.min(rest.len())).rev();
            let found =
                lengths.find_map(|length| Some((length, *self.phrases.get(&rest[..length])?)));
            labels.extend(found.map(|(_, label)| label));
            rest = &rest[found.map_or(1, |(length, _)| length)..];
        }
        labels
    }
}

fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let stem = |word: &str| {
        let word = word.strip_suffix("'s").unwrap_or(word);
        let singular = IRREGULAR.iter().find(|pair| pair.0 == word).map_or(word, |pair| pair.1);
        stemmer.stem(singular).into_owned()
    };
    // Unicode's word rules would keep "sky.grass" and "traffic_light" whole.
    let text = composed(text).to_lowercase().replace('’', "'").replace(['_', '.', ':'], " ");
    text.unicode_words().map(stem).collect()
}
