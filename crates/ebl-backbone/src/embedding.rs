use ebl_kernel::numeric::Panels;
use image::RgbImage;

use crate::config::Config;
use crate::tensors::Tensors;

/// Turns a photo into tokens: the class token, then one for each patch.
pub(crate) struct Embedding {
    patch: usize,
    projection: Panels,
    /// With its position added.
    class: Vec<f32>,
    /// A square grid of `side` × `side` vectors.
    positions: Vec<f32>,
    side: usize,
}

impl Embedding {
    pub(crate) fn load(tensors: &Tensors, config: &Config) -> Result<Self, String> {
        let (width, patch, side) =
            (config.hidden_size, config.patch_size, config.image_size / config.patch_size);
        let shape = [width, 3, patch, patch];
        let projection = tensors.linear("embeddings.patch_embeddings.projection", &shape, true)?;
        let mut class = tensors.get("embeddings.cls_token", &[1, 1, width])?;
        let mut positions =
            tensors.get("embeddings.position_embeddings", &[1, side * side + 1, width])?;
        class
            .iter_mut()
            .zip(positions.drain(..width))
            .for_each(|(value, position)| *value += position);
        Ok(Self { patch, projection, class, positions, side })
    }

    /// The photo's sides are multiples of the patch size.
    pub(crate) fn tokens(&self, photo: &RgbImage, [mean, deviation]: [[f32; 3]; 2]) -> Vec<f32> {
        let (patch, width) = (self.patch, self.class.len());
        let (columns, rows) = (photo.width() as usize / patch, photo.height() as usize / patch);
        let mut pixels = vec![0.0; photo.len()];
        for (x, y, colour) in photo.enumerate_pixels() {
            let (x, y) = (x as usize, y as usize);
            for channel in 0..3 {
                let plane = (y / patch * columns + x / patch) * 3 + channel;
                pixels[(plane * patch + y % patch) * patch + x % patch] =
                    (f32::from(colour[channel]) / 255.0 - mean[channel]) / deviation[channel];
            }
        }
        let mut patches = Vec::new();
        self.projection.multiply(&pixels, &mut patches);
        for (index, token) in patches.chunks_exact_mut(width).enumerate() {
            for (y, vertical) in bicubic(index / columns, rows, self.side) {
                for (x, horizontal) in bicubic(index % columns, columns, self.side) {
                    let position = &self.positions[(y * self.side + x) * width..][..width];
                    token
                        .iter_mut()
                        .zip(position)
                        .for_each(|(value, p)| *value += vertical * horizontal * p);
                }
            }
        }
        [&self.class[..], &patches].concat()
    }
}

/// The four sources of one of `count` samples, with Keys's weights for a = −¾, as in PyTorch.
fn bicubic(index: usize, count: usize, side: usize) -> [(usize, f32); 4] {
    const A: f32 = -0.75;
    let centre = (index as f32 + 0.5) * side as f32 / count as f32 - 0.5;
    [-1.0, 0.0, 1.0, 2.0].map(|step| {
        let source = centre.floor() + step;
        let t = (source - centre).abs();
        let weight = if t <= 1.0 {
            ((A + 2.0) * t - A - 3.0) * t * t + 1.0
        } else {
            A * (((t - 5.0) * t + 8.0) * t - 4.0)
        };
        ((source.max(0.0) as usize).min(side - 1), weight)
    })
}
