//! A model's prototypes, and which of them explains some ink best.

use ebl_hough::{Elasticity, Explanation, Ink, Prototype};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Prototypes {
    /// Each class's prototypes, placed in the frame.
    pub classes: Vec<Vec<Prototype>>,
    /// The settings that they were made with.
    pub elasticity: Elasticity,
}

/// The index of the prototype that explains the ink best, and its explanation.
pub(crate) fn best_explanation<'a>(
    prototypes: &'a [Prototype],
    ink: &'a Ink,
) -> Option<(usize, Explanation<'a>)> {
    let explanations = prototypes.iter().map(|prototype| prototype.explain(ink));
    let scored = explanations
        .enumerate()
        .map(|(index, explanation)| (misfit(&prototypes[index], &explanation), index, explanation));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, explanation)| (index, explanation))
}

/// Missing and surplus ink, and how far the strokes of a placed prototype had to move.
fn misfit(prototype: &Prototype, explanation: &Explanation) -> f32 {
    let (rest, moved) = (prototype.points().concat(), explanation.strokes().concat());
    let cost = |((&rest, moved), share): ((_, _), &f32)| {
        (share - 1.0).abs() + 0.1 * crate::frame::distance(rest, moved)
    };
    rest.iter().zip(moved).zip(explanation.shares()).map(cost).sum::<f32>() / rest.len() as f32
        + explanation.surplus()
}
