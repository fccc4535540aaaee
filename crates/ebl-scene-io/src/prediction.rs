//! Photos or regions to files of their labels.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ebl_annotations::{CocoPhoto, to_coco, to_labelme};
use ebl_files::batches::in_parallel;
use ebl_files::folders::ending;
use ebl_files::names::{folder_name, stem};
use ebl_files::own_work::{is_users, write_keeping_edits, write_marked};
use ebl_files::{Inputs, make_folder};
use ebl_image::folders::Unread;
use ebl_image::png_of;
use ebl_progress::{Observer, UNOBSERVED};
use ebl_report::scene::Overlay;
use ebl_scene::{FeatureKind, Mask, Model, Object, Prediction, is_blank};

use crate::matching::same_stem;
use crate::photos::photos_among;
use crate::regions::{label_lines, read_regions, takes_regions};
use crate::{Describer, Error, Options, Polygons, SceneModel, TaggedPhoto, Warning, masks};

const OVERLAY_SIDE: u32 = 1024;

/// What a model said of one image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The photo's path, or `path#id` in a stack or a file of regions.
    pub name: String,
    /// `None` for a blank photo, and for one that is unlike all that the model has seen.
    pub prediction: Option<Prediction>,
    /// Why it got no scene, that its labels did not settle, and which files stayed as a user left them.
    pub warnings: Vec<Warning>,
    /// The file of its mask or its labels.
    pub output: PathBuf,
    /// Each label's share of the photo's pixels that have data, or of the regions.
    pub shares: Vec<f64>,
    /// Its connected things, if they were asked for.
    pub objects: Vec<Object>,
}

/// Labels photos, the photos under folders, or files of regions, as the answers are asked for. Each
/// photo's mask goes to `out` as `<stem>.png`, and each file's labels as `<stem>.labels.jsonl`. A
/// mask or outlines that may be a user's work stay as they are.
///
/// The warnings say what the folders hold that is not read. A file that cannot be labelled gives an
/// error among the answers, and the others still follow.
pub fn predict<'a>(
    saved: &'a SceneModel,
    paths: &[PathBuf],
    out: &Path,
    options: &'a Options,
) -> Result<(Vec<Warning>, impl Iterator<Item = Result<Answer, Error>> + use<'a>), Error> {
    predict_amended(saved, paths, out, options, &|_, _| Ok(()))
}

/// Changes a photo's mask before it is written and measured.
type Amend<'a> = &'a (dyn Fn(&TaggedPhoto, &mut Mask) -> Result<(), Error> + Sync);

pub(crate) fn predict_amended<'a>(
    saved: &'a SceneModel,
    paths: &[PathBuf],
    out: &Path,
    options: &'a Options,
    amend: Amend<'a>,
) -> Result<(Vec<Warning>, impl Iterator<Item = Result<Answer, Error>> + use<'a>), Error> {
    let has_regions = saved.model.feature_kind() == FeatureKind::Regions;
    if has_regions
        && (options.overlay
            || options.png_overlay
            || options.confidence
            || options.objects
            || options.probabilities
            || options.reject.is_some()
            || options.polygons.is_some())
    {
        return Err(Error::misuse(
            "the model takes ready-made regions, and only a photo has pixels to draw, outline or reject").with_settings(&["overlay", "confidence", "reject", "polygons"]));
    }
    let (mut files, mut failures, mut unread) = (Vec::new(), Vec::new(), Unread::default());
    for path in paths {
        takes_regions(&saved.model, path)?;
        match unread.images_under(path).map(|images| photos_among(images, &mut unread)) {
            Ok(photos) if photos.is_empty() => {
                failures.push(Error::invalid(path, "it holds masks that ebl wrote, and no photo"))
            }
            Ok(photos) => files.extend(photos),
            Err(error) => failures.push(error.into()),
        }
    }
    unread
        .files
        .retain(|file| !file.to_string_lossy().ends_with(".overlay.svg") && ending(file) != "json");
    let files = without_earlier_masks(files, paths, out);
    let files = Vec::from_iter(
        files.into_iter().flat_map(|file| TaggedPhoto::bare(file, String::new()).sliced()),
    );
    let outputs = outputs(&files, out, if has_regions { "labels.jsonl" } else { "png" })?;
    // One image has its tiles for a progress bar.
    let observers = if files.len() == 1 && saved.model.resolution().is_some() {
        [UNOBSERVED, options.observing()]
    } else {
        [options.observing(), UNOBSERVED]
    };
    let describer = options.describer_for(saved.backbone.as_ref())?;
    let answers =
        in_parallel(observers[0], "labelling", files.len(), move |index| match has_regions {
            true => Ok((label_regions(&files[index].path, &outputs[index], &saved.model)?, None)),
            false => label_photo(
                &files[index],
                &outputs[index],
                saved,
                &describer,
                options,
                amend,
                observers[1],
            )
            .map(|(answer, outlined)| (vec![answer], outlined)),
        });
    let name = |copy| {
        out.join(if copy == 1 {
            "annotations.json".to_owned()
        } else {
            format!("annotations-{copy}.json")
        })
    };
    let (mut answers, mut coco, file) = (
        answers.peekable(),
        Vec::new(),
        (1..).map(name).find(|file| !is_users(file)).unwrap_or_default(),
    );
    let kept = (options.polygons == Some(Polygons::Coco) && file != name(1))
        .then(|| Warning::OtherCocoFile(name(1), file.clone()));
    let batches = std::iter::from_fn(move || {
        let mut batch = match answers.next()? {
            Ok((answers, outlined)) => {
                coco.extend(outlined);
                Vec::from_iter(answers.into_iter().map(Ok))
            }
            Err(error) => vec![Err(error)],
        };
        // COCO's one file is written with the last answer.
        if answers.peek().is_none() && !coco.is_empty() {
            batch.extend(
                write_marked(&file, to_coco(&coco, &saved.legend()).as_bytes())
                    .err()
                    .map(|error| Err(error.into())),
            );
        }
        Some(batch)
    });
    Ok((
        unread.warnings().into_iter().chain(kept).collect(),
        failures.into_iter().map(Err).chain(batches.flatten()),
    ))
}

