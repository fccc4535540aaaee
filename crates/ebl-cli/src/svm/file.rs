//! The flags that say how a table's file is read.

use ebl::io::table::Options;

#[derive(clap::Args)]
pub(crate) struct FileFlags {
    /// The sheet to read, of a spreadsheet that has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
}

impl FileFlags {
    pub(super) fn options<'a>(&self) -> Options<'a> {
        let options = self.sheet.iter().fold(Options::new(), Options::sheet);
        self.encoding.iter().fold(options, Options::encoding)
    }
}
