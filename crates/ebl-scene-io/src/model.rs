use ebl_files::names::{counted, listed};
use ebl_image::Scale;
use ebl_model::{Error, Persist, Reader, Writer};
use serde::{Deserialize, Serialize};

use crate::Palette;
use crate::palette::Values;

const NETWORK: &str = "dinov2-last-layer";
/// The normalisation of every backbone whose identity does not give one.
pub(crate) const IMAGENET: [[f32; 3]; 2] = [[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]];

/// Which pretrained network gave a model its features. The weights are not saved.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct BackboneId {
    /// Its name on the model hub, or its folder.
    pub name: String,
    /// The SHA-256 of its weights.
    pub checksum: String,
    /// The number of patches to which each photo is scaled.
    pub patches: usize,
    /// The mean and the deviation by which each channel is standardised.
    pub(crate) normalisation: [[f32; 3]; 2],
}

impl Eq for BackboneId {}

#[derive(Serialize, Deserialize)]
struct SavedBackbone {
    name: String,
    sha256: String,
    patches: usize,
    mean: [f32; 3],
    deviation: [f32; 3],
}

/// What a scene model's file holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SceneModel {
    /// The labeller.
    pub model: ebl_scene::Model,
    /// The labels' values in masks.
    pub palette: Palette,
    /// The network that the labeller needs, if any.
    pub backbone: Option<BackboneId>,
}

impl SceneModel {
    /// Takes the three fields.
    pub fn new(model: ebl_scene::Model, palette: Palette, backbone: Option<BackboneId>) -> Self {
        Self { model, palette, backbone }
    }

    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        ebl_model::to_bytes(self)
    }

    /// The model in the bytes of a file that any release saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ebl_model::from_bytes(bytes)
    }

    /// The name and the value of each of the model's properties, in words that may change between releases.
    pub fn properties(&self) -> Vec<(&'static str, String)> {
        let Self { model, backbone, .. } = self;
        let mut properties = vec![
            ("method", model.method().to_string()),
            ("scenes", counted(model.knowledge().scenes())),
            ("labels", counted(model.knowledge().labels())),
            (
                "input",
                format!("{}, with {} features a region", model.feature_kind(), model.dimension()),
            ),
        ];
        properties.retain(|(name, _)| *name != "scenes" || model.knowledge().scenes().len() > 1);
        properties.extend(
            model
                .resolution()
                .map(|side| ("labels pixels", format!("in squares of {side} × {side}"))),
        );
        if let Some(Scale(ranges)) = model.scale().filter(|scale| **scale != Scale::of_bytes(3)) {
            properties.push((
                "bands, from black to white",
                listed(ranges.iter().map(|[black, white]| format!("{black} to {white}"))),
            ));
        }
        if let Some(id) = backbone {
            properties.push((
                "backbone",
                format!("{} (SHA-256 {}), {} patches a photo", id.name, id.checksum, id.patches),
            ));
        }
        properties
    }

    /// Each label's name and the colour in which it is drawn.
    pub fn legend(&self) -> Vec<(String, [u8; 3])> {
        self.model.knowledge().labels().iter().cloned().zip(self.palette.colours()).collect()
    }
}

impl Persist for SceneModel {
    const KIND: &'static str = ebl_scene::Model::KIND;

    fn write(&self, writer: &mut Writer) {
        self.model.write(writer);
        match &self.palette.0 {
            Values::Colours(colours) => writer.value("palette.colours", colours),
            Values::Indices(indices) => writer.value("palette.indices", indices),
            Values::Both(indices, colours) => {
                writer.value("palette.indices", indices);
                writer.value("palette.colours", colours);
            }
        }
        if let Some(BackboneId { name, checksum, patches, normalisation: [mean, deviation] }) =
            self.backbone.clone()
        {
            writer.value(
                "backbone",
                &SavedBackbone { name, sha256: checksum, patches, mean, deviation },
            );
            writer.value("backbone.algorithm", NETWORK);
        }
    }

    fn read(reader: &Reader) -> Result<Self, Error> {
        let model = ebl_scene::Model::read(reader)?;
        let palette = Palette(match reader.value("palette.indices")? {
            Some(indices) if reader.has("palette.colours") => {
                Values::Both(indices, reader.value("palette.colours")?)
            }
            Some(indices) => Values::Indices(indices),
            None => Values::Colours(reader.value("palette.colours")?),
        });
        reader.check(
            "palette",
            palette.codes().len().min(palette.colours().len()) >= model.knowledge().labels().len(),
        )?;
        let identity = |SavedBackbone { name, sha256, patches, mean, deviation }| {
            reader.expect("backbone.algorithm", NETWORK)?;
            let is_sound = mean.iter().all(|mean| mean.abs() <= 1e3)
                && deviation.iter().all(|deviation| (1e-6..=1e3).contains(deviation));
            reader.check("backbone", is_sound && patches > 0)?;
            Ok(BackboneId { name, checksum: sha256, patches, normalisation: [mean, deviation] })
        };
        Ok(Self {
            model,
            palette,
            backbone: reader.value::<Option<_>>("backbone")?.map(identity).transpose()?,
        })
    }
}
