//! `cargo xtask reproduce`: the papers' claims, measured.

mod claims;
mod convexity;
mod decoy;
mod finding;
mod glyph;
mod scene;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ebl::report::Page;

use finding::Finding;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder with hanzi/, mnist/, omniglot/, omniglot-runs/, sheets/, forms/, documents/, pixels/, msrc21/ and camvid/; adds the figures on real data
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A pretrained backbone, such as facebook/dinov2-small; adds its scene figures
    #[arg(long, value_name = "NAME|DIR", requires = "data")]
    backbone: Option<String>,
    /// A sans-serif font; adds the errors on MNIST from its digits
    #[arg(long, value_name = "FILE", requires = "data")]
    font: Option<PathBuf>,
    /// A serif font; adds the printed table that is read from it alone
    #[arg(long, value_name = "FILE", requires = "data")]
    serif: Option<PathBuf>,
    /// A Python that has scikit-image and scikit-learn; adds the figures of ilastik's recipe
    #[arg(long, value_name = "FILE", requires = "data")]
    python: Option<PathBuf>,
    /// Fewer seeds and sizes: under a minute
    #[arg(long, conflicts_with = "data")]
    quick: bool,
    /// Run only the parts whose name starts with this
    #[arg(long, value_name = "PART")]
    only: Option<String>,
    /// Where report.html and report.json go [default: target/reproduce]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

type Part = fn(&Options) -> Result<Vec<Finding>>;

const PARTS: &[(&str, Part)] = &[
    ("glyph-digits", glyph::digits),
    ("glyph-omniglot", glyph::omniglot),
    ("glyph-hanzi", glyph::hanzi),
    ("glyph-default", glyph::default),
    ("glyph-unlabelled", glyph::unlabelled),
    ("glyph-pages", glyph::pages),
    ("glyph-documents", glyph::documents),
    ("glyph-open-world", glyph::open_world),
    ("convexity", convexity::run),
    ("decoy", decoy::run),
    ("scene-synthetic", scene::synthetic),
    ("scene-paper", scene::paper),
    ("scene-photos", scene::photos),
    ("scene-backbone", scene::backbone),
    ("scene-road", scene::road),
    ("scene-pixels", scene::pixels),
];

pub(crate) fn run(options: &Options) -> Result<()> {
    let wanted = options.only.as_deref().unwrap_or_default();
    let parts: Vec<_> = PARTS.iter().filter(|(name, _)| name.starts_with(wanted)).collect();
    let names: Vec<_> = PARTS.iter().map(|part| part.0).collect();
    ensure!(!parts.is_empty(), "there is no part {wanted:?}; the parts are {}", names.join(", "));
    let folder = options.out.clone().unwrap_or_else(|| crate::in_project("target/reproduce"));
    std::fs::create_dir_all(&folder)?;

    let mut findings = Vec::new();
    for (_, part) in parts {
        for finding in part(options)? {
            println!("{finding}");
            findings.push(finding);
        }
    }
    let claims = finding::claims_table(&findings);
    let mut page = Page::new("ebl: the two papers, measured");
    page.paragraph(
        "The glyph paper is by Sun, Wang and DeJong (2006), and the scene paper by Quattoni, Collins and Darrell. \
         Each verdict in this table is computed from the paper's methods alone; ± gives the standard deviation. The \
         sections below say how each was measured, and also test ebl's own defaults.",
    );
    page.prose_table(&claims.header, &claims.rows);
    findings.iter().for_each(|finding| finding.draw(&mut page));

    let (html, json) = (folder.join("report.html"), folder.join("report.json"));
    ebl::io::write_atomically(&html, page.to_html().as_bytes())?;
    ebl::io::write_atomically(&json, &serde_json::to_vec_pretty(&findings)?)?;
    println!("The report: {}\nIts numbers: {}", html.display(), json.display());
    let failures: Vec<_> = findings.iter().flat_map(Finding::failures).collect();
    ensure!(
        failures.is_empty(),
        "these claims should hold and do not:\n  {}",
        failures.join("\n  ")
    );
    Ok(())
}
