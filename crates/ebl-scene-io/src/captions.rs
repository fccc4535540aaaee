use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use ebl_files::names::{composed, did_you_mean, folded};
use ebl_files::own_work::write_marked;
use ebl_files::sheet::Sheet;
use ebl_files::text::read_text;
use ebl_files::{about, limits};
use toml_writer::{ToTomlKey, ToTomlValue};

use crate::mentions::Vocabulary;
use crate::palette::{code, distinct_colours, hex};
use crate::{Error, Warning};

#[derive(Debug, Clone, Default)]
struct Tally {
    captions: usize,
    /// For each label that is mentioned, the number of captions that do so.
    mentions: BTreeMap<usize, usize>,
}

/// Knowledge drawn from captions: a scene allows the labels that its captions mention.
#[derive(Debug, Clone)]
pub struct CaptionKnowledge {
    labels: Vec<String>,
    scenes: BTreeMap<String, Tally>,
    min_share: f64,
}

impl CaptionKnowledge {
    /// Reads CSV with the columns `scene` and `caption`. Each label comes with its synonyms, and is
    /// allowed in a scene if at least `min_share` of the scene's captions mention it.
    pub fn read(
        path: &Path,
        labels: &[(String, Vec<String>)],
        min_share: f64,
    ) -> Result<Self, Error> {
        if labels.len() > limits::SCENE_NAMES {
            return Err(Error::too_large(
                path,
                format!("a list of {} labels", labels.len()),
                limits::SCENE_NAMES,
            ));
        }
        let mut vocabulary = Vocabulary::default();
        for (label, (name, synonyms)) in labels.iter().enumerate() {
            for phrase in synonyms.iter().chain([name]) {
                if let Some(other) = vocabulary.add(phrase, label) {
                    let message = format!(
                        "{phrase:?} in a caption could mean {:?} or {name:?}",
                        labels[other].0
                    );
                    return Err(Error::invalid(path, message).with_hint("leave one of them out"));
                }
            }
        }
        let scenes = tally(path, &vocabulary)?;
        let labels = labels.iter().map(|(name, _)| composed(name.trim())).collect();
        let knowledge = Self { labels, scenes, min_share };
        if let Some((scene, _)) =
            knowledge.scenes.iter().find(|(_, tally)| knowledge.allowed(tally).next().is_none())
        {
            let hint = "add labels or synonyms that its captions use, or ask for a lower share";
            let message = format!("too few captions of scene {scene:?} mention any label");
            return Err(Error::invalid(path, message)
                .with_hint(hint)
                .with_settings(&["min_share"]));
        }
        Ok(knowledge)
    }

    fn allowed<'a>(&self, tally: &'a Tally) -> impl Iterator<Item = usize> + use<'a> {
        let min_share = self.min_share;
        let enough = move |count: usize| count as f64 / tally.captions as f64 >= min_share;
        tally.mentions.iter().filter(move |(_, count)| enough(**count)).map(|(&label, _)| label)
    }

    /// The labels that no scene allows.
    fn unused_labels(&self) -> Vec<&str> {
        let mut used = vec![false; self.labels.len()];
        self.scenes
            .values()
            .flat_map(|tally| self.allowed(tally))
            .for_each(|label| used[label] = true);
        self.labels
            .iter()
            .zip(used)
            .filter(|(_, used)| !used)
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// What a user should hear about this knowledge.
    pub fn warnings(&self) -> Vec<Warning> {
        Vec::from_iter(about(
            self.unused_labels().into_iter().map(str::to_owned),
            Warning::Unmentioned,
        ))
    }

    /// Writes the knowledge file. It replaces none that was edited, and no file of another kind.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let refused = || {
            Error::invalid(
                path,
                "writing the knowledge would replace this file, which is your own work",
            )
        };
        match write_marked(path, self.to_toml().as_bytes())? {
            Some(_) => Err(refused().with_hint("give the output another name")),
            None => Ok(()),
        }
    }

    /// A knowledge file, with a colour for each label and the counts as comments.
    pub fn to_toml(&self) -> String {
        let mut text = "[labels]\n".to_owned();
        for (label, colour) in self.labels.iter().zip(distinct_colours(self.labels.len())) {
            text += &format!("{} = \"{}\"\n", label.to_toml_key(), hex(code(colour)));
        }
        text += "\n[scenes]\n";
        for (scene, tally) in &self.scenes {
            let count = |(&label, count): (&usize, _)| {
                format!("{} {count}", self.labels[label].to_toml_key())
            };
            let counts: Vec<_> = tally.mentions.iter().map(count).collect();
            let allowed: Vec<_> =
                self.allowed(tally).map(|label| self.labels[label].to_toml_value()).collect();
            text += &format!("# of {} captions: {}\n", tally.captions, counts.join(", "));
            text += &format!("{} = [{}]\n", scene.to_toml_key(), allowed.join(", "));
        }
        text
    }
}

fn tally(path: &Path, vocabulary: &Vocabulary) -> Result<BTreeMap<String, Tally>, Error> {
    let text = read_text(path, limits::DATA_BYTES)?;
    let sheet = Sheet::new(path, &text);
    let mut rows = sheet.rows();
    let header = rows.next().ok_or_else(|| Error::invalid(path, "the file holds no table"))??;
    let column = |name: &str| {
        header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let hint = did_you_mean(name, &header.cells);
            Error::invalid(path, format!("the header has no column {name:?}"))
                .at_line(header.line)
                .with_hint(hint)
        })
    };
    let (scene, caption) = (column("scene")?, column("caption")?);
    let (mut scenes, mut spellings) = (BTreeMap::<String, Tally>::new(), HashMap::new());
    for row in rows {
        let row = row?;
        let fault = |message: &str| Err(Error::invalid(path, message).at_line(row.line));
        if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
            return fault(
                "the row has more cells than the header: put quotes round a caption with a separator in it",
            );
        }
        let [scene, caption] =
            [scene, caption].map(|column| row.cells.get(column).unwrap_or_default());
        if scene.is_empty() {
            return fault("the row has no scene");
        }
        if row.cells == header.cells || caption.is_empty() {
            continue;
        }
        let scene = composed(scene);
        let first = spellings.entry(folded(&scene)).or_insert_with(|| scene.clone());
        if *first != scene {
            return fault(&format!("the scene {scene:?} is {first:?} above: spell it one way"));
        }
        let tally = scenes.entry(scene).or_default();
        tally.captions += 1;
        vocabulary
            .mentions(caption)
            .into_iter()
            .for_each(|label| *tally.mentions.entry(label).or_default() += 1);
    }
    match scenes.len() {
        0 => Err(Error::invalid(path, "the table holds no captions")),
        1..=limits::SCENE_NAMES => Ok(scenes),
        count => {
            Err(Error::too_large(path, format!("a list of {count} scenes"), limits::SCENE_NAMES))
        }
    }
}
