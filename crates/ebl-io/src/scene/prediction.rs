//! Photos or regions to files of their labels.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ebl_report::scene::Overlay;
use ebl_scene::{Mask, Model, Prediction, Source};

use super::regions::takes_regions;
use super::{
    Describer, Options, SceneModel, distinct_stems, read_regions, write_mask, write_region_labels,
};
use crate::batches::in_parallel;
use crate::{Error, check_writable, images_under, write_atomically};

const OVERLAY_SIDE: u32 = 1024;

/// What a model said of one image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The photo's path, or `path#id` in a file of regions.
    pub name: String,
    /// `None` for a blank photo.
    pub prediction: Option<Prediction>,
}

/// Labels photos, the photos under folders, or files of regions, as the answers are asked for. Each
/// photo's mask goes to `out` as `<stem>.png`, and each file's labels as `<stem>.labels.jsonl`.
///
/// A file that cannot be labelled gives an error among the answers, and the others still follow.
pub fn predict<'a>(
    saved: &'a SceneModel,
    paths: &[PathBuf],
    out: &Path,
    options: &'a Options,
) -> Result<impl Iterator<Item = Result<Answer, Error>> + use<'a>, Error> {
    let has_regions = saved.model.source() == Source::Regions;
    if has_regions && options.overlay {
        return Err(Error::misuse(
            "--overlay needs photos, and the model takes ready-made regions",
        ));
    }
    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for path in paths {
        takes_regions(&saved.model, path)?;
        files.extend(images_under(path).map_err(|error| failures.push(error)).unwrap_or_default());
    }
    let outputs = outputs(&files, out, if has_regions { "labels.jsonl" } else { "png" })?;
    let describer = options.describer_for(saved.backbone.as_ref())?;
    let answers =
        in_parallel(options.watcher(), "labelling", files.len(), move |index| match has_regions {
            true => label_regions(&files[index], &outputs[index], &saved.model),
            false => Ok(vec![label_photo(
                &files[index],
                &outputs[index],
                saved,
                &describer,
                options.overlay,
            )?]),
        });
    let each = |answers: Result<Vec<_>, _>| {
        answers.map_or_else(|error| vec![Err(error)], |all| all.into_iter().map(Ok).collect())
    };
    Ok(failures.into_iter().map(Err).chain(answers.flat_map(each)))
}

/// Makes the folder, and gives each file's output, which must not replace an input.
fn outputs(files: &[PathBuf], folder: &Path, ending: &str) -> Result<Vec<PathBuf>, Error> {
    let stems = distinct_stems(files)?;
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::io(folder)(error).with_hint("the folder cannot be made".to_owned())
    })?;
    let outputs: Vec<_> =
        stems.iter().map(|stem| folder.join(format!("{stem}.{ending}"))).collect();
    outputs.first().map(|first| check_writable(first)).transpose()?;
    let inputs: HashSet<_> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    match outputs.iter().find(|out| out.canonicalize().is_ok_and(|out| inputs.contains(&out))) {
        Some(victim) => Err(Error::invalid(victim, "its mask would replace it")
            .with_hint("give --out a folder away from the photos".to_owned())),
        None => Ok(outputs),
    }
}

fn label_photo(
    file: &Path,
    out: &Path,
    saved: &SceneModel,
    describer: &Describer,
    overlay: bool,
) -> Result<Answer, Error> {
    let (photo, labelling) =
        describer.read_as(file, |photo, patches| saved.model.label(photo, patches))?;
    let (prediction, mask) =
        labelling.map(|labelling| (labelling.prediction, labelling.mask)).unzip();
    let mask = mask.unwrap_or_else(|| Mask::from_fn(photo.width(), photo.height(), |_, _| None));
    write_mask(out, &mask, &saved.palette)?;
    if overlay {
        let svg = Overlay::new(&photo, &mask, &saved.legend(), OVERLAY_SIDE)?.to_svg();
        write_atomically(&out.with_extension("overlay.svg"), svg.as_bytes())?;
    }
    Ok(Answer { name: file.display().to_string(), prediction })
}

fn label_regions(file: &Path, out: &Path, model: &Model) -> Result<Vec<Answer>, Error> {
    let mut found = Vec::new();
    for record in read_regions(file, model.knowledge().labels(), false)? {
        found.push((
            record.id,
            model.predict(&record.description).map_err(|error| Error::task(file, error))?,
        ));
    }
    write_region_labels(
        out,
        model.knowledge(),
        found.iter().map(|(id, prediction)| (id.as_str(), prediction)),
    )?;
    let answer = |(id, prediction)| Answer {
        name: format!("{}#{id}", file.display()),
        prediction: Some(prediction),
    };
    Ok(found.into_iter().map(answer).collect())
}
