//! A recogniser under the names of its file.

use std::collections::BTreeSet;

use ebl_hough::Elasticity;
use ebl_model::{Error, Persist, Reader, Writer};

use crate::auto::Auto;
use crate::cascade::Cascade;
use crate::examples::Examples;
use crate::frame::Frame;
use crate::miscuts::Miscuts;
use crate::paper::Paper;
use crate::prototypes::Prototypes;
use crate::recogniser::Engine;
use crate::sizes::Sizes;
use crate::stored::{read_images, read_strokes, write_images, write_strokes};
use crate::{Method, Recogniser};

/// Ink by Otsu's threshold, shrunk to 96 pixels, and normalised by its moments to 40.
const FRAME: &str = "otsu-96-moments-40";
/// Four rounds of matching by Sinkhorn's scaling.
const MATCHING: &str = "sinkhorn-4";
const EMBEDDED: &str = "embedding-discriminant";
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
    /// The bytes of the model's file, without the samples that it shows as [examples](Self::example).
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
        match &self.engine {
            Engine::Auto(auto) => {
                writer.value("algorithm", EMBEDDED);
                auto.write(writer);
                self.sizes.write(writer);
                self.miscuts.write(writer);
            }
            Engine::Cascade(cascade) => {
                writer.value("algorithm", if cascade.has_templates() { MATCHED } else { CASCADE });
                cascade.write(writer);
            }
            Engine::Paper(paper) => {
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
        let engine = match reader
            .choice("algorithm", &[EMBEDDED, CASCADE, MATCHED, PAIRWISE].map(|name| (name, name)))?
        {
            EMBEDDED => Engine::Auto(Auto::read(reader, &prototypes)?.into()),
            PAIRWISE => Engine::Paper(Paper::read(reader, names.len())?.into()),
            cascade => {
                Engine::Cascade(Cascade::read(reader, &prototypes, cascade == MATCHED)?.into())
            }
        };
        let (sizes, miscuts) = match &engine {
            Engine::Auto(auto) => (Sizes::read(reader)?, Miscuts::read(reader, auto)?),
            _ => Default::default(),
        };
        let (method, samples) = (reader.choice("method", &METHODS)?, reader.value("samples")?);
        Ok(Self {
            method,
            names: names.into(),
            samples,
            frame,
            prototypes,
            sizes,
            miscuts,
            engine,
            examples: Examples::default(),
        })
    }

    fn write_samples(&self, writer: &mut Writer) {
        if self.examples.0.iter().any(|samples| !samples.is_empty()) {
            write_images(
                &Vec::from_iter((0..self.names.len()).map(|class| self.kept(class).to_vec())),
                "samples",
                writer,
            );
        }
    }

    fn read_samples(&mut self, reader: &Reader) -> Result<(), Error> {
        read_images(reader, "samples", self.names.len())
            .map(|samples| self.examples = Examples(samples))
    }
}

fn write_prototypes(Prototypes { classes, elasticity }: &Prototypes, writer: &mut Writer) {
    writer.value("elasticity", elasticity);
    writer.value("elasticity.algorithm", MATCHING);
    writer.scope("prototypes", |writer| write_strokes(classes, writer));
}

fn read_prototypes(reader: &Reader) -> Result<Prototypes, Error> {
    reader.expect("elasticity.algorithm", MATCHING)?;
    let elasticity: Elasticity = reader.value("elasticity")?;
    reader.check("elasticity", elasticity.is_sound())?;
    Ok(Prototypes { classes: read_strokes(&reader.scope("prototypes"), &elasticity)?, elasticity })
}
