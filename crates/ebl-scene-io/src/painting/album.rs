//! The images, and the file of each one's mask.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use ebl_files::folders::{fresh_folder, is_within};
use ebl_files::names::{composed, stem};
use ebl_files::own_work::is_uncorrected;
use ebl_files::text::{read_bytes, read_text};
use ebl_files::{limits, make_folder, write_atomically};
use ebl_image::folders::Unread;
use ebl_image::{Stack, tiff_of_pages};
use ebl_scene::Mask;
use sha2::{Digest, Sha256};

use super::labels;
use crate::matching::same_stem;
use crate::photos::photos_among;
use crate::{Dataset, Entry, Error, KnowledgeFile, Options, TaggedPhoto, masks, read_mask};

const CHECKSUMS: &str = "images.json";

pub(super) struct Album {
    pub photos: Vec<TaggedPhoto>,
    pub folder: PathBuf,
    pub unread: Unread,
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checksum(file: &Path) -> Result<String, Error> {
    Ok(digest(&read_bytes(file, limits::DATA_BYTES)?))
}

impl Album {
    /// As in training, one folder of folders has a scene in each.
    pub(super) fn of(paths: &[PathBuf], folder: &Path) -> Result<Self, Error> {
        let (mut photos, mut owners, mut unread) = (Vec::new(), HashMap::new(), Unread::default());
        for path in paths {
            let mut files = photos_among(unread.images_under(path)?, &mut unread);
            files.retain(|file| !is_within(file, folder));
            let has_scenes = paths.len() == 1
                && path.is_dir()
                && files.iter().all(|file| file.parent() != Some(path));
            let whole = paths[0]
                .canonicalize()
                .ok()
                .filter(|_| path.is_dir())
                .and_then(|first| first.file_name().map(composed));
            for file in files {
                if let Some(other) = owners.insert(stem(&file).to_lowercase(), file.clone()) {
                    return Err(same_stem(&file, &other));
                }
                let own = file
                    .strip_prefix(path)
                    .ok()
                    .and_then(|rest| rest.iter().next())
                    .filter(|_| has_scenes)
                    .map(composed);
                let scene = own
                    .or(whole.clone().filter(|_| paths.len() == 1))
                    .unwrap_or("photos".to_owned());
                photos.extend(TaggedPhoto::bare(file, scene).sliced());
            }
        }
        if photos.is_empty() {
            return Err(Error::misuse("there is no image to label"));
        }
        unread.leave_out(folder);
        let album = Self { photos, folder: folder.to_owned(), unread };
        let checksums = album.checksums()?;
        for photo in album
            .photos
            .iter()
            .filter(|photo| photo.slice.unwrap_or(0) == 0 && album.file(photo).exists())
        {
            if checksums
                .get(&stem(&photo.path))
                .is_some_and(|known| checksum(&photo.path).is_ok_and(|own| own != *known))
            {
                let cause =
                    format!("it was painted on another image than this {}", photo.path.display());
                return Err(Error::invalid(&album.file(photo), cause)
                    .with_hint("keep this work in another folder")
                    .with_settings(&["out"]));
            }
        }
        Ok(album)
    }

    fn checksums(&self) -> Result<BTreeMap<String, String>, Error> {
        let file = self.folder.join(CHECKSUMS);
        if !file.exists() {
            return Ok(BTreeMap::new());
        }
        serde_json::from_str(&read_text(&file, limits::DOCUMENT_BYTES)?)
            .map_err(|error| Error::invalid(&file, error))
    }

    pub(super) fn photo(&self, image: usize) -> Result<&TaggedPhoto, Error> {
        self.photos.get(image).ok_or_else(|| Error::misuse("there is no such image"))
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.photos
            .iter()
            .filter(|photo| photo.slice.unwrap_or(0) == 0)
            .map(|photo| photo.path.clone())
            .collect()
    }

    /// `None` while there is no label.
    pub(super) fn knowledge(&self) -> Result<Option<KnowledgeFile>, Error> {
        labels::read(&self.folder)
    }

    pub(super) fn masks(&self) -> PathBuf {
        self.folder.join("masks")
    }

    /// A stack has one mask, with a page for each slice.
    pub(super) fn file(&self, photo: &TaggedPhoto) -> PathBuf {
        self.masks().join(format!(
            "{}.{}",
            stem(&photo.path),
            if photo.slice.is_some() { "tif" } else { "png" }
        ))
    }

    /// A model's own answer that somebody has put there is no paint until it is corrected.
    pub(super) fn painted(&self) -> Vec<bool> {
        self.photos
            .iter()
            .map(|photo| self.file(photo))
            .map(|file| file.exists() && !is_uncorrected(&file))
            .collect()
    }

