//! The cascade under the names of its file.

use ebl_model::{Error, Reader, Writer};
use serde::{Deserialize, Serialize};

use super::verifier::Verifier;
use super::{Cascade, Familiarity, Matching, Settings, Shortlist, Subclass};
use crate::edges::{Descriptor, GRADIENTS, LENGTH, TEMPLATE_LENGTH, Template};
use crate::prototypes::Prototypes;
use crate::stored::{
    are_moderate, read_images, read_strokes, weights, write_images, write_strokes,
};

#[derive(Serialize, Deserialize)]
struct Owner {
    class: usize,
    prototype: Option<usize>,
}

impl Cascade {
    pub(crate) fn write(&self, writer: &mut Writer) {
        let (count, all) = (self.subclasses.len(), || self.subclasses.iter());
        writer.value("descriptor", &self.descriptor);
        writer.value("descriptor.algorithm", GRADIENTS);
        writer.value("cascade", &self.cascade);
        writer.value("familiarity", &self.familiarity);
        if let Some(matching) = &self.matching {
            writer.value("matching", matching);
            let bytes =
                Vec::from_iter(all().flat_map(|subclass| subclass.template.0.iter().copied()));
            writer.array("templates", &[count, TEMPLATE_LENGTH], &bytes);
            let traced =
                Vec::from_iter(all().map(|subclass| Vec::from_iter(subclass.traced.clone())));
            writer.scope("traced", |writer| write_strokes(&traced, writer));
        }
        self.samples.iter().for_each(|samples| write_images(samples, "memory.samples", writer));
        writer.value(
            "subclasses",
            &Vec::from_iter(
                all().map(|&Subclass { class, prototype, .. }| Owner { class, prototype }),
            ),
        );
        let mut each = |name, value: fn(&Subclass) -> f32| {
            writer.array(name, &[count], &Vec::from_iter(all().map(value)))
        };
        each("subclasses.offsets", |subclass| subclass.offset);
        each("verifiers.gammas", |subclass| subclass.verifier.gamma);
        each("verifiers.biases", |subclass| subclass.verifier.bias);
        writer.array("shortlist.weights", &[count, LENGTH], &self.shortlist.weights);
        writer.array("shortlist.biases", &[count], &self.shortlist.biases);
        writer.lists(
            "verifiers.feature_weights",
            all().map(|subclass| &subclass.verifier.feature_weights),
        );
        writer
            .lists("verifiers.coefficients", all().map(|subclass| &subclass.verifier.coefficients));
        writer.lists("verifiers.support", all().map(|subclass| &subclass.verifier.support));
    }

    pub(crate) fn read(
        reader: &Reader,
        prototypes: &Prototypes,
        has_templates: bool,
    ) -> Result<Self, Error> {
        reader.expect("descriptor.algorithm", GRADIENTS)?;
        let descriptor: Descriptor = reader.value("descriptor")?;
        reader.check("descriptor", descriptor.is_sound())?;
        let cascade: Settings = reader.value("cascade")?;
        reader.check("cascade", cascade.is_sound())?;

        let owners: Vec<Owner> = reader.value("subclasses")?;
        let classes = owners.chunk_by(|a, b| a.class == b.class).map(|run| run[0].class);
        let exists = |owner: &Owner| {
            owner.prototype.is_none_or(|index| index < prototypes.classes[owner.class].len())
        };
        reader.check(
            "subclasses",
            classes.eq(0..prototypes.classes.len()) && owners.iter().all(exists),
        )?;

        let count = owners.len();
        let shortlist = Shortlist {
            weights: weights(reader, "shortlist.weights", &[count, LENGTH])?,
            biases: weights(reader, "shortlist.biases", &[count])?,
        };
        let offsets = weights(reader, "subclasses.offsets", &[count])?;
        let traced =
            has_templates.then(|| read_strokes(&reader.scope("traced"), &prototypes.elasticity));
        let mut traced = traced.transpose()?.unwrap_or_else(|| vec![Vec::new(); count]);
        reader.check("traced.counts", traced.len() == count)?;
        let are_aligned = owners
            .iter()
            .zip(&traced)
            .map(|(owner, traced)| owner.prototype.is_some() || !traced.is_empty());
        let verifiers = verifiers(&reader.scope("verifiers"), &Vec::from_iter(are_aligned))?;
        let mut traced = traced.iter_mut().map(Vec::pop);
        let matching: Option<Matching> =
            has_templates.then(|| reader.value("matching")).transpose()?;
        let is_sound = |Matching { turning, weight, usual }| {
            (0.0..=10.0).contains(&turning) && are_moderate(&[weight, usual])
        };
        reader.check("matching", matching.is_none_or(is_sound))?;
        let templates =
            has_templates.then(|| reader.array::<u8>("templates", &[count, TEMPLATE_LENGTH]));
        let templates = templates.transpose()?.unwrap_or_default();
        let mut templates = templates.chunks(TEMPLATE_LENGTH);
        let subclass = |((Owner { class, prototype }, offset), verifier)| Subclass {
            class,
            prototype,
            traced: traced.next().flatten(),
            offset,
            template: Template(templates.next().unwrap_or_default().to_vec()),
            verifier,
        };
        let subclasses = owners.into_iter().zip(offsets).zip(verifiers).map(subclass).collect();
        let familiarity = match reader.has("familiarity") {
            true => reader.value("familiarity")?,
            false => Familiarity::USUAL,
        };
        reader.check("familiarity", are_moderate(&familiarity.numbers()))?;
        let samples = reader
            .has("memory.samples.values")
            .then(|| read_images(reader, "memory.samples", prototypes.classes.len()))
            .transpose()?;
        Ok(Self { descriptor, shortlist, subclasses, cascade, matching, familiarity, samples })
    }
}

impl Settings {
    fn is_sound(&self) -> bool {
        (1..=self.max_candidates).contains(&self.min_candidates)
            && self.max_candidates <= 1000
            && self.inverse_temperature > 0.0
            && are_moderate(&[
                self.margin,
                self.shortlist_weight,
                self.unverified_score,
                self.inverse_temperature,
            ])
    }
}

fn verifiers(reader: &Reader, are_aligned: &[bool]) -> Result<Vec<Verifier>, Error> {
    let numbers = weights(reader, "gammas", &[are_aligned.len()])?.into_iter().zip(weights(
        reader,
        "biases",
        &[are_aligned.len()],
    )?);
    let machines = reader.lists("support")?.into_iter().zip(reader.lists("coefficients")?);
    let verifier = |(((gamma, bias), (support, coefficients)), feature_weights)| Verifier {
        feature_weights,
        support,
        coefficients,
        gamma,
        bias,
    };
    let verifiers: Vec<_> =
        numbers.zip(machines).zip(reader.lists("feature_weights")?).map(verifier).collect();
    let fits = |(verifier, &is_aligned): (&Verifier, &bool)| {
        let length = LENGTH * (1 + usize::from(is_aligned));
        // A model of a whole script has no verifiers.
        *verifier == Verifier::default()
            || (verifier.feature_weights.len() == length
                && verifier.support.len() == length * verifier.coefficients.len()
                && verifier.gamma >= 0.0
                && are_moderate(&verifier.coefficients))
    };
    reader.check(
        "support",
        verifiers.len() == are_aligned.len() && verifiers.iter().zip(are_aligned).all(fits),
    )?;
    Ok(verifiers)
}
