//! The scene paper's claims, judged alike on synthetic scenes and on photos.

use crate::reproduce::Finding;
use crate::reproduce::claims::{REGION_ORDER, SAME_SCENE_ERROR, TAGS};
use crate::table::{Spread, listed};

/// The errors of ML, MUL and MULSC, in %.
pub(super) struct Errors {
    pub scenes: [Spread; 3],
    /// Given the true scene.
    pub regions: [Spread; 3],
    /// The most that tags may leave of the scene error.
    pub ceiling: f64,
}

impl Errors {
    pub(super) fn judge(&self, finding: Finding, data: &str) -> Finding {
        let [_, mul, mulsc] = self.scenes.map(|error| error.mean);
        let in_percent = |errors: &[Spread]| format!("{} %", listed(errors));
        let is_same = (mul - mulsc).abs() <= f64::max(2.0, 0.1 * mul);
        let falls = self.regions.is_sorted_by(|a, b| a.mean > b.mean);
        finding
            .tests(&TAGS, data, in_percent(&self.scenes), mul.max(mulsc) < self.ceiling)
            .tests(&SAME_SCENE_ERROR, data, in_percent(&self.scenes[1..]), is_same)
            .tests(&REGION_ORDER, data, in_percent(&self.regions), falls)
    }
}
