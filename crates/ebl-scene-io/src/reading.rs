//! Photos, masks and tags to a data set.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use ebl_files::about;
use ebl_files::batches::in_parallel;
use ebl_image::{Raster, Scale};
use ebl_scene::{Detail, Fidelity, Mask, Photo, is_blank};

use crate::annotations::{Annotation, Annotations, label_named};
use crate::coverage::unknown_labels;
use crate::dataset::Image;
use crate::masks::read_mask;
use crate::regions::{is_region_file, read_regions};
use crate::tags::Tags;
use crate::{Dataset, Error, KnowledgeFile, Options, Warning, photos};

/// Training holds about this many regions. Of more, each photo keeps a sample of at least the next number.
const REGIONS: usize = 180_000;
const FEWEST_REGIONS: usize = 16;
/// So many photos with a mask keep all their regions even then.
const WHOLE_MASKS: usize = 40;
/// The intensity scale is learnt from so many images.
const SCALED: usize = 16;
/// The pixels are learnt from as many images as fit in so many bytes, of which so many may lack a mask.
const HELD_BYTES: usize = 512 << 20;
const UNPAINTED: usize = 12;

/// What is known of a training photo before its pixels are looked at.
#[derive(Debug, Clone)]
pub struct Entry {
    name: PathBuf,
    scene: String,
    has_mask: bool,
    tags: Option<Vec<usize>>,
}

impl Entry {
    /// `name` is for messages, and `tags` are indices of the knowledge's labels.
    pub fn new(
        name: impl Into<PathBuf>,
        scene: impl Into<String>,
        has_mask: bool,
        tags: Option<Vec<usize>>,
    ) -> Self {
        Self { name: name.into(), scene: scene.into(), has_mask, tags }
    }
}

/// Reads a folder of photos, one with a folder of them for each scene, or JSON Lines of regions;
/// with its knowledge file, and any masks and tags.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    knowledge: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    Dataset::read(data.as_ref(), Some(KnowledgeFile::read(knowledge.as_ref())?), options)
}

impl<'a> Dataset<'a> {
    /// As [`read_dataset`]. Without knowledge, the labels are those that the outlines, the label map or the tags name.
    pub fn read(
        path: &Path,
        knowledge: Option<KnowledgeFile>,
        options: &Options<'a>,
    ) -> Result<Self, Error> {
        is_region_file(path).then(|| options.check_for_regions()).transpose()?;
        let (masks, tags) =
            (options.annotations()?, options.tags.as_deref().map(Tags::read).transpose()?);
        let file =
            knowledge.map_or_else(|| named_labels(path, masks.as_ref(), tags.as_ref()), Ok)?;
        let (mut dataset, names) =
            (Self::empty(path.to_owned(), &file, options), file.knowledge().labels());
        if is_region_file(path) {
            for record in read_regions(path, names, true)? {
                dataset.images.push(Image {
                    name: format!("{}#{}", path.display(), record.id).into(),
                    scene: record.scene.unwrap_or_default(),
                    description: record.description,
                    labels: record.labels,
                    tags: None,
                    pixels: None,
                });
            }
            return dataset.finished(&file);
        }

        let (mut tagged, is_flat) = photos::list(path, masks.as_ref(), &mut dataset.warnings)?;
        if let ([only], true) = (file.knowledge().scenes(), is_flat && file.lists_scenes()) {
            tagged.iter_mut().for_each(|photo| photo.scene.clone_from(only));
        } else if is_flat {
            let hint = "the photos are in no folders, so they are one scene: leave out [scenes], or sort them into a folder for each";
            file.for_scenes([tagged[0].scene.as_str()]).map_err(|error| error.with_hint(hint))?;
        }
        dataset.warnings.extend(unknown_labels(&tagged, names)?);
        let mut tags = tags
            .map(|tags| tags.of(&tagged, names, &mut dataset.warnings))
            .transpose()?
            .into_iter()
            .flatten();
        let entries = Vec::from_iter(tagged.iter().map(|photo| {
            Entry::new(photo.name(), &photo.scene, photo.mask.is_some(), tags.next().flatten())
        }));
        let pixels = |index: usize| {
            let photo = tagged[index].raster()?;
            read_mask(&tagged[index], photo.size(), file.palette(), names).map(|mask| (photo, mask))
        };
        dataset.with_photos(&entries, pixels, &file, options)
    }

    /// For photos that are not in a folder. `pixels` gives the photo and any mask of the entry at an index.
    pub fn of_photos<P: Into<Raster>>(
        entries: &[Entry],
        pixels: impl Fn(usize) -> Result<(P, Option<Mask>), Error> + Sync,
        knowledge: &KnowledgeFile,
        options: &Options<'a>,
    ) -> Result<Self, Error> {
        Self::empty(PathBuf::new(), knowledge, options).with_photos(
            entries,
            |index| pixels(index).map(|(photo, mask)| (photo.into(), mask)),
            knowledge,
            options,
        )
    }

