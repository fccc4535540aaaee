use std::collections::{BTreeMap, HashMap};

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::Element;

/// The one key of safetensors' metadata, which would write several in no fixed order.
pub(crate) const METADATA: &str = "ebl";

/// Gathers a model's named metadata and named arrays.
#[derive(Debug, Default)]
pub struct Writer {
    prefix: String,
    metadata: BTreeMap<String, Box<RawValue>>,
    arrays: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
    failure: Option<String>,
}

impl Writer {
    /// Puts `name.` before every name that `write` adds.
    pub fn scope(&mut self, name: &str, write: impl FnOnce(&mut Self)) {
        let length = self.prefix.len();
        self.prefix += &format!("{name}.");
        write(self);
        self.prefix.truncate(length);
    }

    /// Adds metadata, as JSON. Its numbers must be finite.
    pub fn value(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        match to_raw_value(value) {
            Ok(json) => drop(self.metadata.insert(format!("{}{name}", self.prefix), json)),
            Err(error) => self.fail(error),
        }
    }

    /// Makes the whole model fail to be written, for this reason.
    pub fn fail(&mut self, cause: impl std::fmt::Display) {
        self.failure.get_or_insert_with(|| cause.to_string());
    }

    /// Adds a number that may be infinite, as an array of no dimensions.
    pub fn number(&mut self, name: &str, value: f64) {
        self.array(name, &[], &[value]);
    }

    /// Adds an array, whose last index changes fastest.
    pub fn array<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        let mut bytes = Vec::with_capacity(size_of_val(values));
        T::encode(values, &mut bytes);
        self.put::<T>(name, shape, bytes);
    }

    /// Adds whole numbers, as an array of the narrowest type that holds them.
    pub fn indices(&mut self, name: &str, values: impl Iterator<Item = usize> + Clone) {
        let count = [values.clone().count()];
        match values.clone().max().unwrap_or(0) as u64 {
            ..0x100 => self.array(name, &count, &Vec::from_iter(values.map(|value| value as u8))),
            0x100..0x1_0000 => {
                self.array(name, &count, &Vec::from_iter(values.map(|value| value as u16)))
            }
            0x1_0000..0x1_0000_0000 => {
                self.array(name, &count, &Vec::from_iter(values.map(|value| value as u32)))
            }
            _ => self.array(name, &count, &Vec::from_iter(values.map(|value| value as u64))),
        }
    }

    /// Adds lists of any lengths, as the arrays `name.values` and `name.lengths`.
    pub fn lists<T: Element>(&mut self, name: &str, lists: impl IntoIterator<Item: AsRef<[T]>>) {
        let (mut bytes, mut lengths) = (Vec::new(), Vec::new());
        for list in lists {
            T::encode(list.as_ref(), &mut bytes);
            lengths.push(list.as_ref().len());
        }
        self.put::<T>(&format!("{name}.values"), &[lengths.iter().sum()], bytes);
        self.indices(&format!("{name}.lengths"), lengths.into_iter());
    }

    /// Adds sparse rows, as [`lists`](Self::lists) of their values and the array `name.indices`.
    pub fn sparse<'a, T: Element + 'a>(
        &mut self,
        name: &str,
        rows: impl Iterator<Item = &'a [(u32, T)]> + Clone,
    ) {
        self.indices(
            &format!("{name}.indices"),
            rows.clone().flatten().map(|entry| entry.0 as usize),
        );
        self.lists(name, rows.map(|row| Vec::from_iter(row.iter().map(|entry| entry.1))));
    }

    fn put<T: Element>(&mut self, name: &str, shape: &[usize], bytes: Vec<u8>) {
        self.arrays.insert(format!("{}{name}", self.prefix), (T::DTYPE, shape.to_vec(), bytes));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.arrays.is_empty()
    }

    /// The body of a file.
    pub(crate) fn finish(self) -> Result<Vec<u8>, String> {
        self.failure.map_or(Ok(()), Err)?;
        let json = serde_json::to_string(&self.metadata).map_err(|error| error.to_string())?;
        let views = self.arrays.iter().map(|(name, (dtype, shape, bytes))| {
            TensorView::new(*dtype, shape.clone(), bytes).map(|view| (name, view))
        });
        let metadata = HashMap::from([(METADATA.to_owned(), json)]);
        views
            .collect::<Result<Vec<_>, _>>()
            .and_then(|views| safetensors::serialize(views, Some(metadata)))
            .map_err(|error| error.to_string())
    }
}
