//! What a page says: a line of labels for each of its lines.

use std::path::Path;

use ebl_files::names::{composed, folder_name, spelt_out};
use ebl_files::text::read_text;
use ebl_files::{Cause, limits};
use ebl_glyph::{Label, Recogniser, Sorted, Token, Trainer};
use ebl_page::Line;
use ebl_progress::Observer;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;

/// Stands for an empty cell.
pub(crate) const EMPTY: &str = "_";
/// Stands for a glyph that has no label.
pub(crate) const OUTLIER: &str = "?";

/// A label as a transcript with spaces holds it.
pub(crate) fn token(label: &str) -> String {
    let is_misread = [EMPTY, OUTLIER].contains(&label)
        || label.contains(char::is_whitespace)
        || spelt_out(label) != label;
    if is_misread { folder_name(label, true) } else { label.to_owned() }
}

/// The letters of a word. `?` or `_`, spelt as its code point, is one.
fn letters(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let spelt = word
            .get(.."U+003F".len())
            .filter(|start| [EMPTY, OUTLIER].contains(&spelt_out(start).as_str()));
        let letter = spelt.or_else(|| word.graphemes(true).next())?;
        word = &word[letter.len()..];
        Some(letter)
    })
}

/// Reads the transcript of some lines, and [aligns](Trainer::align) it with them. Its spaces part labels or words, whichever places more
/// glyphs. If it has no space, each character is a label.
pub fn align_transcript(
    path: &Path,
    lines: &[Line],
    model: Option<&Recogniser>,
    observer: Observer,
) -> Result<Vec<Sorted>, Error> {
    let text = composed(read_text(path, limits::DOCUMENT_BYTES)?);
    let words = || text.split_whitespace().filter(|&word| word != EMPTY);
    let (labels, length) = (words().count(), words().flat_map(letters).count());
    let align = |spaces| {
        Trainer::new().align(lines, &tokens(&text, spaces), model, observer).map_err(Error::of)
    };
    if text.lines().all(|line| line.split_whitespace().nth(1).is_none()) {
        return align(Spaces::Absent);
    }
    if 2 * length <= 3 * labels {
        return align(Spaces::PartLabels);
    }
    let placed = |sorted: &[Sorted]| sorted.iter().filter(|own| own.mark.is_some()).count();
    match align(Spaces::PartWords) {
        Ok(as_words) if placed(&as_words) > labels => Ok(as_words),
        Ok(as_words) => align(Spaces::PartLabels)
            .map(|as_labels| std::cmp::max_by_key(as_words, as_labels, |sorted| placed(sorted))),
        // Long names may be too many as letters.
        Err(error) if matches!(error.cause(), Cause::Task(_)) => align(Spaces::PartLabels),
        Err(error) => Err(error),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Spaces {
    Absent,
    PartLabels,
    PartWords,
}

fn tokens(text: &str, spaces: Spaces) -> Vec<Token> {
    let (is_of_words, mut tokens) = (spaces == Spaces::PartWords, Vec::new());
    for (line, text) in (1..)
        .zip(text.lines())
        .filter(|(_, text)| text.split_whitespace().any(|word| word != EMPTY))
    {
        for word in text.split_whitespace() {
            let parts =
                if spaces == Spaces::PartLabels { vec![word] } else { letters(word).collect() };
            let token = |(place, part): (usize, &str)| {
                let label = match part {
                    EMPTY if !is_of_words || word == EMPTY => Label::Empty,
                    OUTLIER if !is_of_words => Label::Unknown,
                    name => Label::Named(spelt_out(name)),
                };
                Token { label, line, follows_space: is_of_words.then_some(place == 0) }
            };
            tokens.extend(parts.into_iter().enumerate().map(token));
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reserved_characters_are_spelt_as_code_points() {
        assert_eq!(
            Vec::from_iter(letters("1U+003F?u+005f2é")),
            ["1", "U+003F", "?", "u+005f", "2", "é"]
        );
        for label in ["?", "_", "a b", "U+0041", "."] {
            let written = token(label);
            assert!(spelt_out(&written) == label && (written == label) == (label == "."));
        }
    }
}
