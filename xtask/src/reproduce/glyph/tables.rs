//! Scanned tables to their cells.

use std::path::Path;

use anyhow::Result;
use ebl::glyph::{Recogniser, Trainer};
use ebl::io::glyph::{Dataset, Images, Options, read_tables};
use ebl::metrics::aligned;
use ebl::page::Cutter;
use ebl::progress::UNOBSERVED;

use super::pages::model;
use crate::reproduce::Finding;
use crate::table::Table;

type Rows = Vec<Vec<(String, f64)>>;

/// The text and the probability of each cell of each page.
fn read(recogniser: &Recogniser, file: &Path) -> Result<Vec<Rows>> {
    let (images, mut pages) = (Images::pages(&[file.to_owned()], drop), Vec::new());
    for page in read_tables(recogniser, &images, Cutter::new(), UNOBSERVED) {
        let rows = page?.table.unwrap_or_default().rows;
        pages.push(
            rows.iter()
                .map(|row| row.iter().map(|cell| (cell.text(false), cell.probability)).collect())
                .collect(),
        );
    }
    Ok(pages)
}

fn truth(file: &Path, header: usize) -> Result<Vec<Vec<String>>> {
    let rows = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(file)?
        .into_deserialize()
        .skip(header);
    Ok(rows.collect::<Result<_, _>>()?)
}

/// In %: the true cells that were read, from this column on; and those of the sure cells that are right.
fn scores(rows: &Rows, first: usize, truth: &[Vec<String>]) -> [f64; 2] {
    let cells = |row: usize, true_row: usize| {
        rows[row]
            .iter()
            .skip(first)
            .zip(&truth[true_row])
            .map(|((text, probability), truth)| (text == truth, *probability))
    };
    let cost = |row: usize, true_row: usize| {
        2.0 - 2.0 * cells(row, true_row).filter(|cell| cell.0).count() as f64
            / truth[true_row].len() as f64
    };
    let all = Vec::from_iter(
        aligned([rows.len(), truth.len()], cost)
            .into_iter()
            .flat_map(|[row, true_row]| cells(row, true_row)),
    );
    let count = |holds: fn(&&(bool, f64)) -> bool| all.iter().filter(holds).count() as f64;
    [
        count(|cell| cell.0) / truth.concat().len() as f64,
        count(|cell| cell.0 && cell.1 >= 0.9) / count(|cell| cell.1 >= 0.9),
    ]
    .map(|share| 100.0 * share)
}

pub(super) fn run(folder: &Path, serif: Option<&Path>) -> Result<Finding> {
    let mut sets = Vec::new();
    if let Some(font) = serif {
        let options = Options::new().prototypes(font).classes("0 1 2 3 4 5 6 7 8 9 .".split(' '));
        let rows = read(
            &Dataset::without_samples(&options)?.fit(&Trainer::new())?,
            &folder.join("barometer/1898-02.jpg"),
        )?
        .concat();
        sets.push((
            "the barometer table, from a serif font alone",
            85.0,
            scores(&rows, 0, &truth(&folder.join("barometer/1898-02.csv"), 1)?),
        ));
    }
    let cheques = model(
        folder.join("cheques/samples"),
        Some(crate::in_project("fixtures/digits/prototypes")),
        usize::MAX,
    )?;
    let mut temperatures = truth(&folder.join("weather/columns-2-to-4.csv"), 1)?;
    temperatures.iter_mut().flatten().for_each(|cell| cell.retain(|letter| letter != '.'));
    sets.push((
        "the weather form, by the cheques' model",
        55.0,
        scores(&read(&cheques, &folder.join("weather/form.png"))?.concat(), 1, &temperatures),
    ));

    let (catalogue, crop) = (
        model(folder.join("catalogue/samples"), None, usize::MAX)?,
        truth(&folder.join("catalogue/p2-top.csv"), 0)?,
    );
    sets.push((
        "the catalogue's crop",
        95.0,
        scores(&read(&catalogue, &folder.join("catalogue/p2-top.png"))?.concat(), 0, &crop),
    ));
    let pages = read(&catalogue, &folder.join("catalogue/scan.pdf"))?;
    sets.push((
        "the same cells on page 2 of its PDF",
        95.0,
        scores(pages.get(1).unwrap_or(&Vec::new()), 2, &crop),
    ));

    let mut table = Table::new(["%", "cells right", "of the sure ones"]);
    sets.iter()
        .for_each(|(name, _, scores)| table.row(name, scores.map(|score| format!("{score:.1}"))));
    let method = "The rows that were read are matched to the true ones in order, and a cell is right if all its text is. A cell is sure at a \
                  probability of 0.9. The weather form has no points, and is scored on three columns.";
    let counts = Vec::from_iter(pages.iter().map(Vec::len));
    let finding = Finding::new("Scanned tables", method).table(table);
    let finding = finding.claim(
        "Each of the PDF's four pages gives 50 rows or more",
        format!("{counts:?}"),
        counts.len() == 4 && counts.iter().all(|&rows| rows >= 50),
    );
    Ok(sets.into_iter().fold(finding, |finding, (name, floor, [right, _])| {
        finding.claim(
            &format!("At least {floor} % are right of {name}"),
            format!("{right:.1} %"),
            right >= floor,
        )
    }))
}
