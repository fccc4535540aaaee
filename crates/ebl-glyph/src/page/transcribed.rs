//! A transcribed page as a training set: its lines are [forced](super::forcing) to say the transcript, in rounds.
//!
//! The first round goes by gaps and sizes, and by a model if there is one. Each later one knows what the glyphs of each label looked like
//! in the round before, so that the labels which were placed rightly draw the others into place.

use std::collections::BTreeMap;

use ebl_page::{Line, Mark};
use ebl_progress::{Observer, Stage};

use super::forcing::{Forcing, Found};
use super::survey::{Survey, plain_glyphs};
use crate::recogniser::Engine;
use crate::{Error, Recogniser, Trainer};

const ROUNDS: usize = 9;
/// Ligatures are looked for after this round and the next.
const LIGATURE_ROUND: usize = 4;
/// Two letters are a ligature if this share of their pairs are joined, and so many would be by chance only with the next probability.
const JOINED: f32 = 0.8;
const CHANCE: f32 = 1e-3;
/// Unless one glyph in so many is sure, the transcript is of another page, and those few fit by chance.
const FITTING: usize = 4;
const MAX_GLYPHS: usize = 50_000;

/// What a transcript says of one place.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// A glyph of this class.
    Named(String),
    /// A glyph that is not to be learnt.
    Unknown,
    /// An empty cell.
    Empty,
}

/// A label in a transcript.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// What it says.
    pub label: Label,
    /// The number of its line.
    pub line: usize,
    /// Whether a space stands before it; `None` if the transcript does not show words.
    pub follows_space: Option<bool>,
}

/// What became of a token, or of those of a ligature.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sorted {
    /// The token.
    pub token: Token,
    /// The index of the line on which it was sought, and its place there from 0.
    pub place: (usize, usize),
    /// Its glyph, unless that is missing or doubtful.
    pub mark: Option<Mark>,
}

impl Trainer {
    /// Finds the glyph of each token on the lines, which may come from several pages. The transcript may have other line breaks, and either may
    /// have lines that the other lacks. A `model` helps with the classes that it knows, and must be one that can be [updated](Self::update).
    pub fn align(
        &self,
        lines: &[Line],
        tokens: &[Token],
        model: Option<&Recogniser>,
        observer: Observer,
    ) -> Result<Vec<Sorted>, Error> {
        let glyphs = plain_glyphs(lines).concat().len();
        if tokens.len().max(glyphs) > MAX_GLYPHS {
            return Err(Error::TooManyGlyphs(MAX_GLYPHS));
        }
        let model = model.map(|model| self.renewed(model, observer)).transpose()?;
        let auto = model.as_ref().map(|model| match &model.engine {
            Engine::Auto(auto) => Ok(&**auto),
            _ => Err(Error::NotUpdatable(model.method)),
        });
        let auto = auto.transpose()?;
        let Some(survey) =
            Survey::of(lines, auto, &self.0, observer)?.filter(|_| !tokens.is_empty())
        else {
            return Ok(Vec::new());
        };
        let known = |name: &str| Some(auto?.ways_of_writing(model.as_ref()?.class(name)?));

        let (stage, mut tokens) = (Stage::new(observer, "aligning", ROUNDS), tokens.to_vec());
        let mut found = Vec::new();
        for round in 0..ROUNDS {
            found = Forcing::new(&survey, &tokens, &found, &known).aligned(&found);
            if (LIGATURE_ROUND..LIGATURE_ROUND + 2).contains(&round) {
                join_ligatures(&survey, &mut tokens, &mut found);
            }
            stage.advance(1)?;
        }
        let are_sure = Forcing::new(&survey, &tokens, &found, &known).are_sure(&found);
        let mut counts = BTreeMap::<_, usize>::new();
        tokens
            .iter()
            .zip(&are_sure)
            .filter(|both| *both.1)
            .for_each(|(token, _)| *counts.entry(&token.label).or_default() += 1);
        let is_checked = |(label, count): &(&&Label, &usize)| {
            **count > 1 || matches!(label, Label::Named(name) if known(name).is_some())
        };
        let (sure, checked) = (
            counts.values().sum::<usize>(),
            counts.iter().filter(is_checked).map(|both| both.1).sum::<usize>(),
        );
        // Labels that do not recur fit anywhere, unless they must account for the whole page.
        let fits = FITTING * sure
            >= glyphs.min(tokens.iter().filter(|token| token.label != Label::Empty).count())
            && (2 * checked > sure || 2 * sure >= glyphs);
        let mut sorted = Vec::<Sorted>::new();
        for ((token, found), is_sure) in tokens.into_iter().zip(found).zip(are_sure) {
            let next = sorted
                .last()
                .filter(|last| last.place.0 == found.line)
                .map_or(0, |last| last.place.1 + 1);
            let position =
                found.candidate.filter(|_| lines[found.line].is_of_cells()).unwrap_or(next);
            let mark = found
                .candidate
                .filter(|_| fits && is_sure)
                .map(|candidate| lines[found.line].mark(candidate));
            sorted.push(Sorted { token, place: (found.line, position), mark });
        }
        Ok(sorted)
    }
}

/// Makes one token of each two letters of a word that are joined as a rule.
fn join_ligatures(survey: &Survey, tokens: &mut Vec<Token>, found: &mut Vec<Found>) {
    let name = |first: &Token, second: &Token| match (&first.label, &second.label) {
        (Label::Named(a), Label::Named(b))
            if second.follows_space == Some(false) && first.line == second.line =>
        {
            Some(format!("{a}{b}"))
        }
        _ => None,
    };
    let mut pairs = BTreeMap::<_, [usize; 2]>::new();
    for ([first, second], [a, b]) in tokens.array_windows().zip(found.array_windows()) {
        let is_joined = match (a.candidate, b.candidate) {
            _ if a.line != b.line => continue,
            (Some(first), Some(second)) => survey.lines[a.line].touch(first, second),
            (None, None) => continue,
            _ => true,
        };
        if let Some(name) = name(first, second) {
            pairs.entry(name).or_default()[usize::from(is_joined)] += 1;
        }
    }
    let share = |[apart, joined]: [usize; 2]| joined as f32 / (apart + joined) as f32;
    let usual = share([0, 1].map(|side| pairs.values().map(|counts| counts[side]).sum()));
    pairs.retain(|_, counts| {
        usual.max(0.02).powi(counts[1] as i32) < CHANCE && share(*counts) > JOINED.max(2.0 * usual)
    });

    let mut both = Vec::from_iter(tokens.drain(..).zip(found.drain(..)));
    both.dedup_by(|(second, _), (first, place)| {
        let ligature = name(first, second).filter(|name| pairs.contains_key(name));
        ligature.map(|name| (first.label, place.candidate) = (Label::Named(name), None)).is_some()
    });
    (*tokens, *found) = both.into_iter().unzip();
}
