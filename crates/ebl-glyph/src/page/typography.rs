//! The width, the height and the place on the line that each class has on this page.
//!
//! A line's scale and level may drift, so a candidate is measured against the glyphs near it.

use ebl_page::{Candidate, Line, quantile};

use super::judge::Taken;
use crate::sizes::{Proportions, Sizes};

/// The logarithms of the width and the height, and the offset across the line.
type Measures = [f32; 3];

/// A dot's size varies by pixels, not by shares, so this is added to every size.
const GRAIN: f32 = 0.2;
/// The deviations of a class's glyphs in handwriting, which count as so many glyphs; and the least in any print.
const SPREAD: Measures = [0.2, 0.15, 0.15];
const PRIOR: f32 = 20.0;
const LEAST_SPREAD: f32 = 0.04;
/// The deviations of a class's mean on a page from that of its samples.
const DOUBT: Measures = [0.15, 0.15, 0.25];
/// The same for a class without samples: if it was drawn to fill the canvas, and if to scale.
const DRAWN: [Measures; 2] = [[0.3, 0.3, 0.5], [0.09, 0.07, 0.08]];
/// A glyph that lies this many glyph sizes away has half the say in a candidate's scale and level.
const REACH: f32 = 5.0;
/// A sign is lower than this.
const SIGN: f32 = 0.56;
/// The most log-odds against a size and a place.
const MOST: f32 = 11.0;

fn measures([width, height, offset]: Proportions) -> Measures {
    [(width + GRAIN).ln(), (height + GRAIN).ln(), offset]
}

#[derive(Clone, Copy)]
struct Class {
    mean: Measures,
    /// The variance that is left in that mean.
    doubt: Measures,
    /// Whether it is known from drawings alone.
    is_drawn: bool,
}

#[derive(Clone)]
pub(super) struct Typography {
    classes: Vec<Class>,
    /// The variance of the glyphs about their classes' means.
    variance: Measures,
}

/// The scale of the writing in pixels, where its middle lies across the line, and how unsure those are.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    scale: f32,
    level: f32,
    doubt: f32,
}

impl Setting {
    /// Whether a candidate is as low as a point or a dash, and stands by itself.
    pub(super) fn is_sign(self, candidate: &Candidate) -> bool {
        candidate.cutting == 0.0 && candidate.is_alone && candidate.size[1] < SIGN * self.scale
    }

    fn measures(self, candidate: &Candidate) -> Measures {
        measures(
            [candidate.size[0], candidate.size[1], candidate.middle[1] - self.level]
                .map(|length| length / self.scale),
        )
    }
}

impl Typography {
    /// By the model alone.
    pub(super) fn of_model(sizes: &Sizes, classes: usize) -> Self {
        let drawn = DRAWN[usize::from(sizes.are_drawn_to_scale())];
        let class = |(class, known): (usize, Option<Proportions>)| {
            let [width, height, offset] = known.unwrap_or([0.8, 1.0, 0.0]);
            let doubt = if sizes.has_samples(class) { DOUBT } else { drawn };
            Class {
                mean: measures([width.min(4.0), height.min(4.0), offset.clamp(-0.6, 0.6)]),
                doubt: doubt.map(|deviation| deviation * deviation),
                is_drawn: !sizes.has_samples(class),
            }
        };
        Self {
            classes: sizes.proportions(classes).into_iter().enumerate().map(class).collect(),
            variance: SPREAD.map(|deviation| deviation * deviation),
        }
    }

