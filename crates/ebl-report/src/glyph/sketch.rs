use ebl_glyph::Point;
use image::{GrayImage, ImageFormat};
use maud::{Markup, html};

use crate::figure::data_url;
use crate::{Error, Figure};

/// Red is kept for what is missing.
const COLOURS: [&str; 7] =
    ["#0b61c9", "#0a8a4a", "#8b36c9", "#b86e00", "#00899b", "#c2338b", "#5b6b00"];

/// Marks over a pale copy of a glyph, placed in its pixels. Colours are numbered, and repeat.
#[derive(Debug, Clone)]
pub struct Sketch {
    ink: GrayImage,
    marks: Vec<Markup>,
}

fn listed(points: &[Point]) -> String {
    // A lone point is drawn as a dot only if it comes twice.
    points.iter().chain(points.last()).map(|[x, y]| format!("{x:.1},{y:.1} ")).collect()
}

impl Sketch {
    /// Starts from bright ink on black.
    pub fn new(ink: &GrayImage) -> Self {
        Self { ink: ink.clone(), marks: Vec::new() }
    }

    fn mark(&mut self, mark: Markup) -> &mut Self {
        self.marks.push(mark);
        self
    }

    /// Draws a line.
    pub fn line(&mut self, points: &[Point], colour: usize) -> &mut Self {
        self.mark(
            html! { polyline points=(listed(points)) stroke=(COLOURS[colour % COLOURS.len()]) {} },
        )
    }

    pub(super) fn dashes(&mut self, points: &[Point]) -> &mut Self {
        self.mark(html! { polyline points=(listed(points)) stroke="#e01b1b" stroke-dasharray="0.6 1.4" {} })
    }

    /// Circles a place.
    pub fn ring(&mut self, [x, y]: Point) -> &mut Self {
        self.mark(html! { circle cx=(x) cy=(y) r="3" stroke="#e01b1b" stroke-width="0.4" {} })
    }

    /// A green spot for a weight up to 1, an orange one for a weight down to −1.
    pub(super) fn spot(&mut self, [x, y]: Point, weight: f32) -> &mut Self {
        let (colour, radius) = (
            if weight > 0.0 { "#00905a" } else { "#f06a00" },
            format!("{:.2}", 1.9 * weight.abs()),
        );
        self.mark(html! { circle cx=(x) cy=(y) r=(radius) fill=(colour) opacity="0.8" {} })
    }

    /// Tints pixels, given as `y × width + x`.
    pub fn tint(&mut self, pixels: &[u32], colour: usize) -> &mut Self {
        let width = self.ink.width().max(1);
        let squares: String = pixels
            .iter()
            .map(|pixel| format!("M{} {}m-.5-.5h1v1h-1z", pixel % width, pixel / width))
            .collect();
        self.mark(
            html! { path d=(squares) fill=(COLOURS[colour % COLOURS.len()]) opacity="0.45" {} },
        )
    }

    /// The sketch, `width` CSS pixels wide.
    pub fn figure(&self, width: u32, caption: &str) -> Result<Figure, Error> {
        let (mut pale, (columns, rows)) = (self.ink.clone(), self.ink.dimensions());
        pale.iter_mut().for_each(|value| *value = 247 - *value / 3);
        let source = data_url(&pale.into(), ImageFormat::Png)?;
        let markup = html! {
            svg viewBox=(format!("-0.5 -0.5 {columns} {rows}")) role="img" aria-label=(caption)
                fill="none" stroke-width="0.7" stroke-linecap="round" stroke-linejoin="round" {
                image href=(source) x="-0.5" y="-0.5" width=(columns) height=(rows) {}
                @for mark in &self.marks { (mark) }
            }
        };
        Ok(Figure::new(markup, width, caption))
    }
}
