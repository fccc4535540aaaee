//! `ebl scene` at the usual size and at ten times that, and its backbone beside PyTorch.

use std::path::Path;

use anyhow::{Context, Result};
use ebl::io::scene::tagged_photos;
use ebl::scene::Patches;
use xshell::cmd;

use super::{Bench, Run};
use crate::table::{Cell, Table};

const MSRC: &str = "data/msrc21";

pub(super) fn run(bench: &Bench) -> Result<Table> {
    let mut table = Table::new([
        "scenes, one mask each",
        "train, s",
        "CPU s",
        "peak MiB",
        "model, MB",
        "label, ms a photo, one thread",
        "peak MiB",
    ]);
    let mut row = |name: String, data: &str, flags: &str, test: Option<&str>| -> Result<()> {
        let train = train(bench, data, flags)?;
        let size = bench.shell.read_binary_file("model")?.len() as f64 / 1e6;
        let mut cells =
            [train.seconds, train.cpu_seconds, train.mebibytes, size].map(Cell::from).to_vec();
        cells.extend(match test.map(|test| label(bench, test)).transpose()? {
            Some((milliseconds, run)) => [milliseconds, run.mebibytes].map(Cell::from),
            None => ["", ""].map(Cell::from),
        });
        table.row(name, cells);
        Ok(())
    };
    let test = format!("{MSRC}/test");
    let count = repeat(bench, "usual", 1)?;
    row(format!("MSRC-21, {count} photos"), "usual", "", Some(&test))?;
    row(format!("each ten times, {}", repeat(bench, "tenfold", 10)?), "tenfold", "", Some(&test))?;
    crate::landscape::write(&bench.shell.current_dir().join("large"), (4000, 3000), 2, 1)?;
    row("8 drawn photos of 12 megapixels".to_owned(), "large", "", Some("large/test"))?;
    if let Some(name) = &bench.options.backbone {
        let flags = format!(" --backbone {name} --cache features");
        // Any download is over before the clock starts.
        ebl::io::scene::Describer::open(name, ebl::progress::UNOBSERVED)?;
        row(format!("MSRC-21, {name}"), "usual", &flags, None)?;
        row("again, features cached".to_owned(), "usual", &flags, None)?;
        row("each ten times, features cached".to_owned(), "tenfold", &flags, None)?;
    }
    Ok(table)
}

/// Our figure covers the whole process, from loading the weights to writing the masks, and
/// PyTorch's only the network's passes.
pub(super) fn backbone(bench: &Bench) -> Result<Table> {
    let mut table = Table::new(["one thread", "CPU ms a photo"]);
    let Some(name) = &bench.options.backbone else { return Ok(table) };
    crate::landscape::write(&bench.shell.current_dir().join("small"), (320, 213), 1, 8)?;
    train(bench, "small", &format!(" --backbone {name} --no-cache"))?;
    let (ours, run) = label(bench, "small/test")?;
    table.row("ebl scene predict, all of it", [ours * run.cpu_seconds / run.seconds]);

    let (python, script) = (&bench.options.python, crate::in_project("xtask/peers/pytorch.py"));
    let patches = Patches::RECOMMENDED.to_string();
    if cmd!(bench.shell, "{python} -c 'import torch, transformers, PIL'")
        .ignore_stderr()
        .read()
        .is_ok()
    {
        let theirs = cmd!(bench.shell, "{python} {script} {name} {patches} small/test").read()?;
        table.row("PyTorch, the network alone", [theirs.parse::<f64>()?]);
    } else {
        eprintln!(
            "PyTorch is missing: pip install torch transformers pillow, or name another --python"
        );
    }
    Ok(table)
}

pub(super) fn train(bench: &Bench, data: &str, flags: &str) -> Result<Run> {
    bench.ebl(&format!(
        "scene train {data}/train --knowledge {data}/knowledge.toml --masks {data}/masks --out model{flags}"
    ))
}

/// Also gives the milliseconds for one photo.
fn label(bench: &Bench, photos: &str) -> Result<(f64, Run)> {
    let run = bench.ebl(&format!("scene predict model {photos} --out labelled --threads 1"))?;
    Ok((1000.0 * run.seconds / run.output.lines().skip(1).count() as f64, run))
}

/// Copies MSRC-21's training photos `times` over, with the mask of each scene's first one.
pub(super) fn repeat(bench: &Bench, name: &str, times: usize) -> Result<usize> {
    let (source, target) = (bench.shell.current_dir().join(MSRC), Path::new(name));
    let copy = |from: &Path, folder: &Path, copy: usize| -> Result<()> {
        let file = format!("{copy}-{}", from.file_name().context("no file name")?.display());
        Ok(bench.shell.copy_file(from, bench.shell.create_dir(folder)?.join(file))?)
    };
    let photos = tagged_photos(&source.join("train"), Some(&source.join("masks")))?;
    for scene in photos.chunk_by(|a, b| a.scene == b.scene) {
        copy(scene[0].mask.as_ref().context("a mask is missing")?, &target.join("masks"), 0)?;
        for (photo, number) in scene.iter().flat_map(|photo| (0..times).map(move |n| (photo, n))) {
            copy(&photo.path, &target.join("train").join(&photo.scene), number)?;
        }
    }
    bench.shell.copy_file(source.join("knowledge.toml"), target)?;
    Ok(times * photos.len())
}
