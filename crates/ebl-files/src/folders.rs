//! What folders hold.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::names::composed;

/// The endings of the images that are read.
pub const IMAGE_ENDINGS: [&str; 17] = [
    "png", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "bmp", "tif", "tiff", "tga", "qoi", "pam",
    "pgm", "pbm", "ppm", "pnm",
];

/// The file name's ending, in lower case.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the name is an image's.
pub fn is_image(path: &Path) -> bool {
    IMAGE_ENDINGS.contains(&ending(path).as_str())
}

/// What a folder holds, in name order, less what operating systems hide there.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut named = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(Error::io(folder))? {
        let entry = entry.map_err(Error::io(folder))?;
        let name = composed(entry.file_name());
        if !name.starts_with('.')
            && !["__macosx", "thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
        {
            named.push((name, entry.path()));
        }
    }
    named.sort();
    Ok(named.into_iter().map(|(_, path)| path).collect())
}

/// Every file in a folder and the folders below it, in name order.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![folder.to_owned()], HashSet::new());
    while let Some(next) = pending.pop() {
        if !next.is_dir() {
            files.push(next);
        } else if seen.insert(next.canonicalize().map_err(Error::io(&next))?) {
            pending.extend(entries(&next)?.into_iter().rev());
        }
    }
    Ok(files)
}

/// Whether a file lies in or below a folder, whatever the spelling of their paths.
pub fn is_within(file: &Path, folder: &Path) -> bool {
    file.canonicalize()
        .is_ok_and(|file| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder)))
}

/// Makes the first of `<name>-1`, `<name>-2` and so on that a folder lacks, so that nothing is replaced.
pub fn fresh_folder(parent: &Path, name: &str) -> Result<PathBuf, Error> {
    let folder = (1..)
        .map(|number| parent.join(format!("{name}-{number}")))
        .find(|folder| folder.symlink_metadata().is_err())
        .unwrap_or_default();
    crate::make_folder(&folder).map(|()| folder)
}
