//! Connected components of ink.

use image::{GrayImage, Luma};
use imageproc::contrast::{ThresholdType, otsu_level, threshold};
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::error::MAX_COMPONENTS;
use crate::geometry::{Point, extent, points, quantile};
use crate::{Error, Order};

/// No fainter pixel is ink, whatever the pen.
const GRAIN: u8 = 22;
/// As shares of the page's pen: the faintest pixel that is looked at, and the faintest component.
const RIM: f32 = 0.15;
const CORE: f32 = 0.3;
/// The edge of a component, as a share of its own darkness.
const EDGE: f32 = 0.35;
/// If this share of the components are ghosts, the other side shows through, and no ink is as faint as they are.
const GHOSTS: f32 = 0.2;

/// A part of so few pixels is grain. Beside glyphs smaller than the second number, one that has this share of the pen's darkness may be a point or a dot,
/// and a line of one pixel may be a stroke.
const SPECK: usize = 4;
const SMALL_PRINT: f32 = 20.0;
const DARK: f32 = 0.6;

/// Ink, with its extent along the lines and across them.
#[derive(Clone)]
pub(crate) struct Component {
    pub pixels: Vec<[u32; 2]>,
    pub low: Point,
    pub high: Point,
    pub order: Order,
    /// The darkness of its pen.
    pub darkness: f32,
}

impl Component {
    pub(crate) fn new(pixels: Vec<[u32; 2]>, order: Order, darkness: f32) -> Self {
        let [low, high] = extent(points(&pixels).map(|point| order.place(point)));
        Self { pixels, low, high: high.map(|at| at + 1.0), order, darkness }
    }

    pub(crate) fn part(&self, pixels: Vec<[u32; 2]>) -> Self {
        Self::new(pixels, self.order, self.darkness)
    }

    pub(crate) fn length(&self, axis: usize) -> f32 {
        self.high[axis] - self.low[axis]
    }

    pub(crate) fn size(&self) -> f32 {
        self.length(0).max(self.length(1))
    }

    pub(crate) fn middle(&self, axis: usize) -> f32 {
        0.5 * (self.low[axis] + self.high[axis])
    }

    /// Whether it lies at the feet of two glyphs of this size, as a decimal point does.
    fn stands_between(&self, glyphs: &[Self], size: f32) -> bool {
        let is_near = |glyph: &&Self| {
            (glyph.high[1] - self.high[1]).abs() < 0.25 * size
                && (glyph.middle(0) - self.middle(0)).abs() < 1.1 * size
        };
        [false, true].into_iter().all(|is_after| {
            glyphs
                .iter()
                .filter(is_near)
                .any(|glyph| (glyph.middle(0) > self.middle(0)) == is_after)
        })
    }

    /// Whether it lies just above one of some glyphs of this size, as the dot of an i does.
    fn stands_over(&self, glyphs: &[Self], size: f32) -> bool {
        glyphs.iter().any(|glyph| {
            (0.0..0.35 * size).contains(&(glyph.low[1] - self.high[1]))
                && (glyph.low[0]..glyph.high[0]).contains(&self.middle(0))
        })
    }
}

/// The pixels of each connected part of an image that is not 0.
pub(crate) fn parts(image: &GrayImage, connectivity: Connectivity) -> Vec<Vec<[u32; 2]>> {
    let mut parts: Vec<Vec<_>> = Vec::new();
    // imageproc cannot label a lone pixel.
    if image.len() < 2 {
        return parts;
    }
    let labels = connected_components(image, connectivity, Luma([0]));
    for (x, y, label) in labels.enumerate_pixels().filter(|pixel| pixel.2[0] > 0) {
        parts.resize_with(parts.len().max(label[0] as usize), Vec::new);
        parts[label[0] as usize - 1].push([x, y]);
    }
    parts
}

