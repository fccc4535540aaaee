//! The results of labelling, as files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ebl_files::folders::fresh_folder;
use ebl_files::{Cause, csv_of, save_model, write_atomically};
use ebl_page::Bounds;
use ebl_progress::{Observer, Stage, UNOBSERVED};
use ebl_report::glyph::Shown;
use image::DynamicImage;

use super::corrected::corrected;
use super::{Layout, Workspace, locked};
use crate::corrections::{decoded, is_group};
use crate::cutting::{self, Sample};
use crate::ocr::Part;
use crate::spreadsheet::Field;
use crate::transcript::{EMPTY, OUTLIER, token};
use crate::{Error, OcrFormat, OcrPage, Spreadsheet};

type Line = Vec<(Shown, bool)>;

fn label(glyph: &Shown) -> &str {
    glyph.label.as_deref().unwrap_or(OUTLIER)
}

/// Each glyph that is no empty cell, and whether a space stands before it.
fn written(line: &Line) -> impl Iterator<Item = (&Shown, bool)> {
    let is_apart = |place: usize| {
        place > 0
            && (line[place].0.space
                || line[place - 1].0.is_empty
                || line[place - 1].0.column != line[place].0.column)
    };
    (0..line.len())
        .filter(|&place| !line[place].0.is_empty)
        .map(move |place| (&line[place].0, is_apart(place)))
}

fn words<'a>(glyphs: impl Iterator<Item = (&'a Shown, bool)>) -> String {
    String::from_iter(
        glyphs.flat_map(|(glyph, is_apart)| [if is_apart { " " } else { "" }, label(glyph)]),
    )
    .trim_start()
    .to_owned()
}

fn cells(line: &Line, layout: Layout) -> Vec<Field> {
    let field = |glyphs: Vec<(&Shown, bool)>| Field {
        bounds: Bounds::around(glyphs.iter().map(|glyph| glyph.0.bounds.into())),
        text: words(glyphs.into_iter()),
        probability: 1.0,
    };
    if layout == Layout::Grid {
        return line
            .iter()
            .map(|(glyph, _)| field(Vec::from_iter((!glyph.is_empty).then_some((glyph, false)))))
            .collect();
    }
    let columns =
        line.iter().filter_map(|(glyph, _)| glyph.column).max().map_or(0, |last| last + 1);
    (0..columns)
        .map(|column| {
            field(written(line).filter(|(glyph, _)| glyph.column == Some(column)).collect())
        })
        .collect()
}

fn write_page(
    folder: &Path,
    stem: &str,
    name: &str,
    size: [u32; 2],
    lines: &[Line],
) -> Result<(), Error> {
    let labels = |line: &Line| {
        Vec::from_iter(line.iter().map(|(glyph, _)| {
            if glyph.is_empty {
                EMPTY.to_owned()
            } else {
                glyph.label.as_deref().map_or(OUTLIER.to_owned(), token)
            }
        }))
        .join(" ")
            + "\n"
    };
    let filled = || lines.iter().filter(|line| !line.is_empty());
    write_atomically(
        &folder.join(format!("{stem}.txt")),
        String::from_iter(filled().map(|line| words(written(line)) + "\n")).as_bytes(),
    )?;
    write_atomically(
        &folder.join(format!("{stem}.labels.txt")),
        String::from_iter(filled().map(labels)).as_bytes(),
    )?;
    let parts = |line: &Line| {
        written(line)
            .map(|(glyph, is_apart)| {
                (Part::glyph(label(glyph), glyph.bounds.into(), glyph.trust.into()), is_apart)
            })
            .collect()
    };
    OcrFormat::Alto
        .save(
            &OcrFormat::Alto.file(folder, stem),
            OcrPage::new(name.to_owned(), size, lines.iter().map(parts)),
        )
        .map(drop)
}

