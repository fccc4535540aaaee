//! `ebl glyph cut`.

use std::path::PathBuf;

use ebl::io::glyph::{Images, cut_pages};

use super::layout::Layout;
use crate::console::Console;
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Photos or scans of pages, or folders of them
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    /// A line of labels for each line of the pages; ? skips a glyph, and _ is an empty cell
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// The folder for the images
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(
    Arguments { pages, layout, transcript, out }: &Arguments,
    console: &Console,
) -> Result<()> {
    let mut failure = None;
    let pages = Images::unlabelled(pages, |error| _ = failure.get_or_insert(error));
    failure.map_or(Ok(()), Err)?;
    console.warn(pages.warnings());
    let cut = cut_pages(&pages, layout.cutter(), transcript.as_deref(), out, &console.observer())?;
    console.warn(cut.warnings);
    if cut.files.is_empty() {
        return Err(Failure::of("there is no glyph to write"));
    }
    console.note(format_args!("wrote {} glyphs to {}", cut.files.len(), out.display()));
    Ok(())
}
