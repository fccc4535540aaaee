//! The values of a text column. A model keeps only their hashes, since they may be names or addresses.

use std::collections::{BTreeSet, HashMap};

use ebl_files::names::{composed, folded};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::numbers::is_missing;

/// A feature for each value, and one for a missing cell if training had any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Categories {
    hashes: Vec<u64>,
    /// It differs from table to table, so that no one list of hashes serves to look up all.
    salt: u64,
    spelling: Spelling,
    /// The share of a later file's cells that may be expected to be missing or new.
    pub rare: f64,
}

/// Which cells are one value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Spelling {
    Loose,
    /// Letter case counts.
    Exact,
    /// And only `?` is missing, as in ARFF.
    Declared,
}

/// What all spellings of a value share. In a code of one or two letters, their case may matter.
pub(crate) fn gist(value: &str) -> String {
    if value.chars().count() > 2 { folded(value) } else { value.to_owned() }
}

/// Whether two values differ in letter case as no slip makes them, as the genotypes `AaBb` and `aabb` do.
pub(crate) fn spellings_are_meant<'a>(values: impl Iterator<Item = &'a str>) -> bool {
    let is_odd = |word: &str| {
        word.chars().skip(1).any(char::is_uppercase) && word.chars().skip(1).any(char::is_lowercase)
    };
    let mut groups = HashMap::<_, BTreeSet<_>>::new();
    values.for_each(|value| _ = groups.entry(gist(value)).or_default().insert(composed(value)));
    let has_odd_word = |value: &String| value.split(|sign: char| !sign.is_alphabetic()).any(is_odd);
    groups.values().any(|group| group.len() > 1 && group.iter().any(has_odd_word))
}

fn hash(salt: u64, text: &str) -> u64 {
    let digest = Sha256::new_with_prefix(salt.to_le_bytes()).chain_update(text).finalize();
    digest[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

impl Spelling {
    fn key(self, cell: &str) -> String {
        match self {
            Self::Declared if cell != "?" => composed(cell),
            _ if is_missing(cell) => String::new(),
            Self::Loose => gist(&composed(cell)),
            _ => composed(cell),
        }
    }
}

impl Categories {
    pub(crate) fn of<'a>(cells: impl Iterator<Item = &'a str>, are_declared: bool) -> Self {
        let mut counts = HashMap::<_, usize>::new();
        cells.for_each(|cell| *counts.entry(cell).or_default() += 1);
        let spelling = match are_declared {
            true => Spelling::Declared,
            false if spellings_are_meant(counts.keys().copied()) => Spelling::Exact,
            false => Spelling::Loose,
        };
        let rare =
            counts.iter().filter(|&(cell, &count)| count == 1 || spelling.key(cell).is_empty());
        let rare =
            rare.map(|entry| entry.1).sum::<usize>() as f64 / counts.values().sum::<usize>() as f64;
        let keys = BTreeSet::from_iter(counts.keys().map(|cell| spelling.key(cell)));
        Self::listing(&Vec::from_iter(keys), spelling, rare)
    }

    fn listing(keys: &[String], spelling: Spelling, rare: f64) -> Self {
        let salt = hash(0, &keys.join("\n"));
        Self { hashes: keys.iter().map(|key| hash(salt, key)).collect(), salt, spelling, rare }
    }

    /// From the values themselves, as format 2 first stored them.
    pub(crate) fn of_values(values: &[String]) -> Self {
        Self::listing(&Vec::from_iter(values.iter().map(|value| gist(value))), Spelling::Loose, 0.0)
    }

    pub(crate) fn len(&self) -> usize {
        self.hashes.len()
    }

    /// Gives the place of a cell's value, if training saw it.
    pub(crate) fn finder(&self) -> impl Fn(&str) -> Option<usize> {
        let places = HashMap::<_, _>::from_iter(self.hashes.iter().zip(0..));
        move |cell| places.get(&hash(self.salt, &self.spelling.key(cell))).copied()
    }
}
