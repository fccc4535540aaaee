//! PAGE XML, by the schema of 2019.

use std::time::SystemTime;

use super::element::Element;
use super::{OcrPage, Part, SOFTWARE, VERSION, numbered};

/// Its elements, from the outermost.
const LEVELS: [&str; 4] = ["TextRegion", "TextLine", "Word", "Glyph"];

fn part(id: &str, own: &Part, level: usize) -> Element {
    // Its corners are pixels, and lie within it.
    let (left, top) = (own.bounds.x, own.bounds.y);
    let [right, bottom] =
        [own.bounds.right().max(left + 1) - 1, own.bounds.bottom().max(top + 1) - 1];
    let outline = Element::new("Coords")
        .with("points", format!("{left},{top} {right},{top} {right},{bottom} {left},{bottom}"));
    let text = Element::new("TextEquiv")
        .with("conf", format!("{:.4}", own.confidence))
        .inline([Element::new("Unicode").text(&own.text)]);
    let parts = numbered(&own.parts, id).map(|(id, inner)| part(&id, inner, level + 1));
    Element::new(LEVELS[level]).with("id", id).holding([outline]).holding(parts).holding([text])
}

pub(super) fn document(OcrPage { name, size: [width, height], blocks }: &OcrPage) -> Element {
    let now = humantime::format_rfc3339_seconds(SystemTime::now());
    let metadata = [
        Element::new("Creator").text(format!("{SOFTWARE} {VERSION}")),
        Element::new("Created").text(&now),
        Element::new("LastChange").text(&now),
    ];
    let page = Element::new("Page")
        .with("imageFilename", name)
        .with("imageWidth", width)
        .with("imageHeight", height);
    let page = page.holding(numbered(blocks, "region").map(|(id, block)| part(&id, block, 0)));
    Element::new("PcGts")
        .with("xmlns", "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15")
        .holding([Element::new("Metadata").holding(metadata), page])
}
