//! A tiny DINOv2 with seeded random weights, and its forward pass written the plain way.

use std::collections::BTreeMap;
use std::path::Path;

use image::RgbImage;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

pub(crate) const PATCH: usize = 2;
const SIDE: usize = 3;
const LAYERS: usize = 2;

type Token = Vec<f64>;

pub(crate) struct Tiny {
    heads: usize,
    width: usize,
    swiglu: bool,
    tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

impl Tiny {
    pub(crate) fn new(seed: u64, heads: usize, depth: usize, swiglu: bool) -> Self {
        let (mut rng, mut tensors, width) =
            (ChaCha8Rng::seed_from_u64(seed), BTreeMap::new(), heads * depth);
        let mut add = |name: String, shape: &[usize]| {
            let values = (0..shape.iter().product()).map(|_: usize| rng.random_range(-0.5..0.5));
            tensors.insert(name, (shape.to_vec(), values.collect()));
        };
        add("embeddings.cls_token".into(), &[1, 1, width]);
        add("embeddings.position_embeddings".into(), &[1, SIDE * SIDE + 1, width]);
        let mut pairs = vec![
            ("layernorm".to_owned(), vec![width]),
            ("embeddings.patch_embeddings.projection".into(), vec![width, 3, PATCH, PATCH]),
        ];
        for layer in 0..LAYERS {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            [1, 2].iter().for_each(|n| add(name(&format!("layer_scale{n}.lambda1")), &[width]));
            pairs.extend(["norm1", "norm2"].map(|part| (name(part), vec![width])));
            let squares = ["attention.query", "attention.key", "attention.value", "output.dense"];
            pairs.extend(squares.map(|part| (name(&format!("attention.{part}")), vec![width; 2])));
            let inner = (8 * width / 3).next_multiple_of(8);
            pairs.extend(match swiglu {
                true => [
                    (name("mlp.weights_in"), vec![2 * inner, width]),
                    (name("mlp.weights_out"), vec![width, inner]),
                ],
                false => [
                    (name("mlp.fc1"), vec![4 * width, width]),
                    (name("mlp.fc2"), vec![width, 4 * width]),
                ],
            });
        }
        for (name, shape) in pairs {
            add(format!("{name}.weight"), &shape);
            add(format!("{name}.bias"), &shape[..1]);
        }
        Self { heads, width, swiglu, tensors }
    }

    pub(crate) fn save(&self, folder: &Path) {
        let config = serde_json::json!({
            "model_type": "dinov2", "hidden_size": self.width, "num_attention_heads": self.heads, "num_hidden_layers": LAYERS,
            "patch_size": PATCH, "image_size": PATCH * SIDE, "use_swiglu_ffn": self.swiglu,
        });
        let bytes: Vec<Vec<u8>> = self
            .tensors
            .values()
            .map(|(_, values)| values.iter().flat_map(|value| value.to_le_bytes()).collect())
            .collect();
        let views = self.tensors.iter().zip(&bytes).map(|((name, (shape, _)), bytes)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
        });
        std::fs::write(folder.join("config.json"), config.to_string()).unwrap();
        std::fs::write(
            folder.join("model.safetensors"),
            safetensors::serialize(views, None).unwrap(),
        )
        .unwrap();
    }

    fn get(&self, name: &str) -> Vec<f64> {
        self.tensors[name].1.iter().map(|&value| value.into()).collect()
    }

    fn linear(&self, name: &str, x: &[f64]) -> Token {
        let weights = self.get(&format!("{name}.weight"));
        weights
            .chunks(x.len())
            .zip(self.get(&format!("{name}.bias")))
            .map(|(row, bias)| dot(row, x) + bias)
            .collect()
    }

    fn norm(&self, name: &str, x: &[f64]) -> Token {
        let mean = x.iter().sum::<f64>() / x.len() as f64;
        let deviation = (dot(x, x) / x.len() as f64 - mean * mean + 1e-6).sqrt();
        let [weight, bias] = ["weight", "bias"].map(|part| self.get(&format!("{name}.{part}")));
        (0..x.len()).map(|i| (x[i] - mean) / deviation * weight[i] + bias[i]).collect()
    }