    pub(super) fn mask(
        &self,
        photo: &TaggedPhoto,
        size: (u32, u32),
        knowledge: &KnowledgeFile,
    ) -> Result<Option<Mask>, Error> {
        let tagged = TaggedPhoto {
            mask: Some(self.file(photo)).filter(|file| file.exists()),
            ..photo.clone()
        };
        read_mask(&tagged, size, knowledge.palette(), knowledge.knowledge().labels())
    }

    /// A single image without any paint has no file. A mask from elsewhere may hold more than our labels, so it is first copied aside.
    pub(super) fn save(
        &self,
        photo: &TaggedPhoto,
        mask: &Mask,
        knowledge: &KnowledgeFile,
    ) -> Result<(), Error> {
        let (file, palette) = (self.file(photo), knowledge.palette());
        let (name, mut checksums) = (file.file_name().unwrap_or_default(), self.checksums()?);
        let key = format!("masks/{}", name.display());
        if !file.exists() {
            make_folder(&self.masks())?;
            checksums.insert(stem(&photo.path), checksum(&photo.path)?);
        } else if checksums.get(&key) != Some(&checksum(&file)?) {
            let copy = fresh_folder(&self.folder, "replaced")?.join(name);
            write_atomically(&copy, &read_bytes(&file, limits::DATA_BYTES)?)?;
        }
        let bytes = match photo.slice {
            None if mask.labels().all(|label| label.is_none()) => {
                return file
                    .exists()
                    .then(|| fs::remove_file(&file))
                    .transpose()
                    .map(drop)
                    .map_err(Error::io(&file));
            }
            None => masks::encoded(&file, mask, palette)?,
            Some(own) => {
                let old = file.exists().then(|| Stack::open(&file)).transpose()?;
                let bare = || {
                    masks::painted(
                        &Mask::from_fn(mask.size().0, mask.size().1, |_, _| None),
                        palette,
                    )
                };
                let page = |slice: usize| {
                    if slice == own {
                        Ok(masks::painted(mask, palette))
                    } else {
                        old.as_ref().map_or_else(|| Ok(bare()), |old| old.image(slice))
                    }
                };
                tiff_of_pages(&file, (0..Stack::open(&photo.path)?.slices()).map(page))?
            }
        };
        checksums.insert(key, digest(&bytes));
        write_atomically(
            &self.folder.join(CHECKSUMS),
            serde_json::json!(checksums).to_string().as_bytes(),
        )?;
        Ok(write_atomically(&file, &bytes)?)
    }

    /// Lays any paint over a model's answer, which has these labels.
    pub(super) fn overpaint(
        &self,
        photo: &TaggedPhoto,
        answer: &mut Mask,
        labels: &[String],
    ) -> Result<(), Error> {
        let Some(knowledge) = self.knowledge()?.filter(|_| !is_uncorrected(&self.file(photo)))
        else {
            return Ok(());
        };
        let Some(paint) = self.mask(photo, answer.size(), &knowledge)? else { return Ok(()) };
        let own = Vec::from_iter(
            knowledge
                .knowledge()
                .labels()
                .iter()
                .map(|name| labels.iter().position(|label| label == name)),
        );
        *answer = Mask::from_fn(paint.size().0, paint.size().1, |x, y| {
            paint.label(x, y).and_then(|label| own[label]).or(answer.label(x, y))
        });
        Ok(())
    }

    /// Of all the images, or of the painted ones. `None` unless two labels are painted.
    pub(super) fn dataset<'a>(
        &self,
        knowledge: &KnowledgeFile,
        is_whole: bool,
        options: &Options<'a>,
    ) -> Result<Option<Dataset<'a>>, Error> {
        let taken = Vec::from_iter(
            self.photos
                .iter()
                .zip(self.painted())
                .filter(|(_, is_painted)| is_whole || *is_painted),
        );
        let pixels = |index: usize| {
            let ((photo, is_painted), raster) = (taken[index], taken[index].0.raster()?);
            let mask =
                is_painted.then(|| self.mask(photo, raster.size(), knowledge)).transpose()?;
            Ok::<_, Error>((raster, mask.flatten()))
        };
        let mut seen = BTreeSet::new();
        for index in (0..taken.len()).filter(|&index| taken[index].1) {
            let shares = pixels(index)?
                .1
                .map(|mask| mask.shares(knowledge.knowledge().labels().len()))
                .unwrap_or_default();
            seen.extend((0..shares.len()).filter(|&label| shares[label] > 0.0));
            if seen.len() > 1 {
                let entries = Vec::from_iter(taken.iter().map(|(photo, is_painted)| {
                    Entry::new(photo.name(), &photo.scene, *is_painted, None)
                }));
                return Dataset::of_photos(&entries, pixels, knowledge, options).map(Some);
            }
        }
        Ok(None)
    }
}
