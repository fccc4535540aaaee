use std::collections::BTreeMap;
use std::fmt::Display;

use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::element::Bytes;
use crate::writer::METADATA;
use crate::{Element, Error};

/// The parsed body of a file.
#[derive(Debug)]
pub(crate) struct Entries<'a> {
    metadata: BTreeMap<String, Box<RawValue>>,
    arrays: SafeTensors<'a>,
}

impl<'a> Entries<'a> {
    pub(crate) fn parse(body: &'a [u8]) -> Result<Self, Error> {
        let (_, header) = SafeTensors::read_metadata(body).map_err(Error::malformed)?;
        let json = header.metadata().as_ref().and_then(|all| all.get(METADATA));
        let json = json.ok_or_else(|| Error::malformed("it has no metadata"))?;
        Ok(Self {
            metadata: serde_json::from_str(json).map_err(Error::malformed)?,
            arrays: SafeTensors::deserialize(body).map_err(Error::malformed)?,
        })
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { entries: self, prefix: String::new() }
    }
}

/// Gives what the [`Writer`](crate::Writer)'s method of the same name added. An entry that is
/// missing, of another type or shape, or not finite, is an error that names it.
#[derive(Debug)]
pub struct Reader<'a> {
    entries: &'a Entries<'a>,
    prefix: String,
}

impl Reader<'_> {
    /// The entries under `name.`.
    pub fn scope(&self, name: &str) -> Self {
        Self { entries: self.entries, prefix: format!("{}{name}.", self.prefix) }
    }

    /// Whether there is metadata or an array of this name, which an earlier release may not have saved.
    pub fn has(&self, name: &str) -> bool {
        self.entries.metadata.contains_key(&format!("{}{name}", self.prefix))
            || self.raw(name).is_ok()
    }

    /// The error of an entry that is wrong in this way.
    pub fn fault(&self, name: &str, cause: impl Display) -> Error {
        Error::Malformed(format!("{}{name}: {cause}", self.prefix))
    }

    /// Fails unless an entry fits the others and its range.
    pub fn check(&self, name: &str, fits: bool) -> Result<(), Error> {
        fits.then_some(())
            .ok_or_else(|| self.fault(name, "it is out of its range, or does not fit the rest"))
    }

    /// Metadata. If it is missing, it is taken to be null.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        match self.entries.metadata.get(&format!("{}{name}", self.prefix)) {
            Some(json) => serde_json::from_str(json.get()).map_err(|error| self.fault(name, error)),
            None => serde_json::from_str("null").map_err(|_| self.fault(name, "it is missing")),
        }
    }

    /// The one among the `known` algorithms that the metadata names.
    pub fn choice<T: Copy>(&self, name: &str, known: &[(&str, T)]) -> Result<T, Error> {
        let saved: String = self.value(name)?;
        let found = known.iter().find(|choice| choice.0 == saved);
        found.map(|choice| choice.1).ok_or(Error::NewerAlgorithm(saved))
    }

    /// Fails unless the metadata names this algorithm.
    pub fn expect(&self, name: &str, algorithm: &str) -> Result<(), Error> {
        self.choice(name, &[(algorithm, ())])
    }

    /// A number that may be infinite.
    pub fn number(&self, name: &str) -> Result<f64, Error> {
        match self.raw(name)? {
            (Dtype::F64, shape, bytes) if shape.is_empty() => Ok(f64::decode(bytes)[0]),
            _ => Err(self.fault(name, "it is not one number")),
        }
    }

    /// An array of this shape.
    pub fn array<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, Error> {
        let (dtype, found, bytes) = self.raw(name)?;
        if (dtype, &found[..]) != (T::DTYPE, shape) {
            return Err(
                self.fault(name, format!("it is {dtype} {found:?}, not {} {shape:?}", T::DTYPE))
            );
        }
        let values = T::decode(bytes);
        let is_finite = values.iter().all(|&value| Bytes::is_finite(value));
        is_finite.then_some(values).ok_or_else(|| self.fault(name, "a value is not finite"))
    }

    /// The shape of an array.
    pub fn shape<const RANK: usize>(&self, name: &str) -> Result<[usize; RANK], Error> {
        self.raw(name)?
            .1
            .try_into()
            .map_err(|_| self.fault(name, format!("its rank is not {RANK}")))
    }

    /// Whole numbers.
    pub fn indices(&self, name: &str) -> Result<Vec<usize>, Error> {
        fn widened<T: Bytes + Into<u64>>(bytes: &[u8]) -> Vec<usize> {
            T::decode(bytes)
                .into_iter()
                .map(|value| value.into().try_into().unwrap_or(usize::MAX))
                .collect()
        }
        match self.raw(name)? {
            (Dtype::U8, _, bytes) => Ok(widened::<u8>(bytes)),
            (Dtype::U16, _, bytes) => Ok(widened::<u16>(bytes)),
            (Dtype::U32, _, bytes) => Ok(widened::<u32>(bytes)),
            (Dtype::U64, _, bytes) => Ok(widened::<u64>(bytes)),
            _ => Err(self.fault(name, "it does not hold whole numbers")),
        }
    }

    /// `items` cut into groups of the lengths that the array `name` gives.
    pub fn groups<T>(&self, name: &str, items: Vec<T>) -> Result<Vec<Vec<T>>, Error> {
        let lengths = self.indices(name)?;
        let total = lengths.iter().try_fold(0_usize, |total, &length| total.checked_add(length));
        self.check(name, total == Some(items.len()))?;
        let mut items = items.into_iter();
        Ok(lengths.into_iter().map(|length| items.by_ref().take(length).collect()).collect())
    }

    /// Lists of any lengths.
    pub fn lists<T: Element>(&self, name: &str) -> Result<Vec<Vec<T>>, Error> {
        let scope = self.scope(name);
        scope.groups("lengths", scope.array("values", &scope.shape::<1>("values")?)?)
    }

    /// Sparse rows.
    pub fn sparse<T: Element>(&self, name: &str) -> Result<Vec<Vec<(u32, T)>>, Error> {
        let scope = self.scope(name);
        let indices = scope.indices("indices")?;
        scope.check("indices", indices.iter().all(|&index| u32::try_from(index).is_ok()))?;
        let values = scope.array("values", &[indices.len()])?;
        scope.groups("lengths", indices.into_iter().map(|index| index as u32).zip(values).collect())
    }

    fn raw(&self, name: &str) -> Result<(Dtype, Vec<usize>, &[u8]), Error> {
        let view = self.entries.arrays.tensor(&format!("{}{name}", self.prefix));
        let view = view.map_err(|_| self.fault(name, "it is missing"))?;
        Ok((view.dtype(), view.shape().to_vec(), view.data()))
    }
}
