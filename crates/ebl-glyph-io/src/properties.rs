use ebl_files::names::counted;
use ebl_glyph::Recogniser;

/// The name and the value of each of the model's properties, in words that may change between releases.
pub fn properties(recogniser: &Recogniser) -> Vec<(&'static str, String)> {
    vec![
        ("method", recogniser.method().to_string()),
        ("classes", counted(recogniser.classes())),
        ("samples", recogniser.samples().to_string()),
        ("images of samples in this file", recogniser.images_held().to_string()),
        ("prototypes", recogniser.prototypes().iter().map(Vec::len).sum::<usize>().to_string()),
        ("learnt", recogniser.choices()),
    ]
}
