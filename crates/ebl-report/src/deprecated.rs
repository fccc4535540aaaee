//! What the released API offered, forwarded to what replaces it.
#![allow(deprecated)]

use crate::Page;

/// Counts of what each true class was taken for.
#[deprecated(since = "0.1.1", note = "use `ebl_metrics::Confusion`")]
#[derive(Debug, Clone)]
pub struct Confusion(ebl_metrics::Confusion);

#[allow(missing_docs, reason = "each is the method of that name in `ebl_metrics`")]
impl Confusion {
    pub fn new(classes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(ebl_metrics::Confusion::new(classes))
    }

    pub fn add(&mut self, truth: usize, predicted: Option<usize>, count: u64) {
        self.0.add(truth, predicted, count);
    }

    pub fn count(&self) -> u64 {
        self.0.count()
    }

    pub fn error(&self) -> f64 {
        self.0.error()
    }

    pub fn recalls(&self) -> Vec<(&str, u64, f64)> {
        self.0.recalls()
    }

    pub fn mistakes(&self) -> Vec<(&str, Option<&str>, u64)> {
        self.0.mistakes()
    }
}

impl Page {
    /// Adds a confusion matrix and the rates of each class.
    #[deprecated(since = "0.1.1", note = "use `confusion_matrix`")]
    pub fn confusion(&mut self, confusion: &Confusion) -> &mut Self {
        self.confusion_matrix(&confusion.0)
    }
}
