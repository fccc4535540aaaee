//! `ebl glyph discover`.

use std::path::PathBuf;

use ebl::glyph::Trainer;
use ebl::io::Output;
use ebl::io::glyph::discover;
use ebl::report::glyph::groups_page;

use super::layout::{Layout, all_pages};
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Photos, scans or PDFs of pages, or folders of them
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    /// About how many symbols there are; you get somewhat more groups [default: estimated]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    symbols: Option<u32>,
    /// The page that shows examples of each group [default: MODEL with the ending .html]
    #[arg(long, value_name = "PAGE.html")]
    sheet: Option<PathBuf>,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub(super) fn run(
    Arguments { pages, layout, symbols, sheet, out }: &Arguments,
    seed: u64,
    console: &Console,
) -> Result<()> {
    let sheet = sheet.clone().unwrap_or_else(|| out.with_extension("html"));
    Output::check_all([(Output::MODEL, out), (Output::GROUPS, &sheet)], pages)?;
    let (pages, symbols) = (all_pages(pages, console)?, symbols.map(|count| count as usize));
    let found = discover(
        &Trainer::new().seed(seed),
        &pages,
        layout.cutter(),
        symbols,
        &console.observer(),
    )?;
    ebl::io::save_model(out, &found.recogniser)?;
    output::save_page(&sheet, &groups_page(&found).map_err(Failure::of)?)?;
    let glyphs: usize = found.groups.iter().map(|group| group.count).sum();
    console.note(format_args!(
        "saved {}: {} groups of {glyphs} glyphs, shown in {}",
        out.display(),
        found.groups.len(),
        sheet.display()
    ));
    Ok(())
}
