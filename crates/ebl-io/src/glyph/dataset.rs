use std::collections::BTreeMap;
use std::path::Path;

use ebl_glyph::{Class, Method, Recogniser, Trainer};
use ebl_progress::Stage;

use super::{Images, Options, read_prototypes};
use crate::{Error, Warning};

/// Classes with their samples and prototypes, ready to be learnt.
pub struct Dataset<'a> {
    classes: Vec<Class>,
    warnings: Vec<Warning>,
    options: Options<'a>,
}

/// Reads a folder with one folder of images for each class, or an IDX file, and any prototypes.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let images = Images::labelled(data.as_ref(), options.labels.as_deref())?;
    let in_data = || images.classes().iter().map(|class| class.0.clone()).collect();
    Dataset::read(&images, Some(options.classes.clone().unwrap_or_else(in_data)), options)
}

impl<'a> Dataset<'a> {
    /// Reads the prototypes alone.
    pub fn without_samples(options: &Options<'a>) -> Result<Self, Error> {
        Self::read(&Images::default(), options.classes.clone(), options)
    }

    fn read(
        images: &Images,
        names: Option<Vec<String>>,
        options: &Options<'a>,
    ) -> Result<Self, Error> {
        let prototypes = match &options.prototypes {
            Some(path) => read_prototypes(path, names.as_deref())?,
            None => BTreeMap::new(),
        };
        let names = names.unwrap_or_else(|| prototypes.keys().cloned().collect());
        let members =
            BTreeMap::from_iter(images.classes().iter().map(|(name, members)| (name, members)));
        let mut wanted = Vec::new();
        for (class, name) in names.iter().enumerate() {
            let own = members.get(name).copied().into_iter().flatten();
            wanted.extend(
                own.take(options.per_class.unwrap_or(usize::MAX)).map(|&image| (class, image)),
            );
        }
        let stage = Stage::new(options.watcher(), "reading samples", wanted.len());
        let glyphs = stage.map(0..wanted.len(), |sample| images.glyph(wanted[sample].1))?;

        let (mut samples, mut warnings) = (vec![Vec::new(); names.len()], Vec::new());
        for ((class, image), glyph) in wanted.into_iter().zip(glyphs) {
            match glyph {
                Some(glyph) => samples[class].push(glyph),
                None => warnings.push(Warning::BlankSample(images.name(image).to_owned())),
            }
        }
        let class = |(name, samples): (String, Vec<_>)| {
            let drawn = prototypes.get(&name).cloned().unwrap_or_default();
            Class::new(name).with_samples(samples).with_prototypes(drawn)
        };
        Ok(Self {
            classes: names.into_iter().zip(samples).map(class).collect(),
            warnings,
            options: options.clone(),
        })
    }

    /// The classes.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// What a user should hear before training by this method.
    pub fn warnings(&self, method: Method) -> Vec<Warning> {
        let is_undrawn = |class: &&Class| {
            method == Method::Auto && class.prototypes().is_empty() && !class.samples().is_empty()
        };
        let undrawn = self.classes.iter().filter(is_undrawn).map(|class| class.name().to_owned());
        self.warnings.iter().cloned().chain(Warning::about(undrawn, Warning::NoPrototype)).collect()
    }

    /// Trains a recogniser.
    pub fn fit(&self, trainer: &Trainer) -> Result<Recogniser, Error> {
        trainer.fit_with(&self.classes, self.options.watcher()).map_err(|error| {
            let hint = match (&error, &self.options.prototypes) {
                (
                    ebl_glyph::Error::NoPrototype(_, class) | ebl_glyph::Error::EmptyClass(class),
                    Some(folder),
                ) => Some(format!(
                    "there is no {}.svg, nor a .json, an image or a folder of that name",
                    folder.join(class).display()
                )),
                _ => None,
            };
            Error::task(Path::new(""), error).with_hint(hint)
        })
    }
}
