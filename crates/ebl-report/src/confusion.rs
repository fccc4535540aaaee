use std::collections::BTreeSet;

use ebl_metrics::Confusion;
use maud::html;

use crate::Page;

/// A matrix of more classes than this is unreadable; the commonest confusions are listed instead.
const MATRIX_CLASSES: usize = 64;

impl Page {
    /// Adds a confusion matrix and the rates of each class.
    pub fn confusion_matrix(&mut self, confusion: &Confusion) -> &mut Self {
        let rows: BTreeSet<_> = confusion.cells().map(|cell| cell.0).collect();
        let answers = confusion.cells().map(|cell| cell.1);
        let columns: BTreeSet<_> = answers.chain(rows.iter().copied().map(Some)).collect();
        if columns.len() <= MATRIX_CLASSES {
            self.matrix(confusion, &rows, &columns);
        } else {
            let row = |&(truth, answer, n): &(&str, Option<&str>, u64)| {
                vec![truth.to_owned(), answer.unwrap_or("no label").to_owned(), n.to_string()]
            };
            let commonest: Vec<_> = confusion.mistakes().iter().take(30).map(row).collect();
            self.paragraph(&format!(
                "The {} commonest of {} kinds of mistake.",
                commonest.len(),
                confusion.mistakes().len()
            ));
            self.table(&["true class", "taken for", "cases"], &commonest);
        }
        let percent = |share: Option<f64>| {
            share.map_or("–".to_owned(), |share| format!("{:.1} %", 100.0 * share))
        };
        let rates = |&class: &usize| {
            vec![
                confusion.classes()[class].clone(),
                confusion.cases(class).to_string(),
                percent(confusion.recall(class)),
                percent(confusion.precision(class)),
            ]
        };
        self.terms(&[
            ("Recall", "is the share of a class's cases that got its name."),
            ("Precision", "is the share of the answers with that name that are right."),
        ]);
        self.table(
            &["class", "cases", "recall", "precision"],
            &Vec::from_iter(rows.iter().map(rates)),
        )
    }

    fn matrix(
        &mut self,
        confusion: &Confusion,
        rows: &BTreeSet<usize>,
        columns: &BTreeSet<Option<usize>>,
    ) {
        let name =
            |class: Option<usize>| class.map_or("no label", |class| &confusion.classes()[class]);
        let long_names = columns.len() > 6
            && columns.iter().flatten().any(|&c| confusion.classes()[c].chars().count() > 3);
        let in_percent = confusion.cells().any(|cell| cell.2 > 99_999);
        self.paragraph(&format!(
            "Rows are the true classes and columns the answers; each cell gives {}.",
            if in_percent { "its share of the row in %" } else { "a count" }
        ));
        self.push(html! {
            div.scroll { table.matrix.upright[long_names] {
                thead { tr { th {} @for &column in columns { th { (name(column)) } } } }
                tbody { @for &truth in rows { tr {
                    th { (name(Some(truth))) }
                    @for &column in columns {
                        @let count = confusion.cell(truth, column);
                        @let share = count as f64 / confusion.cases(truth) as f64;
                        @let shown = if in_percent { (100.0 * share).round() as u64 } else { count };
                        @let colour = if column == Some(truth) { "40,150,90" } else { "220,60,40" };
                        td style=(format!("background:rgba({colour},{:.2})", 0.6 * share.sqrt())) { @if shown > 0 { (shown) } }
                    }
                } } }
            } }
        });
    }
}
