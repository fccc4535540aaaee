//! One section of the report: what was done, what came out, and the verdicts.

use std::fmt::{self, Display};

use ebl::report::{Figure, Page};
use serde::Serialize;

use super::claims::{CLAIMS, Claim};
use crate::table::Table;

#[derive(Serialize)]
struct Verdict {
    claim: String,
    measured: String,
    holds: bool,
    /// Whether the run fails if the claim does not hold.
    expected: bool,
    /// The paper's claim that this is a verdict on, and the data.
    paper: Option<(&'static Claim, String)>,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    title: String,
    method: String,
    tables: Vec<Table>,
    verdicts: Vec<Verdict>,
    #[serde(skip)]
    figures: Vec<Figure>,
}

impl Finding {
    /// `method` says what was measured and how, and what the paper found.
    pub(crate) fn new(title: impl Into<String>, method: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            method: method.into(),
            tables: vec![],
            verdicts: vec![],
            figures: vec![],
        }
    }

    pub(crate) fn table(mut self, table: Table) -> Self {
        self.tables.push(table);
        self
    }

    pub(crate) fn figures(mut self, figures: impl IntoIterator<Item = Figure>) -> Self {
        self.figures.extend(figures);
        self
    }

    /// A claim that is expected to hold: the run fails if it does not.
    pub(crate) fn claim(self, claim: &str, measured: String, holds: bool) -> Self {
        self.claim_if(true, claim, measured, holds)
    }

    /// A claim whose verdict is always shown, but fails the run only where it is `expected` to hold.
    pub(crate) fn claim_if(
        mut self,
        expected: bool,
        claim: &str,
        measured: String,
        holds: bool,
    ) -> Self {
        self.verdicts.push(Verdict {
            claim: claim.to_owned(),
            measured,
            holds,
            expected,
            paper: None,
        });
        self
    }

    /// A verdict on a claim of one of the papers.
    pub(crate) fn tests(
        mut self,
        claim: &'static Claim,
        data: &str,
        measured: String,
        holds: bool,
    ) -> Self {
        self.verdicts.push(Verdict {
            claim: format!("{} ({data})", claim.statement),
            measured,
            holds,
            expected: claim.is_expected_on(data),
            paper: Some((claim, data.to_owned())),
        });
        self
    }

    /// The claims that are expected to hold and do not.
    pub(crate) fn failures(&self) -> impl Iterator<Item = &str> {
        self.verdicts
            .iter()
            .filter(|verdict| verdict.expected && !verdict.holds)
            .map(|verdict| verdict.claim.as_str())
    }

    pub(crate) fn draw(&self, page: &mut Page) {
        page.heading(&self.title).paragraph(&self.method).figures(&self.figures);
        for table in &self.tables {
            page.table(&table.header, &table.rows);
        }
        for verdict in &self.verdicts {
            page.verdict(verdict.holds, &verdict.to_string());
        }
    }
}

/// The papers' claims, with a row for each set of data on which one was measured.
pub(crate) fn claims_table(findings: &[Finding]) -> Table {
    let mut table = Table::new(["claim", "the paper", "criterion", "data", "ours", "verdict"]);
    for claim in CLAIMS {
        let mut rows = Vec::new();
        for verdict in findings.iter().flat_map(|finding| &finding.verdicts) {
            if let Some((_, data)) = verdict.paper.as_ref().filter(|paper| paper.0 == claim) {
                let word = if verdict.holds { "holds" } else { "does not hold" };
                rows.push([data.as_str(), &verdict.measured, word]);
            }
        }
        let mut rows = rows.into_iter();
        let first = rows.next().unwrap_or(["", "", "not measured in this run"]);
        table.row(claim.statement, [claim.figure, claim.criterion].into_iter().chain(first));
        rows.for_each(|row| table.row("", ["", ""].into_iter().chain(row)));
    }
    table
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}.", self.claim, self.measured)?;
        if self.holds || self.expected {
            Ok(())
        } else {
            write!(f, " This is known, and does not fail the run.")
        }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "## {}\n{}", self.title, self.method)?;
        self.tables.iter().try_for_each(|table| write!(f, "\n{table}"))?;
        for verdict in &self.verdicts {
            write!(f, "\n{}  {verdict}", if verdict.holds { "HOLDS" } else { "DOES NOT HOLD" })?;
        }
        writeln!(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reproduce::claims::{REGION_ORDER, TAGS};

    #[test]
    fn a_claim_that_does_not_hold_is_in_the_table_and_fails_the_run() {
        let finding = Finding::new("", "").tests(&TAGS, "toys", "1".into(), true).tests(
            &REGION_ORDER,
            "toys",
            "2".into(),
            false,
        );
        assert_eq!(finding.failures().count(), 1);
        let verdicts =
            Vec::from_iter(claims_table(&[finding]).rows.iter().map(|row| row[5].to_string()));
        assert_eq!(verdicts[7..], ["holds", "not measured in this run", "does not hold"]);
    }
}