impl Workspace {
    /// Writes the results for all sheets to a new folder, and gives it and what could not be written.
    ///
    /// Pages give their text, their labels, ALTO and, unless they are read as lines, `table.csv`. Images of single glyphs give `labels.csv`.
    /// The confirmed glyphs go to `samples/`, and the model to `model.ebl`.
    pub fn export(&self, observer: Observer) -> Result<(PathBuf, Vec<String>), Error> {
        let (corrections, layout, count) =
            (self.corrections()?, self.layout(), self.sources.sheets());
        let (folder, stage) =
            (fresh_folder(&self.folder, "export")?, Stage::new(observer, "exporting", count + 1));
        let (mut table, mut samples, mut stems, mut warnings) =
            (Spreadsheet::new(count), Vec::new(), Vec::<(String, u32)>::new(), self.warnings());
        let mut files = vec![["file", "label", "probability", "confirmed"].map(String::from)];
        for index in 0..count {
            stage.advance(usize::from(index > 0))?;
            let Ok(reading) =
                self.read(index, UNOBSERVED).map_err(|error| warnings.push(error.to_string()))
            else {
                continue;
            };
            warnings.extend(reading.warnings);
            let (sheet, lines) = (&reading.sheet, corrected(&reading.sheet, &corrections));
            let own = if sheet.page.is_some() {
                self.sources.images.stem(index)
            } else {
                "images".to_owned()
            };
            let is_taken = stems.iter().any(|(stem, _)| stem.to_lowercase() == own.to_lowercase());
            let stem = if is_taken { format!("{own}({})", index + 1) } else { own };
            for (line, glyphs) in (1..).zip(&lines) {
                for (position, (glyph, is_confirmed)) in (1..).zip(glyphs) {
                    let image = glyph
                        .image
                        .as_deref()
                        .filter(|_| *is_confirmed)
                        .and_then(|url| decoded(url).ok());
                    let image = image
                        .map(|image| DynamicImage::from(ebl_image::on_white(&image)).into_luma8());
                    samples.extend(image.map(|image| Sample {
                        page: stems.len(),
                        line,
                        position,
                        class: glyph.label.clone(),
                        image,
                    }));
                    let answer = |name: &String| {
                        [
                            name.clone(),
                            glyph.label.clone().unwrap_or_default(),
                            format!("{:.4}", glyph.trust),
                            is_confirmed.to_string(),
                        ]
                    };
                    files.extend(glyph.name.as_ref().map(answer));
                }
            }
            let is_open =
                |glyph: &Shown| !glyph.is_empty && glyph.label.as_deref().is_none_or(is_group);
            let open = lines.iter().flatten().filter(|glyph| is_open(&glyph.0)).count();
            warnings.extend((open > 0).then(|| format!("glyphs of {} have no label yet, and stand as ? or as their group's number: {open}", sheet.name)));
            if sheet.page.is_some() {
                write_page(&folder, &stem, &sheet.name, sheet.size, &lines)?;
                let rows = lines
                    .iter()
                    .filter(|_| layout != Layout::Lines)
                    .map(|line| cells(line, layout));
                table.add_rows(sheet.name.clone(), rows.collect());
            }
            stems.push((stem, index as u32));
        }
        let rows = table.rows();
        if !rows.is_empty() {
            write_atomically(&folder.join("table.csv"), csv_of(&rows).as_bytes())?;
        }
        warnings.extend(table.warning().as_ref().map(ToString::to_string));
        if files.len() > 1 {
            write_atomically(&folder.join("labels.csv"), csv_of(&files).as_bytes())?;
        }
        cutting::write(&samples, &stems, &folder.join("samples"))?;
        match locked(&self.learner).0.exact(&self.sources, &corrections, observer) {
            Ok(model) => save_model(&folder.join("model.ebl"), &model)?,
            Err(error) if matches!(error.cause(), Cause::Task(_)) => {
                warnings.push(error.to_string())
            }
            Err(error) => return Err(error),
        }
        stage.advance(2)?;
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok((folder, warnings))
    }
}
