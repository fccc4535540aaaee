use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ebl_files::folders::{entries, is_image};
use ebl_files::names::{composed, stem};
use ebl_files::own_work::is_our_mask;
use ebl_image::folders::{ClassFolder, Unread};
use ebl_image::{Raster, Stack, is_animated, on_white, read_image};
use image::RgbImage;

use crate::annotations::{Annotation, Annotations};
use crate::matching::without_affix;
use crate::{Error, Warning};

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
    /// Which slice of its file it is, from 0, if the file has several.
    pub slice: Option<usize>,
    pub(crate) annotation: Option<Annotation>,
}

impl TaggedPhoto {
    /// Its samples, as they were measured.
    pub fn raster(&self) -> Result<Raster, Error> {
        Ok(Stack::open(&self.path)?.read(self.slice.unwrap_or(0))?)
    }

    /// Its path, and for a slice its number from 1, as in `stack.tif#2`.
    pub fn name(&self) -> PathBuf {
        self.slice.map_or_else(
            || self.path.clone(),
            |slice| format!("{}#{}", self.path.display(), slice + 1).into(),
        )
    }

    pub(crate) fn bare(path: PathBuf, scene: String) -> Self {
        Self { path, scene, mask: None, slice: None, annotation: None }
    }

    /// One for each slice. A file that cannot be opened stays one, and reading it tells why.
    pub(crate) fn sliced(self) -> Vec<Self> {
        match Stack::open(&self.path).map_or(1, |stack| stack.slices()) {
            1 => vec![self],
            slices => {
                (0..slices).map(|slice| Self { slice: Some(slice), ..self.clone() }).collect()
            }
        }
    }
}

/// Reads a photo upright, in 8-bit RGB, and on white where it is transparent.
pub fn read_photo(path: &Path) -> Result<RgbImage, Error> {
    Ok(on_white(&read_image(path)?))
}

/// Drops the masks that we wrote from some images, and notes those that are animations.
pub(crate) fn photos_among(mut images: Vec<PathBuf>, unread: &mut Unread) -> Vec<PathBuf> {
    images.retain(|image| !is_our_mask(image));
    unread.partly.extend(images.iter().filter(|image| is_animated(image)).cloned());
    images
}

/// Lists a folder of photos, or one with a folder of them for each scene, and finds each photo's
/// mask or outlines in `masks`. At least one photo must have some if `masks` is given.
pub fn tagged_photos(data: &Path, masks: Option<&Path>) -> Result<Vec<TaggedPhoto>, Error> {
    Ok(list(data, masks.map(Annotations::read).transpose()?.as_ref(), &mut Vec::new())?.0)
}

/// Also tells whether the folder is flat.
pub(crate) fn list(
    data: &Path,
    masks: Option<&Annotations>,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<TaggedPhoto>, bool), Error> {
    let unread = &mut Unread::default();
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
        let tagged = |path| TaggedPhoto::bare(path, name.clone());
        photos.extend(photos_among(images, unread).into_iter().map(tagged));
    }
    if photos.is_empty() {
        return Err(Error::invalid(data, "the folder holds masks, and no photos"));
    }
    if let Some(masks) = masks {
        warnings.extend(give_masks(&mut photos, masks, data, unread)?);
    }
    warnings.extend(unread.warnings());
    Ok((photos.into_iter().flat_map(TaggedPhoto::sliced).collect(), is_flat))
}

fn give_masks(
    photos: &mut Vec<TaggedPhoto>,
    masks: &Annotations,
    data: &Path,
    unread: &mut Unread,
) -> Result<Vec<Warning>, Error> {
    let (real, stems) = (
        |path: &Path| path.canonicalize().ok(),
        HashSet::<_>::from_iter(photos.iter().map(|photo| stem(&photo.path))),
    );
    // Masks such as `a_mask.png` may lie among the photos.
    photos.retain(|photo| {
        let own = stem(&photo.path);
        let is_among_masks = || {
            masks
                .found
                .get(&own)
                .into_iter()
                .flatten()
                .any(|found| real(found.path()) == real(&photo.path))
        };
        !(without_affix(&own).is_some_and(|bare| stems.contains(bare)) && is_among_masks())
    });
    let matches = masks.matched(&Vec::from_iter(photos.iter().map(|photo| &photo.path)))?;
    for (photo, found) in photos.iter_mut().zip(&matches) {
        (photo.mask, photo.annotation) =
            (found.truth.map(|truth| truth.path().to_owned()), found.truth.cloned());
    }
    let owners = HashMap::<_, _>::from_iter(photos.iter().map(|photo| (stem(&photo.path), photo)));
    let is_missed = |file: &&PathBuf| {
        owners
            .get(&stem(file))
            .is_some_and(|photo| photo.mask.is_none() && real(&photo.path) != real(file))
    };
    unread.files.extend(masks.others.iter().filter(is_missed).cloned());
    if photos.iter().any(|photo| photo.mask.is_some()) {
        return Ok(masks.warnings(photos, &matches));
    }
    if matches.iter().any(|found| found.uncorrected.is_some()) {
        let cause = "it holds only a model's own answers, uncorrected, and those are no truth";
        return Err(Error::invalid(&masks.path, cause).with_hint("correct some of them first"));
    }
    let (first, cause) =
        (&photos[0].path, format!("it holds no mask for a photo of {}", data.display()));
    let hint = format!(
        "the mask of {} would be {1}.png, and its outlines {1}.json or part of a COCO or CVAT file",
        first.display(),
        stem(first)
    );
    Err(Error::invalid(&masks.path, cause).with_hint(hint))
}
