//! More for a trained model to learn.

use ebl_progress::Observer;

use crate::recogniser::Engine;
use crate::trainer::placed;
use crate::{Class, Error, Glyph, Recogniser, Trainer};

impl Trainer {
    /// A model that also knows these samples, prototypes and classes, and that `outliers` are of no
    /// class. Only what they touch is refitted. A class may be named more than once, and a prototype
    /// or a sample that the model still holds is passed over.
    ///
    /// The model must be of [`Method::Auto`](crate::Method::Auto).
    pub fn update(
        &self,
        model: &Recogniser,
        classes: &[Class],
        outliers: &[Glyph],
        observer: Observer,
    ) -> Result<Recogniser, Error> {
        let Engine::Auto(auto) = &model.engine else {
            return Err(Error::NotUpdatable(model.method));
        };
        let (mut names, mut prototypes) = (model.names.to_vec(), model.prototypes.clone());
        let mut added = vec![Vec::new(); names.len()];
        for class in classes {
            let Class { name, samples, prototypes: drawings } = placed(class)?;
            let index = names.iter().position(|known| *known == name).unwrap_or(names.len());
            if index == names.len() {
                if samples.is_empty() && drawings.is_empty() {
                    return Err(Error::EmptyClass(name));
                }
                names.push(name);
                prototypes.classes.push(Vec::new());
                added.push(Vec::new());
            }
            for drawing in drawings {
                if !prototypes.classes[index].contains(&drawing) {
                    prototypes.classes[index].push(drawing);
                }
            }
            let samples = samples.iter().map(|glyph| glyph.in_frame(model.frame).into_owned());
            added[index].extend(samples.filter(|glyph| !auto.samples(index).contains(glyph)));
        }
        let outliers =
            Vec::from_iter(outliers.iter().map(|glyph| glyph.in_frame(model.frame).into_owned()));
        Ok(Recogniser {
            engine: Engine::Auto(auto.updated(
                &self.0,
                &prototypes,
                &added,
                &outliers,
                observer,
            )?),
            samples: model.samples + added.iter().map(|samples| samples.len() as u64).sum::<u64>(),
            names: names.into(),
            prototypes,
            ..*model
        })
    }
}
