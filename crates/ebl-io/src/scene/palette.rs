use std::collections::HashSet;

use serde::{Deserialize, Serialize};

/// The value that stands for each label in a mask: all colours or all indices.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette(pub(super) Values);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Values {
    Colours(Vec<[u8; 3]>),
    Indices(Vec<u16>),
}

impl Palette {
    /// A colour for each label: its own, or a made-up one if the masks hold indices.
    pub fn colours(&self) -> Vec<[u8; 3]> {
        match &self.0 {
            Values::Colours(colours) => colours.clone(),
            Values::Indices(indices) => distinct_colours(indices.len()),
        }
    }

    /// Each label's value as one number: its index, or its colour as 0xRRGGBB.
    pub(super) fn codes(&self) -> Vec<u32> {
        match &self.0 {
            Values::Colours(colours) => colours.iter().copied().map(code).collect(),
            Values::Indices(indices) => indices.iter().copied().map(u32::from).collect(),
        }
    }
}

pub(super) fn code([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub(super) fn colour(code: u32) -> [u8; 3] {
    let [_, red, green, blue] = code.to_be_bytes();
    [red, green, blue]
}

pub(super) fn hex(code: u32) -> String {
    format!("#{code:06x}")
}

/// Colours far apart, none of them the black or white of an unpainted canvas.
pub(super) fn distinct_colours(count: usize) -> Vec<[u8; 3]> {
    // Roberts's low-discrepancy sequence: the steps are powers of 1/φ, where φ⁴ = φ + 1.
    const STEPS: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];
    let point = |n: u32| STEPS.map(|step| ((0.5 + step * f64::from(n)).fract() * 256.0) as u8);
    let is_vivid = |&[r, g, b]: &[u8; 3]| r.max(g).max(b) - r.min(g).min(b) >= 90;
    let mut seen = HashSet::new();
    (1..).map(point).filter(is_vivid).filter(|&colour| seen.insert(colour)).take(count).collect()
}
