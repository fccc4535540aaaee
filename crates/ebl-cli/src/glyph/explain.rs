//! `ebl glyph explain`.

use std::path::PathBuf;

use ebl::io::Output;
use ebl::io::glyph::{Images, explain};

use crate::console::Console;
use crate::failure::Result;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// Images, or folders of images
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// Swap each image's rows and columns, as EMNIST's files need
    #[arg(long)]
    transpose: bool,
    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    Output::PAGE.check(&arguments.out, arguments.images.iter().chain([&arguments.model]))?;
    let recogniser = ebl::io::load_model(&arguments.model)?;
    let mut failure = None;
    let images = Images::unlabelled(&arguments.images, |error| failure = Some(error))
        .transposed(arguments.transpose);
    failure.map_or(Ok(()), Err)?;
    console.warn(images.warnings());
    let page = explain(&recogniser, &images, &console.observer())?;
    output::save_page(&arguments.out, &page)?;
    console.note(format_args!("wrote {}", arguments.out.display()));
    Ok(())
}
