use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ebl_files::folders::{entries, is_image};
use ebl_files::names::{composed, stem};
use ebl_files::own_work::is_our_mask;
use ebl_image::folders::{ClassFolder, Unread};
use ebl_image::{is_animated, later_pages, on_white, read_image};
use image::RgbImage;

use crate::Error;
use crate::annotations::{Annotation, Annotations};

/// A photo in a scene's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaggedPhoto {
    /// The photo's file.
    pub path: PathBuf,
    /// The name of its scene's folder. In a folder without folders, that one's own.
    pub scene: String,
    /// The file with its mask or its outlines, if it has any.
    pub mask: Option<PathBuf>,
    pub(crate) annotation: Option<Annotation>,
}

/// Reads a photo upright, in 8-bit RGB, and on white where it is transparent.
pub fn read_photo(path: &Path) -> Result<RgbImage, Error> {
    Ok(on_white(&read_image(path)?))
}

/// Drops the masks that we wrote from some images, and notes those that have more than one picture.
pub(crate) fn photos_among(mut images: Vec<PathBuf>, unread: &mut Unread) -> Vec<PathBuf> {
    images.retain(|image| !is_our_mask(image));
    unread.partly.extend(
        images.iter().filter(|image| is_animated(image) || !later_pages(image).is_empty()).cloned(),
    );
    images
}

/// Lists a folder of photos, or one with a folder of them for each scene, and finds each photo's
/// mask or outlines in `masks`. At least one photo must have some if `masks` is given.
pub fn tagged_photos(data: &Path, masks: Option<&Path>) -> Result<Vec<TaggedPhoto>, Error> {
    Ok(list(data, masks.map(Annotations::read).transpose()?.as_ref(), &mut Unread::default())?.0)
}

/// Also tells whether the folder is flat.
pub(crate) fn list(
    data: &Path,
    masks: Option<&Annotations>,
    unread: &mut Unread,
) -> Result<(Vec<TaggedPhoto>, bool), Error> {
    let real = |path: &Path| path.canonicalize().ok();
    let (mut photos, held, of_masks) =
        (Vec::new(), entries(data)?, masks.and_then(|masks| real(&masks.path)));
    // Beside its photos, a flat folder may hold their masks.
    let is_scene = |entry: &PathBuf| {
        entry.is_dir()
            && !of_masks
                .as_ref()
                .zip(real(entry))
                .is_some_and(|(masks, folder)| masks.starts_with(folder))
    };
    let is_flat = held.iter().any(|entry| is_image(entry)) && !held.iter().any(is_scene);
    let folders = match is_flat {
        true => {
            let name =
                composed(real(data).unwrap_or_default().file_name().unwrap_or("photos".as_ref()));
            vec![ClassFolder {
                name,
                images: held.into_iter().filter(|entry| is_image(entry)).collect(),
            }]
        }
        false => unread.class_folders(data)?,
    };
    for ClassFolder { name, images } in folders {
        let tagged = |path| TaggedPhoto { path, scene: name.clone(), mask: None, annotation: None };
        photos.extend(photos_among(images, unread).into_iter().map(tagged));
    }
    if photos.is_empty() {
        return Err(Error::invalid(data, "the folder holds masks, and no photos"));
    }
    let Some(masks) = masks else { return Ok((photos, is_flat)) };
    let stems = distinct_stems(&Vec::from_iter(photos.iter().map(|photo| photo.path.clone())))?;
    for photo in &mut photos {
        photo.annotation = annotation_of(&photo.path, masks)?;
        photo.mask = photo.annotation.as_ref().map(|annotation| annotation.path().to_owned());
    }
    let owners: HashMap<_, _> = stems.iter().zip(&photos).collect();
    let is_missed = |file: &&PathBuf| {
        owners
            .get(&stem(file))
            .is_some_and(|photo| photo.mask.is_none() && real(&photo.path) != real(file))
    };
    unread.files.extend(masks.others.iter().filter(is_missed).cloned());
    if photos.iter().all(|photo| photo.mask.is_none()) {
        let hint = format!(
            "the mask of {} would be {1}.png, and its outlines {1}.json or part of a COCO or CVAT file",
            photos[0].path.display(),
            stems[0]
        );
        return Err(Error::invalid(
            &masks.path,
            format!("it holds no mask for a photo of {}", data.display()),
        )
        .with_hint(hint));
    }
    Ok((photos, is_flat))
}

/// Outlines go before a mask of the same photo, since they are what people correct.
pub(crate) fn annotation_of(
    photo: &Path,
    masks: &Annotations,
) -> Result<Option<Annotation>, Error> {
    let all = masks
        .found
        .get(&stem(photo))
        .into_iter()
        .flatten()
        .filter(|found| found.path().canonicalize().ok() != photo.canonicalize().ok());
    let (drawn, pictures): (Vec<_>, Vec<_>) =
        all.partition(|found| matches!(found, Annotation::Drawn(..)));
    let found = if drawn.is_empty() { pictures } else { drawn };
    match &found[..] {
        [first, second, ..] => Err(Error::invalid(
            second.path(),
            format!("{} is a mask for the same photo, {}", first.path().display(), photo.display()),
        )),
        found => Ok(found.first().copied().cloned()),
    }
}

/// The files' names without their endings. Masks are named after these, so no two may be equal.
pub(crate) fn distinct_stems(paths: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut owners = HashMap::new();
    for path in paths {
        if let Some(other) = owners.insert(stem(path), path) {
            let message =
                format!("{} has the same stem, so one mask would stand for both", other.display());
            return Err(Error::invalid(path, message).with_hint("rename one of them"));
        }
    }
    Ok(paths.iter().map(|path| stem(path)).collect())
}
