use std::collections::HashMap;
use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage, Rgba};
use imageproc::map::map_pixels;

use crate::folders::{Unread, ending};
use crate::names::composed;
use crate::own_work::is_our_mask;
use crate::picture::is_animated;
use crate::{ClassFolder, Error, images_under, read_image, tiff};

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

/// Reads a photo upright, in 8-bit RGB, and on white where it is transparent.
pub fn read_photo(path: &Path) -> Result<RgbImage, Error> {
    let image = read_image(path)?;
    if !image.color().has_alpha() {
        return Ok(image.into_rgb8());
    }
    let on_white = |Rgba([red, green, blue, opacity]): Rgba<u8>| {
        Rgb([red, green, blue]
            .map(|level| 255 - (u16::from(255 - level) * u16::from(opacity) / 255) as u8))
    };
    Ok(map_pixels(&image.into_rgba8(), on_white))
}

/// Drops the masks that we wrote from some images, and notes those that have more than one picture.
pub(super) fn photos_among(mut images: Vec<PathBuf>, unread: &mut Unread) -> Vec<PathBuf> {
    images.retain(|image| !is_our_mask(image));
    unread.partly.extend(
        images
            .iter()
            .filter(|image| is_animated(image) || !tiff::later_pages(image).is_empty())
            .cloned(),
    );
    images
}

/// Lists a folder with one folder of photos for each scene, and finds each photo's `<stem>.png`
/// in or below `masks`. At least one photo must have a mask if `masks` is given.
pub fn tagged_photos(data: &Path, masks: Option<&Path>) -> Result<Vec<TaggedPhoto>, Error> {
    list(data, masks, &mut Unread::default())
}

pub(super) fn list(
    data: &Path,
    masks: Option<&Path>,
    unread: &mut Unread,
) -> Result<Vec<TaggedPhoto>, Error> {
    let mut photos = Vec::new();
    for ClassFolder { name, images } in unread.class_folders(data)? {
        let tagged = |path| TaggedPhoto { path, scene: name.clone(), mask: None };
        photos.extend(photos_among(images, unread).into_iter().map(tagged));
    }
    if photos.is_empty() {
        return Err(Error::invalid(data, "the folder holds masks, and no photos"));
    }
    let Some(folder) = masks else { return Ok(photos) };
    std::fs::read_dir(folder).map_err(Error::io(folder))?;
    let paths: Vec<PathBuf> = photos.iter().map(|photo| photo.path.clone()).collect();
    let owners: HashMap<String, usize> = distinct_stems(&paths)?.into_iter().zip(0..).collect();
    let (files, others): (Vec<_>, Vec<_>) =
        images_under(folder)?.into_iter().partition(|file| ending(file) == "png");
    for mask in files {
        if let Some(&owner) = owners.get(&stem(&mask))
            && let Some(other) = photos[owner].mask.replace(mask.clone())
        {
            return Err(Error::invalid(
                &mask,
                format!("{} is a mask for the same photo", other.display()),
            ));
        }
    }
    let is_missed = |file: &PathBuf| {
        owners
            .get(&stem(file))
            .is_some_and(|&owner| photos[owner].mask.is_none() && photos[owner].path != *file)
    };
    unread.files.extend(others.into_iter().filter(is_missed));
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

pub(super) fn stem(path: &Path) -> String {
    composed(path.file_stem().unwrap_or_default())
}
