use std::sync::Arc;

/// What a method says of one glyph.
pub(crate) struct Answer {
    pub probabilities: Vec<f64>,
    /// The log-odds that it is of any of the classes.
    pub known: Option<f32>,
    pub is_foreign: bool,
}

/// The answer for one glyph.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The index of the most probable class.
    pub class: usize,
    /// Each class's probability.
    pub probabilities: Vec<f64>,
    /// From 0 to 1, how much the glyph is like any of the classes. About a twentieth of real glyphs
    /// lie below one half. Only [`Method::Auto`](crate::Method::Auto) can tell.
    pub known: Option<f64>,
    pub(crate) is_foreign: bool,
    pub(crate) names: Arc<[String]>,
}

impl Prediction {
    /// The name of the most probable class.
    pub fn class_name(&self) -> &str {
        &self.names[self.class]
    }

    /// The same, unless the glyph is [foreign](Self::is_foreign).
    pub fn label(&self) -> Option<&str> {
        (!self.is_foreign).then(|| self.class_name())
    }

    /// The probability of that class.
    pub fn probability(&self) -> f64 {
        self.probabilities[self.class]
    }

    /// The probability of the class of this name, if there is one.
    pub fn probability_of(&self, class: &str) -> Option<f64> {
        self.probabilities.get(self.names.iter().position(|name| name == class)?).copied()
    }

    /// The indices of all classes, the most probable first.
    pub fn ranking(&self) -> Vec<usize> {
        ebl_metrics::ranking(&self.probabilities)
    }

    /// The name and the probability of the `count` most probable classes.
    pub fn top(&self, count: usize) -> Vec<(&str, f64)> {
        let named = |class: usize| (self.names[class].as_str(), self.probabilities[class]);
        self.ranking().into_iter().take(count).map(named).collect()
    }

    /// Whether the glyph seems to be of none of the classes.
    pub fn is_outlier(&self) -> bool {
        self.is_foreign || self.known.is_some_and(|known| known < 0.5)
    }

    /// Whether it gets no label: if it is foreign or, where `withholds_outliers`, any outlier.
    pub fn is_withheld(&self, withholds_outliers: bool) -> bool {
        if withholds_outliers { self.is_outlier() } else { self.is_foreign }
    }

    /// Whether it is plainly of none of them, so that it should get no label. Under one real glyph in a hundred is.
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    /// Whether the answer is withheld when this is the least probability that is trusted.
    pub fn is_rejected(&self, probability: f64) -> bool {
        self.probability() < probability
    }
}
