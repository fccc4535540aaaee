use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use ebl_annotations::{Legend, parse_colour};
use ebl_files::limits;
use ebl_files::names::{composed, did_you_mean};
use ebl_files::text::read_text;
use ebl_scene::Knowledge;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::annotations::is_void;
use crate::palette::{Values, colour};
use crate::{Error, Palette};

type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    labels: BTreeMap<Name, Value>,
    scenes: Option<Spanned<BTreeMap<Name, Vec<Name>>>>,
}

/// The short form of a file with one scene: the labels, numbered from 0.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    labels: Vec<Name>,
    scenes: Option<Spanned<BTreeMap<Name, Vec<Name>>>>,
}

/// The name of the one scene of a file that lists none.
const ANY: &str = "any";

/// A knowledge file: each label's value in masks, and the labels that each scene allows.
#[derive(Debug, Clone)]
pub struct KnowledgeFile {
    path: PathBuf,
    knowledge: Knowledge,
    palette: Palette,
    /// Each scene's line.
    lines: Vec<usize>,
    /// The line of `[scenes]`. Without it, any scene allows every label.
    heading_line: Option<usize>,
}

impl KnowledgeFile {
    /// Reads TOML with the tables `[labels]` and, if there are several scenes, `[scenes]`. Both are put in name order.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path, limits::DOCUMENT_BYTES)?;
        let source =
            TomlText { path, line_ends: text.match_indices('\n').map(|end| end.0).collect() };
        let numbered = |List { labels, scenes }| Document {
            labels: labels.into_iter().zip((0..).map(Value::Integer)).collect(),
            scenes,
        };
        let document = toml::from_str(&text)
            .map(numbered)
            .or_else(|_| toml::from_str(&text))
            .map_err(|error| {
                let hint = "the form is [labels] with lines like sky = \"#87ceeb\" or sky = 3, \
                        then [scenes] with lines like \"sea shore\" = [\"sky\", \"water\"]";
                source.fault(error.span().unwrap_or(0..0), error.message().trim()).with_hint(hint)
            })?;
        let heading_line = document.scenes.as_ref().map(|scenes| source.line(scenes.span()));
        let labels = source.named("label", document.labels)?;
        let scenes =
            source.named("scene", document.scenes.map(Spanned::into_inner).unwrap_or_default())?;
        let palette = source.palette(&labels)?;
        if heading_line.is_none() {
            return Self::without_scenes(path, labels.into_keys().collect(), palette);
        }
        let mut lists = Vec::new();
        for (scene, (span, allowed)) in &scenes {
            if allowed.is_empty() {
                let hint = "list the labels that may appear in it";
                return Err(source
                    .fault(span.clone(), format!("scene {scene:?} allows no label"))
                    .with_hint(hint));
            }
            if let Some(unknown) = allowed.iter().find(|label| !labels.contains_key(&tidy(label))) {
                let label = tidy(unknown);
                let message =
                    format!("scene {scene:?} allows {label:?}, which is not under [labels]");
                let hint = did_you_mean(&label, labels.keys().map(String::as_str));
                return Err(source.fault(unknown.span(), message).with_hint(hint));
            }
            lists.push((scene, allowed.iter().map(tidy)));
        }
        let knowledge = Knowledge::with_labels(labels.keys(), lists)
            .map_err(|error| Error::invalid(path, error).at_line(heading_line.unwrap_or(1)))?;
        let lines = scenes.into_values().map(|(span, _)| source.line(span)).collect();
        Ok(Self { path: path.to_owned(), knowledge, palette, lines, heading_line })
    }

    /// Knowledge from memory, whose labels have their places as indices. Without `scenes`, any scene allows every label.
    pub fn new(
        labels: Vec<String>,
        scenes: Option<Vec<(String, Vec<String>)>>,
    ) -> Result<Self, Error> {
        let (path, palette) =
            (Path::new(""), Palette::numbering(&labels[..labels.len().min(limits::SCENE_NAMES)]));
        if labels.len() > limits::SCENE_NAMES {
            return Err(Error::too_large(
                path,
                format!("a list of {} labels", labels.len()),
                limits::SCENE_NAMES,
            ));
        }
        let Some(mut scenes) = scenes else { return Self::without_scenes(path, labels, palette) };
        scenes.sort();
        let lines = vec![1; scenes.len()];
        let knowledge = Knowledge::with_labels(labels, scenes).map_err(Error::misuse)?;
        Ok(Self { path: path.to_owned(), knowledge, palette, lines, heading_line: Some(1) })
    }

    fn without_scenes(path: &Path, labels: Vec<String>, palette: Palette) -> Result<Self, Error> {
        let knowledge = Knowledge::with_labels(&labels, [(ANY, &labels)]).map_err(|error| {
            if labels.is_empty() {
                Error::invalid(path, "there is no label")
            } else {
                Error::invalid(path, error)
            }
        })?;
        Ok(Self {
            path: path.to_owned(),
            knowledge,
            palette,
            lines: Vec::new(),
            heading_line: None,
        })
    }

    /// In place of a file, the labels that annotations and tags name.
    pub(crate) fn of_legend(path: &Path, mut legend: Legend) -> Result<Self, Error> {
        // `Road` and `road` are one label.
        let mut seen = std::collections::HashSet::new();
        legend.retain(|name, _| !is_void(name) && seen.insert(ebl_files::names::folded(name)));
        if legend.is_empty() {
            return Err(Error::misuse(
                "nothing names the labels: give knowledge, tags, or outlines or a label map as the masks").with_settings(&["knowledge", "tags", "masks"]));
        }
        if legend.len() > limits::SCENE_NAMES {
            return Err(Error::too_large(
                path,
                format!("a list of {} labels", legend.len()),
                limits::SCENE_NAMES,
            ));
        }
        let palette = Palette::coloured(
            (0..).zip(&legend).map(|(index, (name, colour))| (name.as_str(), index, *colour)),
        );
        Self::without_scenes(path, legend.into_keys().collect(), palette)
    }

    /// An error at the line of a scene.
    pub(crate) fn fault_of(&self, scene: &str, cause: String) -> Error {
        let line = self.knowledge.scene(scene).and_then(|scene| self.lines.get(scene));
        line.copied().into_iter().fold(Error::invalid(&self.path, cause), Error::at_line)
    }

    pub(crate) fn lists_scenes(&self) -> bool {
        self.heading_line.is_some()
    }

    /// Every scene and label in the file. Without `[scenes]`, that is one scene with every label.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// The labels' values in masks.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The knowledge of just these scenes, each of which the file must list if it lists any.
    pub fn for_scenes<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Knowledge, Error> {
        let (scenes, labels) = (self.knowledge.scenes(), self.knowledge.labels());
        let find = |name: &str| {
            if self.lists_scenes() {
                scenes.binary_search_by(|scene| scene.as_str().cmp(name))
            } else {
                Ok(0)
            }
        };
        let mut wanted = BTreeMap::new();
        for name in names {
            let scene = find(name).map_err(|_| {
                let nearest = did_you_mean(name, scenes.iter().map(String::as_str));
                let line = scenes
                    .iter()
                    .position(|scene| nearest.contains(&format!("{scene:?}")))
                    .map_or(self.heading_line.unwrap_or(1), |scene| self.lines[scene]);
                Error::invalid(
                    &self.path,
                    format!("the data has the scene {name:?}, which is not under [scenes]"),
                )
                .at_line(line)
                .with_hint(if nearest.is_empty() {
                    format!("add a line like {name:?} = [\"label\", …]")
                } else {
                    nearest
                })
            })?;
            wanted.insert(name, self.knowledge.allowed(scene).iter().map(|&label| &labels[label]));
        }
        Knowledge::with_labels(labels, wanted).map_err(|error| Error::invalid(&self.path, error))
    }
}

