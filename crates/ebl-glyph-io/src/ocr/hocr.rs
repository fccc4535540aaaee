//! hOCR 1.2, with glyphs as Tesseract writes them.

use ebl_page::Bounds;

use super::element::Element;
use super::{OcrPage, Part, SOFTWARE, VERSION, numbered};

fn corners(bounds: Bounds) -> String {
    format!("{} {} {} {}", bounds.x, bounds.y, bounds.right(), bounds.bottom())
}

fn element(name: &'static str, class: &str, id: &str, part: &Part, more: &str) -> Element {
    Element::new(name)
        .with("class", class)
        .with("id", id)
        .with("title", format!("bbox {}{more}", corners(part.bounds)))
}

fn word((id, word): (String, &Part)) -> Element {
    let glyph = |glyph: &Part| {
        let title =
            format!("x_bboxes {}; x_confs {:.2}", corners(glyph.bounds), 100.0 * glyph.confidence);
        Element::new("span").with("class", "ocrx_cinfo").with("title", title).text(&glyph.text)
    };
    element("span", "ocrx_word", &id, word, &format!("; x_wconf {:.0}", 100.0 * word.confidence))
        .inline(word.parts.iter().map(glyph))
}

fn page((index, OcrPage { name, size: [width, height], blocks }): (usize, &OcrPage)) -> Element {
    let line = |(id, line): (String, &Part)| {
        element("span", "ocr_line", &id, line, "").holding(numbered(&line.parts, &id).map(word))
    };
    let block = |(id, block): (String, &Part)| {
        let paragraph = element("p", "ocr_par", &format!("{id}_par"), block, "")
            .holding(numbered(&block.parts, &id).map(line));
        element("div", "ocr_carea", &id, block, "").holding([paragraph])
    };
    // These two would end the name, and the format has no way to escape them.
    let (id, name) = (format!("page_{}", index + 1), name.replace('"', "%22").replace(';', "%3B"));
    let title = format!("image \"{name}\"; bbox 0 0 {width} {height}; ppageno {index}");
    Element::new("div")
        .with("class", "ocr_page")
        .with("id", &id)
        .with("title", title)
        .holding(numbered(blocks, &id).map(block))
}

pub(super) fn document(pages: &[OcrPage]) -> Element {
    let meta = |name: &str, content: &str| {
        Element::new("meta").with("name", name).with("content", content)
    };
    let head = Element::new("head").holding([
        Element::new("meta")
            .with("http-equiv", "Content-Type")
            .with("content", "text/html;charset=utf-8"),
        Element::new("title").text(&pages[0].name),
        meta("ocr-system", &format!("{SOFTWARE} {VERSION}")),
        meta("ocr-capabilities", "ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrx_cinfo"),
        meta("ocr-number-of-pages", &pages.len().to_string()),
    ]);
    let body = Element::new("body").holding(pages.iter().enumerate().map(page));
    Element::new("html").with("xmlns", "http://www.w3.org/1999/xhtml").holding([head, body])
}
