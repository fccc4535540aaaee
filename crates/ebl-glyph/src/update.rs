//! More for a trained model to learn.

use std::borrow::Cow;
use std::collections::HashMap;

use ebl_progress::Observer;
use rayon::prelude::*;

use crate::auto::Lesson;
use crate::recogniser::Engine;
use crate::trainer::placed;
use crate::{Class, Error, Glyph, Part, Recogniser, Trainer};

/// A correction has taken if its class has this probability.
const TAKEN: f64 = 0.8;

impl Trainer {
    /// A model that also knows these samples, prototypes and classes, and that `outliers` are of no class. It
    /// is the one that training on everything at once would give. A class may be named more than once, and a
    /// prototype or a sample that the model has learnt already is passed over.
    ///
    /// The model must be of [`Method::Auto`](crate::Method::Auto). One from an earlier release is first trained
    /// again, from its prototypes and the samples that it kept.
    pub fn update(
        &self,
        model: &Recogniser,
        classes: &[Class],
        outliers: &[Glyph],
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        let mut model = self.renewed(model, observer)?.into_owned();
        let Engine::Auto(auto) = model.engine else {
            return Err(Error::NotUpdatable(model.method));
        };
        let settled: Vec<_> = classes.par_iter().map(placed).collect::<Result<_, _>>()?;
        let (mut names, mut drawings, mut samples) = (model.names.to_vec(), Vec::new(), Vec::new());
        let mut places = HashMap::<_, _>::from_iter(model.names.iter().zip(0..));
        for (given, Class { name, samples: own, prototypes }) in classes.iter().zip(&settled) {
            let class = *places.entry(name).or_insert(names.len());
            if class == names.len() {
                if own.is_empty() && prototypes.is_empty() {
                    return Err(Error::EmptyClass(name.clone()));
                }
                names.push(name.clone());
                model.prototypes.classes.push(Vec::new());
            }
            let known = &mut model.prototypes.classes[class];
            for (drawn, placed) in given.prototypes.iter().zip(prototypes) {
                if !known.contains(placed) && (self.0.uses(Part::RenderedSamples) || own.is_empty())
                {
                    drawings.push(Lesson::Prototype(class, known.len(), drawn));
                    known.push(placed.clone());
                    model.sizes.add_drawing(class, drawn);
                }
            }
            samples.extend(
                own.iter()
                    .map(|glyph| (class, glyph.in_frame(model.frame)))
                    .filter(|(class, glyph)| !auto.has_learnt(*class, glyph)),
            );
        }
        for (class, glyph) in &samples {
            model.examples.add(*class, glyph);
            model.sizes.add_sample(*class, glyph);
        }
        let outliers = Vec::from_iter(outliers.iter().map(|glyph| glyph.in_frame(model.frame)));
        let written = samples.iter().map(|(class, glyph)| Lesson::Sample(*class, glyph));
        let lessons = Vec::from_iter(
            drawings
                .into_iter()
                .chain(written)
                .chain(outliers.iter().map(|glyph| Lesson::Outlier(glyph))),
        );
        model.miscuts.learn(&lessons, names.len(), &auto);
        let engine =
            Engine::Auto(auto.taught(&lessons, &model.prototypes, &self.0, observer)?.into());
        Ok(Recogniser {
            engine,
            samples: model.samples + samples.len() as u64,
            names: names.into(),
            ..model
        })
    }

    /// Makes corrections hold, once a model has been [updated](Self::update) with them: one sample hardly moves its class. Each glyph comes
    /// with its class, and whether the model read it otherwise on its page. Those, and any of which it is still unsure, become ways of
    /// their own to write their classes.
    pub fn hold(
        &self,
        model: Recogniser,
        corrections: &[(&str, &Glyph, bool)],
    ) -> Result<Recogniser, Error> {
        let glyphs: Vec<_> =
            corrections.par_iter().map(|(_, glyph, _)| model.seen(glyph).certain()).collect();
        let mut held = Vec::new();
        for ((&(name, _, was_misread), glyph), found) in
            corrections.iter().zip(&glyphs).zip(model.predict(&glyphs))
        {
            let class = model.class(name).ok_or_else(|| Error::UnknownClass(name.to_owned()))?;
            held.extend(
                (was_misread || found.is_foreign || found.probabilities[class] < TAKEN)
                    .then_some((class, glyph)),
            );
        }
        let Engine::Auto(auto) = model.engine else {
            return Err(Error::NotUpdatable(model.method));
        };
        Ok(Recogniser { engine: Engine::Auto(auto.holding(&held).into()), ..model })
    }

    /// The model, trained again if it is the default of an earlier release.
    pub(crate) fn renewed<'a>(
        &self,
        model: &'a Recogniser,
        observer: Observer,
    ) -> Result<Cow<'a, Recogniser>, Error> {
        let Engine::Cascade(cascade) = &model.engine else { return Ok(Cow::Borrowed(model)) };
        if cascade.samples.is_none() && model.samples > 0 {
            return Err(Error::NoMemory);
        }
        let class = |(class, name): (usize, &String)| {
            Class::new(name)
                .with_samples(model.kept(class).to_vec())
                .with_prototypes(model.prototypes.classes[class].clone())
        };
        let renewed = self.update(
            &self.untaught(),
            &Vec::from_iter(model.names.iter().enumerate().map(class)),
            &[],
            observer,
        )?;
        Ok(Cow::Owned(Recogniser { samples: model.samples, ..renewed }))
    }
}
