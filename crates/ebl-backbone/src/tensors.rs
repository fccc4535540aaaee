use ebl_kernel::numeric::Panels;
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

/// The tensors of a weights file. An error is the cause, for the caller to name the file.
pub(crate) struct Tensors<'a>(SafeTensors<'a>);

impl<'a> Tensors<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        SafeTensors::deserialize(bytes).map(Self).map_err(|error| error.to_string())
    }

    pub(crate) fn get(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        // A checkpoint with a classifier on top keeps the backbone under a prefix.
        let tensor = self.0.tensor(name).or_else(|_| self.0.tensor(&format!("dinov2.{name}")));
        let tensor = tensor.map_err(|_| format!("it has no tensor {name}"))?;
        if tensor.shape() != shape {
            return Err(format!(
                "{name} has the shape {:?}, and config.json gives {shape:?}",
                tensor.shape()
            ));
        }
        let values = match tensor.dtype() {
            Dtype::F32 => decode(tensor.data(), f32::from_le_bytes),
            Dtype::F16 => decode(tensor.data(), |bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => decode(tensor.data(), |bytes| bf16::from_le_bytes(bytes).to_f32()),
            other => return Err(format!("{name} holds numbers of type {other:?}")),
        };
        if values.iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(format!("{name} holds a value that is not finite"))
        }
    }

    /// Packs `name.weight`, whose first axis is the outputs, and `name.bias`.
    pub(crate) fn linear(
        &self,
        name: &str,
        shape: &[usize],
        biased: bool,
    ) -> Result<Panels, String> {
        let weights = self.get(&format!("{name}.weight"), shape)?;
        let biases =
            if biased { self.get(&format!("{name}.bias"), &shape[..1])? } else { Vec::new() };
        let inputs = weights.len() / shape[0];
        Ok(Panels::from_fn(shape[0], inputs, |output, input| weights[output * inputs + input])
            .with_biases(&biases))
    }
}

fn decode<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}
