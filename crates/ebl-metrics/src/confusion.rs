use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

/// Kinds of mistake that are printed.
const COMMONEST: usize = 10;

/// Counts of what each true class was taken for. It prints as a table of the recalls and the
/// commonest mistakes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Confusion {
    classes: Vec<String>,
    counts: BTreeMap<(usize, Option<usize>), u64>,
}

impl Confusion {
    /// No counts yet, for these classes.
    pub fn new(classes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { classes: classes.into_iter().map(Into::into).collect(), counts: BTreeMap::new() }
    }

    /// Counts cases by class index. `None` is a case left unlabelled, which counts as wrong.
    /// Cases with an index past the classes are ignored.
    pub fn add(&mut self, truth: usize, predicted: Option<usize>, count: u64) {
        if count > 0 && truth.max(predicted.unwrap_or(0)) < self.classes.len() {
            *self.counts.entry((truth, predicted)).or_default() += count;
        }
    }

    /// All cases.
    pub fn count(&self) -> u64 {
        self.counts.values().sum()
    }

    /// The share of cases that are wrong; 0 without cases.
    pub fn error(&self) -> f64 {
        self.mistakes().into_iter().map(|(_, _, count)| count).sum::<u64>() as f64
            / self.count().max(1) as f64
    }

    /// The name, the number of cases and the recall of each class that has cases.
    pub fn recalls<'a>(&'a self) -> Vec<(&'a str, u64, f64)> {
        let row = |(class, name): (usize, &'a String)| {
            Some((name.as_str(), self.cases(class), self.recall(class)?))
        };
        self.classes.iter().enumerate().filter_map(row).collect()
    }

    /// The mean recall of the classes that have cases, if any has.
    pub fn mean_recall(&self) -> Option<f64> {
        let recalls = self.recalls();
        let sum: f64 = recalls.iter().map(|class| class.2).sum();
        (!recalls.is_empty()).then(|| sum / recalls.len() as f64)
    }

    /// The true class, the answer and the count of each kind of mistake, the commonest first.
    pub fn mistakes(&self) -> Vec<(&str, Option<&str>, u64)> {
        let name = |class: usize| self.classes[class].as_str();
        let wrong = self.counts.iter().filter(|((truth, predicted), _)| Some(*truth) != *predicted);
        let mut mistakes: Vec<_> =
            wrong.map(|(&(truth, predicted), &n)| (name(truth), predicted.map(name), n)).collect();
        mistakes.sort_by_key(|mistake| Reverse(mistake.2));
        mistakes
    }

    /// The names of the classes.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The true class, the answer and the count of each cell that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = (usize, Option<usize>, u64)> {
        self.counts.iter().map(|(&(truth, predicted), &count)| (truth, predicted, count))
    }

    /// The cases of one true class that got one answer.
    pub fn cell(&self, truth: usize, predicted: Option<usize>) -> u64 {
        self.counts.get(&(truth, predicted)).copied().unwrap_or(0)
    }

    /// The cases of one true class.
    pub fn cases(&self, truth: usize) -> u64 {
        self.counts.range((truth, None)..=(truth, Some(usize::MAX))).map(|(_, count)| count).sum()
    }

    /// The share of a class's cases that are right, if it has any.
    pub fn recall(&self, class: usize) -> Option<f64> {
        self.right_among(class, self.cases(class))
    }

    /// The share that is right among the cases taken for a class, if any was.
    pub fn precision(&self, class: usize) -> Option<f64> {
        let answered = (0..self.classes.len()).map(|truth| self.cell(truth, Some(class))).sum();
        self.right_among(class, answered)
    }

    /// The cases that are of a class and were taken for it, over those that are either; if it has cases.
    pub fn intersection_over_union(&self, class: usize) -> Option<f64> {
        let answered: u64 =
            (0..self.classes.len()).map(|truth| self.cell(truth, Some(class))).sum();
        let union = self.cases(class) + answered - self.cell(class, Some(class));
        self.right_among(class, union).filter(|_| self.cases(class) > 0)
    }

    /// Its mean over the classes that have cases, if any has.
    pub fn mean_intersection_over_union(&self) -> Option<f64> {
        let all = Vec::from_iter(
            (0..self.classes.len()).filter_map(|class| self.intersection_over_union(class)),
        );
        (!all.is_empty()).then(|| all.iter().sum::<f64>() / all.len() as f64)
    }

    fn right_among(&self, class: usize, cases: u64) -> Option<f64> {
        (cases > 0).then(|| self.cell(class, Some(class)) as f64 / cases as f64)
    }

    pub(crate) fn record(&self) -> Record<'_> {
        let rate = |(class, count, recall)| Rate { class, count, recall };
        let mistake = |(r#true, predicted, count)| Mistake { r#true, predicted, count };
        Record {
            count: self.count(),
            error: self.error(),
            classes: self.recalls().into_iter().map(rate).collect(),
            confusions: self.mistakes().into_iter().map(mistake).collect(),
        }
    }
}

impl Display for Confusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |name: &str| crate::printable(name).replace('\n', "\\n");
        write!(f, "   cases   recall  class")?;
        for (name, count, recall) in self.recalls() {
            write!(f, "\n{count:>8} {:>6.1} %  {}", 100.0 * recall, shown(name))?;
        }
        let mistakes = self.mistakes();
        if !mistakes.is_empty() {
            write!(f, "\n\n   cases  commonest mistakes")?;
        }
        mistakes.into_iter().take(COMMONEST).try_for_each(|(truth, answer, count)| match answer {
            Some(answer) => write!(f, "\n{count:>8}  {} taken for {}", shown(truth), shown(answer)),
            None => write!(f, "\n{count:>8}  {} left unlabelled", shown(truth)),
        })
    }
}

/// The serialised form, whose names scripts depend on.
#[derive(Serialize)]
pub(crate) struct Record<'a> {
    count: u64,
    error: f64,
    classes: Vec<Rate<'a>>,
    confusions: Vec<Mistake<'a>>,
}

#[derive(Serialize)]
struct Rate<'a> {
    class: &'a str,
    count: u64,
    recall: f64,
}

#[derive(Serialize)]
struct Mistake<'a> {
    r#true: &'a str,
    predicted: Option<&'a str>,
    count: u64,
}

impl Serialize for Confusion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(serializer)
    }
}
