//! The steps of the feature kernel, drawn.

use anyhow::Result;
use ebl::glyph::{Contrast, Method, Shape, Trainer};
use ebl::io::glyph::read_prototypes;
use ebl::report::Figure;
use ebl::report::glyph::{Sketch, reading};

use super::Handwriting;
use crate::reproduce::Finding;

fn drawing(contrast: &Contrast, side: usize) -> Sketch {
    Sketch::new(&ebl::hough::draw(contrast.prototypes()[side][0].strokes(), 40, 2.0))
}

fn circled(contrast: &Contrast, side: usize, name: &str) -> Result<Figure> {
    let (mut sketch, segments) =
        (drawing(contrast, side), contrast.prototypes()[side][0].segments());
    for feature in contrast.features().iter().filter(|feature| feature.side == side) {
        let segment = segments[feature.segments[0]];
        if feature.shape == Shape::Stroke {
            sketch.line(&[segment.start, segment.end], 0)
        } else {
            sketch.ring(feature.place)
        };
    }
    Ok(sketch.figure(150, &format!("{name}: distinctive strokes, and meetings circled"))?)
}

pub(super) fn run(digits: &Handwriting) -> Result<Finding> {
    let (hanzi, mut figures) =
        (read_prototypes(&crate::in_project("fixtures/hanzi"), None)?, Vec::new());
    for names in [["宋", "宗"], ["守", "宁"]] {
        let contrast = Contrast::new(&hanzi[names[0]], &hanzi[names[1]])?;
        figures.extend([circled(&contrast, 0, names[0])?, circled(&contrast, 1, names[1])?]);
    }
    let pair = [&digits.classes[3], &digits.classes[6]];
    let contrast = Contrast::new(&pair[0].prototypes()[..1], &pair[1].prototypes()[..1])?;
    let sets = contrast.evidence_sets(pair.map(|class| class.samples()));
    for (side, class) in pair.iter().enumerate() {
        let own = contrast.features().iter().zip(&sets).filter(|(feature, _)| feature.side == side);
        if let Some((feature, sets)) = own.max_by_key(|(_, sets)| sets.len()) {
            let mut sketch = drawing(&contrast, side);
            for (colour, set) in sets.iter().enumerate() {
                sketch.tint(set, colour);
            }
            let shape = format!("{:?}", feature.shape).to_lowercase();
            figures.push(
                sketch.figure(150, &format!("evidence sets of a {shape} in {}", class.name()))?,
            );
        }
    }
    let recogniser = digits.train(&Trainer::new().method(Method::Svm), &digits.all()[0], 100, 0)?;
    for (digit, sample) in (0..10).map(|digit| (digit, 0)).chain([(2, 1), (7, 1)]) {
        let glyph = &digits.tests.as_ref().unwrap_or(&digits.classes)[digit].samples()[sample];
        let answer = recogniser.explain(glyph).answer;
        figures.push(reading(
            glyph,
            &answer,
            &format!("explained as {}", recogniser.classes()[answer.class]),
        )?);
    }
    let method = "Features conjectured from two prototypes (the paper's Figure 2), the pixels that are evidence for one \
        feature's strokes (Figure 3), and real digits under the strokes that explain them.";
    Ok(Finding::new("Features, evidence and explanations", method).figures(figures))
}