    /// By the other glyphs near a candidate.
    pub(super) fn setting(&self, line: &Line, taken: &[Taken], candidate: &Candidate) -> Setting {
        let nearest =
            taken.partition_point(|glyph| glyph.candidate.middle[0] < candidate.middle[0]);
        let near = taken[nearest.saturating_sub(12)..taken.len().min(nearest + 12)]
            .iter()
            .filter(|glyph| !glyph.candidate.overlaps(candidate));
        let (mut total, mut scale, mut middle, mut offset) = (0.0, 0.0, 0.0, 0.0);
        for Taken { candidate: other, class, trust, .. } in near {
            let [_, height, own] = self.classes[*class].mean;
            let (height, apart) = (
                (height.exp() - GRAIN).max(0.05),
                (other.middle[0] - candidate.middle[0]) / (REACH * line.size()),
            );
            let weight = trust.max(0.2) * height.min(1.0).min(other.size[1] / line.size()).powi(2)
                / (1.0 + apart * apart);
            total += weight;
            scale += weight * (other.size[1] / height / line.size()).ln().clamp(-0.8, 0.8);
            middle += weight * other.middle[1];
            offset += weight * own;
        }
        let scale = line.size() * (scale / (total + 0.1)).exp();
        let level =
            if total > 1e-3 { (middle - scale * offset) / total } else { candidate.middle[1] };
        Setting { scale, level, doubt: 1.0 / (total + 0.2) }
    }

    /// With what the glyphs of a page show, measured by `latest`.
    pub(super) fn learnt(&self, latest: &Self, lines: &[Line], taken: &[Vec<Taken>]) -> Self {
        let mut seen = vec![Vec::new(); self.classes.len()];
        for (line, taken) in lines.iter().zip(taken) {
            for glyph in taken.iter().filter(|glyph| glyph.trust > 0.5) {
                seen[glyph.class]
                    .push(latest.setting(line, taken, glyph.candidate).measures(glyph.candidate));
            }
        }
        let medians = Vec::from_iter(
            seen.iter()
                .map(|own| [0, 1, 2].map(|part| quantile(own.iter().map(|seen| seen[part]), 0.5))),
        );

        let variance = [0, 1, 2].map(|part| {
            let several = seen.iter().zip(&medians).filter(|both| both.0.len() > 2);
            let strays = Vec::from_iter(several.flat_map(|(own, median)| {
                own.iter().map(|seen| (seen[part] - median[part]).abs())
            }));
            let (count, deviation) = (strays.len() as f32, quantile(strays, 0.7));
            (count * deviation * deviation + PRIOR * self.variance[part]) / (count + PRIOR)
                + LEAST_SPREAD.powi(2)
        });

        let class = |((class, own), median): ((&Class, &Vec<Measures>), Measures)| {
            // One glyph would only confirm itself.
            let count = own.len().saturating_sub(1) as f32;
            let share = [0, 1, 2].map(|part| {
                count * class.doubt[part] / (count * class.doubt[part] + self.variance[part])
            });
            Class {
                mean: [0, 1, 2]
                    .map(|part| class.mean[part] + share[part] * (median[part] - class.mean[part])),
                doubt: [0, 1, 2].map(|part| (1.0 - share[part]) * class.doubt[part]),
                ..*class
            }
        };
        Self { classes: self.classes.iter().zip(&seen).zip(medians).map(class).collect(), variance }
    }

    /// The drawn classes that are as low as a point or a dash.
    pub(super) fn signs(&self) -> Vec<usize> {
        let is_sign = |own: &Class| own.is_drawn && own.mean[1] < (SIGN + GRAIN).ln();

        (0..self.classes.len()).filter(|&class| is_sign(&self.classes[class])).collect()
    }

    /// The log-odds against a candidate's being of a class: Student's t, up to a limit, so that a wrong size in the model erases no class.
    pub(super) fn misfit(&self, setting: Setting, candidate: &Candidate, class: usize) -> f32 {
        let (seen, Class { mean, doubt, .. }) = (setting.measures(candidate), self.classes[class]);
        let part = |part: usize| {
            // An edge may lie a pixel off.
            let grain = if part < 2 {
                0.6 / (candidate.size[part] + GRAIN * setting.scale)
            } else {
                0.6 / setting.scale
            };
            let variance =
                self.variance[part] * (1.0 + setting.doubt) + doubt[part] + grain * grain;
            2.5 * (1.0 + (seen[part] - mean[part]).powi(2) / (4.0 * variance)).ln()
        };
        (part(0) + part(1) + part(2)).min(MOST)
    }
}