    fn with_photos(
        mut self,
        entries: &[Entry],
        pixels: impl Fn(usize) -> Result<(Raster, Option<Mask>), Error> + Sync,
        file: &KnowledgeFile,
        options: &Options,
    ) -> Result<Self, Error> {
        // A misspelt scene is reported before the slow part.
        file.for_scenes(entries.iter().map(|entry| entry.scene.as_str()))?;
        let (describer, most) =
            (options.describer(None)?, (REGIONS / entries.len().max(1)).max(FEWEST_REGIONS));
        let masked = Vec::from_iter((0..entries.len()).filter(|&index| entries[index].has_mask));
        let whole = evenly(&masked, WHOLE_MASKS);
        let scale = scale_of(&evenly(&Vec::from_iter(0..entries.len()), SCALED), |index| {
            Ok(pixels(index)?.0)
        })?;
        let read = |index: usize| {
            let (Entry { name, scene, tags, .. }, (raster, mask)) =
                (entries[index].clone(), pixels(index)?);
            let fault = |error| Error::task(&name, error);
            let (seen, mask) = (
                Photo::new(&raster, Some(&scale)).map_err(fault)?,
                mask.map(|mask| mask.within(&raster)),
            );
            let (photo, mut description) =
                (seen.picture(), describer.describe(&name, seen.picture(), Detail::Coarse)?);
            let mut labels = mask
                .as_ref()
                .map_or_else(
                    || Ok(vec![None; description.count()]),
                    |mask| description.labels(mask),
                )
                .map_err(fault)?;
            let fidelity = mask.map(|mask| Fidelity::of(&description, &labels, &mask));
            if description.count() > most && !whole.contains(&index) {
                (description, labels) = description.thinned(&labels, most).map_err(fault)?;
            }
            let mut hasher = DefaultHasher::new();
            photo.hash(&mut hasher);
            Ok::<_, Error>((
                Image { name, scene, description, labels, tags, pixels: None },
                (
                    (!is_blank(photo) || raster.bands() > 3).then(|| hasher.finish()),
                    (fidelity, raster.bytes() + 2 * photo.len() / 3),
                ),
            ))
        };
        let (contents, measures): (Vec<_>, Vec<_>);
        (self.images, (contents, measures)) =
            in_parallel(options.observing(), "reading photos", entries.len(), read)
                .collect::<Result<_, _>>()?;
        let (mut firsts, mut blanks, mut shared) = (HashMap::new(), Vec::new(), Vec::new());
        for (entry, content) in entries.iter().zip(contents) {
            match content.map(|content| *firsts.entry(content).or_insert(entry)) {
                Some(first) if first.scene != entry.scene => {
                    shared.push([first.name.clone(), entry.name.clone()])
                }
                Some(_) => {}
                None => blanks.push(entry.name.clone()),
            }
        }
        self.warnings.extend(about(blanks, Warning::BlankPhotos));
        self.warnings.extend(about(shared, ebl_files::Warning::SharedImages).map(Warning::Files));
        self.backbone = describer.backbone().cloned();
        let (mut dataset, mut fidelity) = (self.finished(file)?, Fidelity::default());
        measures.iter().filter_map(|measure| measure.0.as_ref()).for_each(|own| fidelity.add(own));

        if fidelity.needs_pixels(dataset.knowledge()) {
            let is_painted =
                |index: &usize| dataset.images[*index].labels.iter().any(Option::is_some);
            let (painted, bare): (Vec<_>, Vec<_>) = (0..entries.len()).partition(is_painted);
            let room =
                HELD_BYTES / measures.iter().map(|measure| measure.1).max().unwrap_or(0).max(1);
            let held = [
                evenly(&painted, room.max(1)),
                evenly(&bare, room.saturating_sub(painted.len()).min(UNPAINTED)),
            ]
            .concat();
            let read = |at: usize| {
                let ((raster, mask), name) = (pixels(held[at])?, &entries[held[at]].name);
                let photo =
                    Photo::new(&raster, Some(&scale)).map_err(|error| Error::task(name, error))?;
                let patches = describer
                    .patches(photo.picture())
                    .map_err(|error| Error::invalid(name, error))?;
                Ok::<_, Error>((raster, mask.filter(|_| painted.contains(&held[at])), patches))
            };
            for (&index, pixels) in held.iter().zip(in_parallel(
                options.observing(),
                "reading pixels",
                held.len(),
                read,
            )) {
                dataset.images[index].pixels = Some(pixels?);
            }
        }
        dataset.warnings.extend(describer.warning());
        dataset.scale = Some(scale);
        Ok(dataset)
    }
}

/// At most so many, spread over all.
fn evenly(indices: &[usize], most: usize) -> Vec<usize> {
    indices.iter().copied().step_by(indices.len().div_ceil(most.max(1)).max(1)).take(most).collect()
}

/// The intensity scale of some of the images, as far as they fit in memory.
fn scale_of(
    indices: &[usize],
    read: impl Fn(usize) -> Result<Raster, Error>,
) -> Result<Scale, Error> {
    let mut rasters: Vec<Raster> = Vec::new();
    for &index in indices {
        // Colour in 8 bits settles it.
        if rasters.iter().any(|raster| !raster.is_deep() && raster.bands() > 1)
            || rasters.iter().map(Raster::bytes).sum::<usize>() > HELD_BYTES / 2
        {
            break;
        }
        rasters.push(read(index)?);
    }
    Ok(Scale::of(&rasters))
}

fn named_labels(
    path: &Path,
    masks: Option<&Annotations>,
    tags: Option<&Tags>,
) -> Result<KnowledgeFile, Error> {
    let unnamed = masks
        .iter()
        .filter(|masks| masks.legend.is_empty())
        .flat_map(|masks| masks.found.values())
        .flatten();
    if let Some(mask) =
        unnamed.filter(|found| matches!(found, Annotation::Picture(..))).map(Annotation::path).min()
    {
        return Err(Error::invalid(mask, "nothing says which label each of its values is")
            .with_hint("give knowledge, or put a labelmap.txt beside it")
            .with_settings(&["knowledge"]));
    }
    let mut legend = masks.map(|masks| masks.legend.clone()).unwrap_or_default();
    let drawn = Vec::from_iter(legend.keys().cloned());
    legend.extend(
        tags.into_iter()
            .flat_map(Tags::labels)
            .filter(|tag| label_named(&drawn, tag).is_none())
            .map(|tag| (tag, None)),
    );
    KnowledgeFile::of_legend(path, legend)
}
