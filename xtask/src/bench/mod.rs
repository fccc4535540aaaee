//! `cargo xtask bench`: whole processes, ours and the peers', timed in turn.

mod app;
mod crf;
mod discovery;
mod glyph;
mod page;
mod peers;
mod pixels;
mod scene;
mod svm;

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::table::Table;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder with hanzi/, mnist/ and msrc21/
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The unpacked npm package hanzi-writer-data; adds 100, 1,000 and 3,755 classes
    #[arg(long, value_name = "DIR")]
    characters: Option<PathBuf>,
    /// A pretrained backbone, such as facebook/dinov2-small; adds its scene figures
    #[arg(long, value_name = "NAME")]
    backbone: Option<String>,
    /// Also train on all 60,000 MNIST images, and LIBSVM on 80,000 bags of words, which takes it long
    #[arg(long)]
    full: bool,
    /// Run only the parts whose name starts with this
    #[arg(long, value_name = "PART")]
    only: Option<String>,
    /// A Python that has scikit-learn, scikit-image, scikit-learn-intelex and ebl, torch, playwright, and for --backbone transformers and pillow
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: String,
}

type Part = fn(&Bench) -> Result<Table>;

const PARTS: &[(&str, Part)] = &[
    ("svm-mnist", svm::mnist),
    ("svm-narrow", svm::narrow),
    ("svm-words-linear", svm::words_linear),
    ("svm-words-tenfold", svm::words_tenfold),
    ("svm-words-rbf", svm::words_rbf),
    ("svm-explained", svm::explained),
    ("svm-python", svm::python),
    ("svm-full", svm::full),
    ("glyph", glyph::run),
    ("embedding", glyph::embedding),
    ("page", page::run),
    ("discovery", discovery::run),
    ("app", app::run),
    ("scene-photos", scene::run),
    ("scene-pixels", pixels::run),
    ("scene-crf", crf::run),
    ("scene-backbone", scene::backbone),
];

/// Programs run in a scratch folder, in which `data` leads to the data.
struct Bench<'a> {
    options: &'a Options,
    shell: Shell,
    ebl: PathBuf,
}

/// One process, measured.
struct Run {
    seconds: f64,
    cpu_seconds: f64,
    mebibytes: f64,
    output: String,
}

impl Bench<'_> {
    fn time(&self, program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>]) -> Result<Run> {
        let start = std::time::Instant::now();
        let output =
            cmd!(self.shell, "time -o usage -f '%U %S %M' {program} {arguments...}").read()?;
        let seconds = start.elapsed().as_secs_f64();
        let usage: Vec<f64> = self
            .shell
            .read_file("usage")?
            .split_whitespace()
            .map(str::parse)
            .collect::<Result<_, _>>()?;
        Ok(Run { seconds, cpu_seconds: usage[0] + usage[1], mebibytes: usage[2] / 1024.0, output })
    }

    /// Runs `ebl` with the words of `line`.
    fn ebl(&self, line: &str) -> Result<Run> {
        self.time(&self.ebl, &Vec::from_iter(line.split(' ').chain(["--quiet"])))
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let parts: Vec<_> = PARTS
        .iter()
        .filter(|part| part.0.starts_with(options.only.as_deref().unwrap_or_default()))
        .collect();
    ensure!(
        !parts.is_empty(),
        "the parts are {}",
        Vec::from_iter(PARTS.iter().map(|part| part.0)).join(", ")
    );
    let (shell, manifest) = (Shell::new()?, crate::in_project("Cargo.toml"));
    cmd!(shell, "time --version")
        .ignore_stderr()
        .read()
        .context("GNU time is missing: apt-get install time")?;
    // Build scripts watch the variables that `cargo run` sets, and would run again on every call.
    let mut build = cmd!(
        shell,
        "cargo build --release --manifest-path {manifest} -p xtask -p ebl-cli --bin ebl"
    );
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            build = build.env_remove(name);
        }
    }
    build.run()?;
    let folder = tempfile::tempdir()?;
    for (name, target) in
        [("data", Some(&options.data)), ("characters", options.characters.as_ref())]
    {
        if let Some(target) = target {
            let (target, link) = (
                target.canonicalize().with_context(|| target.display().to_string())?,
                folder.path().join(name),
            );
            cmd!(shell, "ln -s {target} {link}").quiet().run()?;
        }
    }
    shell.change_dir(folder.path());
    let bench = Bench { options, shell, ebl: std::env::current_exe()?.with_file_name("ebl") };
    for (name, part) in parts {
        let table = part(&bench)?;
        if !table.rows.is_empty() {
            println!("\n## {name}\n{table}");
        }
    }
    Ok(())
}
