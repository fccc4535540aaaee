//! What the rest of its word says of a glyph. A word is mostly a number, or in small letters, or in capitals, or a code such as `B52`; and so are the words above
//! and below it in a table. The page shows how far that holds, so ciphers are left alone.

use std::array::from_fn;

use ebl_page::{Candidate, Line};

use super::homoglyphs::Homoglyphs;
use super::judge::Taken;
use super::words::narrowest_between_letters;

/// The cases: digits, small letters, capitals, and symbols such as `$`.
const DIGIT: usize = 0;
const SMALL: usize = 1;
const CAPITAL: usize = 2;
const SYMBOL: usize = 3;
const CASES: usize = 4;
/// These have no case, and may stand anywhere.
const PUNCTUATION: &str = ".,-:;'’·";
/// The cases of a word's first glyph and of its others, in each pure style. Last comes one more style, in which any may stand anywhere.
const PURE: [[&[usize]; 2]; 5] =
    [[&[DIGIT]; 2], [&[SMALL]; 2], [&[CAPITAL], &[SMALL]], [&[CAPITAL]; 2], [&[DIGIT, CAPITAL]; 2]];
const STYLES: usize = PURE.len() + 1;
/// In a pure style, a glyph of another case keeps this share of its probability; a symbol the second.
const STRAY: [f32; 2] = [0.02, 0.1];
/// The classifier is too sure of a typeface that it has not seen, so its log-odds count for this share.
const TEMPER: f32 = 0.5;
/// A word's style goes by the words in its column within so many lines, and by the whole page's, which count as the second number of words.
const COLUMN: usize = 6;
const PAGE: f32 = 3.0;
/// The steps of expectation maximisation.
const STEPS: usize = 6;
/// The weight of a word's log-odds against a case.
const WEIGHT: f32 = 1.5;
/// A case without a class counts as having this much of one.
const ABSENT: f32 = 1e-3;

type Cases = [f32; CASES];
type Styles = [f32; STYLES];

/// The cases of a model's classes.
pub(super) struct Alphabet {
    /// `None` for punctuation, or a letter of a script without cases.
    cases: Vec<Option<usize>>,
    /// The share of each case among the classes that have one.
    shares: Cases,
    homoglyphs: Homoglyphs,
}

struct Word<'a> {
    /// Its ends along the line.
    span: [f32; 2],
    /// Each glyph that has a case, and how many times likelier its ink is in each case than in any.
    glyphs: Vec<(&'a Candidate, Cases)>,
    /// The probability of each style by the other words.
    prior: Styles,
}

/// The words of the latest reading.
pub(super) struct Spelling<'a> {
    alphabet: &'a Alphabet,
    lines: Vec<Vec<Word<'a>>>,
}

/// What its word says of one candidate.
pub(super) struct Context<'a> {
    alphabet: &'a Alphabet,
    misfits: Cases,
}

