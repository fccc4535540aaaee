//! The label map that goes with Pascal VOC masks.

use std::path::Path;

use ebl_files::text::read_text;
use ebl_files::{Error, limits};

use crate::drawing::tidy;

/// Each label's name and any colour, in the order of their indices.
#[derive(Debug, PartialEq, Eq)]
pub struct LabelMap(pub Vec<(String, Option<[u8; 3]>)>);

/// Whether the file has a label map's name.
pub fn is_label_map(path: &Path) -> bool {
    path.file_name().is_some_and(|name| {
        ["labelmap.txt", "class_names.txt"].iter().any(|known| name.eq_ignore_ascii_case(known))
    })
}

/// Whether a file lies in one of VOC's folders of photos, instances or previews.
pub fn is_beside_the_classes(path: &Path) -> bool {
    let is_other = |name: &str| {
        name == "JPEGImages"
            || name.starts_with("SegmentationObject")
            || name.ends_with("Visualization")
    };
    path.iter().filter_map(|part| part.to_str()).any(is_other)
}

impl LabelMap {
    /// The colour of each index: its own, or the one that Pascal VOC gives it.
    pub fn colours(&self) -> impl Iterator<Item = [u8; 3]> {
        // The index's bits are dealt to the channels in turn, from their highest bits down.
        let level = |index: usize, channel: usize| {
            (0..8).map(|bit| ((index >> (3 * bit + channel) & 1) << (7 - bit)) as u8).sum()
        };
        self.0.iter().enumerate().map(move |(index, entry)| {
            entry.1.unwrap_or([0, 1, 2].map(|channel| level(index, channel)))
        })
    }

    /// Reads lines of `name:red,green,blue:parts:actions`, or of names alone.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let entry = |(number, line): (usize, &str)| {
            let mut fields = line.split(':').map(str::trim);
            let name = tidy(fields.next().unwrap_or_default());
            let colour = fields.next().filter(|field| !field.is_empty()).map(|field| {
                let levels = field
                    .split(',')
                    .map(|level| level.trim().parse().ok())
                    .collect::<Option<Vec<u8>>>();
                levels.and_then(|levels| levels.try_into().ok()).ok_or_else(|| {
                    Error::invalid(path, format!("{field:?} is not a colour like 128,0,255"))
                        .at_line(number)
                })
            });
            Ok((name, colour.transpose()?))
        };
        let text = read_text(path, limits::DOCUMENT_BYTES)?;
        (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}
