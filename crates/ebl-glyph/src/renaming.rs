//! Renaming, merging and dropping a model's classes, which needs no training.

use std::collections::HashMap;

use ebl_progress::UNOBSERVED;

use crate::recogniser::Engine;
use crate::{Error, Recogniser, Trainer};

/// Where each class goes.
pub(crate) struct Regrouping {
    /// `None` for one that is dropped.
    pub places: Vec<Option<usize>>,
    pub names: Vec<String>,
}

impl Regrouping {
    /// Makes a list for each old class into one for each new class.
    pub(crate) fn gather<T>(&self, lists: &mut Vec<Vec<T>>) {
        let mut gathered = Vec::from_iter(self.names.iter().map(|_| Vec::new()));
        for (list, place) in lists.drain(..).zip(&self.places) {
            if let Some(place) = place {
                gathered[*place].extend(list);
            }
        }
        *lists = gathered;
    }
}

impl Recogniser {
    /// The model with new names for some classes, all at once, so that two may swap. Classes that then have one name are merged, and each
    /// stays a way to write it. A class that gets `None` becomes a mark that is no glyph.
    ///
    /// The model must be one that can be [updated](Trainer::update).
    pub fn renamed(&self, renames: &[(String, Option<String>)]) -> Result<Self, Error> {
        let mut wanted = HashMap::new();
        for (old, new) in renames {
            let class = self.class(old).ok_or_else(|| Error::UnknownClass(old.clone()))?;
            if wanted.insert(class, new.as_ref()).is_some_and(|other| other != new.as_ref()) {
                return Err(Error::RepeatedClass(old.clone()));
            }
        }
        let mut names = Vec::<String>::new();
        let place = |(class, own): (usize, &String)| {
            let name = wanted.get(&class).copied().unwrap_or(Some(own))?;
            let place = names.iter().position(|other| other == name).unwrap_or(names.len());
            names.extend((place == names.len()).then(|| name.clone()));
            Some(place)
        };
        let places = self.names.iter().enumerate().map(place).collect();
        Trainer::new()
            .renewed(self, UNOBSERVED)?
            .into_owned()
            .regrouped(&Regrouping { places, names })
    }

    pub(crate) fn regrouped(mut self, regrouping: &Regrouping) -> Result<Self, Error> {
        let Engine::Auto(auto) = &mut self.engine else {
            return Err(Error::NotUpdatable(self.method));
        };
        if regrouping.names.len() < 2 {
            return Err(Error::TooFewClasses(regrouping.names.len()));
        }
        let mut counts = vec![0; regrouping.names.len()];
        let offset = |(place, own): (&Option<usize>, &Vec<_>)| {
            place.map_or(0, |place| {
                counts[place] += own.len();
                counts[place] - own.len()
            })
        };
        auto.regroup(
            regrouping,
            &Vec::from_iter(regrouping.places.iter().zip(&self.prototypes.classes).map(offset)),
        );
        regrouping.gather(&mut self.prototypes.classes);
        regrouping.gather(&mut self.examples.0);
        self.sizes.regroup(regrouping);
        self.miscuts.regroup(regrouping);
        Ok(Self { names: regrouping.names.clone().into(), ..self })
    }
}
