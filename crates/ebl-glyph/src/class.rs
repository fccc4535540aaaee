use crate::{Glyph, Prototype};

/// What is known of one character or symbol.
#[derive(Debug, Clone)]
pub struct Class {
    pub(crate) name: String,
    pub(crate) samples: Vec<Glyph>,
    pub(crate) prototypes: Vec<Prototype>,
}

impl Class {
    /// A class with no samples and no prototypes yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), samples: Vec::new(), prototypes: Vec::new() }
    }

    /// Adds handwritten samples.
    pub fn with_samples(mut self, samples: impl IntoIterator<Item = Glyph>) -> Self {
        self.samples.extend(samples);
        self
    }

    /// Adds a prototype for each way of writing it.
    pub fn with_prototypes(mut self, prototypes: impl IntoIterator<Item = Prototype>) -> Self {
        self.prototypes.extend(prototypes);
        self
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The samples.
    pub fn samples(&self) -> &[Glyph] {
        &self.samples
    }

    /// The prototypes.
    pub fn prototypes(&self) -> &[Prototype] {
        &self.prototypes
    }
}
