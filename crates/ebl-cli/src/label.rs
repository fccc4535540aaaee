//! `ebl label`.

use std::path::{Path, PathBuf};

use ebl_app::{App, Settings, Task};

use crate::console::Console;
use crate::failure::{Failure, Result, with_flags};
use crate::glyph::Writing;
use crate::output;

#[derive(Clone, Copy, clap::ValueEnum)]
enum TaskName {
    /// The characters of pages, or images of one each
    Glyphs,
    /// What each pixel of an image shows
    Pixels,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Images, PDFs, or folders of them; they are never changed
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A glyph or scene model to start from
    #[arg(long)]
    model: Option<PathBuf>,
    /// What to label [default: what the model or the earlier work says, or else the first screen asks]
    #[arg(long, value_enum)]
    task: Option<TaskName>,
    #[command(flatten)]
    writing: Writing,
    /// The folder in which the work is kept [default: here, named after PATH with the ending .labels]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

/// After the one path, or the folder of the first of several. Many are called `images`, so the folders above it count too.
fn default_folder(paths: &[PathBuf]) -> PathBuf {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let first = real(&paths[0]);
    let named = first.parent().filter(|_| paths.len() > 1 && first.is_file()).unwrap_or(&first);
    let named = if named.is_dir() { named.to_owned() } else { named.with_extension("") };
    let own = named
        .strip_prefix(real(".".as_ref()))
        .ok()
        .filter(|own| own.file_name().is_some())
        .unwrap_or(&named);
    let mut parts = Vec::from_iter(own.ancestors().filter_map(Path::file_name).take(3));
    parts.reverse();
    let mut name = parts.join("-".as_ref());
    name.push(".labels");
    name.into()
}

pub(crate) fn run(
    Arguments { paths, model, task, writing, out, port, no_open }: Arguments,
    seed: u64,
    console: &Console,
) -> Result<()> {
    let (folder, failed) = (out.unwrap_or_else(|| default_folder(&paths)), |error| {
        Failure::Failed(with_flags(&error))
    });
    let task = task.map(|task| match task {
        TaskName::Glyphs => Task::Glyphs,
        TaskName::Pixels => Task::Pixels,
    });
    let settings =
        Settings { paths, model, folder: folder.clone(), task, cutter: writing.cutter(), seed };
    let app = App::new(settings, port.unwrap_or(0)).map_err(failed)?;
    output::print(app.address())?;
    console.note(format_args!(
        "each step is saved in {}; press Ctrl-C here when you are done",
        folder.display()
    ));
    if !no_open {
        // Without a browser, the address that was printed still serves.
        let invitation = app.invitation();
        std::thread::spawn(move || webbrowser::open(&invitation));
    }
    app.run().map_err(failed)
}
