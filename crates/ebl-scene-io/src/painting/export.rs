//! The results of painting, as files.

use std::path::PathBuf;

use ebl_files::folders::fresh_folder;
use ebl_files::{Cause, csv_of, save_model, write_atomically};
use ebl_progress::Observer;
use ebl_scene::Mask;

use super::Workspace;
use crate::prediction::predict_amended;
use crate::{Error, Measurements, TaggedPhoto};

impl Workspace {
    /// Labels all the images where they are not painted, writes the results to a new folder, and gives it and what could not be labelled.
    ///
    /// It holds `model.ebl`, `masks/`, `objects.csv`, `areas.csv`, and in `counts.csv` the number of things of each label in each image.
    pub fn export(&self, observer: Observer) -> Result<(PathBuf, Vec<String>), Error> {
        let saved = self
            .model(true, observer)?
            .ok_or_else(|| Error::misuse("there is no model yet: paint two labels first"))?;
        let (folder, options) =
            (fresh_folder(&self.album.folder, "export")?, self.options(observer).objects(true));
        save_model(&folder.join("model.ebl"), &*saved)?;
        let (labels, mut measurements, mut warnings) =
            (saved.model.knowledge().labels(), Measurements::default(), self.warnings());
        let mut counts = vec![["file", "label", "count"].map(String::from)];
        let amend =
            |photo: &TaggedPhoto, mask: &mut Mask| self.album.overpaint(photo, mask, labels);
        for answer in
            predict_amended(&saved, &self.album.files(), &folder.join("masks"), &options, &amend)?.1
        {
            match answer {
                Ok(answer) => {
                    let count = |label: usize| {
                        answer.objects.iter().filter(|object| object.label == label).count()
                    };
                    counts.extend((0..labels.len()).map(|label| {
                        [answer.name.clone(), labels[label].clone(), count(label).to_string()]
                    }));
                    measurements.add(&answer, labels);
                    warnings.extend(answer.warnings.iter().map(ToString::to_string));
                }
                Err(error) if matches!(error.cause(), Cause::Cancelled) => return Err(error),
                Err(error) => warnings.push(error.to_string()),
            }
        }
        for (name, text) in [
            ("counts.csv", csv_of(&counts)),
            ("objects.csv", csv_of(&measurements.objects)),
            ("areas.csv", csv_of(&measurements.areas)),
        ] {
            write_atomically(&folder.join(name), text.as_bytes())?;
        }
        Ok((folder, warnings))
    }
}
