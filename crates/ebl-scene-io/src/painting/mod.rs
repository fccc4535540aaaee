//! Painting labels on images while the model learns. All that is painted lies in a folder, in files that training reads.
//!
//! | file | |
//! |---|---|
//! | `knowledge.toml` | the labels |
//! | `masks/` | the paint on each image |
//! | `images.json` | a checksum of each painted image, so that another of its name does not get its mask; and of each mask, to tell one from elsewhere |

mod album;
mod easel;
mod export;
mod labels;
mod view;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ebl_progress::Observer;
use ebl_scene::{Mask, Trainer};
use image::GrayImage;
use serde::Serialize;

use self::album::Album;
use self::easel::Easel;
pub use self::easel::Stroke;
pub use self::labels::KNOWLEDGE;
pub use self::view::{Layer, View};
use crate::{Error, KnowledgeFile, Options, SceneModel};

/// What there is to see of an image.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Overview {
    /// Its width and height.
    pub size: (u32, u32),
    /// Each label and its colour, in the order of their values in the masks.
    pub labels: Vec<(String, [u8; 3])>,
    /// For each image, whether it has paint.
    pub painted: Vec<bool>,
    /// Whether there is anything to undo.
    pub can_undo: bool,
}

struct Learnt {
    version: u64,
    /// Whether it is no draft, but what training on the files gives.
    is_whole: bool,
    model: Arc<SceneModel>,
}

/// The model's answer for one image.
struct Overlay {
    image: usize,
    model: Arc<SceneModel>,
    mask: Mask,
    confidence: GrayImage,
}

