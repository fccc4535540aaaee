//! The pages of a PDF as images. Its text layer is never read.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ebl_files::text::read_bytes;
use ebl_files::{Error, limits};
use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{self, LoadPdfError};
use hayro::kurbo::{BezPath, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{DynamicImage, RgbImage};

use crate::check_pixels;

/// Pixels to the point on a page that is no scan: 300 to the inch.
const TYPESET: f64 = 300.0 / 72.0;
/// An image that covers less of its page is a stamp or a logo.
const SCAN: f64 = 0.1;
/// Fewer letters than this, on a scan that fills its page, are a stamp or a page number.
const STAMP: usize = 200;
/// An image with fewer pixels to the point, and fewer in all, may be a background.
const BACKGROUND: [f64; 2] = [95.0 / 72.0, 1e6];
/// The most pixels a side that the renderer can draw.
const SIDE: u32 = 60_000;

/// An open PDF, whose pages are drawn when they are asked for.
pub struct Pdf {
    path: PathBuf,
    document: hayro_syntax::Pdf,
}

impl std::fmt::Debug for Pdf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Pdf").field(&self.path).finish()
    }
}

impl Pdf {
    /// Reads the file. It must have a page, and need no password.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let unreadable = |error: LoadPdfError| match error {
            LoadPdfError::Decryption(_) => Error::invalid(path, "the PDF needs a password")
                .with_hint("save a copy without one"),
            LoadPdfError::Invalid => Error::invalid(path, "this is no PDF, or it is damaged"),
        };
        let document =
            hayro_syntax::Pdf::new(read_bytes(path, limits::PDF_BYTES)?).map_err(unreadable)?;
        match document.pages().len() {
            0 => Err(Error::invalid(path, "the PDF has no pages")),
            pages if pages > limits::PDF_PAGES => {
                Err(Error::too_large(path, format!("a PDF of {pages} pages"), limits::PDF_PAGES))
            }
            _ => Ok(Self { path: path.to_owned(), document }),
        }
    }

    /// The file that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of pages.
    pub fn pages(&self) -> usize {
        self.document.pages().len()
    }

    /// A page, counted from 0: a scan at its own resolution, and any other at 300 pixels to the inch.
    pub fn page(&self, index: usize) -> Result<DynamicImage, Error> {
        let name = PathBuf::from(format!("{}#{}", self.path.display(), index + 1));
        let page = self
            .document
            .pages()
            .get(index)
            .ok_or_else(|| Error::invalid(&name, "there is no such page"))?;
        let images = Images::on(page);
        check_pixels(&name, images.largest[0], images.largest[1])?;
        let points = <[f32; 2]>::from(page.render_dimensions());
        let [width, height] = [0, 1].map(|axis| {
            (f64::from(points[axis]) * images.resolution()[axis]).round().max(1.0) as u32
        });
        check_pixels(&name, width, height)?;
        if width.max(height) > SIDE {
            return Err(Error::too_large(
                &name,
                format!("a page of {width} × {height} pixels"),
                format!("{SIDE} a side"),
            ));
        }

        let is_damaged = Arc::new(AtomicBool::new(false));
        let noted = is_damaged.clone();
        let note = move |warning| {
            _ = noted.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Relaxed)
        };
        let settings =
            InterpreterSettings { warning_sink: Arc::new(note), ..InterpreterSettings::default() };
        // The renderer rounds the size down.
        let scale = |pixels: u32, points: f32| (pixels as f32 + 0.01) / points;
        let size = PixmapSettings {
            x_scale: scale(width, points[0]),
            y_scale: scale(height, points[1]),
            bg_color: WHITE,
        };
        let drawn =
            hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &size);
        let colours = drawn.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
        let image = RgbImage::from_raw(drawn.width().into(), drawn.height().into(), colours)
            .filter(|_| !is_damaged.load(Relaxed));
        image.map(DynamicImage::from).ok_or_else(|| {
            Error::invalid(
                &name,
                "an image on the page is damaged, or of a kind that cannot be read",
            )
        })
    }
}

/// Takes note of a page's images in place of drawing it, and decodes none.
struct Images {
    /// The page's, in square points.
    area: f64,
    /// The width and the height of the one with most pixels.
    largest: [u32; 2],
    /// The pixels to the point, across and down, of the finest scan.
    finest: Option<[f64; 2]>,
    /// The letters of type that no scan hides, and how many of them make the page a typeset one.
    letters: usize,
    typeset_from: usize,
}

impl Images {
    fn on(page: &Page) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let (mut images, cache) = (
            Self {
                area: bounds.area(),
                largest: [0; 2],
                finest: None,
                letters: 0,
                typeset_from: 1,
            },
            InterpreterCache::new(),
        );
        let mut context = Context::new(
            page.initial_transform(true).to_kurbo(),
            bounds,
            &cache,
            page.xref(),
            InterpreterSettings::default(),
        );
        interpret_page(page, &mut context, &mut images);
        images
    }

    /// A fax has fewer pixels down than across, and its glyphs must keep their shape.
    fn resolution(&self) -> [f64; 2] {
        let [across, down] = self
            .finest
            .filter(|finest| self.letters < self.typeset_from || finest[0] > TYPESET)
            .unwrap_or([TYPESET; 2]);
        if across.min(down) > 0.98 * across.max(down) {
            [across, down]
        } else {
            [across.max(down); 2]
        }
    }
}

impl<'a> Device<'a> for Images {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (size, pixels) = ([image.width(), image.height()], |[width, height]: [u32; 2]| {
            f64::from(width) * f64::from(height)
        });
        if pixels(size) > pixels(self.largest) {
            self.largest = size;
        }
        // It takes a pixel of the image to points on the page.
        let [a, b, c, d, ..] = props.transform.as_coeffs();
        let own = [a.hypot(c), b.hypot(d)].map(f64::recip);
        let share = pixels(size) * props.transform.determinant().abs() / self.area;
        if share >= 1.0 - SCAN {
            let is_coarse = own[0] < BACKGROUND[0] && pixels(size) < BACKGROUND[1];
            (self.letters, self.typeset_from) = (0, if is_coarse { 1 } else { STAMP });
        }
        if share > SCAN && self.finest.is_none_or(|finest| own[0] > finest[0]) {
            self.finest = Some(own);
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, _: DrawProps<'a>, mode: &DrawMode) {
        if !matches!(mode, DrawMode::Invisible) {
            self.letters += run.glyphs().len();
        }
    }
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}
