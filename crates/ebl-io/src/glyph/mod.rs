//! The files of the glyph recogniser: samples and prototypes.

mod font;
mod idx;
mod images;
mod prototypes;
mod svg;

pub use images::Images;
pub use prototypes::read_prototypes;

impl crate::Model for ebl_glyph::Recogniser {
    const KIND: &'static str = "glyph";
}

/// A class name as it is compared with the names of files: in composed Unicode form.
pub fn class_name(typed: &str) -> String {
    crate::names::composed(typed)
}
