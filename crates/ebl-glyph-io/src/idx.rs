//! IDX, the format of MNIST: two zero bytes, a type, a rank, each size as a big-endian u32, the data.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ebl_files::folders::is_image;
use ebl_files::limits;
use ebl_files::text::{drain, read_bytes};
use flate2::read::MultiGzDecoder;

use crate::Error;

/// Whether a file starts as IDX or as gzip does.
pub(crate) fn is_idx(path: &Path) -> bool {
    let mut start = [0; 3];
    let is_read = path.is_file()
        && !is_image(path)
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && matches!(start, [0, 0, 8] | [0x1f, 0x8b, _])
}

/// The sizes and the bytes of an array, gzipped or not.
pub(crate) fn read<const RANK: usize>(
    path: &Path,
    what: &str,
) -> Result<([u32; RANK], Vec<u8>), Error> {
    let mut bytes = read_bytes(path, limits::DATA_BYTES)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = drain(path, MultiGzDecoder::new(&bytes[..]), 0, limits::DATA_BYTES)?;
    }
    let header = bytes
        .strip_prefix(&[0, 0, 8, RANK as u8])
        .and_then(|rest| rest.as_chunks().0.first_chunk::<RANK>());
    let header =
        header.ok_or_else(|| Error::invalid(path, format!("this is not an IDX file of {what}")))?;
    let sizes = header.map(u32::from_be_bytes);
    bytes.drain(..4 + 4 * RANK);
    let expected: u128 = sizes.iter().map(|&size| u128::from(size)).product();
    if expected == 0 || expected != bytes.len() as u128 {
        let message = format!(
            "its header calls for {expected} bytes of {what}, and it holds {}",
            bytes.len()
        );
        return Err(Error::invalid(path, message));
    }
    Ok((sizes, bytes))
}