/// Where `out` lies below the photos' folder, a PNG in it that is named after a photo elsewhere is
/// that photo's mask, though a user may have painted over our mark.
fn without_earlier_masks(files: Vec<PathBuf>, asked_for: &[PathBuf], out: &Path) -> Vec<PathBuf> {
    let real = |path: &Path| path.canonicalize().ok();
    let Some(out) =
        real(out).filter(|out| asked_for.iter().all(|path| real(path).as_ref() != Some(out)))
    else {
        return files;
    };
    let is_in_out = |file: &PathBuf| {
        file.parent().and_then(real).as_ref() == Some(&out) && !asked_for.contains(file)
    };
    let elsewhere: HashSet<_> =
        files.iter().filter(|file| !is_in_out(file)).map(|file| stem(file)).collect();
    files
        .into_iter()
        .filter(|file| {
            !(ending(file) == "png" && elsewhere.contains(&stem(file)) && is_in_out(file))
        })
        .collect()
}

/// Makes the folder, and gives each file's output, which must not replace an input.
fn outputs(photos: &[TaggedPhoto], folder: &Path, ending: &str) -> Result<Vec<PathBuf>, Error> {
    let own = |photo: &TaggedPhoto| {
        stem(&photo.path) + &photo.slice.map_or(String::new(), |slice| format!("-{:04}", slice + 1))
    };
    let (stems, mut owners) = (Vec::from_iter(photos.iter().map(own)), HashMap::new());
    let files = &Vec::from_iter(photos.iter().map(|photo| photo.path.clone()));
    if let Some(error) = stems
        .iter()
        .zip(files)
        .find_map(|(stem, file)| Some(same_stem(file, owners.insert(stem, file)?)))
    {
        return Err(error);
    }
    make_folder(folder)?;
    let (inputs, outputs) = (
        Inputs::new(files.to_vec()),
        Vec::from_iter(stems.iter().map(|stem| folder.join(format!("{stem}.{ending}")))),
    );
    match outputs.iter().find_map(|out| inputs.find(out)) {
        Some(victim) => Err(Error::invalid(victim, "a mask or labels would replace it")
            .with_hint("write to a folder away from the inputs")
            .with_settings(&["out"])),
        None => Ok(outputs),
    }
}

