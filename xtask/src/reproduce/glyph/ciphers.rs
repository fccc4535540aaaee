//! Symbols that are discovered without any label.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use ebl::glyph::{Entry, Trainer};
use ebl::io::glyph::{Images, discover, read_pages};
use ebl::metrics::{aligned, edit_distance};
use ebl::page::Cutter;
use ebl::progress::UNOBSERVED;

use crate::reproduce::Finding;
use crate::table::Table;

/// The labels of each line of a page.
type Lines = Vec<Vec<String>>;
/// For each group, how often it stands for each true name.
type Counts<'a> = BTreeMap<&'a String, BTreeMap<&'a String, f64>>;

/// Each group's commonest true name. Which glyph is which is not known, so lines of like length are paired, and then the
/// counts and the alignment improve each other.
fn names(pages: &[[Lines; 2]]) -> BTreeMap<&String, &String> {
    let (mut lines, mut counts) = (Vec::new(), Counts::new());
    for [read, truth] in pages {
        let cost = |a: usize, b: usize| {
            3.0 * read[a].len().abs_diff(truth[b].len()) as f64
                / read[a].len().max(truth[b].len()) as f64
        };
        lines.extend(
            aligned([read.len(), truth.len()], cost)
                .into_iter()
                .map(|[a, b]| [&read[a], &truth[b]]),
        );
    }
    for round in 0..6 {
        let before = std::mem::take(&mut counts);
        for [read, truth] in &lines {
            let share = |a: usize, b: usize| {
                before.get(&read[a]).map_or(0.0, |own| {
                    own.get(&truth[b]).unwrap_or(&0.0) / own.values().sum::<f64>()
                })
            };
            let near = |a: usize| {
                let (middle, reach) = (
                    (2 * a + 1) * truth.len() / (2 * read.len()),
                    if read.len() == truth.len() { 0 } else { 2 },
                );
                (middle.saturating_sub(reach)..truth.len().min(middle + reach + 1))
                    .map(move |b| ([a, b], 1.0 / ((1 + b.abs_diff(middle)) * (1 + reach)) as f64))
            };
            let pairs: Vec<_> = match round {
                0 => (0..read.len()).flat_map(near).collect(),
                _ => aligned([read.len(), truth.len()], |a, b| 1.4 - 1.4 * share(a, b).powf(0.7))
                    .into_iter()
                    .map(|pair| (pair, 1.0))
                    .collect(),
            };
            pairs.into_iter().for_each(|([a, b], weight)| {
                *counts.entry(&read[a]).or_default().entry(&truth[b]).or_default() += weight
            });
        }
    }
    let commonest = |(group, own): (_, BTreeMap<_, f64>)| {
        Some((group, own.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0))
    };
    counts.into_iter().filter(|(group, _)| !group.is_empty()).filter_map(commonest).collect()
}

/// The symbol error in %, the groups, and the true symbols.
fn measure(files: &[PathBuf], is_hinted: bool) -> Result<(f64, usize, usize)> {
    let truth = |file: &PathBuf| {
        let text = std::fs::read_to_string(file.with_extension("txt"))?;
        Ok(Lines::from_iter(
            text.lines().map(|line| line.split_whitespace().map(String::from).collect()),
        ))
    };
    let truths = files.iter().map(truth).collect::<Result<Vec<_>>>()?;
    let (images, symbols) =
        (Images::pages(files, drop), BTreeSet::from_iter(truths.iter().flatten().flatten()).len());
    let recogniser = discover(
        &Trainer::new(),
        &images,
        Cutter::new(),
        is_hinted.then_some(symbols),
        UNOBSERVED,
    )?
    .recogniser;

    let (label, mut pages) = (
        |entry: &Entry| {
            entry.prediction.as_ref().and_then(|found| found.label()).unwrap_or_default().to_owned()
        },
        Vec::new(),
    );
    for (page, truth) in read_pages(&recogniser, &images, Cutter::new(), UNOBSERVED).zip(truths) {
        pages.push([
            page?.lines.iter().map(|line| line.iter().map(label).collect()).collect(),
            truth,
        ]);
    }
    let names = names(&pages);
    let wrong = |[read, truth]: &[Lines; 2]| {
        edit_distance(
            &Vec::from_iter(read.iter().flatten().map(|group| names.get(group).copied())),
            &Vec::from_iter(truth.iter().flatten().map(Some)),
        )
    };
    let all: usize = pages.iter().map(|[_, truth]| truth.concat().len()).sum();
    Ok((
        100.0 * pages.iter().map(wrong).sum::<usize>() as f64 / all as f64,
        recogniser.classes().len(),
        symbols,
    ))
}

pub(super) fn run(folder: &Path) -> Result<Finding> {
    let method = "The pages are read by the model that was discovered on them, each group gets its commonest true name, and the error is the edit \
                  distance to the transcript. The hint is the true number of symbols.";
    let (mut table, mut finding) = (
        Table::new(["", "symbol error, %", "groups", "true symbols"]),
        Finding::new("Ciphers without a list of symbols", method),
    );
    let copiale =
        Vec::from_iter((0..10).map(|line| folder.join(format!("copiale/lines/T2_{line:04}.png"))));
    let zodiac = Vec::from_iter([2, 3].map(|page| folder.join(format!("zodiac/z408-{page}.jpg"))));
    for (name, files, is_hinted) in [
        ("Copiale", &copiale, false),
        ("Copiale, with a hint", &copiale, true),
        ("Zodiac", &zodiac, false),
        ("Zodiac, with a hint", &zodiac, true),
    ] {
        let (error, groups, symbols) = measure(files, is_hinted)?;
        table.row(name, [format!("{error:.1}"), groups.to_string(), symbols.to_string()]);
        let claim = format!("{name}: at most 30 % error, with at most 1.5 groups a symbol");
        finding = finding.claim(
            &claim,
            format!("{error:.1} %, {:.2}", groups as f64 / symbols as f64),
            error <= 30.0 && 2 * groups <= 3 * symbols,
        );
    }
    Ok(finding.table(table))
}
