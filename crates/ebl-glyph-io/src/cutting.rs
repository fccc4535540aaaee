//! Photographed pages to an image of each glyph.

use std::path::{Path, PathBuf};

use ebl_files::folders::entries;
use ebl_files::names::composed;
use ebl_page::{Cutter, Mark};
use ebl_progress::{Observer, Stage};

use crate::cuts::Cuts;
use crate::transcript::{self, OUTLIER};
use crate::{Error, Images, Warning};

/// What was written.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// The image of each glyph.
    pub files: Vec<PathBuf>,
    /// The pages without glyphs, the lines that were left out, and the cuts that a user has changed or moved.
    pub warnings: Vec<Warning>,
}

/// A line of a page that has a glyph.
struct Line<'a> {
    page: &'a Path,
    stem: String,
    checksum: u32,
    number: usize,
    marks: Vec<Mark>,
}

/// Writes each glyph of the pages to `out` as `<page>-<line>-<position>.png`. With a transcript,
/// whose lines go through all the pages, each goes into the folder of its class. A line whose count
/// disagrees is left out. Nothing is written unless every page can be cut.
///
/// The earlier cuts of the same page go, except those that a user has changed or moved. Those of other pages stay.
pub fn cut_pages(
    pages: &Images,
    cutter: Cutter,
    transcript: Option<&Path>,
    out: &Path,
    observer: Observer,
) -> Result<Cut, Error> {
    let labels = transcript.map(transcript::read).transpose()?;
    let (mut cut, mut cuts) = (Cut::default(), Cuts::in_folder(out)?);
    let lines = lines(pages, cutter, &mut cuts, observer, &mut cut.warnings)?;
    if let Some((path, labels)) =
        transcript.zip(labels.as_ref()).filter(|both| both.1.len() != lines.len())
    {
        let message = format!(
            "it has {} lines, and {} lines of glyphs were found",
            labels.len(),
            lines.len()
        );
        let hint = "cut without the transcript to see what was found; cut a form as a grid";
        return Err(Error::invalid(path, message).with_hint(hint).with_settings(&["grid"]));
    }
    let existing = out.is_dir().then(|| entries(out)).transpose()?.unwrap_or_default();
    let existing = Vec::from_iter(
        existing
            .iter()
            .filter(|entry| entry.is_dir())
            .filter_map(|folder| folder.file_name().map(composed)),
    );
    let names = transcript::folders(labels.as_deref().unwrap_or_default(), &existing);
    for (index, Line { page, stem, checksum, number, marks }) in lines.iter().enumerate() {
        let glyphs = Vec::from_iter(
            (1..).zip(marks).filter_map(|(position, mark)| Some((position, mark.image.as_ref()?))),
        );
        let folders = match labels.as_ref().map(|labels| &labels[index]) {
            None => vec![""; glyphs.len()],
            Some(line) if line.fits(marks) => line.written().collect(),
            Some(line) => {
                let (found, labels) = (glyphs.len(), line.written().count());
                let cause = match found == labels {
                    true => "marks other cells as empty".to_owned(),
                    false => format!("has {labels} labels for its {found} glyphs"),
                };
                cut.warnings.push(Warning::LineLeftOut(
                    page.to_path_buf(),
                    *number,
                    format!("line {} of the transcript {cause}", line.number),
                ));
                continue;
            }
        };
        for ((position, image), folder) in
            glyphs.into_iter().zip(folders).filter(|glyph| glyph.1 != OUTLIER)
        {
            let folder = names.get(folder).map_or("", String::as_str);
            let (file, warning) =
                cuts.write(folder, &format!("{stem}-{number:02}-{position:02}"), *checksum, image)?;
            cut.warnings.extend(warning);
            cut.files.push(file);
        }
    }
    if !cut.files.is_empty() {
        cuts.remove_stale()?;
    }
    Ok(cut)
}

fn lines<'a>(
    pages: &'a Images,
    cutter: Cutter,
    cuts: &mut Cuts,
    observer: Observer,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Line<'a>>, Error> {
    let (stage, mut lines) = (Stage::new(observer, "cutting pages", pages.len()), Vec::new());
    for index in 0..pages.len() {
        let (page, first) = (pages.name(index), lines.len());
        let photo = pages.image(index)?;
        let checksum = crc32fast::hash(photo.as_bytes());
        let stem = cuts.claim(&ebl_files::names::stem(page), checksum);
        let found = cutter.cut(&photo).map_err(|error| Error::task(page, error))?;
        let written =
            (1..).zip(found).filter(|line| line.1.iter().any(|mark| mark.image.is_some()));
        lines.extend(written.map(|(number, marks)| Line {
            page,
            stem: stem.clone(),
            checksum,
            number,
            marks,
        }));
        warnings.extend((lines.len() == first).then(|| Warning::NoGlyphs(page.to_owned())));
        stage.advance(1)?;
    }
    Ok(lines)
}
