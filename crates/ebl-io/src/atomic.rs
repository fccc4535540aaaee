use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

/// A new file beside the one that `path` leads to, and that one's own path.
fn sibling(path: &Path) -> Result<(NamedTempFile, PathBuf), Error> {
    let target = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || (target.exists() && !target.is_file()) {
        return Err(Error::invalid(
            path,
            "cannot be written: it is a folder or a device, not a file",
        ));
    }
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened as any file is, since tempfile's own mode would hide the result from other users.
    let made = tempfile::Builder::new()
        .prefix(".ebl-")
        .make_in(folder, |name| std::fs::File::create_new(name));
    let file = made.map_err(|error| {
        let hint = format!(
            "it cannot be written: is {} a folder that you may write to?",
            folder.display()
        );
        Error::io(path)(error).with_hint(hint)
    })?;
    Ok((file, target))
}

/// Fails now if [`write_atomically`] could not make this file, so that no long job is run in vain.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    sibling(path).map(drop)
}

/// Writes a file whole or not at all: until the new bytes are on the disk, the old file stays.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let (mut file, target) = sibling(path)?;
    file.write_all(bytes).and_then(|()| file.as_file().sync_all()).map_err(Error::io(path))?;
    file.persist(target).map(drop).map_err(|failure| Error::io(path)(failure.error))
}
