//! How well a model tells its own classes from others.

use std::fmt::{self, Display};

use ebl_glyph::{Method, Recogniser};
use ebl_metrics::area_under_curve;
use serde::Serialize;

use crate::Error;

/// Scores on the images of classes that the model does not have.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outliers {
    /// The number of those images.
    pub count: usize,
    /// The area under the ROC curve of [`known`](ebl_glyph::Prediction::known).
    pub area_under_curve: f64,
    /// The share of them that are taken for outliers.
    pub refused: f64,
    /// The share of the images of its own classes that are.
    pub lost: f64,
}

impl Outliers {
    /// From how well each image was known.
    pub(crate) fn of(own: &[f64], others: &[f64]) -> Option<Self> {
        let refused = |all: &[f64]| {
            all.iter().filter(|&&known| known < 0.5).count() as f64 / all.len() as f64
        };
        let area_under_curve = area_under_curve(own, others)?;
        Some(Self {
            count: others.len(),
            area_under_curve,
            refused: refused(others),
            lost: refused(own),
        })
    }
}

impl Display for Outliers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the test for unknown glyphs refuses {:.1} % of {} images of other classes, and {:.1} % of the model's own; area under the curve {:.3}",
            100.0 * self.refused,
            self.count,
            100.0 * self.lost,
            self.area_under_curve
        )
    }
}

/// Fails unless the model can tell an outlier from its classes.
pub fn check_detects_outliers(recogniser: &Recogniser) -> Result<(), Error> {
    match recogniser.method() {
        Method::Auto => Ok(()),
        method => Err(Error::misuse(format!(
            "only a model of the method auto can tell unknown glyphs, and this one is {method}"
        ))
        .with_settings(&["unknown"])),
    }
}
