//! `ebl glyph` at the usual size and at ten times that.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;
use ebl::embedding::{Frame, Network};
use xshell::cmd;

use super::Bench;
use crate::table::Table;

pub(super) fn run(bench: &Bench) -> Result<Table> {
    let mut jobs: Vec<_> = [5, 50]
        .map(|n| {
            (
                format!("20 classes, n = {n}"),
                format!("data/hanzi/train --per-class {n} --prototypes data/hanzi/prototypes"),
            )
        })
        .into();
    jobs.push(("20 classes, n = 0".into(), "--prototypes data/hanzi/prototypes".into()));
    jobs.push((
        "the same, and 4,000 unlabelled".into(),
        "--prototypes data/hanzi/prototypes --unlabelled data/hanzi/train".into(),
    ));
    if bench.options.characters.is_some() {
        for count in [100, 1000, 3755] {
            bench.shell.write_file(format!("{count}.txt"), classes(bench, count)?)?;
            jobs.push((
                format!("{count} classes, n = 0"),
                format!("--prototypes characters --classes-from {count}.txt"),
            ));
        }
    }
    let mut table = Table::new([
        "glyphs",
        "train, s",
        "CPU s",
        "peak MiB",
        "model, MB",
        "images/s, one thread",
        "error, %",
        "calibration error",
    ]);
    for (name, sources) in jobs {
        let train = bench.ebl(&format!("glyph train {sources} --out model"))?;
        let eval = bench.ebl("glyph eval model data/hanzi/test --json --threads 1")?;
        let scores: serde_json::Value = serde_json::from_str(&eval.output)?;
        let [count, error, calibration] = ["count", "error", "calibration_error"]
            .map(|key| scores[key].as_f64().unwrap_or(f64::NAN));
        let size = bench.shell.read_binary_file("model")?.len() as f64 / 1e6;
        table.row(
            name,
            [
                train.seconds,
                train.cpu_seconds,
                train.mebibytes,
                size,
                count / eval.seconds,
                100.0 * error,
                calibration,
            ],
        );
    }
    Ok(table)
}

/// The 20 classes that have test images, and others spread evenly over the rest.
fn classes(bench: &Bench, count: usize) -> Result<String> {
    let names = |folder: &str| -> Result<BTreeSet<String>> {
        let stems = bench
            .shell
            .read_dir(folder)?
            .into_iter()
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        Ok(stems.filter(|stem| stem.chars().count() == 1 && stem.as_str() >= "一").collect())
    };
    let (tested, all) = (names("data/hanzi/test")?, names("characters")?);
    let others = all.difference(&tested).step_by((all.len() / count).max(1));
    Ok(Vec::from_iter(tested.iter().chain(others).take(count).cloned()).join(","))
}

/// The network alone, beside PyTorch.
pub(super) fn embedding(bench: &Bench) -> Result<Table> {
    const FRAMES: usize = 3000;
    let ink =
        ebl::io::read_image(&crate::in_project("fixtures/digits/test/3/00.png"))?.into_luma8();
    let (network, frames, mut table) = (
        Network::shipped(),
        vec![Frame::of_ink(&ink); FRAMES],
        Table::new(["the embedding", "frames/s, one thread"]),
    );
    let (pool, start) = (rayon::ThreadPoolBuilder::new().num_threads(1).build()?, Instant::now());
    let count = pool.install(|| network.embed(&frames)).len();
    table.row("ebl", [count as f64 / start.elapsed().as_secs_f64()]);
    let (python, script) = (&bench.options.python, crate::in_project("xtask/embedding/timing.py"));
    match cmd!(bench.shell, "{python} -B {script}").ignore_stderr().read() {
        Ok(theirs) => table.row("PyTorch, in batches of 64", [theirs.parse::<f64>()?]),
        Err(_) => eprintln!("PyTorch is missing: pip install torch, or name another --python"),
    }
    Ok(table)
}
