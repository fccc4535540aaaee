//! A real scan beside Tesseract, a large page beside its glyphs alone, and an update beside training afresh.

use anyhow::Result;
use ebl::io::glyph::Images;
use image::imageops::FilterType;
use image::{Rgb, RgbImage};

use super::Bench;
use crate::table::Table;

pub(super) fn run(bench: &Bench) -> Result<Table> {
    let digits = crate::in_project("fixtures/digits");
    ruled_page(&Images::labelled(&digits.join("test"), None)?)?
        .save(bench.shell.current_dir().join("page.jpg"))?;
    let [samples, prototypes] =
        ["train", "prototypes"].map(|part| digits.join(part).display().to_string());
    bench.time(
        &bench.ebl,
        &["glyph", "train", &samples, "--prototypes", &prototypes, "--out", "digits", "--quiet"],
    )?;
    bench.ebl("glyph cut page.jpg --out glyphs")?;

    let names = Vec::from_iter(
        Images::labelled(&bench.options.data.join("hanzi/train"), None)?
            .classes()
            .iter()
            .map(|class| class.0.clone()),
    );
    let sources = "data/hanzi/train --prototypes data/hanzi/prototypes";
    bench.ebl(&format!(
        "glyph train {sources} --per-class 5 --classes {} --out most",
        names[1..].join(",")
    ))?;
    for file in bench.shell.read_dir(format!("data/hanzi/train/{}", names[0]))?.iter().take(5) {
        bench.shell.copy_file(file, bench.shell.create_dir(format!("more/{}", names[0]))?)?;
    }

    bench.ebl("glyph train data/documents/fraktur/samples --out fraktur")?;
    let scan = "data/documents/fraktur/p0020.png";

    let mut table = Table::new(["one thread", "s", "peak MiB"]);
    match bench
        .time("env", &["OMP_THREAD_LIMIT=1", "tesseract", scan, "theirs", "-l", "Fraktur", "quiet"])
    {
        Ok(run) => table.row("Tesseract reads the Fraktur page", [run.seconds, run.mebibytes]),
        Err(_) => eprintln!(
            "Tesseract is missing: apt-get install tesseract-ocr tesseract-ocr-script-frak"
        ),
    }
    for (name, line) in [
        ("read the Fraktur page", format!("glyph read fraktur {scan}")),
        ("read a 12-megapixel page of 300 digits", "glyph read digits page.jpg".to_owned()),
        ("predict those digits, once they are cut", "glyph predict digits glyphs".to_owned()),
        (
            "add a Chinese character to 19, n = 5",
            "glyph update most more --prototypes data/hanzi/prototypes --out all".to_owned(),
        ),
        ("train all 20 afresh", format!("glyph train {sources} --per-class 5 --out all")),
    ] {
        let run = bench.ebl(&format!("{line} --threads 1"))?;
        table.row(name, [run.seconds, run.mebibytes]);
    }
    Ok(table)
}

/// 15 lines of 20 digits, on ruled paper that darkens to the right.
fn ruled_page(digits: &Images) -> Result<RgbImage> {
    let mut page = RgbImage::from_fn(4000, 3000, |x, y| {
        let shade = (235 - x / 50 - (x * 7 + y * 13) % 5) as u8;
        Rgb(if y % 180 < 4 { [shade - 80, shade - 50, shade - 20] } else { [shade; 3] })
    });
    for index in 0..300 {
        let digit = digits
            .image(index as usize * 37 % digits.len())?
            .resize_exact(150, 150, FilterType::CatmullRom)
            .into_luma8();
        let paper = digit[(0, 0)][0];
        for (x, y, shade) in digit.enumerate_pixels() {
            let left = 1.0 - 0.8 * f32::from(shade[0].abs_diff(paper)) / 255.0;
            let pixel = &mut page[(200 + index % 20 * 170 + x, 220 + index / 20 * 180 + y)];
            pixel.0 = pixel.0.map(|channel| (left * f32::from(channel)) as u8);
        }
    }
    Ok(page)
}
