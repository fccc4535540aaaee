//! The project's own checks: `cargo xtask reproduce` and `cargo xtask bench`.

mod bench;
mod decoy;
mod landscape;
mod peer;
mod reproduce;
mod table;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure each claim of the two papers, and write a report
    Reproduce(reproduce::Options),
    /// Draw the photos and masks of fixtures/scenes again
    SceneFixtures,
    /// Time ebl beside LIBSVM, scikit-learn and linfa-svm
    Bench(bench::Options),
}

/// A path in the checkout.
fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// The images and the labels of the part `train` or `t10k` of MNIST, under their usual names.
fn mnist(folder: &Path, part: &str) -> [PathBuf; 2] {
    ["images-idx3", "labels-idx1"].map(|kind| folder.join(format!("{part}-{kind}-ubyte.gz")))
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reproduce(options) => reproduce::run(&options),
        Task::SceneFixtures => landscape::write(&in_project("fixtures/scenes"), (160, 120), 8, 4),
        Task::Bench(options) => bench::run(&options),
    }
}
