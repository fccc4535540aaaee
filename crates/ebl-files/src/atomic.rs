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
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(Error::invalid(path, "cannot be written: it is read-only"));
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
    if let Some(old) = old {
        // Not every user may give a file away, and not every file system has modes.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(file.as_file(), None, Some(old.gid())));
        }
        let _ = file.as_file().set_permissions(old.permissions());
    }
    Ok((file, target))
}

/// Fails now if [`write_atomically`] could not make this file, so that no long job is run in vain.
pub(crate) fn check_writable(path: &Path) -> Result<(), Error> {
    sibling(path).map(drop)
}

/// Writes a file whole or not at all: until the new bytes are on the disk, the old file stays.
/// The new one takes its permissions, and a read-only file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let (mut file, target) = sibling(path)?;
    file.write_all(bytes).and_then(|()| file.as_file().sync_all()).map_err(Error::io(path))?;
    file.persist(target).map(drop).map_err(|failure| Error::io(path)(failure.error))
}
