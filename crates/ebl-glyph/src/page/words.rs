//! The spaces between words.

use ebl_page::{Line, quantile};

use super::Read;

/// A space is wider than this many usual gaps, and this share of a glyph's size besides.
const SPACE: [f32; 2] = [1.5, 0.22];
/// A line with fewer gaps than this goes by those of the page. If that has fewer too, the usual one is at least the second number.
const OWN_GAPS: usize = 12;
const UNSEEN_GAP: f32 = 0.3;

/// For each glyph of each line, whether a space stands before it.
pub(super) fn spaces(lines: &[Line], read: &[Vec<Read>]) -> Vec<Vec<bool>> {
    let gaps = |(line, read): (&Line, &Vec<Read>)| {
        let gap = |[a, b]: &[Read; 2]| line.gap(a.0.candidate, b.0.candidate);
        Vec::from_iter(
            read.array_windows().map(|pair| if line.is_of_cells() { 0.0 } else { gap(pair) }),
        )
    };
    let gaps = Vec::from_iter(lines.iter().zip(read).map(gaps));
    let usual = quantile(gaps.concat(), 0.5).max(if gaps.concat().len() < OWN_GAPS {
        UNSEEN_GAP
    } else {
        0.0
    });
    let spaces = |gaps: Vec<f32>| {
        let usual = if gaps.len() < OWN_GAPS { usual } else { quantile(gaps.iter().copied(), 0.5) };
        [false]
            .into_iter()
            .chain(gaps.into_iter().map(|gap| gap > narrowest_space(usual)))
            .collect()
    };
    gaps.into_iter().map(spaces).collect()
}

/// Among glyphs that have this gap as a rule. Both are in glyph sizes.
pub(super) fn narrowest_space(usual: f32) -> f32 {
    SPACE[0] * usual.max(0.0) + SPACE[1]
}
