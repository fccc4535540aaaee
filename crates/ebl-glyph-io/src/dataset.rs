use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ebl_files::about;
use ebl_glyph::{Class, Fit, Method, Recogniser, Review, Trainer};
use ebl_progress::Stage;

use crate::misfits::transposed;
use crate::prototypes::Drawings;
use crate::unlabelled::UnlabelledSet;
use crate::{Corrections, Error, Images, Options, Training, Warning};

/// Classes with their samples and prototypes, ready to be learnt.
pub struct Dataset<'a> {
    classes: Vec<Class>,
    /// The classes after so many have only a drawing, and nobody has asked for them.
    named: usize,
    unlabelled_set: UnlabelledSet,
    warnings: Vec<Warning>,
    options: Options<'a>,
}

/// Reads a folder with a folder of images or one image for each class, or an IDX file; and any
/// prototypes and unlabelled images.
pub fn read_dataset<'a>(
    data: impl AsRef<Path>,
    options: &Options<'a>,
) -> Result<Dataset<'a>, Error> {
    let images =
        Images::labelled(data.as_ref(), options.labels.as_deref())?.transposed(options.transpose);
    Dataset::of_images(&images, options)
}

impl<'a> Dataset<'a> {
    /// Takes images that have their classes, and reads what the options name.
    pub fn of_images(images: &Images, options: &Options<'a>) -> Result<Self, Error> {
        let in_data = || images.classes().iter().map(|class| class.0.clone()).collect();
        Self::read(images, Some(options.classes.clone().unwrap_or_else(in_data)), options)
    }

    /// Reads the prototypes alone.
    pub fn without_samples(options: &Options<'a>) -> Result<Self, Error> {
        Self::read(&Images::default(), options.classes.clone(), options)
    }

    fn read(
        images: &Images,
        names: Option<Vec<String>>,
        options: &Options<'a>,
    ) -> Result<Self, Error> {
        let drawings = Drawings::read(&options.prototypes, names.as_deref())?;
        let Drawings { mut prototypes, passed_over, .. } =
            if options.classes.is_none() { drawings.with_the_rest()? } else { drawings };
        options.drawn.iter().for_each(|(class, drawing)| {
            prototypes.entry(class.clone()).or_default().push(drawing.clone())
        });
        let mut warnings = images.warnings();
        warnings.extend(images.is_flat.then(|| Warning::OneImageEach(images.classes().len())));
        warnings.extend(about(passed_over, ebl_files::Warning::PassedOver).map(Warning::Files));
        let mut names = names.unwrap_or_else(|| prototypes.keys().cloned().collect());
        let (named, known) = (names.len(), BTreeSet::from_iter(names.clone()));
        names.extend(
            prototypes
                .keys()
                .filter(|name| options.classes.is_none() && !known.contains(*name))
                .cloned(),
        );
        let members =
            BTreeMap::from_iter(images.classes().iter().map(|(name, members)| (name, members)));
        let mut wanted = Vec::new();
        for (class, name) in names.iter().enumerate() {
            let own = members.get(name).copied().into_iter().flatten();
            wanted.extend(
                own.take(options.per_class.unwrap_or(usize::MAX)).map(|&image| (class, image)),
            );
        }
        let stage = Stage::new(options.observing(), "reading samples", wanted.len());
        let glyphs = stage.map(0..wanted.len(), |sample| images.glyph(wanted[sample].1))?;

        let (mut samples, mut files) =
            (vec![Vec::new(); names.len()], vec![Vec::new(); names.len()]);
        for ((class, image), glyph) in wanted.into_iter().zip(glyphs) {
            let Some(glyph) = glyph else {
                warnings.push(Warning::BlankSample(images.name(image).to_owned()));
                continue;
            };
            samples[class].push(glyph);
            files[class].push(images.name(image));
        }
        let class = |(name, samples): (String, Vec<_>)| {
            let drawn = prototypes.get(&name).cloned().unwrap_or_default();
            Class::new(name).with_samples(samples).with_prototypes(drawn)
        };
        let classes: Vec<_> = names.into_iter().zip(samples).map(class).collect();
        let Review { shared, fit, .. } = Review::new(&classes);
        let pairs = shared
            .into_iter()
            .map(|pair| pair.map(|(class, sample)| files[class][sample].to_owned()));
        warnings.extend(about(pairs, ebl_files::Warning::SharedImages).map(Warning::Files));
        warnings.extend(match fit {
            Fit::Transposed => return Err(transposed(images.name(0))),
            Fit::Chance => Some(Warning::Mismatched),
            _ => None,
        });
        let unlabelled_set = UnlabelledSet::read(options, &mut warnings)?;
        Ok(Self { classes, named, unlabelled_set, warnings, options: options.clone() })
    }

