//! ALTO 4.

use ebl_page::Bounds;

use super::element::Element;
use super::{OcrPage, Part, SOFTWARE, VERSION, numbered};

fn placed(name: &'static str, id: &str, at: Bounds) -> Element {
    Element::new(name)
        .with("ID", id)
        .with("HPOS", at.x)
        .with("VPOS", at.y)
        .with("WIDTH", at.width)
        .with("HEIGHT", at.height)
}

/// A word, after the space that parts it from the one before.
fn word((index, (id, word)): (usize, (String, &Part))) -> impl Iterator<Item = Element> {
    // The format's glyph is one code point. A ligature or a named symbol gives one for each, and they share its box.
    let glyphs = |(id, glyph): (String, &Part)| {
        let letter = |(index, letter): (usize, char)| {
            placed("Glyph", &format!("{id}_{}", index + 1), glyph.bounds)
                .with("CONTENT", letter)
                .with("GC", format!("{:.4}", glyph.confidence))
        };
        Vec::from_iter(glyph.text.chars().enumerate().map(letter))
    };
    let string = placed("String", &id, word.bounds)
        .with("CONTENT", &word.text)
        .with("WC", format!("{:.4}", word.confidence));
    (index > 0)
        .then(|| Element::new("SP"))
        .into_iter()
        .chain([string.holding(numbered(&word.parts, &id).flat_map(glyphs))])
}

fn page((index, OcrPage { size: [width, height], blocks, .. }): (usize, &OcrPage)) -> Element {
    let line = |(id, line): (String, &Part)| {
        placed("TextLine", &id, line.bounds)
            .holding(numbered(&line.parts, &id).enumerate().flat_map(word))
    };
    let block = |(id, block): (String, &Part)| {
        placed("TextBlock", &id, block.bounds).holding(numbered(&block.parts, &id).map(line))
    };
    let id = format!("page_{}", index + 1);
    let space = placed("PrintSpace", &format!("{id}_space"), Bounds::new(0, 0, *width, *height))
        .holding(numbered(blocks, &id).map(block));
    Element::new("Page")
        .with("ID", id)
        .with("PHYSICAL_IMG_NR", index + 1)
        .with("WIDTH", width)
        .with("HEIGHT", height)
        .holding([space])
}

pub(super) fn document(pages: &[OcrPage]) -> Element {
    let text = |name: &'static str, text: &str| Element::new(name).text(text);
    let files = pages.iter().map(|page| text("fileIdentifier", &page.name));
    let source = Element::new("sourceImageInformation")
        .holding([text("fileName", &pages[0].name)])
        .holding(files.filter(|_| pages.len() > 1));
    let software = Element::new("processingSoftware")
        .holding([text("softwareName", SOFTWARE), text("softwareVersion", VERSION)]);
    let description = [
        text("MeasurementUnit", "pixel"),
        source,
        Element::new("Processing").with("ID", "reading").holding([software]),
    ];
    Element::new("alto").with("xmlns", "http://www.loc.gov/standards/alto/ns-v4#").holding([
        Element::new("Description").holding(description),
        Element::new("Layout").holding(pages.iter().enumerate().map(page)),
    ])
}