fn normalised<const N: usize>(weights: [f32; N]) -> [f32; N] {
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

impl Alphabet {
    pub(super) fn of(names: &[String]) -> Self {
        let case = |name: &String| match name.chars().next()? {
            first if first.is_numeric() => Some(DIGIT),
            first if first.is_lowercase() => Some(SMALL),
            first if first.is_uppercase() => Some(CAPITAL),
            first if first.is_alphabetic() || PUNCTUATION.contains(first) => None,
            _ => Some(SYMBOL),
        };
        let cases = Vec::from_iter(names.iter().map(case));
        let count = |case: usize| cases.iter().filter(|own| **own == Some(case)).count() as f32;
        let shares = normalised(from_fn(|case| count(case).max(ABSENT)));
        Self { cases, shares, homoglyphs: Homoglyphs::among(names) }
    }

    /// By shape and size alone, since the page's hand may have learnt a misreading.
    fn evidence(&self, glyph: &Taken) -> Cases {
        let best = glyph.plain.iter().copied().fold(f32::MIN, f32::max);
        let share =
            |(near, odds): (&(usize, f32), &f32)| (near.0, f64::from(TEMPER * (odds - best)).exp());
        let mut sums = [1e-6; CASES];
        for (class, share) in self
            .homoglyphs
            .lending(glyph.look.nearest.iter().zip(&glyph.plain).map(share).collect())
        {
            self.cases[class].iter().for_each(|&case| sums[case] += share as f32);
        }
        let sums = normalised(sums);
        from_fn(|case| sums[case] / self.shares[case])
    }

    /// The probability of each case at a place of a word.
    fn expected(&self, style: usize, place: usize) -> Cases {
        let Some(own) = PURE.get(style).map(|cases| cases[place.min(1)]) else {
            return self.shares;
        };
        from_fn(|case| {
            (1.0 - STRAY[0]) * f32::from(own.contains(&case)) / own.len() as f32
                + STRAY[usize::from(case == SYMBOL)] * self.shares[case]
        })
    }

    /// The probability of each style, given the places and the evidence of some glyphs.
    fn styles(&self, prior: Styles, glyphs: impl Iterator<Item = (usize, Cases)>) -> Styles {
        glyphs.fold(prior, |styles, (place, evidence)| {
            normalised(from_fn(|style| {
                let cases = self.expected(style, place).into_iter().zip(evidence);
                styles[style] * cases.map(|(share, ratio)| share * ratio).sum::<f32>()
            }))
        })
    }
}

impl<'a> Word<'a> {
    fn of(glyphs: &[Taken<'a>], alphabet: &Alphabet) -> Self {
        let [first, last] = [0, glyphs.len() - 1].map(|end| glyphs[end].candidate);
        let cased = glyphs.iter().filter(|glyph| alphabet.cases[glyph.class].is_some());
        Self {
            span: [first.middle[0] - 0.5 * first.length, last.middle[0] + 0.5 * last.length],
            glyphs: cased.map(|glyph| (glyph.candidate, alphabet.evidence(glyph))).collect(),
            prior: normalised([1.0; STYLES]),
        }
    }

    fn is_in_column_of(&self, [start, end]: [f32; 2]) -> bool {
        let [left, right] = self.span;
        right.min(end) - left.max(start) > 0.5 * (right - left).min(end - start)
    }
}

impl<'a> Spelling<'a> {
    pub(super) fn of(alphabet: &'a Alphabet, lines: &[Line], taken: &[Vec<Taken<'a>>]) -> Self {
        let gap = |line: &Line, a: &Taken, b: &Taken| a.candidate.gap(b.candidate) / line.size();
        let gaps = lines
            .iter()
            .zip(taken)
            .flat_map(|(line, glyphs)| glyphs.array_windows().map(move |[a, b]| gap(line, a, b)));
        let space = narrowest_between_letters(&Vec::from_iter(gaps));
        let words = |(line, glyphs): (&Line, &Vec<Taken<'a>>)| {
            let words = glyphs.chunk_by(|a, b| gap(line, a, b) < space);
            words.map(|word| Word::of(word, alphabet)).collect()
        };
        let mut spelling = Self { alphabet, lines: lines.iter().zip(taken).map(words).collect() };
        (0..STEPS).for_each(|_| spelling.learn());
        spelling
    }

    fn learn(&mut self) {
        type Seen = ([f32; 2], Styles);
        let styles = |word: &Word| {
            let glyphs = word.glyphs.iter().map(|glyph| glyph.1).enumerate();
            (word.span, self.alphabet.styles(word.prior, glyphs))
        };
        let seen: Vec<Vec<Seen>> =
            self.lines.iter().map(|words| words.iter().map(styles).collect()).collect();
        let add = |sums: Styles, word: &Seen| from_fn(|style| sums[style] + word.1[style]);
        let page =
            normalised(seen.iter().flatten().fold([0.5; STYLES], add)).map(|share| PAGE * share);
        for (line, words) in self.lines.iter_mut().enumerate() {
            let near = seen[line.saturating_sub(COLUMN)..line]
                .iter()
                .chain(seen[line + 1..].iter().take(COLUMN));
            for word in words {
                let column = near.clone().flatten().filter(|other| word.is_in_column_of(other.0));
                word.prior = normalised(column.fold(page, add));
            }
        }
    }

    /// The glyphs that share ink with the candidate have no say.
    pub(super) fn context(&self, line: usize, candidate: &Candidate) -> Context<'a> {
        let (alphabet, along) = (self.alphabet, candidate.middle[0]);
        let apart = |word: &Word| (word.span[0] - along).max(along - word.span[1]);
        let Some(word) = self.lines[line].iter().min_by(|a, b| apart(a).total_cmp(&apart(b)))
        else {
            return Context { alphabet, misfits: [0.0; CASES] };
        };
        let others = || word.glyphs.iter().filter(|glyph| !glyph.0.overlaps(candidate));
        let own = others().filter(|glyph| glyph.0.middle[0] < along).count();
        let places = (0..own).chain(own + 1..);
        let styles = alphabet.styles(word.prior, places.zip(others().map(|glyph| glyph.1)));
        let odds: Cases = from_fn(|case| {
            let shares =
                (0..STYLES).map(|style| styles[style] * alphabet.expected(style, own)[case]);
            (shares.sum::<f32>() / alphabet.shares[case]).ln()
        });
        let present = (0..CASES).filter(|&case| alphabet.shares[case] > ABSENT);
        let most = present.map(|case| odds[case]).fold(0.0, f32::max);
        Context { alphabet, misfits: odds.map(|odds| WEIGHT * (most - odds)) }
    }
}

impl Context<'_> {
    /// The log-odds against a class.
    pub(super) fn misfit(&self, class: usize) -> f32 {
        self.alphabet.cases[class].map_or(0.0, |case| self.misfits[case])
    }
}
