//! Files that people go on to correct. Each carries a mark with its checksum, and one that lacks the mark or
//! was changed since is never replaced.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use crate::folders::ending;
use crate::text::read_bytes;
use crate::{Error, Warning, limits, write_atomically};

/// Goes before the ending of a file that is set aside.
const ASIDE: &str = "before-ebl";
/// A PNG ends with an empty chunk of this many bytes.
const PNG_END: usize = 12;

/// The mark for some content, and the number of bytes that follow it in the file.
fn mark(path: &Path, content: &[u8]) -> (Vec<u8>, usize) {
    let text = format!("ebl {:08x}", crc32fast::hash(content));
    match ending(path).as_str() {
        "png" => (text_chunk("Software", &text), PNG_END),
        "json" => (format!(",\"written_by\":\"{text}\"").into(), 1),
        "svg" | "xml" | "hocr" => (format!("\n<!-- {text} -->\n").into(), 0),
        _ => (format!("\n# {text}\n").into(), 0),
    }
}

fn text_chunk(key: &str, text: &str) -> Vec<u8> {
    let chunk = format!("tEXt{key}\0{text}").into_bytes();
    [&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()]
        .concat()
}

/// A PNG with a note of where it comes from.
pub fn with_source(png: &[u8], source: &str) -> Vec<u8> {
    let (content, end) = png.split_at(png.len().saturating_sub(PNG_END));
    [content, &text_chunk("Source", source), end].concat()
}

/// That note, if the file has one.
pub fn source_of(path: &Path) -> Option<String> {
    const KEY: &[u8] = b"tEXtSource\0";
    let bytes = read_bytes(path, limits::DATA_BYTES).ok()?;
    let start = bytes.windows(KEY.len()).rposition(|window| window == KEY)?;
    let length = u32::from_be_bytes(*bytes[..start].last_chunk()?) as usize;
    String::from_utf8(bytes.get(start + KEY.len()..start + 4 + length)?.to_vec()).ok()
}

/// Writes a PNG, a TIFF, XML, a JSON object or TOML with our mark. A file that may be a user's work stays as it is,
/// and the warning says so.
pub fn write_marked(path: &Path, bytes: &[u8]) -> Result<Option<Warning>, Error> {
    if is_users(path) {
        return Ok(Some(Warning::Kept(path.to_owned())));
    }
    let (content, end) = bytes.split_at(bytes.len().saturating_sub(mark(path, &[]).1));
    write_atomically(path, &[content, &mark(path, content).0, end].concat()).map(|()| None)
}

/// Whether a file is there that we did not write, or that was changed since.
pub fn is_users(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !is_uncorrected(path)
}

/// Whether we wrote a file and nobody has changed it.
pub fn is_uncorrected(path: &Path) -> bool {
    let is_as_written = |bytes: Vec<u8>| {
        let (empty, after) = mark(path, &[]);
        let end = bytes.len().saturating_sub(after);
        end.checked_sub(empty.len())
            .is_some_and(|start| bytes[start..end] == mark(path, &bytes[..start]).0)
    };
    (!is_picture(path) || has_mark(path))
        && read_bytes(path, limits::DATA_BYTES).is_ok_and(is_as_written)
}

fn is_picture(path: &Path) -> bool {
    ["png", "tif", "tiff"].contains(&ending(path).as_str())
}

/// Of a picture, by its last few bytes alone.
fn has_mark(path: &Path) -> bool {
    let has_mark = || {
        let (mut file, mut tail, (empty, after)) =
            (File::open(path).ok()?, Vec::new(), mark(path, &[]));
        file.seek(SeekFrom::End(-((empty.len() + after) as i64))).ok()?;
        file.read_to_end(&mut tail).ok()?;
        Some(tail.starts_with(&empty[..empty.windows(4).position(|word| word == b"ebl ")? + 4]))
    };
    has_mark() == Some(true)
}

/// Whether a file is a mask that we wrote or set aside, and so no photo.
pub fn is_our_mask(path: &Path) -> bool {
    is_picture(path) && (is_set_aside(path) || has_mark(path))
}

/// Whether the name is that of a file which was set aside.
pub fn is_set_aside(path: &Path) -> bool {
    ending(&path.with_extension("")).starts_with(ASIDE)
}

/// Writes a file that has no room for a mark. If one with other content is there, it is first set aside
/// under the name that the warning gives.
pub fn write_keeping_edits(path: &Path, bytes: &[u8]) -> Result<Option<Warning>, Error> {
    let old = path.is_file().then(|| read_bytes(path, limits::DATA_BYTES)).transpose()?;
    if old.is_none_or(|old| old.is_empty() || old == bytes) {
        return write_atomically(path, bytes).map(|()| None);
    }
    let name = |number: usize| {
        let number = if number > 1 { format!("-{number}") } else { String::new() };
        path.with_extension(format!("{ASIDE}{number}.{}", ending(path)))
    };
    let aside = (1..).map(name).find(|aside| aside.symlink_metadata().is_err()).unwrap_or_default();
    fs::rename(path, &aside).map_err(Error::io(path))?;
    write_atomically(path, bytes).inspect_err(|_| _ = fs::rename(&aside, path))?;
    Ok(Some(Warning::SetAside(path.to_owned(), aside)))
}
