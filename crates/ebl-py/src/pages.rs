//! Pages of glyphs.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ebl::glyph::Entry;
use ebl::io::glyph::{
    Error, Guide, Images, OcrFormat, OcrPage, ReadPage, Spreadsheet, Warning, cut_pages,
};
use ebl::page::{Cutter, Order};
use pyo3::prelude::*;

use crate::glyph::{Answer, Recogniser, answer};
use crate::pictures::Pictures;
use crate::work::{observed, quickly, warn};

/// Whether it is a grid, the reading order, and the region.
#[derive(FromPyObject)]
pub(crate) struct Layout(bool, String, Option<[u32; 4]>);

impl Layout {
    pub(crate) fn cutter(&self) -> Result<Cutter> {
        let Self(is_grid, order, region) = self;
        let orders = [
            ("left-to-right", Order::LeftToRight),
            ("right-to-left", Order::RightToLeft),
            ("top-to-bottom", Order::TopToBottom),
        ];
        let order = orders.iter().find(|known| known.0 == order).with_context(|| {
            format!("the order must be one of {:?}", orders.map(|known| known.0))
        })?;
        let cutter = Cutter::new().grid(*is_grid).order(order.1);
        Ok(region.map_or(cutter, |[x, y, width, height]| cutter.region(x, y, width, height)))
    }
}

/// The index of its page, its box and its answer, for each entry.
type Line = Vec<(usize, [u32; 4], Answer)>;

/// What was read from some pages.
#[pyclass(frozen, module = "ebl._native")]
pub(crate) struct Pages {
    #[pyo3(get)]
    lines: Vec<Line>,
    /// As labels, and as words.
    #[pyo3(get)]
    texts: [String; 2],
    spreadsheet: Spreadsheet,
    ocr: Vec<OcrPage>,
}

impl Pages {
    pub(crate) fn of<'a>(
        read: impl Iterator<Item = Result<ReadPage<'a>, Error>>,
        images: &Images,
    ) -> Result<(Self, Vec<Warning>)> {
        let mut all = Self {
            lines: Vec::new(),
            texts: Default::default(),
            spreadsheet: Spreadsheet::new(images.len()),
            ocr: Vec::new(),
        };
        let mut warnings = images.warnings();
        for (index, page) in read.enumerate() {
            let page = page?;
            warnings.extend(page.warnings());
            for (text, lines) in
                all.texts.iter_mut().zip([page.transcript(false), page.text(false)])
            {
                text.extend([if index > 0 { "\n\n" } else { "" }, &lines.join("\n")]);
            }
            all.spreadsheet.add(&page, false);
            all.ocr.push(page.ocr(false));
            let entry =
                |Entry { mark, prediction, .. }| (index, mark.bounds.into(), answer(prediction));
            all.lines
                .extend(page.lines.into_iter().map(|line| line.into_iter().map(entry).collect()));
        }
        warnings.extend(all.spreadsheet.warning());
        Ok((all, warnings))
    }
}

#[pymethods]
impl Pages {
    /// As plain text, so that a reading can be pickled.
    fn documents(&self) -> PyResult<HashMap<&'static str, Vec<String>>> {
        quickly(|| {
            let each = self
                .ocr
                .chunks(1)
                .map(|page| OcrFormat::Page.document(page))
                .collect::<Result<_, _>>()?;
            Ok([
                ("hocr", vec![OcrFormat::Hocr.document(&self.ocr)?]),
                ("alto", vec![OcrFormat::Alto.document(&self.ocr)?]),
                ("page", each),
            ]
            .into())
        })
    }

    /// The rows, those as CSV, and the doubtful cells under their header.
    fn table(&self) -> (Vec<Vec<String>>, String, Vec<Vec<String>>) {
        let rows = self.spreadsheet.rows();
        let csv = ebl::io::csv_of(&rows);
        (rows, csv, self.spreadsheet.doubtful())
    }
}

/// Gives the files that were written.
#[pyfunction]
pub(crate) fn cut(
    pages: Pictures,
    layout: Layout,
    guides: [Option<PathBuf>; 2],
    model: Option<&Recogniser>,
    out: PathBuf,
    reporter: &Bound<PyAny>,
) -> PyResult<Vec<PathBuf>> {
    let cut = observed(reporter, |observer| {
        let guide = match (&guides, model.map(|model| &model.0)) {
            ([None, None], model) => model.map_or(Guide::Gaps, Guide::Model),
            ([Some(transcript), None], model) => Guide::Transcript(transcript, model),
            ([None, Some(boxes)], None) => Guide::Boxes(boxes),
            _ => bail!("boxes go with neither a transcript nor a model"),
        };
        Ok(cut_pages(&pages.pages()?, layout.cutter()?, guide, &out, observer)?)
    })?;
    warn(reporter, cut.warnings).map(|()| cut.files)
}
