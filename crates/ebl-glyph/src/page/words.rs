//! The spaces between words.

use ebl_page::{Line, quantile};

use super::Read;

/// A space is wider than this many usual gaps, and this share of a glyph's size besides.
const SPACE: [f32; 2] = [1.5, 0.22];
/// A line with fewer gaps than this goes by those of the page. If that has fewer too, the usual one is at least the second number.
const OWN_GAPS: usize = 12;
const UNSEEN_GAP: f32 = 0.3;
/// If this share of a page's gaps are spaces, the narrowest lies so far on the way from the usual gap to the usual space.
const FEWEST: f32 = 0.02;
const BETWEEN: f32 = 0.55;

/// For each glyph of each line, whether a space stands before it.
pub(super) fn spaces(lines: &[Line], read: &[Vec<Read>]) -> Vec<Vec<bool>> {
    let gaps = |(line, read): (&Line, &Vec<Read>)| {
        let gap = |[a, b]: &[Read; 2]| line.gap(a.0.candidate, b.0.candidate);
        Vec::from_iter(
            read.array_windows().map(|pair| if line.is_of_cells() { 0.0 } else { gap(pair) }),
        )
    };
    let gaps = Vec::from_iter(lines.iter().zip(read).map(gaps));
    let all = gaps.concat();
    let median = quantile(all.iter().copied(), 0.5);
    let usual = median.max(if all.len() < OWN_GAPS { UNSEEN_GAP } else { 0.0 });
    let tightness = narrowest_between_letters(&all) / narrowest_space(median);
    // A 1 stands in a wide step of its own, so digits need the whole space.
    let is_digit = |read: &Read| {
        read.1.as_ref().is_none_or(|found| found.class_name().starts_with(char::is_numeric))
    };
    let spaces = |(gaps, read): (Vec<f32>, &Vec<Read>)| {
        let usual = if gaps.len() < OWN_GAPS { usual } else { quantile(gaps.iter().copied(), 0.5) };
        let is_space = |(gap, pair): (f32, &[Read; 2])| {
            gap > narrowest_space(usual) * if pair.iter().all(is_digit) { 1.0 } else { tightness }
        };
        [false]
            .into_iter()
            .chain(gaps.into_iter().zip(read.array_windows()).map(is_space))
            .collect()
    };
    gaps.into_iter().zip(read).map(spaces).collect()
}

/// Among glyphs that have this gap as a rule. Both are in glyph sizes.
pub(super) fn narrowest_space(usual: f32) -> f32 {
    SPACE[0] * usual.max(0.0) + SPACE[1]
}

/// The same for the letters of a page that has these gaps. Close print has spaces that are narrower, but still a cluster of their own.
pub(super) fn narrowest_between_letters(gaps: &[f32]) -> f32 {
    let usual = quantile(gaps.iter().copied(), 0.5).max(0.0);
    let most = narrowest_space(usual);
    let step = |space: f32, _| {
        let wide =
            Vec::from_iter(gaps.iter().copied().filter(|gap| (space..2.0 * most).contains(gap)));
        if (wide.len() as f32) < FEWEST * gaps.len() as f32 + 2.0 {
            return space;
        }
        (usual + BETWEEN * (quantile(wide, 0.5) - usual)).min(space)
    };
    (0..4).fold(most, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn close_print_has_narrower_spaces_and_a_stray_gap_makes_none() {
        let words = [0.1, 0.08, 0.12, 0.1, 0.34, 0.1, 0.09, 0.11, 0.42].repeat(10);
        assert!((0.2..0.34).contains(&narrowest_between_letters(&words)));
        let unspaced = [&[0.1; 90][..], &[0.4]].concat();
        assert_eq!(narrowest_between_letters(&unspaced), narrowest_space(0.1));
    }
}
