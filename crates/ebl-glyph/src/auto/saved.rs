//! The default method under the names of its file.

use ebl_embedding::Network;
use ebl_model::{Error, Reader, Writer};
use nalgebra::DMatrix;

use super::discriminant::{Discriminant, lower_rows};
use super::familiarity::{Familiarity, Sample};
use super::sums::{Mean, Scatter, Subclass};
use super::{Auto, Features, Settings};
use crate::edges::{GRADIENTS, TEMPLATE_LENGTH, Template};
use crate::prototypes::Prototypes;
use crate::stored::{are_moderate, weights};

/// Ink cropped to its box in a frame of 64 pixels, through convolutions of 11-bit inputs.
const NETWORK: &str = "box-64-convolutions";

impl Auto {
    pub(crate) fn write(&self, writer: &mut Writer) {
        let (Features { network, descriptor, weights, .. }, all) =
            (&self.features, || self.subclasses.iter());
        writer.value("network.algorithm", NETWORK);
        writer.array("network", &[network.as_bytes().len()], network.as_bytes());
        writer.value("descriptor.algorithm", GRADIENTS);
        writer.value("descriptor", descriptor);
        writer.value("feature_weights", weights);
        writer.value("settings", &self.settings);
        writer.value("familiarity", &self.familiarity);
        writer.value(
            "subclasses",
            &Vec::from_iter(all().map(|subclass| (subclass.class, subclass.prototype))),
        );
        let shares = Vec::from_iter(
            all().flat_map(|subclass| [subclass.features.weight, subclass.template.weight]),
        );
        writer.array("weights", &[all().len(), 2], &shares);
        let means =
            Vec::from_iter(all().flat_map(|subclass| subclass.features.values.iter().copied()));
        writer.array("means", &[all().len(), self.features.dimension()], &means);
        writer.lists("templates", all().map(|subclass| subclass.rounded().0));
        writer.array("scatter", &[self.discriminant.factor.len()], &lower_rows(&self.scatter.0));
        writer.array("factor", &[self.discriminant.factor.len()], &self.discriminant.factor);
        writer.lists(
            "fingerprints",
            self.samples
                .iter()
                .map(|own| Vec::from_iter(own.iter().map(|sample| sample.fingerprint))),
        );
        let likenesses =
            Vec::from_iter(self.samples.iter().flatten().map(|sample| sample.likeness));
        writer.array("likenesses", &[likenesses.len()], &likenesses);
    }

    pub(crate) fn read(reader: &Reader, prototypes: &Prototypes) -> Result<Self, Error> {
        reader.expect("network.algorithm", NETWORK)?;
        reader.expect("descriptor.algorithm", GRADIENTS)?;
        let network = Network::from_bytes(reader.array("network", &reader.shape::<1>("network")?)?);
        let network = network.map_err(|error| reader.fault("network", error))?;
        let features =
            Features::new(network, reader.value("descriptor")?, reader.value("feature_weights")?);
        let (settings, familiarity): (Settings, Familiarity) =
            (reader.value("settings")?, reader.value("familiarity")?);
        reader.check(
            "descriptor",
            features.descriptor.is_sound() && are_moderate(&features.weights),
        )?;
        reader.check("settings", settings.is_sound())?;
        reader.check(
            "familiarity",
            are_moderate(&[familiarity.outlier, familiarity.foreign, familiarity.odds]),
        )?;

        let size = features.dimension();
        let (subclasses, triangle) =
            (subclasses(reader, prototypes, size)?, [size * (size + 1) / 2]);
        let (scatter, factor) =
            (weights(reader, "scatter", &triangle)?, weights(reader, "factor", &triangle)?);
        let entry = |row: usize, column: usize| {
            if column <= row { scatter[row * (row + 1) / 2 + column] } else { 0.0 }
        };
        let fingerprints = reader.lists::<u64>("fingerprints")?;
        reader.check("fingerprints", fingerprints.len() == prototypes.classes.len())?;
        let mut likenesses =
            weights(reader, "likenesses", &[fingerprints.iter().map(Vec::len).sum()])?.into_iter();
        let samples = |own: Vec<u64>| {
            own.into_iter()
                .zip(&mut likenesses)
                .map(|(fingerprint, likeness)| Sample { fingerprint, likeness })
                .collect()
        };
        Ok(Self {
            samples: fingerprints.into_iter().map(samples).collect(),
            scatter: Scatter(DMatrix::from_fn(size, size, entry)),
            discriminant: Discriminant::with_factor(factor, settings.centring, &subclasses),
            features,
            subclasses,
            settings,
            familiarity,
        })
    }
}

fn subclasses(
    reader: &Reader,
    prototypes: &Prototypes,
    size: usize,
) -> Result<Vec<Subclass>, Error> {
    let (owners, mut has_subclass) = (
        reader.value::<Vec<(Option<usize>, Option<usize>)>>("subclasses")?,
        vec![false; prototypes.classes.len()],
    );
    for (class, prototype) in owners.iter().filter_map(|owner| Some((owner.0?, owner.1))) {
        let drawings = prototypes.classes.get(class);
        reader.check(
            "subclasses",
            drawings.is_some_and(|drawings| prototype.is_none_or(|index| index < drawings.len())),
        )?;
        has_subclass[class] = true;
    }
    reader.check("subclasses", !has_subclass.contains(&false))?;
    let (shares, means) = (
        weights(reader, "weights", &[owners.len(), 2])?,
        weights(reader, "means", &[owners.len(), size])?,
    );
    reader.check(
        "weights",
        shares.as_chunks().0.iter().all(|&[features, template]| features > 0.0 && template >= 0.0),
    )?;
    let templates = reader.lists::<u8>("templates")?;
    reader.check(
        "templates",
        templates.len() == owners.len()
            && templates.iter().all(|own| [0, TEMPLATE_LENGTH].contains(&own.len())),
    )?;
    let subclass = |(index, ((class, prototype), template)): (usize, (_, _))| Subclass {
        class,
        prototype,
        features: Mean {
            weight: shares[2 * index],
            values: means[index * size..][..size].to_vec(),
        },
        template: Mean { weight: shares[2 * index + 1], values: Template(template).values() },
    };
    Ok(owners.into_iter().zip(templates).enumerate().map(subclass).collect())
}
