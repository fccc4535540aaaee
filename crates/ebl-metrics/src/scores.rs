use serde::{Serialize, Serializer};

use crate::confusion::{Confusion, Record};

const BINS: usize = 10;

/// One labelled input, and what a classifier said of it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// Its place among the cases, from 0.
    pub index: usize,
    /// Its true class.
    pub truth: usize,
    /// The class that it was taken for.
    pub predicted: usize,
    /// The probability given to that class.
    pub probability: f64,
}

/// The answers of a classifier with probabilities. A case without an answer counts as an error.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    classes: Vec<String>,
    cases: Vec<(usize, Option<(usize, f64)>)>,
}

impl Scores {
    /// No cases yet, for these classes.
    pub fn new(classes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { classes: classes.into_iter().map(Into::into).collect(), cases: Vec::new() }
    }

    /// Adds a case: its true class, and the class that it was taken for with its probability.
    pub fn add(&mut self, truth: usize, answer: Option<(usize, f64)>) {
        self.cases.push((truth, answer));
    }

    /// The scores when every answer with a lower probability than this is withheld.
    pub fn rejecting(mut self, probability: f64) -> Self {
        for (_, answer) in &mut self.cases {
            answer.take_if(|answer| answer.1 < probability);
        }
        self
    }

    /// What each class was taken for.
    pub fn confusion(&self) -> Confusion {
        let mut confusion = Confusion::new(&self.classes);
        for &(truth, answer) in &self.cases {
            confusion.add(truth, answer.map(|answer| answer.0), 1);
        }
        confusion
    }

    /// The share of cases that are wrong or unlabelled; 0 without cases.
    pub fn error(&self) -> f64 {
        self.confusion().error()
    }

    /// The number of cases without an answer.
    pub fn unlabelled(&self) -> usize {
        self.cases.len() - self.answered().count()
    }

    /// The mean gap between the stated probability and the share that is right, over ten equal bins.
    pub fn calibration_error(&self) -> f64 {
        let mut gaps = [0.0; BINS];
        for case in self.answered() {
            gaps[((BINS as f64 * case.probability) as usize).min(BINS - 1)] +=
                case.probability - f64::from(case.predicted == case.truth);
        }
        gaps.iter().map(|gap| gap.abs()).sum::<f64>() / self.answered().count().max(1) as f64
    }

    /// Whether ten answers or more cover less than a fifth of the way from guessing to being right.
    pub fn is_near_chance(&self) -> bool {
        let (count, chance) = (self.answered().count(), (self.classes.len() as f64).recip());
        let right = 1.0 - self.mistakes().len() as f64 / count as f64;
        count >= 10 && right < chance + 0.2 * (1.0 - chance)
    }

    /// The wrong answers, the most confident first.
    pub fn mistakes(&self) -> Vec<Case> {
        let mut wrong = Vec::from_iter(self.answered().filter(|case| case.predicted != case.truth));
        wrong.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        wrong
    }

    fn answered(&self) -> impl Iterator<Item = Case> {
        self.cases.iter().enumerate().filter_map(|(index, &(truth, answer))| {
            answer.map(|(predicted, probability)| Case { index, truth, predicted, probability })
        })
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Figures<'a> {
            #[serde(flatten)]
            confusion: Record<'a>,
            unlabelled: usize,
            calibration_error: f64,
        }
        let (unlabelled, calibration_error) = (self.unlabelled(), self.calibration_error());
        Figures { confusion: self.confusion().record(), unlabelled, calibration_error }
            .serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejected_and_blank_cases_are_errors_and_take_no_part_in_calibration() {
        let mut scores = Scores::new(["a", "b"]);
        for (truth, answer) in
            [(0, Some((0, 0.75))), (1, Some((0, 0.75))), (1, Some((1, 0.5))), (1, None)]
        {
            scores.add(truth, answer);
        }
        let expected = serde_json::json!({
            "count": 4, "error": 0.75, "unlabelled": 2, "calibration_error": 0.25,
            "classes": [{"class": "a", "count": 1, "recall": 1.0}, {"class": "b", "count": 3, "recall": 0.0}],
            "confusions": [{"true": "b", "predicted": null, "count": 2}, {"true": "b", "predicted": "a", "count": 1}],
        });
        assert_eq!(serde_json::to_value(scores.rejecting(0.75)).unwrap(), expected);
    }
}