/// Some images, the paint on them, and the model that learns from it. Threads may share it, and a stroke never waits for the model.
pub struct Workspace {
    album: Album,
    /// It answers until two labels are painted.
    start: Option<Arc<SceneModel>>,
    easel: Mutex<Easel>,
    version: AtomicU64,
    learnt: Mutex<Option<Learnt>>,
    overlay: Mutex<Option<Arc<Overlay>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workspace {
    /// Of images and folders of them. It goes on with any work in `folder`, and otherwise takes the labels of any model.
    pub fn open(
        paths: &[PathBuf],
        model: Option<SceneModel>,
        folder: &Path,
    ) -> Result<Self, Error> {
        let album = Album::of(paths, folder)?;
        labels::begin(folder, &model.as_ref().map(SceneModel::legend).unwrap_or_default())?;
        album.knowledge()?;
        Ok(Self {
            album,
            start: model.map(Arc::new),
            easel: Mutex::default(),
            version: 1.into(),
            learnt: Mutex::default(),
            overlay: Mutex::default(),
        })
    }

    /// Each image's name.
    pub fn names(&self) -> Vec<String> {
        self.album.photos.iter().map(|photo| photo.name().display().to_string()).collect()
    }

    /// Which files are passed over.
    pub fn warnings(&self) -> Vec<String> {
        self.album.unread.warnings().iter().map(ebl_files::Warning::to_string).collect()
    }

    /// A number that grows with each change.
    pub fn version(&self) -> u64 {
        self.version.load(SeqCst)
    }

    /// Of one image.
    pub fn overview(&self, image: usize) -> Result<Overview, Error> {
        let mut easel = locked(&self.easel);
        let canvas = easel.open(&self.album, image)?;
        let (size, labels) = (canvas.mask.size(), canvas.legend_as_added());
        Ok(Overview { size, labels, painted: self.album.painted(), can_undo: easel.can_undo() })
    }

    /// Makes a change, which is on the disk when this returns. Gives the new version.
    fn change(&self, change: impl FnOnce(&mut Easel) -> Result<(), Error>) -> Result<u64, Error> {
        let mut easel = locked(&self.easel);
        change(&mut easel).map(|()| self.version.fetch_add(1, SeqCst) + 1)
    }

    /// Adds a label, in a colour far from the others'.
    pub fn add_label(&self, name: &str) -> Result<u64, Error> {
        self.change(|easel| easel.relabel(&self.album, labels::with(&self.album.folder, name)?))
    }

    /// Gives a label another name. Its paint stays.
    pub fn rename_label(&self, old: &str, new: &str) -> Result<u64, Error> {
        self.change(|easel| {
            easel.relabel(&self.album, labels::renamed(&self.album.folder, old, new)?)
        })
    }

    /// Paints or erases.
    pub fn paint(&self, stroke: &Stroke) -> Result<u64, Error> {
        self.change(|easel| easel.paint(&self.album, stroke))
    }

    /// Paints all that is bare in an image as the model has labelled it.
    pub fn accept(&self, image: usize) -> Result<u64, Error> {
        let overlay = self
            .overlay(image)
            .ok_or_else(|| Error::misuse("the model has not labelled this image yet"))?;
        self.change(|easel| {
            easel.fill(&self.album, image, &overlay.mask, overlay.model.model.knowledge().labels())
        })
    }

    /// Takes back the latest change, and gives the image that it was made on, if any.
    pub fn undo(&self) -> Result<Option<usize>, Error> {
        let mut image = None;
        self.change(|easel| easel.undo(&self.album).map(|own| image = own)).map(|_| image)
    }

    fn overlay(&self, image: usize) -> Option<Arc<Overlay>> {
        locked(&self.overlay).clone().filter(|overlay| overlay.image == image)
    }

    fn options<'a>(&self, observer: Observer<'a>) -> Options<'a> {
        let backbone = self.start.as_ref().and_then(|start| start.backbone.as_ref());
        backbone.iter().fold(Options::new().observer(observer), |options, backbone| {
            options.backbone(&backbone.name)
        })
    }

    /// The model of the paint so far. Unless it must be whole, it may be a quick draft from the painted images alone.
    fn model(&self, is_whole: bool, observer: Observer) -> Result<Option<Arc<SceneModel>>, Error> {
        let (mut learnt, version) = (locked(&self.learnt), self.version());
        if let Some(known) = learnt
            .as_ref()
            .filter(|known| known.version == version && (known.is_whole || !is_whole))
        {
            return Ok(Some(known.model.clone()));
        }
        let knowledge = self.album.knowledge()?;
        let taught = |knowledge: &KnowledgeFile| {
            self.album.dataset(knowledge, is_whole, &self.options(observer))
        };
        let Some(dataset) = knowledge.as_ref().map(taught).transpose()?.flatten() else {
            return Ok(self.start.clone());
        };
        let model = Arc::new(dataset.fit(&Trainer::new().draft(!is_whole))?);
        Ok(Some(learnt.insert(Learnt { version, is_whole, model }).model.clone()))
    }

    /// Learns the paint so far, and labels an image for its [view](Self::view). A draft learns from the painted images alone. Tells whether
    /// there is a model, which takes two painted labels.
    pub fn learn(&self, image: usize, is_draft: bool, observer: Observer) -> Result<bool, Error> {
        let Some(saved) = self.model(!is_draft, observer)? else {
            *locked(&self.overlay) = None;
            return Ok(false);
        };
        if self.overlay(image).is_none_or(|overlay| !Arc::ptr_eq(&overlay.model, &saved)) {
            let tagged = self.album.photo(image)?;
            let (raster, name) = (tagged.raster()?, tagged.name());
            let (describer, fault) =
                (self.options(observer).describer_for(saved.backbone.as_ref())?, |error| {
                    Error::task(&name, error)
                });
            let (photo, patches) = describer.photo(&saved.model, &name, &raster)?;
            let (mask, confidence) = match saved
                .model
                .label_photo(&photo, patches.as_ref(), false, observer)
                .map_err(fault)?
            {
                Some(found) => found
                    .confidence(photo.picture())
                    .map(|confidence| (found.mask, confidence))
                    .map_err(fault)?,
                None => (
                    Mask::from_fn(raster.size().0, raster.size().1, |_, _| None),
                    GrayImage::new(raster.size().0, raster.size().1),
                ),
            };
            *locked(&self.overlay) = Some(Overlay { image, model: saved, mask, confidence }.into());
        }
        Ok(true)
    }

    /// The image that is most worth painting next, and why.
    pub fn suggestion(&self, observer: Observer) -> Result<Option<(usize, String)>, Error> {
        let (painted, files) = (self.album.painted(), self.album.files());
        let Some(model) = self.model(false, observer)?.filter(|_| painted.contains(&false)) else {
            return Ok(None);
        };
        let options = painted
            .contains(&true)
            .then(|| self.album.masks())
            .into_iter()
            .fold(self.options(observer), Options::masks);
        let first = crate::suggest(&model, &files, 1, &options)?.photos.pop();
        Ok(first.and_then(|(file, reason)| {
            Some((self.album.photos.iter().position(|photo| photo.path == file)?, reason))
        }))
    }
}
