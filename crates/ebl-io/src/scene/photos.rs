use std::collections::HashMap;
use std::path::{Path, PathBuf};

use image::RgbImage;

use crate::folders::ending;
use crate::names::composed;
use crate::{Error, class_folders, images_under, read_image};

/// A photo in a scene's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaggedPhoto {
    /// The photo's file.
    pub path: PathBuf,
    /// The folder's name.
    pub scene: String,
    /// Its mask's file, if it has one.
    pub mask: Option<PathBuf>,
}

/// Reads a photo upright, in 8-bit RGB.
pub fn read_photo(path: &Path) -> Result<RgbImage, Error> {
    Ok(read_image(path)?.into_rgb8())
}

/// Lists a folder with one folder of photos for each scene, and finds each photo's `<stem>.png`
/// in or below `masks`. At least one photo must have a mask if `masks` is given.
pub fn tagged_photos(data: &Path, masks: Option<&Path>) -> Result<Vec<TaggedPhoto>, Error> {
    let mut photos = Vec::new();
    for folder in class_folders(data)? {
        let tagged = |path| TaggedPhoto { path, scene: folder.name.clone(), mask: None };
        photos.extend(folder.images.iter().cloned().map(tagged));
    }
    let Some(folder) = masks else { return Ok(photos) };
    std::fs::read_dir(folder).map_err(Error::io(folder))?;
    let paths: Vec<PathBuf> = photos.iter().map(|photo| photo.path.clone()).collect();
    let owners: HashMap<String, usize> = distinct_stems(&paths)?.into_iter().zip(0..).collect();
    for mask in images_under(folder)?.into_iter().filter(|file| ending(file) == "png") {
        if let Some(&owner) = owners.get(&stem(&mask))
            && let Some(other) = photos[owner].mask.replace(mask.clone())
        {
            return Err(Error::invalid(
                &mask,
                format!("{} is a mask for the same photo", other.display()),
            ));
        }
    }
    if photos.iter().all(|photo| photo.mask.is_none()) {
        let hint = format!("the mask of {} would be {}.png", paths[0].display(), stem(&paths[0]));
        let message = format!("the folder holds no mask for a photo of {}", data.display());
        return Err(Error::invalid(folder, message).with_hint(hint));
    }
    Ok(photos)
}

/// The files' names without their endings. Masks are named after these, so no two may be equal.
pub fn distinct_stems(paths: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut owners = HashMap::new();
    for path in paths {
        if let Some(other) = owners.insert(stem(path), path) {
            let message =
                format!("{} has the same stem, so one mask would stand for both", other.display());
            return Err(Error::invalid(path, message).with_hint("rename one of them".to_owned()));
        }
    }
    Ok(paths.iter().map(|path| stem(path)).collect())
}

fn stem(path: &Path) -> String {
    composed(path.file_stem().unwrap_or_default())
}