fn tidy(name: &Name) -> String {
    composed(name.get_ref().trim())
}

/// Entries by their names, each with its place in the text.
type Named<T> = BTreeMap<String, (Range<usize>, T)>;

struct TomlText<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

impl TomlText<'_> {
    fn line(&self, span: Range<usize>) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    fn fault(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        Error::invalid(self.path, message).at_line(self.line(span))
    }

    fn named<T>(&self, kind: &str, table: BTreeMap<Name, T>) -> Result<Named<T>, Error> {
        if table.len() > limits::SCENE_NAMES {
            return Err(Error::too_large(
                self.path,
                format!("a list of {} {kind}s", table.len()),
                limits::SCENE_NAMES,
            ));
        }
        let mut named = Named::new();
        for (name, value) in table {
            if named.insert(tidy(&name), (name.span(), value)).is_some() {
                return Err(
                    self.fault(name.span(), format!("the {kind} {:?} is given twice", tidy(&name)))
                );
            }
        }
        Ok(named)
    }

    fn palette(&self, labels: &Named<Value>) -> Result<Palette, Error> {
        let mut in_file_order: Vec<_> = labels.iter().collect();
        in_file_order.sort_by_key(|(_, (span, _))| span.start);
        let mut owners = HashMap::new();
        let in_colour = in_file_order.first().is_some_and(|(_, (_, value))| value.is_str());
        for (name, (span, value)) in in_file_order {
            let fault = |rest: String| {
                self.fault(span.clone(), format!("label {name:?} has the value {value}, {rest}"))
            };
            let code = code(value).ok_or_else(|| {
                fault(
                    "which is neither a colour like \"#87ceeb\", an index from 0 to 65535, nor both like { index = 3, colour = \"#87ceeb\" }"
                        .into(),
                )
            })?;
            if value.is_str() != in_colour {
                return Err(fault("but the labels must be all colours or all indices".into()));
            }
            if let Some(owner) = owners.insert(code, name) {
                return Err(fault(format!("which {owner:?} has too")));
            }
        }
        let codes = labels.values().filter_map(|(_, value)| code(value));
        if in_colour {
            return Ok(Palette(Values::Colours(codes.map(colour).collect())));
        }
        Ok(Palette::coloured(
            labels.iter().zip(codes).map(|((name, (_, value)), index)| {
                (name.as_str(), index as u16, drawn_colour(value))
            }),
        ))
    }
}

fn drawn_colour(value: &Value) -> Option<[u8; 3]> {
    parse_colour(value.get("colour").or(value.get("color"))?.as_str()?)
}

fn code(value: &Value) -> Option<u32> {
    match value {
        Value::String(text) => parse_colour(text).map(crate::palette::code),
        Value::Table(both) if both.len() == 1 + usize::from(drawn_colour(value).is_some()) => {
            both.get("index").filter(|index| index.is_integer()).and_then(code)
        }
        _ => u16::try_from(value.as_integer()?).ok().map(u32::from),
    }
}
