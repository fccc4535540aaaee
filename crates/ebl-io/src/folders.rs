//! Finding images in folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::names::composed;

const IMAGE_ENDINGS: [&str; 10] =
    ["png", "jpg", "jpeg", "bmp", "tif", "tiff", "pgm", "pbm", "ppm", "pnm"];

/// The images of one class or scene.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassFolder {
    /// The folder's name, in composed Unicode form.
    pub name: String,
    /// Its images, in name order.
    pub images: Vec<PathBuf>,
}

/// The file name's ending, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_image(path: &Path) -> bool {
    IMAGE_ENDINGS.contains(&ending(path).as_str())
}

/// What a folder holds, in name order, less what operating systems hide there.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut named = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(Error::io(folder))? {
        let entry = entry.map_err(Error::io(folder))?;
        let name = composed(entry.file_name());
        if !name.starts_with('.') && name != "__MACOSX" {
            named.push((name, entry.path()));
        }
    }
    named.sort();
    Ok(named.into_iter().map(|(_, path)| path).collect())
}

/// The file itself, or every image in a folder and the folders below it, in name order.
pub fn images_under(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (mut images, mut pending, mut seen) = (Vec::new(), vec![path.to_owned()], HashSet::new());
    while let Some(next) = pending.pop() {
        if !next.is_dir() {
            images.extend(is_image(&next).then_some(next));
        } else if seen.insert(next.canonicalize().map_err(Error::io(&next))?) {
            pending.extend(entries(&next)?.into_iter().rev());
        }
    }
    if images.is_empty() {
        let hint = format!("an image's name ends in one of: {}", IMAGE_ENDINGS.join(", "));
        return Err(Error::invalid(path, "the folder holds no images").with_hint(hint));
    }
    Ok(images)
}

/// Lists a folder that holds one folder of images for each class, in name order.
pub fn class_folders(path: &Path) -> Result<Vec<ClassFolder>, Error> {
    let mut classes: Vec<ClassFolder> = Vec::new();
    for folder in entries(path)?.iter().filter(|entry| entry.is_dir()) {
        let name = composed(folder.file_name().unwrap_or_default());
        let images = images_under(folder)?;
        match classes.last_mut() {
            Some(same) if same.name == name => same.images.extend(images),
            _ => classes.push(ClassFolder { name, images }),
        }
    }
    if classes.is_empty() {
        let hint =
            "put the images of each class in a folder of their own, named after it".to_owned();
        return Err(Error::invalid(path, "the folder holds no class folders").with_hint(hint));
    }
    Ok(classes)
}
