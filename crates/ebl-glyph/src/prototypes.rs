//! A model's prototypes, and which of them explains some ink best.

use ebl_hough::{Elasticity, Explainer, Explanation, Ink, Point, Prototype, draw};
use image::GrayImage;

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
    explainer: Explainer,
    ink: &'a Ink,
) -> Option<(usize, Explanation<'a>)> {
    let explanations = prototypes.iter().map(|prototype| prototype.explain_by(explainer, ink));
    let scored = explanations
        .enumerate()
        .map(|(index, explanation)| (misfit(&prototypes[index], &explanation), index, explanation));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, explanation)| (index, explanation))
}

/// How badly the best of some placed prototypes explains the ink; `None` if there are none.
pub(crate) fn least_misfit<'a>(
    prototypes: impl IntoIterator<Item = &'a Prototype>,
    ink: &Ink,
) -> Option<f32> {
    prototypes
        .into_iter()
        .map(|prototype| misfit(prototype, &prototype.explain(ink)))
        .reduce(f32::min)
}

/// By how much the best prototype explains ruled lines worse than it does its own drawing. Bending
/// is cheap, so that an O would explain a box: its slanted strokes count against it too.
pub(crate) fn excess_misfit(
    prototypes: &[Prototype],
    image: &GrayImage,
    elasticity: &Elasticity,
) -> Option<f32> {
    let ink = Ink::with_elasticity(image, elasticity);
    let excess = |prototype: &Prototype| {
        let own = Ink::with_elasticity(&draw(prototype.strokes(), image.width(), 3.0), elasticity);
        misfit(prototype, &prototype.explain(&ink)) - misfit(prototype, &prototype.explain(&own))
            + 0.2 * slanted_share(prototype)
    };
    prototypes.iter().map(excess).reduce(f32::min)
}

/// The share of a prototype that is more than 14° from level and from upright.
fn slanted_share(prototype: &Prototype) -> f32 {
    let points = prototype.points();
    let steps = points.iter().flat_map(|stroke| stroke.array_windows());
    let is_slanted = |[a, b]: &&[Point; 2]| {
        let [across, down] = [0, 1].map(|axis| (a[axis] - b[axis]).abs());
        4.0 * across.min(down) > across.max(down)
    };
    steps.clone().filter(is_slanted).count() as f32 / steps.count().max(1) as f32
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
