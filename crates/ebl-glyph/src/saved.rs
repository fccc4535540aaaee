//! A recogniser under the names of its file.

use std::collections::BTreeSet;

use ebl_hough::{Elasticity, Prototype};
use ebl_model::{Error, Persist, Reader, SerdeForm, Writer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::auto::Auto;
use crate::frame::Frame;
use crate::paper::Paper;
use crate::prototypes::Prototypes;
use crate::recogniser::Classifier;
use crate::{Method, Recogniser};

/// Ink by Otsu's threshold, shrunk to 96 pixels, and normalised by its moments to 40.
const FRAME: &str = "otsu-96-moments-40";
/// Four rounds of matching by Sinkhorn's scaling.
const MATCHING: &str = "sinkhorn-4";
const CASCADE: &str = "cascade";
/// The cascade, with a template of 16 × 16 cells for each subclass.
const MATCHED: &str = "cascade-templates-16";
const PAIRWISE: &str = "pairwise";
const METHODS: [(&str, Method); 4] = [
    ("auto", Method::Auto),
    ("svm", Method::Svm),
    ("feature-kernel", Method::FeatureKernel),
    ("ea-svm", Method::EaSvm),
];

impl Recogniser {
    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        ebl_model::to_bytes(self)
    }

    /// The model in the bytes of a file that any release saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ebl_model::from_bytes(bytes)
    }
}

impl Persist for Recogniser {
    const KIND: &'static str = "glyph";

    fn write(&self, writer: &mut Writer) {
        writer.value("method", &self.method.to_string());
        writer.value("class_names", self.classes());
        writer.value("samples", &self.samples);
        writer.value("frame", &self.frame);
        writer.value("frame.algorithm", FRAME);
        write_prototypes(&self.prototypes, writer);
        match &self.classifier {
            Classifier::Auto(auto) => {
                writer.value("algorithm", if auto.has_templates() { MATCHED } else { CASCADE });
                auto.write(writer);
            }
            Classifier::Paper(paper) => {
                writer.value("algorithm", PAIRWISE);
                paper.write(writer);
            }
        }
    }

    fn read(reader: &Reader) -> Result<Self, Error> {
        let names: Vec<String> = reader.value("class_names")?;
        reader.check(
            "class_names",
            names.len() >= 2 && BTreeSet::from_iter(&names).len() == names.len(),
        )?;
        reader.expect("frame.algorithm", FRAME)?;
        let frame: Frame = reader.value("frame")?;
        reader.check("frame", frame.is_sound())?;
        let prototypes = read_prototypes(reader)?;
        reader.check("prototypes.counts", prototypes.classes.len() == names.len())?;
        let algorithms = [(CASCADE, Some(false)), (MATCHED, Some(true)), (PAIRWISE, None)];
        let classifier = match reader.choice("algorithm", &algorithms)? {
            Some(has_templates) => {
                Classifier::Auto(Auto::read(reader, &prototypes, has_templates)?)
            }
            None => Classifier::Paper(Paper::read(reader, names.len())?),
        };
        let (method, samples) = (reader.choice("method", &METHODS)?, reader.value("samples")?);
        Ok(Self { method, names: names.into(), samples, frame, prototypes, classifier })
    }
}

fn write_prototypes(Prototypes { classes, elasticity }: &Prototypes, writer: &mut Writer) {
    writer.value("elasticity", elasticity);
    writer.value("elasticity.algorithm", MATCHING);
    writer.scope("prototypes", |writer| write_strokes(classes, writer));
}

pub(crate) fn write_strokes(groups: &[Vec<Prototype>], writer: &mut Writer) {
    let drawings = groups.iter().flatten().map(Prototype::strokes);
    writer.indices("counts", groups.iter().map(Vec::len));
    writer.indices("strokes", drawings.clone().map(<[_]>::len));
    writer.lists("points", drawings.flatten().map(|stroke| stroke.as_flattened()));
}

fn read_prototypes(reader: &Reader) -> Result<Prototypes, Error> {
    reader.expect("elasticity.algorithm", MATCHING)?;
    let elasticity: Elasticity = reader.value("elasticity")?;
    reader.check("elasticity", elasticity.is_sound())?;
    Ok(Prototypes { classes: read_strokes(&reader.scope("prototypes"), &elasticity)?, elasticity })
}

pub(crate) fn read_strokes(
    reader: &Reader,
    elasticity: &Elasticity,
) -> Result<Vec<Vec<Prototype>>, Error> {
    let coordinates = reader.lists::<f32>("points")?;
    reader.check("points", coordinates.iter().all(|stroke| stroke.len() % 2 == 0))?;
    let strokes = coordinates.iter().map(|stroke| stroke.as_chunks().0.to_vec()).collect();
    let prototype = |strokes| {
        Prototype::with_elasticity(strokes, elasticity)
            .map_err(|error| reader.fault("points", error))
    };
    let prototypes =
        reader.groups("strokes", strokes)?.into_iter().map(prototype).collect::<Result<_, _>>()?;
    reader.groups("counts", prototypes)
}

impl Serialize for Recogniser {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SerdeForm::Recogniser.serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Recogniser {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SerdeForm::Recogniser.deserialize(deserializer)
    }
}