fn label_photo(
    tagged: &TaggedPhoto,
    out: &Path,
    saved: &SceneModel,
    describer: &Describer,
    options: &Options,
    amend: Amend,
    observer: Observer,
) -> Result<(Answer, Option<CocoPhoto>), Error> {
    let (file, raster) = (&tagged.name(), tagged.raster()?);
    let (fault, labels) = (|error| Error::task(file, error), saved.model.knowledge().labels());
    let (seen, patches) = describer.photo(&saved.model, file, &raster)?;
    let mut labelling = saved
        .model
        .label_photo(&seen, patches.as_ref(), options.probabilities, observer)
        .map_err(fault)?;
    let photo = seen.picture();
    let mut warnings = Vec::from_iter(match &labelling {
        None if is_blank(photo) => Some(Warning::BlankPhoto(file.to_owned())),
        None => Some(Warning::Outlier(file.to_owned())),
        Some(found) => (!found.prediction.converged() && saved.model.resolution().is_none())
            .then(|| Warning::Unsettled(file.to_owned())),
    });
    let mut mask = match (&mut labelling, options.reject) {
        (Some(found), Some(least)) => found.sure_mask(photo, least).map_err(fault)?,
        (Some(found), None) => std::mem::replace(&mut found.mask, Mask::from_fn(0, 0, |_, _| None)),
        (None, _) => Mask::from_fn(photo.width(), photo.height(), |_, _| None),
    };
    amend(tagged, &mut mask)?;
    let mut write = |ending: &str, bytes: &[u8]| {
        write_marked(&out.with_extension(ending), bytes)
            .map(|warning| warnings.extend(warning.map(Warning::Files)))
    };
    if options.overlay || options.png_overlay {
        let overlay =
            Overlay::new(photo, &mask, &saved.legend(), OVERLAY_SIDE).map_err(Error::of)?;
        options.overlay.then(|| write("overlay.svg", overlay.to_svg().as_bytes())).transpose()?;
        options
            .png_overlay
            .then(|| write("overlay.png", &png_of(out, &overlay.to_image().into())?))
            .transpose()?;
    }
    if let Some(found) = labelling.as_ref().filter(|_| options.confidence) {
        write("confidence.png", &png_of(out, &found.confidence(photo).map_err(fault)?.into())?)?;
    }
    for (label, map) in labels
        .iter()
        .zip(labelling.iter_mut().flat_map(|found| std::mem::take(&mut found.probabilities)))
    {
        let has_twin =
            labels.iter().filter(|other| other.to_lowercase() == label.to_lowercase()).count() > 1;
        write(
            &format!("{}.probability.png", folder_name(label, has_twin)),
            &png_of(out, &map.into())?,
        )?;
    }
    write("png", &masks::encoded(out, &mask, &saved.palette)?)?;
    if let Some(place) = raster.georeference() {
        write("tif", &masks::georeferenced(out, &mask, &saved.palette, place)?)?;
    }
    let label_at = |x, y| mask.label(x, y);
    if options.polygons == Some(Polygons::LabelMe) {
        write(
            "json",
            to_labelme(&way_to(&tagged.path, out), mask.size(), label_at, labels).as_bytes(),
        )?;
    }
    let outlined = (options.polygons == Some(Polygons::Coco))
        .then(|| CocoPhoto::new(way_to(&tagged.path, out), mask.size(), label_at));
    let (prediction, objects) = (
        labelling.map(|found| found.prediction),
        if options.objects { mask.objects() } else { Vec::new() },
    );
    let shares = Vec::from_iter(
        mask.shares(labels.len())
            .into_iter()
            .map(|share| share / raster.coverage().max(f64::MIN_POSITIVE)),
    );
    Ok((
        Answer {
            name: file.display().to_string(),
            prediction,
            warnings,
            output: out.to_owned(),
            shares,
            objects,
        },
        outlined,
    ))
}

/// The path of a photo from the folder of one of its outputs.
fn way_to(photo: &Path, out: &Path) -> String {
    let relative =
        || pathdiff::diff_paths(photo.canonicalize().ok()?, out.canonicalize().ok()?.parent()?);
    relative().as_deref().unwrap_or(photo).display().to_string()
}

fn label_regions(file: &Path, out: &Path, model: &Model) -> Result<Vec<Answer>, Error> {
    let mut found = Vec::new();
    for record in read_regions(file, model.knowledge().labels(), false)? {
        found.push((
            record.id,
            model.predict(&record.description).map_err(|error| Error::task(file, error))?,
        ));
    }
    let lines = label_lines(
        model.knowledge(),
        found.iter().map(|(id, prediction)| (id.as_str(), prediction)),
    );
    let mut warning = write_keeping_edits(out, lines.as_bytes())?;
    let share = |label: usize, all: &[usize]| {
        all.iter().filter(|&&other| other == label).count() as f64 / all.len() as f64
    };
    let answer = |(id, prediction): (_, Prediction)| Answer {
        name: format!("{}#{id}", file.display()),
        output: out.to_owned(),
        shares: (0..model.knowledge().labels().len())
            .map(|label| share(label, prediction.labels()))
            .collect(),
        objects: Vec::new(),
        prediction: Some(prediction),
        warnings: Vec::from_iter(warning.take().map(Warning::Files)),
    };
    Ok(found.into_iter().map(answer).collect())
}
