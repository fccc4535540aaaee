use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::{Error, files};

/// The sizes in `config.json`. One that is left out has the default of `transformers`.
#[derive(Debug, Deserialize)]
#[serde(default)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub mlp_ratio: f64,
    pub patch_size: usize,
    pub image_size: usize,
    pub layer_norm_eps: f32,
    pub qkv_bias: bool,
    pub use_swiglu_ffn: bool,
    hidden_act: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            hidden_size: 768,
            num_hidden_layers: 12,
            num_attention_heads: 12,
            mlp_ratio: 4.0,
            patch_size: 14,
            image_size: 224,
            layer_norm_eps: 1e-6,
            qkv_bias: true,
            use_swiglu_ffn: false,
            hidden_act: "gelu".to_owned(),
        }
    }
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let damaged = |cause: String| Error::Damaged { path: path.to_owned(), cause };
        let mut json = files::read_json(path)?;
        json.as_object_mut().into_iter().flat_map(|all| all.values_mut()).for_each(simplify);
        let found = json["model_type"].as_str().unwrap_or("unknown");
        if found != "dinov2" {
            return Err(Error::Architecture { path: path.to_owned(), found: found.to_owned() });
        }
        let config = Self::deserialize(&json).map_err(|error| damaged(error.to_string()))?;
        if config.hidden_act != "gelu" {
            let found = format!("dinov2 with {}", config.hidden_act);
            return Err(Error::Architecture { path: path.to_owned(), found });
        }
        let Self { hidden_size, num_attention_heads: heads, patch_size, image_size, .. } = config;
        let sizes = [
            hidden_size,
            config.num_hidden_layers,
            heads,
            config.mlp_ratio.ceil() as usize,
            patch_size,
            image_size,
        ];
        let sound = sizes.iter().all(|size| (1..=16_384).contains(size))
            && config.inner_size() > 0
            && hidden_size % heads == 0
            && patch_size <= image_size
            && config.layer_norm_eps > 0.0;
        if sound { Ok(config) } else { Err(damaged("its sizes do not fit together".to_owned())) }
    }

    /// The width of the feed-forward network's hidden layer.
    pub(crate) fn inner_size(&self) -> usize {
        let plain = (self.hidden_size as f64 * self.mlp_ratio) as usize;
        if self.use_swiglu_ffn { (plain * 2 / 3).next_multiple_of(8) } else { plain }
    }
}

/// Python takes `14.0` and `[14, 14]` for 14.
fn simplify(value: &mut Value) {
    if let Some([height, width]) = value.as_array().map(Vec::as_slice)
        && height == width
    {
        *value = height.clone();
    }
    if let Some(whole) = value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0) {
        *value = (whole as u64).into();
    }
}
