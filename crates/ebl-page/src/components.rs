//! Connected components of ink.

use image::{GrayImage, Luma};
use imageproc::contrast::{ThresholdType, otsu_level, threshold};
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::error::MAX_COMPONENTS;
use crate::geometry::{Point, extent, points, quantile};
use crate::{Error, Order};

/// No fainter pixel is ink, whatever the pen.
const GRAIN: u8 = 22;
/// As shares of the pen's darkness: the edge of a component, and the least that its darkest pixel has.
const EDGE: f32 = 0.24;
const CORE: f32 = 0.42;

/// Ink, with its extent along the lines and across them.
#[derive(Clone)]
pub(crate) struct Component {
    pub pixels: Vec<[u32; 2]>,
    pub low: Point,
    pub high: Point,
    pub order: Order,
}

impl Component {
    pub(crate) fn new(pixels: Vec<[u32; 2]>, order: Order) -> Self {
        let [low, high] = extent(points(&pixels).map(|point| order.place(point)));
        Self { pixels, low, high: high.map(|at| at + 1.0), order }
    }

    pub(crate) fn joined(components: &[Self]) -> Self {
        let [low, high] =
            extent(components.iter().flat_map(|component| [component.low, component.high]));
        let pixels = components.iter().flat_map(|component| &component.pixels).copied().collect();
        Self { pixels, low, high, order: components[0].order }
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

    /// The space between the two extents; below 0 where they overlap.
    pub(crate) fn gap(&self, other: &Self, axis: usize) -> f32 {
        self.low[axis].max(other.low[axis]) - self.high[axis].min(other.high[axis])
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

/// The components, without faint stains and specks.
pub(crate) fn components(darkness: &GrayImage, order: Order) -> Result<Vec<Component>, Error> {
    let level = otsu_level(darkness).max(GRAIN);
    let pen = f32::from(quantile(darkness.iter().copied().filter(|&shade| shade > level), 0.5));
    let [edge, core] =
        [(EDGE, GRAIN), (CORE, 2 * GRAIN)].map(|(share, least)| least.max((share * pen) as u8));
    let mut parts = parts(&threshold(darkness, edge, ThresholdType::Binary), Connectivity::Eight);
    parts.retain(|pixels| {
        pixels.len() > 4 && pixels.iter().any(|&[x, y]| darkness[(x, y)][0] > core)
    });
    // A ruling that grazes the photo's edge leaves a sliver.
    let depth =
        |&[x, y]: &[u32; 2]| x.min(y).min(darkness.width() - 1 - x).min(darkness.height() - 1 - y);
    parts.retain(|pixels| pixels.iter().any(|pixel| depth(pixel) > 3));
    if parts.len() > MAX_COMPONENTS {
        return Err(Error::TooManyComponents(parts.len()));
    }
    Ok(parts.into_iter().map(|pixels| Component::new(pixels, order)).collect())
}

/// The usual size of a glyph. Each component votes by its size, so dots and loose strokes count for little.
pub(crate) fn glyph_size(components: &[Component]) -> f32 {
    let mut sizes = Vec::from_iter(components.iter().map(Component::size));
    sizes.sort_by(f32::total_cmp);
    let most = 3.0 * quantile(sizes.iter().copied(), 0.9);
    let vote = |size: &f32| size.min(most).powf(1.5);
    let mut rest = 0.6 * sizes.iter().map(vote).sum::<f32>();
    let is_reached = |size: &f32| {
        rest -= vote(size);
        rest <= 0.0
    };
    sizes.into_iter().find(is_reached).unwrap_or(0.0).max(8.0)
}
