//! A model under the names of its file.

use ebl_crf::Status;
use ebl_image::{Raster, Scale};
use ebl_model::{Error, Persist, Reader, Writer};

use crate::auto::Auto;
use crate::model::Engine;
use crate::pixels::Pixels;
use crate::scaler::Scaler;
use crate::slic::Segmenter;
use crate::{FeatureKind, Method, Model};

const SEGMENTER: &str = "slic";
const SELF_TRAINED: &str = "self-trained";
const EXPANDED: &str = "self-trained-landmarks";
const HIDDEN_CRF: &str = "hidden-crf";
const METHODS: [(&str, Method); 4] =
    [("auto", Method::Auto), ("ml", Method::Ml), ("mul", Method::Mul), ("mulsc", Method::Mulsc)];
/// The bins of a histogram are part of what these name, so other bins need another name.
const FEATURES: [(&str, FeatureKind); 3] = [
    ("colour-texture-139", FeatureKind::Photo),
    ("pooled-patches", FeatureKind::Patches),
    ("given-regions", FeatureKind::Regions),
];
const STATUSES: [(&str, Status); 3] = [
    ("converged", Status::Converged),
    ("iteration-limit", Status::IterationLimit),
    ("stalled", Status::Stalled),
];

fn name_of<T: PartialEq>(value: T, names: &[(&'static str, T)]) -> Option<&'static str> {
    names.iter().find(|known| known.1 == value).map(|known| known.0)
}

impl Model {
    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        ebl_model::to_bytes(self)
    }

    /// The model in the bytes of a file that any release saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ebl_model::from_bytes(bytes)
    }
}

impl Persist for Model {
    const KIND: &'static str = "scene";

    fn write(&self, writer: &mut Writer) {
        writer.value("method", &name_of(self.method, &METHODS));
        writer.value("features", &name_of(self.source, &FEATURES));
        writer.value("segmenter", &self.segmenter);
        writer.value("segmenter.algorithm", SEGMENTER);
        writer.value("knowledge", self.knowledge());
        self.scaler.write(writer);
        self.scale.iter().for_each(|scale| writer.value("intensity_scale", &scale.0));
        self.pixels.iter().for_each(|pixels| writer.scope("pixels", |writer| pixels.write(writer)));
        match &self.engine {
            Engine::Auto(auto) => {
                writer.value("algorithm", if auto.is_expanded() { EXPANDED } else { SELF_TRAINED });
                auto.write(writer);
            }
            Engine::Paper(crf) => {
                writer.value("algorithm", HIDDEN_CRF);
                writer.value("dimension", &crf.dimension());
                writer.value("constrained", &crf.is_constrained());
                writer.value("status", &name_of(crf.status(), &STATUSES));
                writer.array("weights", &[crf.weights().len()], crf.weights());
            }
        }
    }

    fn read(reader: &Reader) -> Result<Self, Error> {
        reader.expect("segmenter.algorithm", SEGMENTER)?;
        let segmenter: Segmenter = reader.value("segmenter")?;
        reader.check("segmenter", segmenter.is_sound())?;
        let knowledge = reader.value("knowledge")?;
        let pixels = reader
            .has("pixels.algorithm")
            .then(|| Pixels::read(&reader.scope("pixels"), &knowledge))
            .transpose()?;
        let scale = reader.value::<Option<Vec<[f32; 2]>>>("intensity_scale")?.map(Scale);
        let is_sound = |Scale(ranges): &Scale| {
            (1..=Raster::MAX_BANDS).contains(&ranges.len())
                && ranges.iter().all(|[black, white]| black < white)
        };
        reader.check("intensity_scale", scale.as_ref().map_or(pixels.is_none(), is_sound))?;
        let engine = if let Some(is_expanded) = reader.choice(
            "algorithm",
            &[(SELF_TRAINED, Some(false)), (EXPANDED, Some(true)), (HIDDEN_CRF, None)],
        )? {
            Engine::Auto(Auto::read(reader, knowledge, is_expanded)?.into())
        } else {
            let crf = ebl_crf::Model::from_parts(
                knowledge,
                reader.value("dimension")?,
                reader.array("weights", &reader.shape::<1>("weights")?)?,
                reader.value("constrained")?,
                reader.choice("status", &STATUSES)?,
            );
            Engine::Paper(crf.map_err(|error| reader.fault("weights", error))?)
        };
        let (method, source) =
            (reader.choice("method", &METHODS)?, reader.choice("features", &FEATURES)?);
        let model = Self {
            method,
            source,
            segmenter,
            scaler: Scaler::read(reader)?,
            engine,
            scale,
            pixels,
        };
        model.checked().map_err(|error| reader.fault("algorithm", error))
    }
}
