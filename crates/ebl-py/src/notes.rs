//! What only Python knows of a model, such as the type of its labels, kept in the model's file.

use std::path::Path;

use ebl::model::{Error, Persist, Reader, Writer};
use pyo3::prelude::*;

use crate::work::quickly;

struct Noted<M>(M, Option<String>);

impl<M: Persist> Persist for Noted<M> {
    const KIND: &'static str = M::KIND;

    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
        self.1.iter().for_each(|notes| writer.value("python", notes));
    }

    fn read(reader: &Reader) -> Result<Self, Error> {
        Ok(Self(M::read(reader)?, reader.value("python")?))
    }

    fn write_samples(&self, writer: &mut Writer) {
        self.0.write_samples(writer);
    }

    fn read_samples(&mut self, reader: &Reader) -> Result<(), Error> {
        self.0.read_samples(reader)
    }
}

pub(crate) fn save<M: Persist + Clone>(
    path: &Path,
    model: &M,
    notes: Option<String>,
) -> PyResult<()> {
    quickly(|| Ok(ebl::io::save_model(path, &Noted(model.clone(), notes))?))
}

pub(crate) fn load<M: Persist>(path: &Path) -> PyResult<(M, Option<String>)> {
    quickly(|| Ok(ebl::io::load_model(path).map(|Noted(model, notes)| (model, notes))?))
}
