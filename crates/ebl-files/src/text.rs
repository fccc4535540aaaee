//! Whole files, as bytes or as text, within a limit.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

fn past_limit(path: &Path, limit: u64) -> Error {
    Error::too_large(path, "the file's size", format!("{} MiB", limit >> 20))
}

/// Opens a file and gives its size, which is 0 for a pipe.
fn open(path: &Path, limit: u64) -> Result<(File, usize), Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    match file.metadata().map_err(Error::io(path))?.len() {
        size if size > limit => Err(past_limit(path, limit)),
        size => Ok((file, size as usize)),
    }
}

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let (file, size) = open(path, limit)?;
    drain(path, file, size, limit)
}

/// Reads to the end of a stream that comes from `path`.
pub fn drain(
    path: &Path,
    stream: impl Read,
    size_hint: usize,
    limit: u64,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(size_hint);
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    if bytes.len() as u64 > limit { Err(past_limit(path, limit)) } else { Ok(bytes) }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. A carriage return alone becomes a line feed.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    read_text_in(path, limit, None)
}

/// The same in the encoding of this label, such as `windows-1252`.
pub fn read_text_in(path: &Path, limit: u64, encoding: Option<&str>) -> Result<String, Error> {
    let named = |label: &str| {
        let unknown = || {
            Error::misuse(format!("{label:?} is no encoding, as windows-1252 and shift_jis are"))
        };
        Encoding::for_label(label.as_bytes()).ok_or_else(unknown)
    };
    let (encoding, (file, size)) = (encoding.map(named).transpose()?, open(path, limit)?);
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    let mut bytes = drain(path, decoder, size, limit)?;
    if bytes.contains(&b'\r') {
        for at in 0..bytes.len() {
            if bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n') {
                bytes[at] = b'\n';
            }
        }
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::io(path)(std::io::Error::new(ErrorKind::InvalidData, "this is not UTF-8 text"))
            .at_line(1 + valid.iter().filter(|&&byte| byte == b'\n').count())
            .with_hint("save the file as UTF-8 (in Excel: \"CSV UTF-8\")")
    })
}
