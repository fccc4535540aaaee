use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use ebl_scene::Knowledge;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::Palette;
use super::palette::{Values, colour};
use crate::names::{composed, did_you_mean};
use crate::text::read_text;
use crate::{Error, limits};

type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    labels: BTreeMap<Name, Value>,
    scenes: Spanned<BTreeMap<Name, Vec<Name>>>,
}

/// A knowledge file: each label's value in masks, and the labels that each scene allows.
#[derive(Debug, Clone)]
pub struct KnowledgeFile {
    path: PathBuf,
    knowledge: Knowledge,
    palette: Palette,
    /// Each scene's line.
    lines: Vec<usize>,
    heading_line: usize,
}

impl KnowledgeFile {
    /// Reads TOML with the tables `[labels]` and `[scenes]`. Both are put in name order.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path, limits::DOCUMENT_BYTES)?;
        let source =
            Source { path, line_ends: text.match_indices('\n').map(|end| end.0).collect() };
        let document: Document = toml::from_str(&text).map_err(|error| {
            let hint = "the form is [labels] with lines like sky = \"#87ceeb\" or sky = 3, \
                        then [scenes] with lines like \"sea shore\" = [\"sky\", \"water\"]";
            source
                .fault(error.span().unwrap_or(0..0), error.message().trim())
                .with_hint(hint.to_owned())
        })?;
        let heading_line = source.line(document.scenes.span());
        let labels = source.named("label", document.labels)?;
        let scenes = source.named("scene", document.scenes.into_inner())?;
        let palette = source.palette(&labels)?;
        let mut lists = Vec::new();
        for (scene, (span, allowed)) in &scenes {
            if allowed.is_empty() {
                let hint = "list the labels that may appear in it".to_owned();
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
            .map_err(|error| Error::invalid(path, error).at_line(heading_line))?;
        let lines = scenes.into_values().map(|(span, _)| source.line(span)).collect();
        Ok(Self { path: path.to_owned(), knowledge, palette, lines, heading_line })
    }

    /// Every scene and label in the file.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// The labels' values in masks.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The knowledge of just these scenes, each of which the file must list.
    pub fn for_scenes<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Knowledge, Error> {
        let (scenes, labels) = (self.knowledge.scenes(), self.knowledge.labels());
        let find = |name: &str| scenes.binary_search_by(|scene| scene.as_str().cmp(name));
        let mut wanted = BTreeMap::new();
        for name in names {
            let scene = find(name).map_err(|_| {
                let nearest = did_you_mean(name, scenes.iter().map(String::as_str));
                let named = |hint: &String| {
                    scenes.iter().position(|scene| hint.contains(&format!("{scene:?}")))
                };
                let line = nearest
                    .as_ref()
                    .and_then(named)
                    .map_or(self.heading_line, |scene| self.lines[scene]);
                Error::invalid(
                    &self.path,
                    format!("the data has the scene {name:?}, which is not under [scenes]"),
                )
                .at_line(line)
                .with_hint(nearest.unwrap_or(format!("add a line like {name:?} = [\"label\", …]")))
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

struct Source<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

impl Source<'_> {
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
                    "which is neither a colour like \"#87ceeb\" nor an index from 0 to 65535"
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
        Ok(Palette(match in_colour {
            true => Values::Colours(codes.map(colour).collect()),
            false => Values::Indices(codes.map(|code| code as u16).collect()),
        }))
    }
}

fn code(value: &Value) -> Option<u32> {
    let Some(text) = value.as_str() else {
        return u16::try_from(value.as_integer()?).ok().map(u32::from);
    };
    let digits = text.trim().strip_prefix('#')?;
    let sound = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| sound)
}
