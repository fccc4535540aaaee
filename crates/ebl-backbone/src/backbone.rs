use image::RgbImage;
use image::imageops::{FilterType, resize};
use sha2::{Digest, Sha256};

use crate::activation::Norm;
use crate::config::Config;
use crate::embedding::Embedding;
use crate::layer::{Layer, Workspace};
use crate::tensors::Tensors;
use crate::{Error, Files, files, preprocessor};

/// Attention's time grows with the square of this.
const MAX_PATCHES: usize = 16_384;

/// A loaded DINOv2 network. A pass uses one thread, and threads may share the network.
pub struct Backbone {
    config: Config,
    embedding: Embedding,
    layers: Vec<Layer>,
    norm: Norm,
    checksum: String,
    normalisation: [[f32; 3]; 2],
}

/// The last hidden state for one photo.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// The number of patches across the photo.
    pub columns: usize,
    /// The number of patches down the photo.
    pub rows: usize,
    /// The patches' features, row by row, each as long as `whole`.
    pub patches: Vec<f32>,
    /// The class token: a feature of the whole photo.
    pub whole: Vec<f32>,
}

impl Backbone {
    /// Reads the network's sizes, its normalisation and its weights.
    pub fn load(files: &Files) -> Result<Self, Error> {
        let config = Config::read(&files.config)?;
        let normalisation =
            preprocessor::normalisation(&files.config.with_file_name(files::PREPROCESSOR))?;
        Self::parse(config, normalisation, &files::read(&files.weights)?)
            .map_err(|cause| Error::Damaged { path: files.weights.clone(), cause })
    }

    fn parse(config: Config, normalisation: [[f32; 3]; 2], bytes: &[u8]) -> Result<Self, String> {
        let tensors = Tensors::parse(bytes)?;
        let layers =
            (0..config.num_hidden_layers).map(|index| Layer::load(&tensors, &config, index));
        Ok(Self {
            embedding: Embedding::load(&tensors, &config)?,
            layers: layers.collect::<Result<_, _>>()?,
            norm: Norm::load(&tensors, "layernorm", config.hidden_size, config.layer_norm_eps)?,
            checksum: format!("{:x}", Sha256::digest(bytes)),
            normalisation,
            config,
        })
    }

    /// The SHA-256 of `model.safetensors` in hexadecimal, as the model hub shows it.
    pub fn checksum(&self) -> &str {
        &self.checksum
    }

    /// The mean and the deviation by which red, green and blue are standardised, on a scale up to 1.
    pub fn normalisation(&self) -> [[f32; 3]; 2] {
        self.normalisation
    }

    /// The same network with another [`normalisation`](Self::normalisation), such as a saved model's.
    pub fn with_normalisation(self, normalisation: [[f32; 3]; 2]) -> Self {
        Self { normalisation, ..self }
    }

    /// Scales the whole photo to a grid of about `patches` patches, and runs the network on it.
    pub fn features(&self, photo: &RgbImage, patches: usize) -> Result<Features, Error> {
        if photo.is_empty() {
            return Err(Error::EmptyPhoto);
        }
        if !(1..=MAX_PATCHES).contains(&patches) {
            return Err(Error::Patches { found: patches, limit: MAX_PATCHES });
        }
        let aspect = f64::from(photo.width()) / f64::from(photo.height());
        let [columns, rows] = [aspect, aspect.recip()]
            .map(|ratio| ((patches as f64 * ratio).sqrt().round() as usize).clamp(1, patches));
        let [width, height] = [columns, rows].map(|count| (count * self.config.patch_size) as u32);
        let mut tokens = self
            .embedding
            .tokens(&resize(photo, width, height, FilterType::CatmullRom), self.normalisation);

        let mut workspace = Workspace::default();
        for layer in &self.layers {
            layer.apply(&self.config, &mut tokens, &mut workspace);
        }
        let mut patches = Vec::new();
        self.norm.apply(&tokens, &mut patches);
        let whole = patches.drain(..self.config.hidden_size).collect();
        Ok(Features { columns, rows, patches, whole })
    }
}
