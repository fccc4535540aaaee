//! A page and its plain text as a training set.

use std::path::Path;

use anyhow::Result;
use ebl::glyph::Label;
use ebl::io::glyph::{Guide, Images, align_transcript, cut_pages};
use ebl::io::read_image;
use ebl::metrics::edit_distance;
use ebl::page::{Bounds, Cutter};
use ebl::progress::UNOBSERVED;
use ebl_files::names::composed;

use super::pages::{model, read, transcript};
use crate::reproduce::Finding;

/// The cuts, and how many of them are wrong.
fn cuts(folder: &Path) -> Result<[usize; 2]> {
    let rows = csv::Reader::from_path(folder.join("p0017.boxes.csv"))?.into_deserialize::<(
        u32,
        u32,
        u32,
        u32,
        u32,
        u32,
        String,
    )>();
    let boxes = rows
        .map(|row| {
            row.map(|(.., x, y, width, height, label)| {
                (Bounds::new(x, y, width, height), composed(label))
            })
        })
        .collect::<Result<Vec<_>, _>>()?;
    let lines = Cutter::new().propose(&read_image(&folder.join("p0017.png"))?)?;
    let sorted = align_transcript(&folder.join("p0017.plain.txt"), &lines, None, UNOBSERVED)?;
    let is_right = |name: &String, cut: Bounds| {
        let is_part = |own: Bounds, label: &String| {
            label != name && label.contains(name.as_str()) && own.shared(cut) > 0.7 * cut.area()
        };
        boxes
            .iter()
            .any(|(own, label)| (label == name && own.overlap(cut) >= 0.5) || is_part(*own, label))
    };
    let verdicts = Vec::from_iter(sorted.iter().filter_map(|sorted| {
        match (&sorted.token.label, &sorted.mark) {
            (Label::Named(name), Some(mark)) => Some(is_right(name, mark.bounds)),
            _ => None,
        }
    }));
    Ok([verdicts.len(), verdicts.iter().filter(|is_right| !**is_right).count()])
}

pub(super) fn run(folder: &Path) -> Result<Finding> {
    let ([all, wrong], samples) = (cuts(folder)?, tempfile::tempdir()?);
    let (page, text) =
        (Images::pages(&[folder.join("p0017.png")], drop), folder.join("p0017.plain.txt"));
    cut_pages(&page, Cutter::new(), Guide::Transcript(&text, None), samples.path(), UNOBSERVED)?;
    let truth = transcript(&folder.join("p0020.txt"))?;
    let error = |samples: &Path| -> Result<f64> {
        let (labels, _) = read(
            &model(samples.to_owned(), None, usize::MAX)?,
            &folder.join("p0020.png"),
            Cutter::new(),
        )?;
        Ok(100.0 * edit_distance(&labels, &truth) as f64 / truth.len() as f64)
    };
    let (ours, boxed) = (error(samples.path())?, error(&folder.join("samples"))?);
    let method = "One Fraktur page is cut by its plain text and no model, and the model of those cuts reads another. A cut is right if a true box of \
                  its label shares half of their union, or if it lies in a true ligature that has its letter.";
    Ok(Finding::new("A transcribed page as a training set", method)
        .claim("Under 2 % of the cuts are wrong", format!("{wrong} of {all}"), 50 * wrong < all)
        .claim_if(
            false,
            "The error is within 2 points of that from boxed samples",
            format!("{ours:.1} and {boxed:.1} %"),
            ours <= boxed + 2.0,
        ))
}
