//! `ebl glyph explain`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ebl_glyph::{Glyph, Recogniser};
use ebl_io::glyph::Images;
use ebl_io::limits::EXPLAINED_IMAGES;
use ebl_report::glyph::{accounts_page, add_account, original};

use crate::console::{Console, WrongCall};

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
    ebl_io::check_writable(&arguments.out)?;
    let recogniser: Recogniser = ebl_io::load_model(&arguments.model)?;
    let mut failure = None;
    let images = Images::unlabelled(&arguments.images, |error| failure = Some(error));
    failure.map_or(Ok(()), Err)?;
    if images.len() > EXPLAINED_IMAGES {
        bail!(WrongCall(format!(
            "{} images are past the limit of {EXPLAINED_IMAGES} on one page",
            images.len()
        )));
    }
    let mut page = accounts_page();
    for index in 0..images.len() {
        console.progress("explaining", index, images.len());
        let image = images.image(index)?;
        page.heading(&images.name(index).display().to_string());
        match Glyph::new(&image) {
            Some(glyph) => add_account(
                &mut page,
                &image,
                &glyph,
                &recogniser.explain(&glyph),
                recogniser.classes(),
            )?,
            None => {
                page.figures(&[original(&image, "blank, so it gets no label")?]);
            }
        }
    }
    ebl_io::write_atomically(&arguments.out, page.to_html().as_bytes())?;
    console.note(format_args!("wrote {}", arguments.out.display()));
    Ok(())
}
