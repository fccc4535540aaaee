//! The flags that `train` and `update` share.

use std::path::PathBuf;

use ebl::io::glyph::{Options, read_classes};

use crate::failure::Result;

#[derive(clap::Args)]
pub(super) struct Sources {
    /// A folder of drawings named after their classes (SVG, image, hanzi-writer, KanjiVG), a font,
    /// or a folder of fonts; may be given more than once
    #[arg(long, value_name = "PATH")]
    pub prototypes: Vec<PathBuf>,
    /// The classes to learn; write \, for a comma in a name [default: DATA's, and every prototype unless those are a whole character set]
    #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
    classes: Option<String>,
    /// A text file that names them: one on each line, or all on one line
    #[arg(long, value_name = "FILE", conflicts_with = "classes")]
    classes_from: Option<PathBuf>,
}

impl Sources {
    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.prototypes.iter().chain(&self.classes_from)
    }

    pub(super) fn options<'a>(&self) -> Result<Options<'a>> {
        let listed = self.classes_from.as_deref().map(read_classes).transpose()?;
        let classes = listed.or_else(|| self.classes.as_deref().map(split_names));
        Ok(self.prototypes.iter().fold(
            classes.into_iter().fold(Options::new(), Options::classes),
            Options::more_prototypes,
        ))
    }
}

fn split_names(list: &str) -> Vec<String> {
    // No argument can hold a zero byte.
    let list = list.replace("\\,", "\0");
    list.split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(|name| name.replace('\0', ","))
        .collect()
}
