//! A confusion matrix as `eval` prints it.

use ebl_report::Confusion;
use serde_json::{Value, json};

pub(crate) fn json(confusion: &Confusion) -> Value {
    let class = |(name, count, recall): (&str, u64, f64)| json!({ "class": name, "count": count, "recall": recall });
    let mistake =
        |(truth, answer, count)| json!({ "true": truth, "predicted": answer, "count": count });
    json!({
        "count": confusion.count(),
        "error": confusion.error(),
        "classes": confusion.recalls().into_iter().map(class).collect::<Vec<_>>(),
        "confusions": confusion.mistakes().into_iter().map(mistake).collect::<Vec<_>>(),
    })
}

/// The rates of each class, and the commonest mistakes.
pub(crate) fn text(confusion: &Confusion) -> String {
    let mut lines = vec!["   cases   recall  class".to_owned()];
    for (name, count, recall) in confusion.recalls() {
        lines.push(format!("{count:>8} {:>6.1} %  {name}", 100.0 * recall));
    }
    let mistakes = confusion.mistakes();
    if !mistakes.is_empty() {
        lines.push("\n   cases  commonest mistakes".to_owned());
    }
    for (truth, answer, count) in mistakes.into_iter().take(10) {
        lines.push(match answer {
            Some(answer) => format!("{count:>8}  {truth} taken for {answer}"),
            None => format!("{count:>8}  {truth} left unlabelled"),
        });
    }
    lines.join("\n")
}
