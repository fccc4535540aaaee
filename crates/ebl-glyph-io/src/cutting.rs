//! Photographed pages to an image of each glyph.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ebl_files::own_work::write_marked;
use ebl_image::png_of;
use ebl_page::{Cutter, Mark};
use ebl_progress::{Observer, Stage};
use image::GrayImage;

use crate::transcript::{self, OUTLIER};
use crate::{Error, Images, Warning};

/// What was written.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// The image of each glyph.
    pub files: Vec<PathBuf>,
    /// The pages without glyphs, the lines that were left out, and the files that were set aside.
    pub warnings: Vec<Warning>,
}

/// A line of a page that has a glyph.
struct Line<'a> {
    page: &'a Path,
    stem: String,
    number: usize,
    marks: Vec<Mark>,
}

/// Writes each glyph of the pages to `out` as `<page>-<line>-<position>.png`. With a transcript,
/// whose lines go through all the pages, each goes into the folder of its class. A line whose count
/// disagrees is left out. Nothing is written unless every page can be cut.
pub fn cut_pages(
    pages: &Images,
    cutter: Cutter,
    transcript: Option<&Path>,
    out: &Path,
    observer: Observer,
) -> Result<Cut, Error> {
    let labels = transcript.map(transcript::read).transpose()?;
    let mut cut = Cut::default();
    let lines = lines(pages, cutter, observer, &mut cut.warnings)?;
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
    for (index, Line { page, stem, number, marks }) in lines.iter().enumerate() {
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
            let file = out.join(folder).join(format!("{stem}-{number:02}-{position:02}.png"));
            cut.warnings.extend(write(&file, image)?);
            cut.files.push(file);
        }
    }
    Ok(cut)
}

fn lines<'a>(
    pages: &'a Images,
    cutter: Cutter,
    observer: Observer,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Line<'a>>, Error> {
    let (stage, mut stems, mut lines) =
        (Stage::new(observer, "cutting pages", pages.len()), HashSet::new(), Vec::new());
    for index in 0..pages.len() {
        let (page, first) = (pages.name(index), lines.len());
        let own = page.file_stem().unwrap_or_default().to_string_lossy();
        let mut names =
            (1..).map(|copy| if copy == 1 { own.to_string() } else { format!("{own}({copy})") });
        let stem = names.find(|stem| stems.insert(stem.to_lowercase())).unwrap_or_default();
        let found = cutter.cut(&pages.image(index)?).map_err(|error| Error::task(page, error))?;
        let written =
            (1..).zip(found).filter(|line| line.1.iter().any(|mark| mark.image.is_some()));
        lines.extend(written.map(|(number, marks)| Line {
            page,
            stem: stem.clone(),
            number,
            marks,
        }));
        warnings.extend((lines.len() == first).then(|| Warning::NoGlyphs(page.to_owned())));
        stage.advance(1)?;
    }
    Ok(lines)
}

fn write(file: &Path, image: &GrayImage) -> Result<Option<Warning>, Error> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    Ok(write_marked(file, &png_of(file, &image.clone().into())?)?.map(Warning::Files))
}
