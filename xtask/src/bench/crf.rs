//! The paper's models on MSRC-21: training beside the default's, and one pass over the photos beside
//! the matrix products that it cannot do without.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;
use ebl::io::scene::{Options, read_dataset};
use ebl::scene::{Constraints, Method, Trainer};
use nalgebra::DMatrix;

use super::Bench;
use super::scene::{repeat, train};
use crate::table::{Cell, Table};

/// A photo's regions, near enough.
const REGIONS: usize = 100;

pub(super) fn run(bench: &Bench) -> Result<Table> {
    let photos = repeat(bench, "crf", 1)?;
    let folder = bench.shell.current_dir().join("crf");
    let options = Options::new().masks(folder.join("masks"));
    let data = read_dataset(folder.join("train"), folder.join("knowledge.toml"), &options)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;

    let mut table =
        Table::new(["one mask a scene", "train, CPU s", "times auto's", "ms a pass, one thread"]);
    let auto = train(bench, "crf", "")?.cpu_seconds;
    table.row("auto", [auto, 1.0].map(Cell::from).into_iter().chain(["".into()]));
    let mut dimension = 0;
    for (flags, method, constraints) in [
        ("mul", Method::Mul, Constraints::Ignored),
        ("mulsc", Method::Mulsc, Constraints::Numerator),
        ("mulsc --constraints everywhere", Method::Mulsc, Constraints::Everywhere),
    ] {
        let trainer = Trainer::new().method(method).constraints(constraints);
        let (sender, times) = std::sync::mpsc::channel();
        let note_time = |_: &str, _, _| {
            _ = sender.send(Instant::now());
            ControlFlow::Continue(())
        };
        dimension = pool
            .install(|| trainer.fit_with(data.knowledge(), &data.examples(), &note_time))?
            .dimension();
        let times = Vec::from_iter(times.try_iter());
        // The first passes are ML's, over the few photos with masks.
        let passes = &times[times.len().saturating_sub(22)..times.len() - 1];
        let pass = (passes[passes.len() - 1] - passes[0]).as_secs_f64() / (passes.len() - 1) as f64;
        let seconds = train(bench, "crf", &format!(" --method {flags}"))?.cpu_seconds;
        table.row(flags, [seconds, seconds / auto, 1000.0 * pass]);
    }
    let products = products(photos, data.knowledge().labels().len(), dimension + 1);
    table.row("the two matrix products alone", ["".into(), "".into(), Cell::from(products)]);
    Ok(table)
}

/// The milliseconds for every photo's scores and its share of their gradient.
fn products(photos: usize, labels: usize, dimension: usize) -> f64 {
    const PASSES: usize = 20;
    let features = vec![DMatrix::from_element(dimension, REGIONS, 0.5_f64); photos];
    let transposed: Vec<_> = features.iter().map(DMatrix::transpose).collect();
    let weights = DMatrix::from_element(labels, dimension, 0.5);
    let (mut gradient, start) = (weights.clone(), Instant::now());
    for (features, transposed) in features.iter().zip(&transposed).cycle().take(PASSES * photos) {
        gradient.gemm(1.0, &(&weights * features), transposed, 1.0);
    }
    black_box(gradient);
    1000.0 * start.elapsed().as_secs_f64() / PASSES as f64
}