    fn embed(&self, photo: &RgbImage) -> Vec<Token> {
        let (columns, rows) = (photo.width() as usize / PATCH, photo.height() as usize / PATCH);
        let positions = self.get("embeddings.position_embeddings");
        let mut tokens = vec![
            self.get("embeddings.cls_token").iter().zip(&positions).map(|(a, b)| a + b).collect(),
        ];
        for (row, column) in grid(rows, columns) {
            let level = |(channel, at): (usize, usize)| {
                let pixel = photo
                    [((column * PATCH + at % PATCH) as u32, (row * PATCH + at / PATCH) as u32)];
                (f64::from(pixel[channel]) / 255.0 - [0.485, 0.456, 0.406][channel])
                    / [0.229, 0.224, 0.225][channel]
            };
            let mut token = self.linear(
                "embeddings.patch_embeddings.projection",
                &grid(3, PATCH * PATCH).map(level).collect::<Vec<_>>(),
            );
            for (y, x) in grid(SIDE, SIDE) {
                let weight = cubic(row, rows, y) * cubic(column, columns, x);
                (0..self.width).for_each(|i| {
                    token[i] += weight * positions[(1 + y * SIDE + x) * self.width + i]
                });
            }
            tokens.push(token);
        }
        tokens
    }

    /// The last hidden state of a photo whose sides are multiples of [`PATCH`].
    pub(crate) fn forward(&self, photo: &RgbImage) -> Vec<f64> {
        let (mut tokens, depth) = (self.embed(photo), self.width / self.heads);
        for layer in 0..LAYERS {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let [queries, keys, values] = ["query", "key", "value"].map(|part| {
                let project = |token: &Token| {
                    self.linear(
                        &name(&format!("attention.attention.{part}")),
                        &self.norm(&name("norm1"), token),
                    )
                };
                tokens.iter().map(project).collect::<Vec<_>>()
            });
            for (token, query) in tokens.iter_mut().zip(queries) {
                let mix = |i: usize| {
                    let head = i / depth * depth..(i / depth + 1) * depth;
                    let weights = keys.iter().map(|key| {
                        (dot(&query[head.clone()], &key[head.clone()]) / (depth as f64).sqrt())
                            .exp()
                    });
                    weights
                        .clone()
                        .zip(&values)
                        .map(|(weight, value)| weight * value[i])
                        .sum::<f64>()
                        / weights.sum::<f64>()
                };
                let change = self.linear(
                    &name("attention.output.dense"),
                    &(0..self.width).map(mix).collect::<Vec<_>>(),
                );
                self.add(token, change, &name("layer_scale1.lambda1"));
                let change = self.feed_forward(&name("mlp"), &self.norm(&name("norm2"), token));
                self.add(token, change, &name("layer_scale2.lambda1"));
            }
        }
        tokens.iter().flat_map(|token| self.norm("layernorm", token)).collect()
    }

    fn feed_forward(&self, name: &str, x: &[f64]) -> Token {
        if self.swiglu {
            let inner = self.linear(&format!("{name}.weights_in"), x);
            let gated = inner
                .iter()
                .zip(&inner[inner.len() / 2..])
                .map(|(gate, value)| value * gate / (1.0 + (-gate).exp()));
            return self.linear(&format!("{name}.weights_out"), &gated.collect::<Vec<_>>());
        }
        let inner = self
            .linear(&format!("{name}.fc1"), x)
            .into_iter()
            .map(|x| x * (1.0 + libm::erf(x / 2f64.sqrt())) / 2.0);
        self.linear(&format!("{name}.fc2"), &inner.collect::<Vec<_>>())
    }

    fn add(&self, token: &mut Token, change: Token, scales: &str) {
        token
            .iter_mut()
            .zip(change)
            .zip(self.get(scales))
            .for_each(|((value, change), scale)| *value += change * scale);
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn grid(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows * columns).map(move |index| (index / columns, index % columns))
}

/// The weight of a stored position in one of `count` samples. The border's positions repeat.
fn cubic(sample: usize, count: usize, source: usize) -> f64 {
    let weight = |tap: i32| match ((sample as f64 + 0.5) * SIDE as f64 / count as f64
        - 0.5
        - f64::from(tap))
    .abs()
    {
        t @ ..=1.0 => 1.25 * t.powi(3) - 2.25 * t * t + 1.0,
        t @ ..2.0 => -0.75 * t.powi(3) + 3.75 * t * t - 6.0 * t + 3.0,
        _ => 0.0,
    };
    (-3..SIDE as i32 + 3)
        .filter(|tap| (*tap).clamp(0, SIDE as i32 - 1) == source as i32)
        .map(weight)
        .sum()
}
