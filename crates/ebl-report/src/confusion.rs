use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use maud::html;

use crate::Page;

/// A matrix of more classes than this is unreadable; the commonest confusions are listed instead.
const MATRIX_CLASSES: usize = 64;

/// Counts of what each true class was taken for.
#[derive(Debug, Clone)]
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
    pub fn recalls(&self) -> Vec<(&str, u64, f64)> {
        let row =
            |class: usize| (self.classes[class].as_str(), self.cases(class), self.recall(class));
        self.true_classes().into_iter().map(row).collect()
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

    fn true_classes(&self) -> BTreeSet<usize> {
        self.counts.keys().map(|key| key.0).collect()
    }

    fn cell(&self, truth: usize, predicted: Option<usize>) -> u64 {
        self.counts.get(&(truth, predicted)).copied().unwrap_or(0)
    }

    fn cases(&self, truth: usize) -> u64 {
        self.counts.range((truth, None)..(truth + 1, None)).map(|(_, count)| count).sum()
    }

    fn recall(&self, class: usize) -> f64 {
        self.cell(class, Some(class)) as f64 / self.cases(class) as f64
    }

    pub(crate) fn draw(&self, page: &mut Page) {
        let rows = self.true_classes();
        let answers = self.counts.keys().map(|key| key.1);
        let columns: BTreeSet<_> = answers.chain(rows.iter().copied().map(Some)).collect();
        if columns.len() <= MATRIX_CLASSES {
            self.draw_matrix(page, &rows, &columns);
        } else {
            let row = |&(truth, answer, n): &(&str, Option<&str>, u64)| {
                vec![truth.to_owned(), answer.unwrap_or("no label").to_owned(), n.to_string()]
            };
            let commonest: Vec<_> = self.mistakes().iter().take(30).map(row).collect();
            page.table(&["true class", "taken for", "cases"], &commonest);
        }
        let percent = |share: f64| {
            if share.is_nan() { "–".to_owned() } else { format!("{:.1} %", 100.0 * share) }
        };
        let rates = rows.iter().map(|&class| {
            let answered: u64 = rows.iter().map(|&truth| self.cell(truth, Some(class))).sum();
            let precision = self.cell(class, Some(class)) as f64 / answered as f64;
            vec![
                self.classes[class].clone(),
                self.cases(class).to_string(),
                percent(self.recall(class)),
                percent(precision),
            ]
        });
        page.table(&["class", "cases", "recall", "precision"], &rates.collect::<Vec<_>>());
    }

    fn draw_matrix(
        &self,
        page: &mut Page,
        rows: &BTreeSet<usize>,
        columns: &BTreeSet<Option<usize>>,
    ) {
        let name = |class: Option<usize>| class.map_or("no label", |class| &self.classes[class]);
        let long_names = columns.len() > 6
            && columns.iter().flatten().any(|&c| self.classes[c].chars().count() > 3);
        let in_percent = self.counts.values().any(|&count| count > 99_999);
        page.paragraph(&format!(
            "Rows are the true classes and columns the answers; each cell gives {}.",
            if in_percent { "its share of the row in %" } else { "a count" }
        ));
        page.push(html! {
            div.scroll { table.matrix.upright[long_names] {
                thead { tr { th {} @for &column in columns { th { (name(column)) } } } }
                tbody { @for &truth in rows { tr {
                    th { (name(Some(truth))) }
                    @for &column in columns {
                        @let count = self.cell(truth, column);
                        @let share = count as f64 / self.cases(truth) as f64;
                        @let shown = if in_percent { (100.0 * share).round() as u64 } else { count };
                        @let colour = if column == Some(truth) { "40,150,90" } else { "220,60,40" };
                        td style=(format!("background:rgba({colour},{:.2})", 0.6 * share.sqrt())) { @if shown > 0 { (shown) } }
                    }
                } } }
            } }
        });
    }
}
