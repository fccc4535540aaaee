//! `"EBLMODEL"`, the version (u32), the length of the body (u64) and its CRC-32 (u32), all little-endian.

use crate::Error;

const MAGIC: &[u8] = b"EBLMODEL";
const VERSION: u32 = 2;

/// Puts the header before a body of the present version.
pub(crate) fn seal(mut body: Vec<u8>) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    let header =
        [MAGIC, &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()].concat();
    body.reserve_exact(header.len());
    body.splice(..0, header);
    body
}

/// The version and the body, if the header fits them.
pub(crate) fn open(bytes: &[u8]) -> Result<(u32, &[u8]), Error> {
    let cut_short = if MAGIC.starts_with(bytes) { Error::Truncated } else { Error::NotAModel };
    let rest = bytes.strip_prefix(MAGIC).ok_or(cut_short)?;
    let (version, rest) = rest.split_first_chunk().ok_or(Error::Truncated)?;
    let version = match u32::from_le_bytes(*version) {
        0 => return Err(Error::Altered),
        known @ ..=VERSION => known,
        newer => return Err(Error::NewerFormat(newer)),
    };
    let (length, rest) = rest.split_first_chunk().ok_or(Error::Truncated)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(Error::Truncated)?;
    let length = u64::from_le_bytes(*length);
    match crc32fast::hash(body) == u32::from_le_bytes(*checksum) {
        true if body.len() as u64 == length => Ok((version, body)),
        false if (body.len() as u64) < length => Err(Error::Truncated),
        _ => Err(Error::Altered),
    }
}
