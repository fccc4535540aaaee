//! An output replaces no input, and only a file of its own kind.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};

use crate::atomic::check_writable;
use crate::{Error, write_atomically};

/// How every page begins, up to its title.
macro_rules! head {
    () => {
        r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>"#
    };
}

/// A kind of file that is written under a name of the user's choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Output {
    name: &'static str,
    /// Every such file starts with this.
    signature: &'static str,
}

impl Output {
    /// A model of any task.
    pub const MODEL: Self = Self { name: "model", signature: "EBLMODEL" };
    /// A report or a review page.
    pub const PAGE: Self = Self { name: "page", signature: head!() };
    /// The page of examples that goes with a discovered model.
    pub const GROUPS: Self =
        Self { name: "sheet of groups", signature: concat!(head!(), "Discovered: ") };
    /// Each label's share of each photo.
    pub const AREAS: Self = Self { name: "table of areas", signature: "file,label,share\n" };
    /// CSV with a row for each connected thing.
    pub const OBJECTS: Self = Self { name: "table of objects", signature: "file,label,object," };
    /// CSV with a row for each doubtful cell of a table.
    pub const DOUBTFUL: Self =
        Self { name: "list of doubtful cells", signature: "file,row,column," };
    /// A model as LIBSVM writes it.
    pub const LIBSVM_MODEL: Self = Self { name: "LIBSVM model", signature: "svm_type " };

    /// Fails now if `out` cannot be written, is one of the `inputs`, or is a file of another kind.
    pub fn check(
        self,
        out: &Path,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<(), Error> {
        let refused = |cause: String| {
            Err(Error::invalid(out, cause).with_hint("give the output another name"))
        };
        if let Some(input) =
            Inputs::new(inputs.into_iter().map(|input| input.as_ref().to_owned())).find(out)
        {
            return refused(format!("writing it would replace the input {}", input.display()));
        }
        let mut start = Vec::new();
        if out.is_file() {
            let length = self.signature.len() as u64;
            File::open(out)
                .and_then(|file| file.take(length).read_to_end(&mut start))
                .map_err(Error::io(out))?;
        }
        if !start.is_empty() && start != self.signature.as_bytes() {
            return refused(format!(
                "writing the {0} would replace this file, which is no {0} from ebl",
                self.name
            ));
        }
        check_writable(out)
    }

    /// The same for several outputs, no two of which may be one file.
    pub fn check_all(
        outputs: impl IntoIterator<Item = (Self, impl AsRef<Path>)>,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<(), Error> {
        let (inputs, mut seen) = (Vec::from_iter(inputs), Vec::new());
        for (kind, out) in outputs {
            let out = out.as_ref();
            let place = std::path::absolute(out).map_err(Error::io(out))?;
            if seen.contains(&place) {
                return Err(Error::invalid(out, "two outputs have this name")
                    .with_hint("give each its own"));
            }
            kind.check(out, &inputs)?;
            seen.push(place);
        }
        Ok(())
    }

    /// Writes the file whole or not at all, unless one of another kind is there.
    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.check(path, None::<&Path>)?;
        write_atomically(path, bytes)
    }
}

/// Files, whatever the spelling of their paths and the links that lead to them.
pub struct Inputs(HashMap<FileId, PathBuf>);
/// Asking a pipe for its identity would open it.
fn identity(path: &Path) -> Option<FileId> {
    path.is_file().then(|| get_file_id(path).ok())?
}
impl Inputs {
    /// Of these, the ones that exist.
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(files.into_iter().filter_map(|file| Some((identity(&file)?, file))).collect())
    }

    /// The input that this path leads to, if any.
    pub fn find(&self, path: &Path) -> Option<&Path> {
        self.0.get(&identity(path)?).map(PathBuf::as_path)
    }
}

/// Makes a folder for outputs, and fails now if nothing can be written to it.
pub fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::io(folder)(error).with_hint("the folder cannot be made"))?;
    check_writable(&folder.join(".ebl"))
}
