use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use ebl_hough::Prototype;
use ebl_ink::{Crop, Doubt, Found, find, ink_of};
use image::imageops::{FilterType, resize};
use image::{DynamicImage, GrayImage};
use imageproc::filter::gaussian_blur_f32;

use crate::Error;
use crate::frame::{Frame, extent, place};

/// The paper's methods see the pixels through a Gaussian of this deviation.
pub(crate) const SMOOTHING: f32 = 1.1;
/// Ink is shrunk to at most this many pixels a side.
const INK_SIDE: u32 = 96;

/// A sample is traced at this many pixels a side.
const TRACED_SIDE: f32 = 96.0;

/// Features, and the fingerprint of what made them.
type Memory = Arc<OnceLock<(u64, Vec<f32>)>>;

/// The ink of one symbol, in a standard place and size.
#[derive(Debug, Clone)]
pub struct Glyph {
    pub(crate) image: GrayImage,
    /// Kept only when it no longer follows from the image.
    pub(crate) smoothed: Option<Box<GrayImage>>,
    /// The ink as it was found, for the network and for a model that has another frame than today's.
    pub(crate) ink: Option<Arc<GrayImage>>,
    /// How many pixels of its image a pixel of the ink spans, if it comes from an image.
    pub(crate) scale: Option<f32>,
    pub(crate) doubt: Option<Arc<Doubt<Self>>>,
    /// `None` unless it is [remembering](Self::remembering).
    pub(crate) features: Option<Memory>,
}

impl Glyph {
    pub(crate) fn of_normalised(image: GrayImage) -> Self {
        Self { image, smoothed: None, ink: None, scale: None, doubt: None, features: None }
    }

    pub(crate) fn of_ink(ink: GrayImage) -> Self {
        Self {
            image: Frame::DEFAULT.normalise(&ink),
            smoothed: None,
            ink: Some(ink.into()),
            scale: None,
            doubt: None,
            features: None,
        }
    }

    fn of_crop(Crop { ink, scale }: Crop) -> Self {
        Self { scale: Some(scale), ..Self::of_ink(ink) }
    }

    /// The width and the height of its ink in the image that it came from.
    pub(crate) fn size(&self) -> Option<[f32; 2]> {
        let inked = self.ink().enumerate_pixels().filter(|pixel| pixel.2[0] > 127);
        let [width, height] = extent(inked.map(|(x, y, _)| [x as f32, y as f32]))?.1;
        self.scale.map(|scale| [width, height].map(|side| scale * (side + 1.0)))
    }

    /// Finds the symbol in an image, whatever its ink, paper, margins and size, and without
    /// shadows, borders, rulings and a printed box. `None` if it is blank.
    ///
    /// Where a straight line could be print or a stroke, the glyph keeps both readings, and a
    /// [`Recogniser`](crate::Recogniser) or a [`Trainer`](crate::Trainer) takes the one that its prototypes explain.
    pub fn new(image: &DynamicImage) -> Option<Self> {
        let Found { ink, doubt } = find(image, INK_SIDE)?;
        let doubt = doubt.map(|doubt| match doubt {
            Doubt::Whole(ink) => Doubt::Whole(Self::of_crop(ink)),
            Doubt::Bare(ink) => Doubt::Bare(Self::of_crop(ink)),
            Doubt::Empty => Doubt::Empty,
        });
        Some(Self { doubt: doubt.map(Arc::new), ..Self::of_crop(ink) })
    }

    /// The glyph of a [`Mark`](ebl_page::Mark), whose page has been cleaned already. `None` for an empty cell.
    pub fn of_mark(mark: &ebl_page::Mark) -> Option<Self> {
        ebl_ink::of_cut(mark.image.as_ref()?, INK_SIDE).map(Self::of_crop)
    }

    /// The same glyph, which it and its clones are quicker to classify or learn a second time, for 3 kB more.
    pub fn remembering(self) -> Self {
        Self { features: Some(Arc::default()), ..self }
    }

    /// The normalised pixels, with bright ink on black. Places in a glyph are in these pixels.
    pub fn image(&self) -> &GrayImage {
        &self.image
    }

    /// The width of its ink over the height.
    pub fn aspect(&self) -> f32 {
        self.ink().width() as f32 / self.ink().height().max(1) as f32
    }

    /// Whether the ink is a lump without strokes: neither long nor hollow, so that it lies almost as close to its
    /// centre as a disc of its area does.
    pub(crate) fn is_solid(&self) -> bool {
        let inked = self.ink().enumerate_pixels().filter(|(.., shade)| shade[0] > 127);
        let (mut area, mut sums, mut squares) = (0.0, [0.0; 2], 0.0);
        for (x, y) in inked.map(|(x, y, _)| (f64::from(x), f64::from(y))) {
            (area, sums, squares) =
                (area + 1.0, [sums[0] + x, sums[1] + y], squares + x * x + y * y);
        }
        let spread = (squares - (sums[0].powi(2) + sums[1].powi(2)) / area) / area;
        spread < 1.25 * area / std::f64::consts::TAU
    }

    pub(crate) fn ink(&self) -> &GrayImage {
        self.ink.as_deref().unwrap_or(&self.image)
    }

    pub(crate) fn in_frame(&self, frame: Frame) -> Cow<'_, Self> {
        match &self.ink {
            Some(ink) if frame != Frame::DEFAULT => Cow::Owned(Self {
                ink: Some(ink.clone()),
                scale: self.scale,
                ..Self::of_normalised(frame.normalise(ink))
            }),
            _ => Cow::Borrowed(self),
        }
    }

    /// The middle lines of its ink, placed in the frame.
    pub(crate) fn traced(&self) -> Option<Prototype> {
        let ink = self.ink();
        let scale = TRACED_SIDE / ink.width().max(ink.height()) as f32;
        let [width, height] =
            [ink.width(), ink.height()].map(|side| (scale * side as f32).ceil() as u32);
        place(&Prototype::trace(&resize(ink, width, height, FilterType::Triangle)).ok()?).ok()
    }

    pub(crate) fn smoothed(&self, deviation: f32) -> GrayImage {
        self.smoothed
            .as_deref()
            .cloned()
            .unwrap_or_else(|| gaussian_blur_f32(&self.image, deviation))
    }
}

impl Eq for Glyph {}

impl PartialEq for Glyph {
    fn eq(&self, other: &Self) -> bool {
        (&self.image, &self.smoothed) == (&other.image, &other.smoothed)
    }
}

/// A prototype from a clean image of a symbol, whatever its ink, paper, margins and size.
pub fn trace(image: &DynamicImage) -> Result<Prototype, Error> {
    Ok(Prototype::trace(&ink_of(image, 128).ok_or(ebl_hough::Error::Empty)?)?)
}
