use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::names::{listed, quoted};

/// Something that stops no work, and that a user should hear before trusting the result.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// This glyph's image is blank, and is left out.
    BlankSample(PathBuf),
    /// These classes are learnt from their samples alone.
    NoPrototype(Vec<String>),
    /// These classes of the test data are not the model's, and are skipped.
    UnknownClasses(Vec<String>),
    /// These scenes of the test data are not the model's, and are skipped.
    UnknownScenes(Vec<String>),
    /// These training photos are blank.
    BlankPhotos(Vec<PathBuf>),
    /// A backbone's features could not be stored, for this reason.
    NotCached(String),
    /// Masks show a label in a scene that does not allow it: the label, the scene and the regions.
    ForbiddenLabels(Vec<(String, String, usize)>),
    /// No mask shows these labels, which are learnt from the scenes that allow them.
    LearntFromTags(Vec<String>),
    /// No mask shows these labels, and the method cannot learn them.
    NotLearnt(Vec<String>),
    /// No mask shows these labels, and exactly the same scenes allow them.
    TwinLabels(Vec<String>),
    /// Too few captions mention these labels for any scene to allow them.
    Unmentioned(Vec<String>),
    /// Only one row of a table has each of these labels.
    LoneLabels(Vec<String>),
    /// The labels of each group differ only as slips of the keys do, and are different classes.
    AlikeLabels(Vec<Vec<String>>),
    /// The solver ran out of steps.
    NotConverged,
}

impl Warning {
    /// The warning about some things, if there are any.
    pub(crate) fn about<T>(
        things: impl IntoIterator<Item = T>,
        warning: fn(Vec<T>) -> Self,
    ) -> Option<Self> {
        Some(Vec::from_iter(things)).filter(|things| !things.is_empty()).map(warning)
    }
}

fn paths(paths: &[PathBuf]) -> String {
    listed(paths.iter().map(|path| path.display()))
}

fn groups(groups: &[Vec<String>]) -> String {
    listed(
        groups.iter().map(|group| {
            Vec::from_iter(group.iter().map(|name| format!("{name:?}"))).join(" and ")
        }),
    )
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::BlankSample(path) => format!("{} is blank, and is left out", path.display()),
            Self::NoPrototype(classes) => format!(
                "no prototype for {}: learning from samples alone\n  a drawing of each class, or a font (--prototypes), \
                 gives far fewer errors from a few samples, and lets `ebl glyph explain` show the strokes",
                listed(classes)
            ),
            Self::UnknownClasses(classes) => format!("skipping classes that the model does not know: {}", listed(classes)),
            Self::UnknownScenes(scenes) => format!("skipping scenes that the model does not know: {}", listed(scenes)),
            Self::BlankPhotos(photos) => format!("these photos are blank: {}", paths(photos)),
            Self::NotCached(cause) => format!("features were not cached; give --cache DIR or --no-cache\n  {cause}"),
            Self::ForbiddenLabels(cases) => format!(
                "regions with a label that their scene does not allow count as unlabelled: {}",
                listed(cases.iter().map(|(label, scene, regions)| format!("{label:?} in {scene:?} ({regions})")))
            ),
            Self::LearntFromTags(labels) => {
                format!("no mask shows these labels, so they are learnt from the scene tags alone: {}", quoted(labels))
            }
            Self::NotLearnt(labels) => {
                format!("no mask shows these labels, so they cannot be learnt by this method: {}", quoted(labels))
            }
            Self::TwinLabels(labels) => format!(
                "{} are allowed in exactly the same scenes, so tags cannot tell them apart; one scribble on {} settles it",
                quoted(labels),
                if labels.len() == 2 { "either" } else { "each" }
            ),
            Self::Unmentioned(labels) => {
                format!("too few captions mention these labels for any scene to allow them: {}", listed(labels))
            }
            Self::LoneLabels(labels) => {
                format!("only one row has the label {}; if it is a total or a slip, mend the file", quoted(labels))
            }
            Self::AlikeLabels(alike) => format!("these labels look alike, but are learnt as different classes: {}", groups(alike)),
            Self::NotConverged => "the solver did not converge within its steps; try --standardise or a lower --cost".to_owned(),
        })
    }
}
