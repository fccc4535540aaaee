//! `ebl glyph cut`.

use std::path::PathBuf;

use ebl::io::glyph::{Guide, cut_pages};

use super::layout::{Layout, all_pages};
use crate::console::Console;
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Photos, scans or PDFs of pages, or folders of them
    #[arg(required = true, value_name = "PAGE")]
    pages: Vec<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    /// What the pages say, as plain text or as labels with spaces between them; among labels ? skips a glyph, and _ is an empty cell
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// A model to start from; without a transcript it finds the glyphs, and sorts those of which it is sure
    #[arg(long)]
    model: Option<PathBuf>,
    /// Where the glyphs are: CSV with x,y,width,height,label, a box file of Tesseract, or PAGE XML
    #[arg(long, value_name = "FILE", conflicts_with_all = ["transcript", "model", "grid", "region"])]
    boxes: Option<PathBuf>,
    /// The folder for the images
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(
    Arguments { pages, layout, transcript, model, boxes, out }: &Arguments,
    console: &Console,
) -> Result<()> {
    let (pages, model) =
        (all_pages(pages, console)?, model.as_deref().map(ebl::io::load_model).transpose()?);
    let guide = match (boxes, transcript, &model) {
        (Some(boxes), ..) => Guide::Boxes(boxes),
        (_, Some(transcript), model) => Guide::Transcript(transcript, model.as_ref()),
        (.., model) => model.as_ref().map_or(Guide::Gaps, Guide::Model),
    };
    let cut = cut_pages(&pages, layout.cutter(), guide, out, &console.observer())?;
    console.warn(cut.warnings);
    if cut.files.is_empty() {
        return Err(Failure::of("there is no glyph to write"));
    }
    console.note(format_args!("wrote {} glyphs to {}", cut.files.len(), out.display()));
    Ok(())
}