/// The components, without stains and specks. Each has its own threshold, so that two inks may share a page.
pub(crate) fn components(darkness: &GrayImage, order: Order) -> Result<Vec<Component>, Error> {
    let level = otsu_level(darkness).max(GRAIN);
    let pen = f32::from(quantile(darkness.iter().copied().filter(|&shade| shade > level), 0.5));
    let [rim, core] =
        [(RIM, GRAIN), (CORE, 2 * GRAIN)].map(|(share, least)| least.max((share * pen) as u8));
    let own_pen = |pixels: &[[u32; 2]]| {
        let shades = || pixels.iter().map(|&[x, y]| darkness[(x, y)][0]);
        let darkest = shades().max().unwrap_or(0);
        f32::from(quantile(shades().filter(|&shade| shade >= darkest / 2), 0.7))
    };
    let blobs = parts(&threshold(darkness, rim, ThresholdType::Binary), Connectivity::Eight);
    let inked = |least: f32| {
        let mut ink = GrayImage::new(darkness.width(), darkness.height());
        for pixels in &blobs {
            let edge = (EDGE * own_pen(pixels).min(1.2 * pen)).max(least) as u8;
            pixels
                .iter()
                .filter(|&&[x, y]| darkness[(x, y)][0] > edge)
                .for_each(|&[x, y]| ink[(x, y)][0] = 255);
        }
        parts(&ink, Connectivity::Eight)
            .into_iter()
            .partition::<Vec<_>, _>(|pixels| pixels.len() > SPECK)
    };
    let steepness = |pixels: &[[u32; 2]]| {
        quantile(pixels.iter().map(|&pixel| slope(darkness, pixel)), 0.85) / own_pen(pixels)
    };
    let (mut parts, mut specks) = inked(0.0);
    let crisp = quantile(
        parts.iter().filter(|pixels| own_pen(pixels) > 0.8 * pen).map(|pixels| steepness(pixels)),
        0.5,
    );
    // Show-through and stains are blurred as well as faint, and a second ink is not.
    let is_ghost = |pixels: &Vec<[u32; 2]>| {
        own_pen(pixels) * (steepness(pixels) / crisp).min(1.0).powi(2) <= f32::from(core)
    };
    let ghosts = Vec::from_iter(
        parts.iter().filter(|pixels| is_ghost(pixels)).map(|pixels| own_pen(pixels)),
    );
    if ghosts.len() as f32 > GHOSTS * parts.len() as f32 {
        (parts, specks) = inked(quantile(ghosts, 0.9).min(0.55 * pen));
    }
    let blurred = Vec::from_iter(parts.extract_if(.., |pixels| is_ghost(pixels)));
    // A ruling that grazes the photo's edge leaves a sliver.
    let depth =
        |&[x, y]: &[u32; 2]| x.min(y).min(darkness.width() - 1 - x).min(darkness.height() - 1 - y);
    let is_inside = |pixels: &Vec<[u32; 2]>| pixels.iter().any(|pixel| depth(pixel) > 3);
    parts.retain(is_inside);
    if parts.len() > MAX_COMPONENTS {
        return Err(Error::TooManyComponents(parts.len()));
    }
    let component = |pixels: Vec<_>| {
        let pen = own_pen(&pixels);
        Component::new(pixels, order, pen)
    };
    let mut components = Vec::from_iter(parts.into_iter().map(component));
    let size = glyph_size(&components);
    if size >= SMALL_PRINT {
        return Ok(components);
    }

    let is_hairline = |pixels: &[[u32; 2]]| {
        quantile(pixels.iter().map(|&pixel| ridge(darkness, pixel)), 0.5) > 0.5 * DARK * crisp * pen
    };
    let hairlines = Vec::from_iter(
        blurred.into_iter().filter(|pixels| is_inside(pixels) && is_hairline(pixels)),
    );
    specks.retain(|pixels| pixels.len() > 2 && own_pen(pixels) > DARK * pen);
    // More of them than glyphs are noise.
    if specks.len() + hairlines.len() < components.len() {
        components.extend(hairlines.into_iter().map(component));
        let is_point = |speck: &Component| {
            speck.stands_between(&components, size) || speck.stands_over(&components, size)
        };
        components.extend(Vec::from_iter(specks.into_iter().map(component).filter(is_point)));
    }
    Ok(components)
}

/// The value below which this share of the votes lie. Each component votes by its size, so dots and loose strokes count for little.
fn voted(components: &[Component], value: impl Fn(&Component) -> f32, share: f32) -> f32 {
    let most = 3.0 * quantile(components.iter().map(|component| component.length(1)), 0.9);
    let vote = |component: &Component| {
        component.length(1).min(most).powf(1.5) * component.darkness.powi(2)
    };
    let mut votes =
        Vec::from_iter(components.iter().map(|component| (value(component), vote(component))));
    votes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = share * votes.iter().map(|vote| vote.1).sum::<f32>();
    let is_reached = |vote: &(f32, f32)| {
        rest -= vote.1;
        rest <= 0.0
    };
    votes.into_iter().find(is_reached).map_or(0.0, |vote| vote.0)
}

/// The usual extent of a glyph across the line.
pub(crate) fn glyph_size(components: &[Component]) -> f32 {
    voted(components, |component| component.length(1), 0.55).max(8.0)
}

pub(crate) fn ink_darkness(components: &[Component]) -> f32 {
    voted(components, |component| component.darkness, 0.5)
}

/// How much the darkness changes from one pixel to the next.
pub(crate) fn slope(darkness: &GrayImage, pixel: [u32; 2]) -> f32 {
    let [across, down] = neighbours(darkness, pixel).map(|[before, _, after]| after - before);
    0.5 * (across * across + down * down).sqrt()
}

/// The same for a stroke of one pixel, whose two sides are alike.
fn ridge(darkness: &GrayImage, pixel: [u32; 2]) -> f32 {
    let [across, down] =
        neighbours(darkness, pixel).map(|[before, own, after]| own - before.max(after));
    0.5 * across.max(down)
}

/// A pixel's shade between those beside it, and between those above and below it.
fn neighbours(darkness: &GrayImage, [x, y]: [u32; 2]) -> [[f32; 3]; 2] {
    let shade =
        |x: u32, y: u32| darkness.get_pixel_checked(x, y).map_or(0.0, |pixel| f32::from(pixel[0]));
    [[1, 0], [0, 1]].map(|[right, down]| {
        [
            shade(x.wrapping_sub(right), y.wrapping_sub(down)),
            shade(x, y),
            shade(x + right, y + down),
        ]
    })
}
