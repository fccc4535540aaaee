//! Pictures of glyphs, of their strokes, and of what decided an answer.

mod groups;
mod review;
mod sheet;
mod sketch;

use ebl_glyph::{Explanation, Glyph, Reading, Recogniser};
use image::DynamicImage;

pub use groups::groups_page;
pub use review::ReviewPage;
pub use sheet::{Example, Sheet, Shown, examples, identity};
pub use sketch::Sketch;

use crate::{Error, Figure, Page};

/// The width of a glyph's picture, in CSS pixels.
const WIDTH: u32 = 150;
/// A point of a stroke with a smaller share of ink is drawn as missing.
const FOUND: f32 = 0.4;

/// An image as it was given, shrunk if it is large, and on grey where it is transparent.
pub fn original(image: &DynamicImage, caption: &str) -> Result<Figure, Error> {
    let longer = image.width().max(image.height()).max(1);
    let small =
        if longer > 2 * WIDTH { image.thumbnail(2 * WIDTH, 2 * WIDTH) } else { image.clone() }
            .into_rgba8();
    let side = small.width().max(small.height()).max(1);
    let mut square = image::RgbaImage::from_pixel(side, side, image::Rgba([200, 204, 210, 255]));
    let [x, y] = [small.width(), small.height()].map(|length| i64::from((side - length) / 2));
    image::imageops::overlay(&mut square, &small, x, y);
    Figure::picture(&DynamicImage::from(square).into_rgb8().into(), WIDTH, caption)
}

/// A glyph under the strokes of one reading, each in its own colour, and dashed where it found no ink.
pub fn reading(glyph: &Glyph, reading: &Reading, caption: &str) -> Result<Figure, Error> {
    let (mut sketch, mut shares) = (Sketch::new(glyph.image()), reading.shares.iter());
    for (colour, stroke) in reading.strokes.iter().enumerate() {
        let found: Vec<_> =
            shares.by_ref().take(stroke.len()).map(|&share| share >= FOUND).collect();
        let mut start = 0;
        for run in found.chunk_by(|a, b| a == b) {
            let points = &stroke[start..stroke.len().min(start + run.len() + 1)];
            if run[0] {
                sketch.line(points, colour)
            } else {
                sketch.dashes(points)
            };
            start += run.len();
        }
    }
    sketch.figure(WIDTH, caption)
}

/// What a class looks like, if the model keeps a sample or a drawing of it.
pub fn example(recogniser: &Recogniser, class: usize) -> Result<Option<Figure>, Error> {
    let caption = || format!("an example of {}", recogniser.classes()[class]);
    recogniser.example(class).map(|image| Sketch::new(&image).figure(WIDTH, &caption())).transpose()
}

/// An empty page for [`explanation_figures`], which says how to read it.
pub fn explanations_page() -> Page {
    let mut page = Page::new("Why each image got its label");
    page.paragraph(
        "Each row shows an image, an example of its answer, the strokes of the answer and of the runner-up bent onto its ink, and what decided. \
         A dashed red line is a stroke for which there is no ink. For the last picture the model was run again with \
         each patch of ink erased: green ink speaks for the answer, orange ink for the runner-up.",
    );
    page
}

/// The image, the answer's strokes, the runner-up's, and what decided.
pub fn explanation_figures(
    image: &DynamicImage,
    glyph: &Glyph,
    explanation: &Explanation,
    classes: &[String],
) -> Result<Vec<Figure>, Error> {
    let name = |reading: &Reading| classes.get(reading.class).map_or("?", String::as_str);
    let read = |role: &str, found: &Reading| {
        let note = if found.strokes.is_empty() { " (it has no prototype)" } else { "" };
        reading(
            glyph,
            found,
            &format!("{role}: {}, {:.1} %{note}", name(found), 100.0 * found.probability),
        )
    };
    let mut decided = Sketch::new(glyph.image());
    let strongest =
        explanation.evidence.iter().map(|(_, weight)| weight.abs()).fold(1e-3, f32::max);
    for &(place, weight) in &explanation.evidence {
        decided.spot(place, weight / strongest);
    }
    let caption = format!(
        "green for {}, orange for {}",
        name(&explanation.answer),
        name(&explanation.runner_up)
    );
    Ok(vec![
        original(image, "the image")?,
        read("answer", &explanation.answer)?,
        read("runner-up", &explanation.runner_up)?,
        decided.figure(WIDTH, &caption)?,
    ])
}
