//! Alphabets of Omniglot (Lake, Salakhutdinov and Tenenbaum 2015) on which no constant was chosen.

use std::path::Path;

use anyhow::{Context, Result};
use ebl::glyph::{Class, Glyph, Prototype};

use super::Handwriting;

const ALPHABETS: [&str; 4] = ["katakana", "latin", "sanskrit", "tagalog"];
const CELL: u32 = 105;
/// The closest pairs of each alphabet count as confusable.
const PAIRS: usize = 10;

/// One writer's pen strokes are the prototype, and the other writers' letters the samples.
pub(super) fn read(folder: &Path) -> Result<Handwriting> {
    let mut set = Handwriting {
        name: "Omniglot",
        classes: Vec::new(),
        tests: None,
        pairs: Vec::new(),
        sizes: [2, 5, 10],
        is_chinese: false,
    };
    for alphabet in ALPHABETS {
        let sheet = image::open(folder.join(format!("{alphabet}.png")))?;
        let drawings: Vec<Vec<Vec<[f32; 2]>>> =
            serde_json::from_slice(&std::fs::read(folder.join(format!("{alphabet}.json")))?)?;
        let first = set.classes.len();
        for (row, strokes) in (0..).zip(drawings) {
            let prototype = Prototype::new(strokes)?;
            let cell = |column| Glyph::new(&sheet.crop_imm(column * CELL, row * CELL, CELL, CELL));
            let samples: Option<Vec<_>> = (0..sheet.width() / CELL).map(cell).collect();
            let class = Class::new(format!("{alphabet} {}", row + 1)).with_prototypes([prototype]);
            set.classes.push(class.with_samples(samples.context("a cell is blank")?));
        }
        set.pairs.extend(set.closest_first(first..set.classes.len()).into_iter().take(PAIRS));
    }
    Ok(set)
}
