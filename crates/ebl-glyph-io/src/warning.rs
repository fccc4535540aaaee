use std::path::PathBuf;

use ebl_files::Advice;
use ebl_files::names::listed;

/// Something that stops no work, and that a user should hear before trusting the result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error(transparent)]
    Files(#[from] ebl_files::Warning),
    #[error("{} is blank, and is left out", .0.display())]
    BlankSample(PathBuf),
    #[error("no prototype for {}: learning from samples alone\n  a drawing of each class's strokes, or a font, gives fewer errors from a few samples", listed(.0))]
    NoPrototype(Vec<String>),
    #[error("these drawings have no samples, which this method needs, and are left out: {}", listed(.0))]
    UnusedPrototypes(Vec<String>),
    #[error(
        "the samples fit their own classes no better than chance\n  check that the labels and the drawings go with them; EMNIST's files must be transposed"
    )]
    Mismatched,
    #[error(
        "the answers are little better than chance\n  check that the labels go with the images, and that these are upright; EMNIST's files must be transposed"
    )]
    NearChance,
    #[error("the model does not know these classes, so they are measured as outliers and are no part of the error: {}", listed(.0))]
    UnknownClasses(Vec<String>),
    #[error("the model does not know these classes, so their images count as wrong: {}", listed(.0))]
    WrongClasses(Vec<String>),
    #[error("no glyph was found in {}", .0.display())]
    NoGlyphs(PathBuf),
    #[error("most of {} is like none of the model's classes\n  check that the model is of this script; limit the region; read a form as a grid", .0.display())]
    UnfamiliarPage(PathBuf),
    #[error("small marks beside the glyphs of {} are of no class, and are left out: {}\n  if they are points or dashes, give the model a class for them", .0.display(), .1)]
    MarksLeftOut(PathBuf, usize),
    #[error("lines above or below the table of {} are left out: {}\n  read them as text, or limit the region", .0.display(), .1)]
    OutsideTable(PathBuf, usize),
    #[error("these pages do not show the {} columns of the others: {}\n  check that their cells stand in the right ones", .0, listed(.1))]
    OtherColumns(usize, Vec<String>),
    #[error("line {} of {} is left out: its glyphs were not found on the pages", .1, .0.display())]
    LineLeftOut(PathBuf, usize),
    #[error("the glyphs of {} labels of {} are missing or doubtful, and are left out: {}", .1.len(), .0.display(), listed(.1))]
    Doubtful(PathBuf, Vec<String>),
    #[error("these classes have no sure glyph, so the cuts lack them: {}", listed(.0))]
    NeverSure(Vec<String>),
    #[error(
        "the folder has no class folders, so each image is a class named after its file: {0} classes\n  give images without labels as unlabelled"
    )]
    OneImageEach(usize),
    #[error("{} of the unlabelled images cannot be read, such as {}", .0.len(), listed(.0.first()))]
    Unreadable(Vec<String>),
}

impl Advice for Warning {
    fn settings(&self) -> &'static [&'static str] {
        match self {
            Self::NoPrototype(_) => &["prototypes"],

            Self::Mismatched | Self::NearChance => &["transpose"],
            Self::UnfamiliarPage(_) => &["region", "grid"],
            Self::OneImageEach(_) => &["unlabelled"],
            _ => &[],
        }
    }
}
