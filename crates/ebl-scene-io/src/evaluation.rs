use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;

use ebl_files::about;
use ebl_files::batches::in_parallel;
use ebl_files::names::listed;
use ebl_metrics::{Confusion, printable};
use ebl_progress::UNOBSERVED;
use ebl_report::Page;
use ebl_scene::{Example, Scores};

use crate::coverage::unknown_labels;
use crate::gallery::{Case, Gallery};
use crate::masks::read_mask;
use crate::regions::{read_regions, takes_regions};
use crate::{Error, Options, SceneModel, Warning, photos};

/// How a model did on tagged photos or regions. It prints as a summary and tables.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Evaluation<'a> {
    /// The scores.
    pub scores: Scores,
    /// What was skipped.
    pub warnings: Vec<Warning>,
    saved: &'a SceneModel,
    /// What the labels are counted in.
    unit: &'static str,
    /// Whether the model names scenes, and the data says which are right.
    has_scenes: bool,
    gallery: Gallery,
}

/// Scores a model on a folder of photos or one with a folder for each scene, whose pixels count if there
/// are masks, or on JSON Lines of regions. It holds only a few photos at a time.
pub fn evaluate<'a>(
    saved: &'a SceneModel,
    data: impl AsRef<Path>,
    options: &Options,
) -> Result<Evaluation<'a>, Error> {
    let scores = Scores::new(saved.model.knowledge(), options.true_scene);
    let mut evaluation = Evaluation {
        scores,
        warnings: Vec::new(),
        saved,
        unit: "pixels",
        has_scenes: saved.model.knowledge().scenes().len() > 1,
        gallery: Gallery::default(),
    };
    match takes_regions(&saved.model, data.as_ref())? {
        true => evaluation.score_regions(data.as_ref(), options)?,
        false => evaluation.score_photos(data.as_ref(), options)?,
    }
    Ok(evaluation)
}

