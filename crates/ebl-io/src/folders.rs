//! Finding images in folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::names::{composed, kinds};
use crate::{Error, Warning};

const IMAGE_ENDINGS: [&str; 17] = [
    "png", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "bmp", "tif", "tiff", "tga", "qoi", "pam",
    "pgm", "pbm", "ppm", "pnm",
];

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
        if !name.starts_with('.')
            && !["__macosx", "thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
        {
            named.push((name, entry.path()));
        }
    }
    named.sort();
    Ok(named.into_iter().map(|(_, path)| path).collect())
}

/// Whether a folder holds images, and no folders.
pub(crate) fn is_flat(folder: &Path) -> Result<bool, Error> {
    let entries = entries(folder)?;
    Ok(entries.iter().any(|entry| is_image(entry)) && !entries.iter().any(|entry| entry.is_dir()))
}

/// Every file in a folder and the folders below it, in name order.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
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

/// The file itself, or every image in a folder and the folders below it, in name order.
pub fn images_under(path: &Path) -> Result<Vec<PathBuf>, Error> {
    Unread::default().images_under(path)
}

/// Lists a folder that holds one folder of images for each class, in name order.
pub fn class_folders(path: &Path) -> Result<Vec<ClassFolder>, Error> {
    Unread::default().class_folders(path)
}

/// What was found in folders and is not read.
#[derive(Debug, Clone, Default)]
pub(crate) struct Unread {
    pub files: Vec<PathBuf>,
    /// Files of which only the first page or frame is read.
    pub partly: Vec<PathBuf>,
}

impl Unread {
    pub(crate) fn images_under(&mut self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let (images, others): (Vec<_>, Vec<_>) =
            files_under(path)?.into_iter().partition(|file| is_image(file));
        if images.is_empty() {
            let only = if others.is_empty() {
                String::new()
            } else {
                format!(" that can be read, only {}", kinds(&others))
            };
            let hint = format!("an image's name ends in one of: {}", IMAGE_ENDINGS.join(", "));
            return Err(
                Error::invalid(path, format!("the folder holds no images{only}")).with_hint(hint)
            );
        }
        self.files.extend(others);
        Ok(images)
    }

    pub(crate) fn class_folders(&mut self, path: &Path) -> Result<Vec<ClassFolder>, Error> {
        let mut classes: Vec<ClassFolder> = Vec::new();
        let (folders, loose): (Vec<_>, Vec<_>) =
            entries(path)?.into_iter().partition(|entry| entry.is_dir());
        for folder in folders {
            let name = composed(folder.file_name().unwrap_or_default());
            let images = self.images_under(&folder)?;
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
        // Beside the class folders people keep their knowledge files, models and notes.
        self.files.extend(loose.into_iter().filter(|file| is_image(file)));
        Ok(classes)
    }

    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let files = Warning::about(self.files.iter().cloned(), Warning::PassedOver);
        files
            .into_iter()
            .chain(Warning::about(self.partly.iter().cloned(), Warning::FirstPageOnly))
            .collect()
    }
}
