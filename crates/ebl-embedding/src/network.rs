//! The layers in a row, and their file.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use safetensors::{Dtype, SafeTensors};

use crate::Frame;
use crate::layer::{Layer, MAX_INPUTS, Shape};
use crate::product::{CHANNELS, PIXELS};

const SHIPPED: &[u8] = include_bytes!("../weights.safetensors");

/// Why bytes are no network.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the network's weights cannot be read: {0}")]
    Unreadable(String),
    #[error(
        "layer {0} of the network is missing, out of its range, or does not fit the one before it"
    )]
    Layer(usize),
}

/// Convolutions with a rectifier between each two. It is cheap to clone.
#[derive(Clone)]
pub struct Network(Arc<(Cow<'static, [u8]>, Vec<Layer>)>);

impl Network {
    /// The one that comes with this release.
    pub fn shipped() -> Self {
        static NETWORK: LazyLock<Network> =
            LazyLock::new(|| Network::read(SHIPPED.into()).expect("the tests read the same bytes"));
        NETWORK.clone()
    }

    /// Reads safetensors with these arrays for each layer `N` from 0: `N.weights`, signed bytes by output, row,
    /// column and input; `N.scales` and `N.biases`, a float for each output; and `N.layout`, three bytes for the
    /// stride, the padding, and whether the input of the layer before is added to its output.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::read(bytes.into())
    }

    fn read(bytes: Cow<'static, [u8]>) -> Result<Self, Error> {
        let tensors = SafeTensors::deserialize(&bytes)
            .map_err(|error| Error::Unreadable(error.to_string()))?;
        let mut layers = Vec::new();
        while layers.last().is_none_or(|last: &Layer| last.shape.output_side() > 1) {
            layers.push(layer(&tensors, &layers).ok_or(Error::Layer(layers.len()))?);
        }
        Ok(Self(Arc::new((bytes, layers))))
    }

    /// The bytes that it was read from.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.0
    }

    /// The length of a vector.
    pub fn dimension(&self) -> usize {
        self.0.1.last().map_or(0, |last| last.shape.outputs)
    }

    /// A vector of length 1 for each frame, worked out on rayon's current thread pool. It depends neither on the
    /// other frames nor on the processor.
    pub fn embed(&self, frames: &[Frame]) -> Vec<Vec<f32>> {
        frames.par_chunks(PIXELS).flat_map_iter(|batch| self.batch(batch)).collect()
    }

    fn batch(&self, frames: &[Frame]) -> Vec<Vec<f32>> {
        let (mut maps, mut earlier) =
            (Vec::from_iter(frames.iter().map(|frame| &frame.0[..])).concat(), Vec::<f32>::new());
        for layer in &self.0.1 {
            let mut next = layer.apply(&maps);
            if layer.shape.is_residual {
                next.iter_mut()
                    .zip(&earlier)
                    .for_each(|(value, earlier)| *value += earlier.max(0.0));
            }
            earlier = std::mem::replace(&mut maps, next);
        }
        let unit = |vector: &[f32]| {
            let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
            vector
                .iter()
                .map(|value| if length.is_normal() { value / length } else { 0.0 })
                .collect()
        };
        maps.chunks(self.dimension()).map(unit).collect()
    }
}

fn layer(tensors: &SafeTensors, before: &[Layer]) -> Option<Layer> {
    let tensor = |name: &str, kind| {
        tensors
            .tensor(&format!("{}.{name}", before.len()))
            .ok()
            .filter(|found| found.dtype() == kind)
    };
    let (weights, layout) = (tensor("weights", Dtype::I8)?, tensor("layout", Dtype::U8)?);
    let (&[outputs, window, columns, inputs], &[stride, padding, is_residual]) =
        (weights.shape(), layout.data())
    else {
        return None;
    };
    let (side, given) = before
        .last()
        .map_or((Frame::SIDE, 1), |last| (last.shape.output_side(), last.shape.outputs));
    let shape = Shape {
        side,
        window,
        stride: stride.into(),
        padding: padding.into(),
        inputs,
        outputs,
        is_residual: is_residual > 0,
    };
    let fits = (columns, inputs) == (window, given)
        && (2 * shape.padding + 1..=side).contains(&window)
        && (1..=MAX_INPUTS).contains(&(window * window * inputs))
        && (stride > 0 && outputs > 0 && outputs.is_multiple_of(CHANNELS));
    let floats = |name: &str| {
        let values = Vec::from_iter(
            tensor(name, Dtype::F32)?.data().as_chunks().0.iter().copied().map(f32::from_le_bytes),
        );
        (values.len() == outputs && values.iter().all(|value| value.abs() < 1e6)).then_some(values)
    };
    fits.then(|| Some(Layer::new(shape, weights.data(), floats("scales")?, floats("biases")?)))?
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.1.iter().map(|layer| layer.shape)).finish()
    }
}