impl Evaluation<'_> {
    /// Each scene's number. Those that the model does not know come after its own.
    fn number(&mut self, scenes: &[&str], path: &Path) -> Result<Vec<usize>, Error> {
        let knowledge = self.saved.model.knowledge();
        let unknown = BTreeSet::from_iter(
            scenes.iter().copied().filter(|scene| knowledge.scene(scene).is_none()),
        );
        if scenes.iter().all(|scene| unknown.contains(scene)) {
            let message = format!(
                "the model knows none of the scenes {}; it knows {}",
                listed(unknown),
                listed(knowledge.scenes())
            );
            return Err(Error::invalid(path, message));
        }
        let all = Vec::from_iter(
            knowledge.scenes().iter().map(String::as_str).chain(unknown.iter().copied()),
        );
        if self.has_scenes {
            self.scores.scenes = Confusion::new(all.iter().copied());
        }
        self.warnings.extend(about(unknown.into_iter().map(String::from), Warning::UnknownScenes));
        Ok(scenes.iter().filter_map(|scene| all.iter().position(|known| known == scene)).collect())
    }

    fn score_regions(&mut self, path: &Path, options: &Options) -> Result<(), Error> {
        options.check_for_regions()?;
        let (model, knowledge) = (&self.saved.model, self.saved.model.knowledge());
        let records = read_regions(path, knowledge.labels(), true)?;
        let truths = self.number(
            &Vec::from_iter(
                records.iter().map(|record| record.scene.as_deref().unwrap_or_default()),
            ),
            path,
        )?;
        let judge = |index: usize| {
            let (record, truth) = (&records[index], &truths[index]);
            let example =
                Example::new(&record.description, *truth).with_labels(record.labels.clone());
            example
                .and_then(|example| model.judge(&example, None, options.true_scene))
                .map_err(|error| Error::task(path, error))
        };
        self.unit = "regions";
        in_parallel(options.observing(), "labelling", records.len(), judge)
            .try_for_each(|outcome| outcome.map(|outcome| self.scores.add(&outcome)))
    }

    fn score_photos(&mut self, path: &Path, options: &Options) -> Result<(), Error> {
        let SceneModel { model, palette, backbone } = self.saved;

        let masks = options.annotations()?;
        let (mut tagged, is_flat) = photos::list(path, masks.as_ref(), &mut self.warnings)?;
        let (scenes, labels) = (model.knowledge().scenes(), model.knowledge().labels());
        self.has_scenes =
            scenes.len() > 1 && !(is_flat && model.knowledge().scene(&tagged[0].scene).is_none());
        if !self.has_scenes {
            if options.masks.is_none() || (options.true_scene && scenes.len() > 1) {
                return Err(if options.masks.is_none() {
                    Error::misuse("there is nothing to score without masks")
                        .with_settings(&["masks"])
                } else {
                    Error::misuse("to be given the true scenes, it needs a folder for each")
                        .with_settings(&["true_scene"])
                });
            }
            self.scores.scenes = Confusion::new(&scenes[..1]);
            tagged.retain(|photo| photo.mask.is_some());
            tagged.iter_mut().for_each(|photo| photo.scene.clone_from(&scenes[0]));
        }
        self.warnings.extend(unknown_labels(&tagged, labels)?);
        let truths =
            self.number(&Vec::from_iter(tagged.iter().map(|photo| photo.scene.as_str())), path)?;
        let describer = options.describer_for(backbone.as_ref())?;
        let judge = |index: usize| {
            let (tagged, truth) = (&tagged[index], &truths[index]);
            let (raster, fault) = (tagged.raster()?, |error| Error::task(&tagged.path, error));
            let (photo, patches) = describer.photo(model, &tagged.path, &raster)?;
            let description = model.describe(photo.picture(), patches.as_ref()).map_err(fault)?;
            let mask = read_mask(tagged, raster.size(), palette, labels)?;
            let outcome = model.judge_photo(
                &Example::new(&description, *truth),
                Some((&photo, mask.as_ref())),
                options.true_scene,
                UNOBSERVED,
            );
            Ok::<_, Error>(Case { photo: tagged.clone(), outcome: outcome.map_err(fault)? })
        };
        for case in in_parallel(options.observing(), "labelling", tagged.len(), judge) {
            let mut case = case?;
            if !self.has_scenes {
                (case.outcome.scene, case.outcome.is_outlier) = (case.outcome.truth, false);
            }
            // No scene is the right answer for a scene that the model does not have.
            if !(case.outcome.is_outlier && case.outcome.truth >= scenes.len()) {
                self.scores.add(&case.outcome);
                self.gallery.offer(case);
            }
        }
        self.warnings.extend(describer.warning());
        Ok(())
    }

    fn summary(&self) -> String {
        let Scores { scenes, labels, true_scene, .. } = &self.scores;
        let error = if self.has_scenes {
            format!("scene error {:.1} % on ", 100.0 * scenes.error())
        } else {
            String::new()
        };
        let summary = format!("{error}{} images", scenes.count());
        let Some((right, recall)) = self.scores.accuracy().zip(labels.mean_recall()) else {
            return summary;
        };
        let (unit, given) = (self.unit, if *true_scene { " given the true scene" } else { "" });
        format!(
            "{summary}; {:.1} % of labelled {unit} right{given}; mean recall {:.1} %; mean intersection over union {:.1} %",
            100.0 * right,
            100.0 * recall,
            100.0 * labels.mean_intersection_over_union().unwrap_or(0.0)
        )
    }

    /// A page with the confusions and the worst photos, which are read again.
    pub fn page(&self) -> Result<Page, Error> {
        let mut page = Page::new(if self.has_scenes { "Scene evaluation" } else { "Evaluation" });
        page.paragraph(&self.summary());
        self.gallery.draw(self.saved, self.has_scenes, &mut page)?;
        page.heading("What to do next").terms(&[
            ("If a mask is wrong and the model right,", "correct the mask."),
            ("If the model is wrong,", "paint a few strokes on such places with ebl label, in images that you do not test on."),
            ("To choose those images,", "ask ebl scene suggest."),
        ]);
        let scenes = self.has_scenes.then_some((
            "The scene error",
            "is the share of the photos that got a wrong scene, or none.",
        ));
        let labels = [
            (
                "The mean recall",
                "is the share of each label that was found, averaged so that a rare label counts as much as a common one.",
            ),
            (
                "Intersection over union",
                "is the area that has a label both in the mask and in the answer, over the area that has it in either.",
            ),
        ];
        page.heading("The figures").terms(&Vec::from_iter(scenes.into_iter().chain(labels)));
        if self.has_scenes {
            page.heading("Scenes").confusion_matrix(&self.scores.scenes);
        }
        if self.scores.labels.count() > 0 {
            page.heading(&format!("Labels, in {}", self.unit))
                .confusion_matrix(&self.scores.labels);
        }
        Ok(page)
    }
}

impl Display for Evaluation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Scores { scenes, labels, .. } = &self.scores;
        f.write_str(&self.summary())?;
        if self.has_scenes {
            write!(f, "\n\nScenes\n{scenes}")?;
        }
        if labels.count() > 0 {
            write!(f, "\n\nLabels, in {}\n{labels}\n\nIntersection over union", self.unit)?;
        }
        for (label, name) in labels.classes().iter().enumerate() {
            labels
                .intersection_over_union(label)
                .map(|share| write!(f, "\n{:>6.1} %  {}", 100.0 * share, printable(name)))
                .transpose()?;
        }
        Ok(())
    }
}
