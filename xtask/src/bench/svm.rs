//! `ebl svm` beside its peers.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Result, ensure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xshell::cmd;

use super::Bench;
use super::peers::{Job, Program};
use crate::decoy::Digits;
use crate::table::Table;

const OURS: [Program; 2] = [Program::Ebl { threads: 1 }, Program::Ebl { threads: 2 }];
const MNIST: Job = Job { cost: 10.0, gamma: 0.02, megabytes: 1000 };

/// Writes LIBSVM text.
fn write(bench: &Bench, name: &str, rows: &[Vec<f32>], labels: &[usize]) -> Result<()> {
    let mut text = String::new();
    for (row, label) in rows.iter().zip(labels) {
        write!(text, "{label}")?;
        for (index, value) in (1..).zip(row).filter(|entry| *entry.1 != 0.0) {
            write!(text, " {index}:{}", (value * 1e6).round() / 1e6)?;
        }
        text.push('\n');
    }
    Ok(bench.shell.write_file(name, text)?)
}

fn digits(bench: &Bench, part: &str, count: usize) -> Result<Digits> {
    Digits::first(crate::mnist(&bench.options.data.join("mnist"), part), count)
}

fn write_mnist(bench: &Bench, training: usize, testing: usize) -> Result<()> {
    for (name, digits) in
        [("train", digits(bench, "train", training)?), ("test", digits(bench, "t10k", testing)?)]
    {
        write(bench, name, &digits.rows, &digits.labels)?;
    }
    Ok(())
}

/// Runs ours and then the peers. Ratios and agreement are against ours on one thread.
fn compare(bench: &Bench, job: &Job, peers: &[Program]) -> Result<Table> {
    let mut table = Table::new([
        "",
        "train, s",
        "ratio",
        "CPU s",
        "peak MiB",
        "predict, s",
        "ratio",
        "same labels, %",
    ]);
    let mut first = None;
    for &program in OURS.iter().chain(peers) {
        if let Some(advice) = program.missing(bench) {
            eprintln!("{} is missing, and is left out: {advice}", program.name());
            continue;
        }
        let (train, predict, labels) = program.run(bench, job)?;
        let ours = first.get_or_insert_with(|| (train.seconds, predict.seconds, labels.clone()));
        let same = 100.0 * labels.iter().zip(&ours.2).filter(|(a, b)| a == b).count() as f64
            / ours.2.len() as f64;
        ensure!(same > 99.0, "{} gives our label for only {same:.2} % of the rows", program.name());
        let figures = [
            train.seconds,
            train.seconds / ours.0,
            train.cpu_seconds,
            train.mebibytes,
            predict.seconds,
            predict.seconds / ours.1,
            same,
        ];
        table.row(program.name(), figures.map(|figure| format!("{figure:.2}")));
    }
    Ok(table)
}

pub(super) fn mnist(bench: &Bench) -> Result<Table> {
    write_mnist(bench, 10_000, 10_000)?;
    compare(bench, &MNIST, &[Program::Libsvm, Program::Scikit, Program::Intel])
}

/// The Python package, on arrays in memory.
pub(super) fn python(bench: &Bench) -> Result<Table> {
    let mut table =
        Table::new(["one thread", "fit, s", "ratio", "predict, s", "ratio", "same labels, %"]);
    let (python, script) = (&bench.options.python, crate::in_project("xtask/peers/in_memory.py"));
    if cmd!(bench.shell, "{python} -c 'import ebl'").ignore_stderr().read().is_err() {
        eprintln!(
            "the Python package is missing: pip install crates/ebl-py, or name another --python"
        );
        return Ok(table);
    }
    write_mnist(bench, 10_000, 10_000)?;
    let settings = [MNIST.cost, MNIST.gamma].map(|value| value.to_string());
    let printed = cmd!(bench.shell, "{python} {script} {settings...}").read()?;
    let figures: Vec<f64> = printed.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    for (name, [fit, predict, same]) in
        ["ebl.SVC", "scikit-learn"].into_iter().zip(figures.as_chunks().0)
    {
        table.row(
            name,
            [*fit, fit / figures[0], *predict, predict / figures[1], *same]
                .map(|figure| format!("{figure:.2}")),
        );
    }
    Ok(table)
}

