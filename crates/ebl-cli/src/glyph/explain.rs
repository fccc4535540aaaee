//! `ebl glyph explain`.

use std::path::PathBuf;

use anyhow::Result;

use crate::console::Console;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A model from `ebl glyph train`
    model: PathBuf,
    /// Images, or folders of images
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    ebl::io::check_writable(&arguments.out)?;
    let recogniser = ebl::io::load_model(&arguments.model)?;
    let page = ebl::io::glyph::explain(&recogniser, &arguments.images, &console.observer())?;
    output::save_page(&arguments.out, &page)?;
    console.note(format_args!("wrote {}", arguments.out.display()));
    Ok(())
}
