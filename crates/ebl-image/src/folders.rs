//! Finding images in folders.

use std::path::{Path, PathBuf};

use ebl_files::folders::{IMAGE_ENDINGS, entries, files_under, is_image, is_within};
use ebl_files::names::{composed, kinds};
use ebl_files::{Error, Warning, about};

/// The images of one class or scene.
#[derive(Debug, Clone)]
pub struct ClassFolder {
    /// The folder's name, in composed Unicode form.
    pub name: String,
    /// Its images, in name order.
    pub images: Vec<PathBuf>,
}

/// Whether a folder holds images, and no folders.
pub fn is_flat(folder: &Path) -> Result<bool, Error> {
    let entries = entries(folder)?;
    Ok(entries.iter().any(|entry| is_image(entry)) && !entries.iter().any(|entry| entry.is_dir()))
}

/// What was found in folders and is not read.
#[derive(Debug, Clone, Default)]
pub struct Unread {
    /// Files that are no images.
    pub files: Vec<PathBuf>,
    /// Files of which only the first page or frame is read.
    pub partly: Vec<PathBuf>,
}

impl Unread {
    /// The file itself, or every image in a folder and the folders below it, in name order.
    pub fn images_under(&mut self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        self.wanted_under(path, is_image)
    }

    /// The same for a caller that reads further kinds of file.
    pub fn wanted_under(
        &mut self,
        path: &Path,
        is_wanted: fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let (images, others): (Vec<_>, Vec<_>) =
            files_under(path)?.into_iter().partition(|file| is_wanted(file));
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

    /// Lists a folder that holds one folder of images for each class, in name order.
    pub fn class_folders(&mut self, path: &Path) -> Result<Vec<ClassFolder>, Error> {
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
            let hint = "put the images of each class in a folder of their own, named after it";
            return Err(Error::invalid(path, "the folder holds no class folders").with_hint(hint));
        }
        // Beside the class folders people keep their knowledge files, models and notes.
        self.files.extend(loose.into_iter().filter(|file| is_image(file)));
        Ok(classes)
    }

    /// Forgets what lies in a folder, such as one of the caller's own results.
    pub fn leave_out(&mut self, folder: &Path) {
        for files in [&mut self.files, &mut self.partly] {
            files.retain(|file| !is_within(file, folder));
        }
    }

    /// What a user should hear of them.
    pub fn warnings<W: From<Warning>>(&self) -> Vec<W> {
        let unread = about(self.files.clone(), Warning::PassedOver);
        let partly = about(self.partly.clone(), Warning::FirstPageOnly);
        unread.into_iter().chain(partly).map(W::from).collect()
    }
}
