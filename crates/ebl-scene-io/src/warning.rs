use std::path::PathBuf;

use ebl_files::Advice;
use ebl_files::names::{listed, paths, quoted};

/// Something that stops no work, and that a user should hear before trusting the result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Warning {
    #[error(transparent)]
    Files(#[from] ebl_files::Warning),
    #[error("{} is blank, and gets no scene and no labels", .0.display())]
    BlankPhoto(PathBuf),
    #[error("{} is unlike every photo that the model has seen, and gets no scene and no labels", .0.display())]
    Outlier(PathBuf),
    #[error("{} is your own work, so the new outlines go to {}", .0.display(), .1.display())]
    OtherCocoFile(PathBuf, PathBuf),
    #[error("these photos are blank: {}", paths(.0))]
    BlankPhotos(Vec<PathBuf>),
    #[error("the model does not know these scenes, so a photo that gets another counts as wrong: {}", listed(.0))]
    UnknownScenes(Vec<String>),
    #[error("features were not cached: {0}\n  give the cache another folder, or turn it off")]
    NotCached(String),
    #[error("stray regions with a label that their scene does not allow count as unlabelled: {}", listed(.0.iter().map(|(label, scene, regions)| format!("{label:?} in {scene:?} ({regions})"))))]
    ForbiddenLabels(Vec<(String, String, usize)>),
    #[error("these stray tags are passed over where a photo's scene does not allow them: {}", quoted(.0))]
    ForbiddenTags(Vec<String>),
    #[error("no mask shows these labels, so they are learnt from the tags alone: {}", quoted(.0))]
    LearntFromTags(Vec<String>),
    #[error("no mask shows these labels, so they cannot be learnt by this method: {}", quoted(.0))]
    NotLearnt(Vec<String>),
    #[error("no mask shows these labels, so they cannot be learnt: {}\n  one scribble on each is enough to start", quoted(.0))]
    Untaught(Vec<String>),
    #[error("{} are allowed in exactly the same photos, so tags cannot tell them apart; one scribble on {} settles it", quoted(.0), if .0.len() == 2 { "either" } else { "each" })]
    TwinLabels(Vec<String>),
    #[error("too few captions mention these labels for any scene to allow them: {}", listed(.0))]
    Unmentioned(Vec<String>),
    #[error("the labels of {} did not settle, so a few regions are in doubt", .0.display())]
    Unsettled(PathBuf),
    #[error("these labels of the annotations are not known, so their pixels count as unlabelled: {}", quoted(.0))]
    UnknownLabels(Vec<String>),
    #[error("these masks are passed over, since their photos have outlines too: {}\n  to use the masks, move the outlines away", paths(.0))]
    MasksBesideOutlines(Vec<PathBuf>),
    #[error("these masks are a model's own answers, uncorrected, and are left out: {}", paths(.0))]
    UncorrectedMasks(Vec<PathBuf>),
    #[error("the tags, masks or outlines of photos that are not in the data are passed over: {}\n  each is found by the stem of its photo's name", listed(.0))]
    UnknownPhotos(Vec<String>),
}

impl Advice for Warning {
    fn settings(&self) -> &'static [&'static str] {
        match self {
            Self::NotCached(_) => &["cache", "no_cache"],
            _ => &[],
        }
    }
}