pub(super) fn full(bench: &Bench) -> Result<Table> {
    if !bench.options.full {
        return Ok(Table::new([""]));
    }
    write_mnist(bench, 60_000, 2_000)?;
    compare(bench, &Job { megabytes: 2000, ..MNIST }, &[Program::Libsvm])
}

/// 20,000 rows of 20 features, whose two classes overlap across a curved boundary.
pub(super) fn narrow(bench: &Bench) -> Result<Table> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for (name, count) in [("train", 20_000), ("test", 10_000)] {
        let rows: Vec<Vec<f32>> =
            (0..count).map(|_| (0..20).map(|_| random.random_range(-1.7..1.7)).collect()).collect();
        let label = |x: &Vec<f32>| {
            usize::from(x[0] * x[1] + x[2] + (2.0 * x[3]).sin() > random.random_range(-0.7..0.7))
        };
        write(bench, name, &rows, &Vec::from_iter(rows.iter().map(label)))?;
    }
    compare(
        bench,
        &Job { cost: 1.0, gamma: 0.05, megabytes: 1000 },
        &[Program::Libsvm, Program::Scikit, Program::Linfa],
    )
}

/// Bags of about 70 words out of 50,000, by Zipf's law and at a length of one. Each word leans to
/// one of two classes, and a row's lean, with some noise, is its class.
fn write_words(bench: &Bench, training: usize) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let leans = Vec::from_iter((0..=50_000).map(|_| random.random_range(-1.0..1.0)));
    for (name, count) in [("test", 8_000), ("train", training)] {
        let mut text = String::new();
        for _ in 0..count {
            let words = BTreeSet::from_iter(
                (0..80).map(|_| (10.0 * 5000_f64.powf(random.random())) as usize - 9),
            );
            let (lean, value) = (
                words.iter().map(|&word| leans[word]).sum::<f64>(),
                (words.len() as f64).sqrt().recip(),
            );
            write!(text, "{}", usize::from(lean > random.random_range(-1.0..1.0)))?;
            words.iter().try_for_each(|word| write!(text, " {word}:{value:.4}"))?;
            text.push('\n');
        }
        bench.shell.write_file(name, text)?;
    }
    Ok(())
}

const LINEAR: Job = Job { cost: 1.0, gamma: 0.0, megabytes: 1000 };

pub(super) fn words_linear(bench: &Bench) -> Result<Table> {
    write_words(bench, 8_000)?;
    compare(bench, &LINEAR, &[Program::Liblinear, Program::Libsvm])
}

pub(super) fn words_tenfold(bench: &Bench) -> Result<Table> {
    write_words(bench, 80_000)?;
    compare(
        bench,
        &LINEAR,
        &[Program::Liblinear, Program::Libsvm][..1 + usize::from(bench.options.full)],
    )
}

pub(super) fn words_rbf(bench: &Bench) -> Result<Table> {
    write_words(bench, 8_000)?;
    compare(bench, &Job { gamma: 1.0, ..LINEAR }, &[Program::Libsvm])
}

pub(super) fn explained(bench: &Bench) -> Result<Table> {
    let decoy = digits(bench, "train", 10_000)?.patched(true, 0);
    write(bench, "train", &decoy.rows, &decoy.labels)?;
    write(bench, "masks", &decoy.explanations().rows, &decoy.labels)?;
    let line = "svm train train -c 10 -g 0.02 --threads 1 --out model";
    let (plain, explained) =
        (bench.ebl(line)?, bench.ebl(&format!("{line} --explanations masks --confidence 1"))?);
    let mut table =
        Table::new(["Decoy MNIST, one thread", "train, s", "ratio", "CPU s", "peak MiB"]);
    for (name, run) in [("SVM", &plain), ("EA-SVM, Q = 1", &explained)] {
        table.row(name, [run.seconds, run.seconds / plain.seconds, run.cpu_seconds, run.mebibytes]);
    }
    Ok(table)
}
