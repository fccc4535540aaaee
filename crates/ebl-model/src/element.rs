use safetensors::Dtype;

/// A type of number that arrays are made of: `u8`, `u16`, `u32`, `u64`, `f32` or `f64`.
pub trait Element: Bytes {}

/// Out of reach of other crates, which so cannot add types.
#[allow(unreachable_pub, reason = "it seals a public trait")]
pub trait Bytes: Copy {
    const DTYPE: Dtype;
    fn encode(values: &[Self], bytes: &mut Vec<u8>);
    fn decode(bytes: &[u8]) -> Vec<Self>;
    fn is_finite(self) -> bool;
}

macro_rules! elements {
    ($($type:ty: $dtype:ident),*) => {$(
        impl Element for $type {}

        impl Bytes for $type {
            const DTYPE: Dtype = Dtype::$dtype;

            fn encode(values: &[Self], bytes: &mut Vec<u8>) {
                bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            }

            fn decode(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().copied().map(Self::from_le_bytes).collect()
            }

            fn is_finite(self) -> bool {
                (self as f64).is_finite()
            }
        }
    )*};
}

elements!(u8: U8, u16: U16, u32: U32, u64: U64, f32: F32, f64: F64);
