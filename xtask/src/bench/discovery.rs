//! `discover` on more and more pages.

use anyhow::Result;
use ebl::io::glyph::Images;
use image::imageops::{CatmullRom, replace};
use image::{GrayImage, Luma};

use super::Bench;
use crate::table::Table;

/// The lines of a page, and the glyphs of a line.
const LINES: u32 = 25;
const GLYPHS: u32 = 40;

/// Each page has a thousand of MNIST's digits.
pub(super) fn run(bench: &Bench) -> Result<Table> {
    let digits =
        Images::unlabelled(&[bench.options.data.join("mnist/train-images-idx3-ubyte.gz")], drop);
    let mut table = Table::new(["glyphs", "s", "CPU s", "peak MiB"]);
    for page in 0..20 {
        let mut image = GrayImage::from_pixel(48 * (GLYPHS + 2), 64 * (LINES + 2), Luma([0]));
        for place in 0..LINES * GLYPHS {
            let digit = digits
                .image((page * LINES * GLYPHS + place) as usize)?
                .resize_exact(48, 48, CatmullRom)
                .into_luma8();
            replace(
                &mut image,
                &digit,
                i64::from(48 * (place % GLYPHS + 1)),
                i64::from(64 * (place / GLYPHS + 1)),
            );
        }
        image::imageops::invert(&mut image);
        image.save(bench.shell.create_dir("book")?.join(format!("{page:02}.png")))?;
        if [5, 10, 20].contains(&(page + 1)) {
            let run = bench.ebl("glyph discover book --out symbols")?;
            table.row(
                ((page + 1) * LINES * GLYPHS).to_string(),
                [run.seconds, run.cpu_seconds, run.mebibytes],
            );
        }
    }
    Ok(table)
}
