//! Which photos are most worth painting next.

use std::path::PathBuf;

use ebl_files::batches::in_parallel;
use ebl_image::Stack;
use ebl_image::folders::Unread;
use ebl_scene::{Description, FeatureKind, Suggestion, is_blank};

use crate::photos::photos_among;
use crate::{Error, Options, SceneModel, Warning};

/// Some photos to paint.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Suggestions {
    /// Each photo and the reason for it, the most useful first.
    pub photos: Vec<(PathBuf, String)>,
    /// What was not read.
    pub warnings: Vec<Warning>,
}

/// The `count` photos in or under `paths` whose masks would teach the model most. Those that have one
/// among the options' masks are not suggested, and nor are their like.
pub fn suggest(
    saved: &SceneModel,
    paths: &[PathBuf],
    count: usize,
    options: &Options,
) -> Result<Suggestions, Error> {
    let SceneModel { model, backbone, .. } = saved;
    if model.feature_kind() == FeatureKind::Regions {
        return Err(Error::misuse("suggest needs photos, and the model takes ready-made regions"));
    }
    let (mut unread, mut files, masks) = (Unread::default(), Vec::new(), options.annotations()?);
    for path in paths {
        files.extend(photos_among(unread.images_under(path)?, &mut unread));
    }
    let of_masks =
        masks.as_ref().and_then(|masks| masks.path.canonicalize().ok()).filter(|masks| {
            paths.iter().all(|path| !path.canonicalize().is_ok_and(|path| path.starts_with(masks)))
        });
    files.retain(|file| {
        !of_masks.as_ref().is_some_and(|masks| ebl_files::folders::is_within(file, masks))
    });
    unread.files.retain(|file| ebl_files::folders::ending(file) != "json");
    let describer = options.describer_for(backbone.as_ref())?;
    let matches = masks.as_ref().map(|masks| masks.matched(&Vec::from_iter(&files))).transpose()?;
    let digest = |index: usize| {
        let (file, is_painted) =
            (&files[index], matches.as_ref().is_some_and(|all| all[index].truth.is_some()));
        let digest = |description: Description| model.digest(&description);
        let raster = Stack::open(file)?.read(0)?;
        let photo = model.photo(&raster).map_err(|error| Error::task(file, error))?;
        let patches =
            describer.patches(photo.picture()).map_err(|error| Error::invalid(file, error))?;
        let digest = model
            .describe(photo.picture(), patches.as_ref())
            .and_then(digest)
            .map_err(|error| Error::task(file, error))?;
        Ok::<_, Error>((!is_blank(photo.picture())).then_some((file, is_painted, digest)))
    };
    let (mut painted, mut candidates, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for found in in_parallel(options.observing(), "labelling", files.len(), digest) {
        match found? {
            Some((_, true, digest)) => painted.push(digest),
            Some((file, false, digest)) => {
                candidates.push(digest);
                names.push(file);
            }
            None => {}
        }
    }
    if candidates.is_empty() {
        return Err(Error::misuse("every photo has a mask already, or is blank"));
    }
    let reason = |Suggestion { photo, label, alike, confidence, .. }| {
        let name = &model.knowledge().labels()[label];
        (
            names[photo].clone(),
            format!(
                "what the model takes for {name} here ({:.0} % sure) is like {alike} places of which the masks show little",
                100.0 * confidence
            ),
        )
    };
    let chosen = ebl_scene::suggest(&candidates, &painted, count).map_err(Error::misuse)?;
    Ok(Suggestions {
        photos: chosen.into_iter().map(reason).collect(),
        warnings: unread.warnings().into_iter().chain(describer.warning()).collect(),
    })
}
