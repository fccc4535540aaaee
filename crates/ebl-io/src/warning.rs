use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::names::{kinds, listed, quoted};

/// Something that stops no work, and that a user should hear before trusting the result.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// This glyph's image is blank, and is left out.
    BlankSample(PathBuf),
    /// These classes are learnt from their samples alone.
    NoPrototype(Vec<String>),
    /// These drawings have no samples, and are left out.
    UnusedPrototypes(Vec<String>),
    /// The files of each pair hold one image, and are in different classes or scenes.
    SharedImages(Vec<[PathBuf; 2]>),
    /// The samples fit their own classes no better than chance.
    Mismatched,
    /// The samples fit their prototypes better with their rows and columns swapped.
    Transposed,
    /// The answers are little better than guesses.
    NearChance,
    /// These files were found in folders, and are not read.
    PassedOver(Vec<PathBuf>),
    /// Only the first page or frame of each of these files is read.
    FirstPageOnly(Vec<PathBuf>),
    /// The file at the first path was not ours to replace, and is now at the second.
    SetAside(PathBuf, PathBuf),
    /// This photo is blank, and gets no answer.
    BlankPhoto(PathBuf),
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
    /// These lines of a table look like rows, and are taken for comments.
    CommentedRows(Vec<usize>),
    /// All rows of a table have the same features.
    ConstantFeatures,
    /// These features vary only in digits that are lost unless they are standardised.
    LostDigits(Vec<String>),
    /// The solver ran out of steps.
    NotConverged,
    /// Belief propagation had not settled on this photo when its sweeps ran out.
    Unsettled(PathBuf),
    /// This image was taken for one glyph, and seems to be a page of so many.
    LooksLikePage(PathBuf, usize),
    /// No glyph was found on this page.
    NoGlyphs(PathBuf),
    /// Most of this page is like none of the model's classes.
    StrangePage(PathBuf),
    /// A line of this page is left out of the class folders, for this reason.
    LineLeftOut(PathBuf, usize, String),
    /// The data's folder has no folders, so each of its images is taken for one of so many classes.
    OneImageEach(usize),
    /// Some unlabelled images are left out, for these reasons.
    Unreadable(Vec<String>),
    /// Annotations have these labels, and the knowledge or the model does not.
    UnknownLabels(Vec<String>),
    /// These masks are not read, since their photos have outlines too.
    MasksBesideOutlines(Vec<PathBuf>),
    /// These masks are a model's own answers.
    UncorrectedMasks(Vec<PathBuf>),
    /// Tags or outlines name these photos, which are not in the data.
    UnknownPhotos(Vec<String>),
    /// Some photos have these tags, which their scenes do not allow.
    ForbiddenTags(Vec<String>),
    /// No mask shows these labels, and nothing else tells them from the others.
    Untaught(Vec<String>),
    /// The values of these text columns nearly all differ, so the columns are left out.
    IdentifierColumns(Vec<String>),
    /// These columns merely number the rows, and are learnt all the same.
    CountingColumns(Vec<String>),
    /// The label's column is unlike one, and this `--target` is more like one.
    OtherTarget(String, String),
    /// This feature spreads so many times as widely as most.
    UnevenScales(String, u64),
    /// Each of these cells has a value that training never saw.
    UnseenValues(Vec<String>),
    /// A file's indices run between the first two, and the model's between the others.
    OtherIndices([u64; 2], [u64; 2]),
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
                "no prototype for {}: learning from samples alone\n  a drawing of each class's strokes, or a font \
                 (--prototypes), gives fewer errors from a few samples; one of the samples in its place does not",
                listed(classes)
            ),
            Self::UnusedPrototypes(classes) => format!(
                "these drawings have no samples, and are left out: {}\n  to learn them too, name all the classes in --classes",
                listed(classes)
            ),
            Self::SharedImages(pairs) => format!(
                "the same image is in two classes: {}",
                listed(pairs.iter().map(|[first, second]| format!("{} and {}", first.display(), second.display())))
            ),
            Self::Mismatched => "the samples fit their own classes no better than chance\n  \
                check that the labels and the drawings go with them; EMNIST's files need --transpose".to_owned(),
            Self::Transposed => "the samples fit their own classes little better than chance, and far better with their rows and columns swapped\n  \
                EMNIST's files are stored so: give --transpose, or leave it out if you gave it".to_owned(),
            Self::NearChance => "the answers are little better than chance\n  \
                check that the labels go with the images, and that these are upright; EMNIST's files need --transpose".to_owned(),
            Self::PassedOver(files) => format!(
                "{} of the files in folders {} passed over ({}), such as {}",
                files.len(),
                if files.len() == 1 { "is" } else { "are" },
                kinds(files),
                paths(&files[..files.len().min(1)])
            ),
            Self::FirstPageOnly(files) => format!("only the first page or frame is read of {}", paths(files)),
            Self::SetAside(path, aside) => format!("{} may be your own work, and is kept as {}", path.display(), aside.display()),
            Self::BlankPhoto(path) => format!("{} is blank, and gets no scene and no labels", path.display()),
            Self::Unsettled(path) => format!("the labels of {} did not settle, so a few regions are in doubt", path.display()),
            Self::LooksLikePage(path, glyphs) => format!("{} looks like a page of {glyphs} glyphs, and gets one label\n  `ebl glyph read` reads a page", path.display()),
            Self::OneImageEach(classes) => format!(
                "the folder has no class folders, so each image is a class named after its file: {classes} classes\n  \
                 images without labels go after --unlabelled"
            ),
            Self::Unreadable(causes) => format!(
                "{} of the unlabelled images cannot be read, such as {}", causes.len(), causes.first().map_or("", String::as_str)
            ),
            Self::UnknownLabels(labels) => format!("these labels of the annotations are not known, so their pixels count as unlabelled: {}", quoted(labels)),
            Self::MasksBesideOutlines(masks) => format!("these masks are passed over, since their photos have outlines too: {}\n  to use the masks, move the outlines away", paths(masks)),
            Self::UncorrectedMasks(masks) => format!("these masks are a model's own answers, uncorrected, and are taken for the truth: {}", paths(masks)),
            Self::UnknownPhotos(photos) => format!("the tags or outlines of photos that are not in the data are passed over: {}", listed(photos)),
            Self::ForbiddenTags(labels) => format!("these tags are passed over where a photo's scene does not allow them: {}", quoted(labels)),
            Self::Untaught(labels) => format!("no mask shows these labels, so they cannot be learnt: {}\n  one scribble on each is enough to start", quoted(labels)),
            Self::IdentifierColumns(columns) => format!("these columns are left out, since nearly all their values differ: {}\n  --categorical keeps one", listed(columns)),
            Self::CountingColumns(columns) => format!("these columns only number the rows: {}\n  --ignore leaves them out", listed(columns)),
            Self::OtherTarget(label, other) => {
                let other = if other.contains(' ') { format!("{other:?}") } else { other.clone() };
                format!("the label is taken from {label}, which looks like a measurement or a name; did you mean --target {other}?")
            }
            Self::UnevenScales(feature, times) => format!("the scales differ widely: {feature} spreads {times} times as far as most features, and drowns them; give --standardise"),
            Self::UnseenValues(cells) => format!(
                "{} of the cells have a value that training never saw, and set no feature: {}", cells.len(), listed(std::collections::BTreeSet::from_iter(cells))
            ),
            Self::OtherIndices([from, to], [first, last]) => format!(
                "the file's indices run from {from} to {to}, and the model's from {first} to {last}\n  all files of one model must count alike, from 0 or from 1"
            ),
            Self::NoGlyphs(path) => format!("no glyph was found in {}", path.display()),
            Self::StrangePage(path) => format!(
                "most of {} is like none of the model's classes\n  check that it is upright, and that its glyphs stand apart; a form needs --grid",
                path.display()
            ),
            Self::LineLeftOut(path, line, cause) => format!("line {line} of {} is left out: {cause}", path.display()),
            Self::CommentedRows(lines) => format!(
                "these lines look like rows, and are skipped as comments: {}\n  in CSV, put quotes round a cell that starts with \"# \"",
                listed(lines)
            ),
            Self::ConstantFeatures => "every feature is constant, so nothing tells the classes apart".to_owned(),
            Self::LostDigits(features) => format!("these features vary only beyond their fifth digit, and need --standardise: {}", listed(features)),
            Self::UnknownClasses(classes) => format!("skipping classes that the model does not know: {}", listed(classes)),
            Self::UnknownScenes(scenes) => format!("skipping scenes that the model does not know: {}", listed(scenes)),
            Self::BlankPhotos(photos) => format!("these photos are blank: {}", paths(photos)),
            Self::NotCached(cause) => format!("features were not cached; give --cache DIR or --no-cache\n  {cause}"),
            Self::ForbiddenLabels(cases) => format!(
                "regions with a label that their scene does not allow count as unlabelled: {}",
                listed(cases.iter().map(|(label, scene, regions)| format!("{label:?} in {scene:?} ({regions})")))
            ),
            Self::LearntFromTags(labels) => {
                format!("no mask shows these labels, so they are learnt from the tags alone: {}", quoted(labels))
            }
            Self::NotLearnt(labels) => {
                format!("no mask shows these labels, so they cannot be learnt by this method: {}", quoted(labels))
            }
            Self::TwinLabels(labels) => format!(
                "{} are allowed in exactly the same photos, so tags cannot tell them apart; one scribble on {} settles it",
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
