//! Labelling pixels beside ilastik's recipe, and a mosaic of 64 megapixels.

use std::path::Path;

use anyhow::Result;
use image::RgbImage;

use super::Bench;
use crate::peer::ilastik;
use crate::table::{Cell, Table};

const MOSAIC: u32 = 8000;

pub(super) fn run(bench: &Bench) -> Result<Table> {
    let mut table =
        Table::new(["pixels, one thread", "train, s", "s a megapixel", "the peer's", "peak MiB"]);
    for name in ["nuclei", "cracks", "aerial"] {
        let set = format!("data/pixels/{name}");
        let train = bench.ebl(&format!("scene train {set}/train/images --knowledge {set}/knowledge.toml --masks {set}/train/scribbles --out model --threads 1"))?;
        let files = bench.shell.read_dir(format!("{set}/test/images"))?;
        let pixels = files
            .iter()
            .map(|file| {
                Ok(image::image_dimensions(file)
                    .map(|(width, height)| f64::from(width * height))?)
            })
            .sum::<Result<f64>>()?;
        let label = bench
            .ebl(&format!("scene predict model {set}/test/images --out {name} --threads 1"))?;
        let peer = ilastik(
            Path::new(&bench.options.python),
            &bench.shell.current_dir().join(set),
            "scribbles",
        );
        if peer.is_none() {
            eprintln!(
                "the peer is missing: pip install scikit-image scikit-learn, or name another --python"
            );
        }
        let peer = peer.map_or(Cell::from(""), |[_, seconds]| seconds.into());
        table.row(
            name,
            [
                train.seconds.into(),
                (1e6 * label.seconds / pixels).into(),
                peer,
                label.mebibytes.into(),
            ],
        );
    }
    let part =
        ebl::io::read_image(&bench.options.data.join("pixels/aerial/test/images/part1.jpg"))?
            .into_rgb8();
    RgbImage::from_fn(MOSAIC, MOSAIC, |x, y| part[(x % part.width(), y % part.height())])
        .save(bench.shell.current_dir().join("mosaic.tif"))?;
    let label = bench.ebl("scene predict model mosaic.tif --out mosaic --threads 1")?;
    table.row(
        "8,000 × 8,000 of the last",
        [
            Cell::from(""),
            (1e6 * label.seconds / f64::from(MOSAIC * MOSAIC)).into(),
            "".into(),
            label.mebibytes.into(),
        ],
    );
    Ok(table)
}
