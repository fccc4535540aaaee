//! CSV that lists the labels of each photo.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use ebl_files::names::{composed, did_you_mean, stem, stem_of};
use ebl_files::sheet::Sheet;
use ebl_files::text::read_text;
use ebl_files::{about, limits};

use crate::annotations::label_named;
use crate::{Error, TaggedPhoto, Warning};

struct Entry {
    line: usize,
    photo: String,
    labels: Vec<String>,
}

pub(crate) struct Tags {
    path: PathBuf,
    entries: Vec<Entry>,
}

impl Tags {
    /// Reads the columns `photo` and `tags`, in which `;` separates labels.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path, limits::DOCUMENT_BYTES)?;
        // Semicolons within the cells may outnumber the separators, so only the header can tell.
        let table = |separator: u8| {
            let mut rows = Sheet::separated(path, &text, separator).records().map_while(Result::ok);
            let columns = rows.find_map(|row| {
                let place =
                    |name: &str| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
                place("photo")
                    .zip(place("tags"))
                    .map(|(photo, tags)| (photo, tags, tags + 1 == row.cells.len()))
            })?;
            Some((columns, rows))
        };
        let ((photo, tags, is_last), rows) =
            b",;\t|".iter().copied().find_map(table).ok_or_else(|| {
                Error::invalid(path, "there is no header with the columns photo and tags")
                    .with_hint("a row is like: a.jpg,sky;road;car")
            })?;
        let entries = rows.map(|row| {
            let labels = row
                .cells
                .iter()
                .skip(tags)
                .take(if is_last { usize::MAX } else { 1 })
                .flat_map(|cell| cell.split(';'));
            let labels = labels
                .map(|label| composed(label.trim()))
                .filter(|label| !label.is_empty())
                .collect();
            Entry {
                line: row.line,
                photo: composed(row.cells.get(photo).unwrap_or_default()),
                labels,
            }
        });
        let entries = Vec::from_iter(entries.filter(|entry| !entry.labels.is_empty()));
        if entries.is_empty() {
            return Err(Error::invalid(path, "no row has any tags"));
        }
        Ok(Self { path: path.to_owned(), entries })
    }

    pub(crate) fn labels(&self) -> BTreeSet<String> {
        self.entries.iter().flat_map(|entry| entry.labels.clone()).collect()
    }

    /// Each photo's labels, if it has a row. A row names it by its stem, its file, or the end of its path.
    pub(crate) fn of(
        &self,
        photos: &[TaggedPhoto],
        labels: &[String],
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Option<Vec<usize>>>, Error> {
        let (mut owners, mut found, mut unknown) =
            (HashMap::<_, Vec<_>>::new(), vec![None::<Vec<_>>; photos.len()], Vec::new());
        photos
            .iter()
            .enumerate()
            .for_each(|(index, photo)| owners.entry(stem(&photo.path)).or_default().push(index));
        for Entry { line, photo, labels: names } in &self.entries {
            let fault = |cause: String| Error::invalid(&self.path, cause).at_line(*line);
            let mut meant = owners
                .get(photo)
                .or_else(|| owners.get(&stem_of(photo)))
                .cloned()
                .unwrap_or_default();
            if meant.len() > 1 {
                meant.retain(|&index| {
                    Path::new(&composed(&photos[index].path)).ends_with(photo.replace('\\', "/"))
                });
                (meant.len() == 1).then_some(()).ok_or_else(|| {
                    fault(format!("several photos are named {photo:?}; add its folder"))
                })?;
            }
            let Some(&index) = meant.first() else {
                unknown.push(photo.clone());
                continue;
            };
            for name in names {
                let lacks = || {
                    fault(format!("{name:?} is not one of the labels"))
                        .with_hint(did_you_mean(name, labels.iter().map(String::as_str)))
                };
                found[index]
                    .get_or_insert_default()
                    .push(label_named(labels, name).ok_or_else(lacks)?);
            }
        }
        if found.iter().all(Option::is_none) {
            return Err(Error::invalid(
                &self.path,
                format!(
                    "no row has tags for one of the photos, such as {}",
                    photos[0].path.display()
                ),
            ));
        }
        warnings.extend(about(unknown, Warning::UnknownPhotos));
        Ok(found)
    }
}