    /// The classes.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    fn learnt_by(&self, method: Method) -> &[Class] {
        if method == Method::Auto { &self.classes } else { &self.classes[..self.named] }
    }

    /// What a user should hear before training by this method.
    pub fn warnings(&self, method: Method) -> Vec<Warning> {
        let is_undrawn = |class: &&Class| {
            method == Method::Auto && class.prototypes().is_empty() && !class.samples().is_empty()
        };
        let undrawn = self.classes.iter().filter(is_undrawn).map(|class| class.name().to_owned());
        let unused = self.classes[self.learnt_by(method).len()..]
            .iter()
            .map(|class| class.name().to_owned());
        self.warnings
            .iter()
            .cloned()
            .chain(about(unused, Warning::UnusedPrototypes))
            .chain(about(undrawn, Warning::NoPrototype))
            .collect()
    }

    /// Nothing to learn, for an [`update`](Self::update) by corrections alone.
    pub fn empty(options: &Options<'a>) -> Self {
        Self {
            classes: Vec::new(),
            named: 0,
            unlabelled_set: UnlabelledSet::default(),
            warnings: Vec::new(),
            options: options.clone(),
        }
    }

    /// A model that also knows these classes and the corrections.
    pub fn update(
        &self,
        trainer: &Trainer,
        model: &Recogniser,
        corrections: &[Corrections],
    ) -> Result<Recogniser, Error> {
        crate::corrections::updated(
            trainer,
            model,
            &self.classes,
            corrections,
            self.options.observing(),
        )
    }

    /// What a user should hear before updating this model.
    pub fn update_warnings(&self, model: &Recogniser) -> Vec<Warning> {
        let is_undrawn =
            |class: &&Class| class.prototypes().is_empty() && model.class(class.name()).is_none();
        let undrawn = self.classes.iter().filter(is_undrawn).map(|class| class.name().to_owned());

        self.warnings.iter().cloned().chain(about(undrawn, Warning::NoPrototype)).collect()
    }

    /// Trains a recogniser.
    pub fn fit(&self, trainer: &Trainer) -> Result<Recogniser, Error> {
        Ok(self.train(trainer)?.recogniser)
    }

    /// Trains a recogniser, and tells what it took from the unlabelled images.
    pub fn train(&self, trainer: &Trainer) -> Result<Training<'_>, Error> {
        let (classes, observer) =
            (self.learnt_by(trainer.chosen_method()), self.options.observing());
        let recogniser = trainer.fit_with(classes, observer).map_err(|error| {
            let hint = match (&error, self.options.prototypes.first()) {
                (
                    ebl_glyph::Error::NoPrototype(_, class) | ebl_glyph::Error::EmptyClass(class),
                    Some(folder),
                ) => {
                    format!(
                        "there is no {}.svg, nor a .json, an image or a folder of that name",
                        folder.join(class).display()
                    )
                }
                _ => String::new(),
            };
            Error::of(error).with_hint(hint)
        })?;
        self.unlabelled_set.teach(trainer, recogniser, observer)
    }
}
