use ebl_kernel::numeric::Panels;

use crate::activation::{Norm, attention_weights, gelu, swiglu};
use crate::config::Config;
use crate::tensors::Tensors;

/// Attention takes this many queries at a time, so that their scores stay in the cache.
const QUERIES: usize = 48;

/// One transformer block: attention, then a feed-forward network, each added to its input.
pub(crate) struct Layer {
    norms: [Norm; 2],
    scales: [Vec<f32>; 2],
    query_key_value: [Panels; 3],
    projection: Panels,
    expansion: Panels,
    contraction: Panels,
}

/// Buffers that the layers of one pass share.
#[derive(Default)]
pub(crate) struct Workspace {
    input: Vec<f32>,
    inner: Vec<f32>,
    output: Vec<f32>,
    query_key_value: [Vec<f32>; 3],
}

impl Layer {
    pub(crate) fn load(tensors: &Tensors, config: &Config, index: usize) -> Result<Self, String> {
        let (width, inner) = (config.hidden_size, config.inner_size());
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let norm = |part| Norm::load(tensors, &name(part), width, config.layer_norm_eps);
        let scale = |part| tensors.get(&name(part), &[width]);
        let linear =
            |part: &str, shape: [usize; 2], biased| tensors.linear(&name(part), &shape, biased);
        let attention =
            |part| linear(&format!("attention.attention.{part}"), [width; 2], config.qkv_bias);
        let (expansion, contraction, expanded) = match config.use_swiglu_ffn {
            true => ("mlp.weights_in", "mlp.weights_out", 2 * inner),
            false => ("mlp.fc1", "mlp.fc2", inner),
        };
        Ok(Self {
            norms: [norm("norm1")?, norm("norm2")?],
            scales: [scale("layer_scale1.lambda1")?, scale("layer_scale2.lambda1")?],
            query_key_value: [attention("query")?, attention("key")?, attention("value")?],
            projection: linear("attention.output.dense", [width; 2], true)?,
            expansion: linear(expansion, [expanded, width], true)?,
            contraction: linear(contraction, [width, inner], true)?,
        })
    }

    pub(crate) fn apply(&self, config: &Config, tokens: &mut [f32], workspace: &mut Workspace) {
        let Workspace { input, inner, output, query_key_value } = workspace;
        self.norms[0].apply(tokens, input);
        for (linear, result) in self.query_key_value.iter().zip(query_key_value.iter_mut()) {
            linear.multiply(input, result);
        }
        attend(config, query_key_value, input);
        self.projection.multiply(input, output);
        add_scaled(tokens, output, &self.scales[0]);

        self.norms[1].apply(tokens, input);
        self.expansion.multiply(input, inner);
        if config.use_swiglu_ffn {
            *inner = swiglu(inner, config.inner_size());
        } else {
            gelu(inner);
        }
        self.contraction.multiply(inner, output);
        add_scaled(tokens, output, &self.scales[1]);
    }
}

/// softmax(QKᵀ/√d)·V for each head, side by side.
fn attend(config: &Config, [query, key, value]: &[Vec<f32>; 3], mixed: &mut [f32]) {
    let width = config.hidden_size;
    let (count, depth) = (query.len() / width, width / config.num_attention_heads);
    let scale = (depth as f32).sqrt().recip();
    let (mut queries, mut scores, mut result) = (Vec::new(), Vec::new(), Vec::new());
    for head in (0..width).step_by(depth) {
        let keys = Panels::from_fn(count, depth, |token, d| key[token * width + head + d] * scale);
        let values = Panels::from_fn(depth, count, |d, token| value[token * width + head + d]);
        for (query, mixed) in query.chunks(QUERIES * width).zip(mixed.chunks_mut(QUERIES * width)) {
            queries.clear();
            query
                .chunks_exact(width)
                .for_each(|row| queries.extend_from_slice(&row[head..][..depth]));
            keys.multiply(&queries, &mut scores);
            attention_weights(&mut scores, count);
            values.multiply(&scores, &mut result);
            for (row, part) in mixed.chunks_exact_mut(width).zip(result.chunks_exact(depth)) {
                row[head..][..depth].copy_from_slice(part);
            }
        }
    }
}

fn add_scaled(tokens: &mut [f32], changes: &[f32], scales: &[f32]) {
    for (token, change) in
        tokens.chunks_exact_mut(scales.len()).zip(changes.chunks_exact(scales.len()))
    {
        for ((value, change), scale) in token.iter_mut().zip(change).zip(scales) {
            *value += change * scale;
        }
    }
}
