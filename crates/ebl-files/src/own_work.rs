//! No output replaces an input, or a file that a user made.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};

use crate::atomic::check_writable;
use crate::folders::{ending, files_under, is_image};
use crate::text::read_bytes;
use crate::{Error, Warning, limits, write_atomically};

/// Goes before the ending of a file that is set aside.
const ASIDE: &str = "before-ebl";
/// A PNG ends with an empty chunk of this many bytes.
const PNG_END: usize = 12;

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

/// Fails now if `out` cannot be written, or if it is one of the `inputs`, or an image, a drawing,
/// annotations or weights in a folder among them.
pub fn check_output(out: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Error> {
    if out.is_file() {
        let is_read = |file: &PathBuf| {
            is_image(file)
                || ["svg", "json", "txt", "xml", "safetensors"].contains(&ending(file).as_str())
        };
        // A folder that cannot be listed is reported when it is read.
        let files = |input: &Path| match input.is_dir() {
            true => files_under(input).unwrap_or_default().into_iter().filter(is_read).collect(),
            false => vec![input.to_owned()],
        };
        if let Some(input) =
            Inputs::new(inputs.into_iter().flat_map(|input| files(input.as_ref()))).find(out)
        {
            let message = format!("writing it would replace the input {}", input.display());
            return Err(Error::invalid(out, message).with_hint("give the output another name"));
        }
    }
    check_writable(out)
}

/// As [`check_output`] for each of several outputs, no two of which may be one file.
pub fn check_outputs(
    outputs: impl IntoIterator<Item: AsRef<Path>>,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<(), Error> {
    let (inputs, mut seen) = (Vec::from_iter(inputs), Vec::new());
    for out in outputs {
        let out = out.as_ref();
        check_output(out, &inputs)?;
        let place = std::path::absolute(out).map_err(Error::io(out))?;
        if seen.contains(&place) {
            return Err(
                Error::invalid(out, "two outputs have this name").with_hint("give each its own")
            );
        }
        seen.push(place);
    }
    Ok(())
}

/// Writes a file that people go on to edit. If one with other content is there, it is first set
/// aside under the name that the warning gives.
pub fn write_keeping_edits(path: &Path, bytes: &[u8]) -> Result<Option<Warning>, Error> {
    replace(path, bytes, |_| false)
}

/// Writes a PNG or an SVG with our mark. A file that lacks the mark, or was changed since, is set aside.
pub fn write_marked(path: &Path, bytes: &[u8]) -> Result<Option<Warning>, Error> {
    let is_png = ending(path) == "png";
    let (content, end) = bytes.split_at(bytes.len() - if is_png { PNG_END } else { 0 });
    replace(path, &[content, &mark(content, is_png), end].concat(), |old| {
        is_as_written(old, is_png)
    })
}

fn is_as_written(bytes: &[u8], is_png: bool) -> bool {
    let (end, length) =
        (bytes.len().saturating_sub(if is_png { PNG_END } else { 0 }), mark(&[], is_png).len());
    end.checked_sub(length).is_some_and(|start| bytes[start..end] == mark(&bytes[..start], is_png))
}

/// Whether a file is a mask that we wrote and nobody has changed.
pub fn is_uncorrected(path: &Path) -> bool {
    is_our_mask(path)
        && read_bytes(path, limits::DATA_BYTES).is_ok_and(|bytes| is_as_written(&bytes, true))
}

/// A text chunk or a comment. It holds a checksum, since paint programs keep such things.
fn mark(content: &[u8], is_png: bool) -> Vec<u8> {
    let text = format!("ebl {:08x}", crc32fast::hash(content));
    if !is_png {
        return format!("\n<!-- {text} -->\n").into_bytes();
    }
    let chunk = format!("tEXtSoftware\0{text}").into_bytes();
    [&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()]
        .concat()
}

/// Whether a file is a mask that we wrote or set aside, and so no photo.
pub fn is_our_mask(path: &Path) -> bool {
    let has_mark = || {
        let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
        file.seek(SeekFrom::End(-((mark(&[], true).len() + PNG_END) as i64))).ok()?;
        file.read_to_end(&mut tail).ok()?;
        Some(tail.get(4..)?.starts_with(b"tEXtSoftware\0ebl "))
    };
    ending(path) == "png" && (is_set_aside(path) || has_mark() == Some(true))
}

/// Whether the name is that of a file which was set aside.
pub fn is_set_aside(path: &Path) -> bool {
    ending(&path.with_extension("")).starts_with(ASIDE)
}

fn replace(
    path: &Path,
    bytes: &[u8],
    is_ours: impl Fn(&[u8]) -> bool,
) -> Result<Option<Warning>, Error> {
    let old = path.is_file().then(|| read_bytes(path, limits::DATA_BYTES)).transpose()?;
    if old.is_none_or(|old| old.is_empty() || old == bytes || is_ours(&old)) {
        return write_atomically(path, bytes).map(|()| None);
    }
    let name = |number: usize| {
        let number = if number > 1 { format!("-{number}") } else { String::new() };
        path.with_extension(format!("{ASIDE}{number}.{}", ending(path)).trim_end_matches('.'))
    };
    let aside = (1..).map(name).find(|aside| aside.symlink_metadata().is_err()).unwrap_or_default();
    fs::rename(path, &aside).map_err(Error::io(path))?;
    write_atomically(path, bytes).inspect_err(|_| _ = fs::rename(&aside, path))?;
    Ok(Some(Warning::SetAside(path.to_owned(), aside)))
}

/// Makes a folder for outputs, and fails now if nothing can be written to it.
pub fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::io(folder)(error).with_hint("the folder cannot be made"))?;
    check_writable(&folder.join(".ebl"))
}
