//! The features of an image's pixels, a tile at a time.

use ebl_image::Scaled;

use crate::Grid;
use crate::pyramid::{Kind, LEVELS, Layer, REACH, View, layers};

/// The side of a tile, and the step of the coarsest level, of which all corners are multiples.
pub(crate) const TILE: usize = 768;
pub(crate) const STEP: usize = 1 << (LEVELS - 1);
/// The last features say where a pixel lies in its image.
pub(crate) const PLACES: usize = 2;

/// An image whose pixels are to be learnt from or labelled.
///
/// A pixel's features are the blurred values of each band, the gradient, the eigenvalues of the Hessian and four
/// measures of texture, at deviations from 1 to 37 pixels; then any backbone's; and then its place.
#[derive(Debug, Clone)]
pub struct Image<'a> {
    /// Its samples.
    pub samples: Scaled<'a>,
    /// Further features, which every image of a classifier must have alike.
    pub backbone: Option<Grid>,
}

impl Image<'_> {
    /// Its width and height once it is shrunk.
    pub(crate) fn size(&self, shrink: usize) -> [usize; 2] {
        let (width, height) = self.samples.raster().size();
        [width, height].map(|side| (side as usize).div_ceil(shrink))
    }

    /// Smaller where many bands would fill the memory.
    pub(crate) fn tile_side(&self) -> usize {
        if self.samples.bands() > 8 { TILE / 4 } else { TILE }
    }
}

/// The features of a square of the shrunken image, and of a rim of one [`STEP`] round it.
pub(crate) struct Tile<'a> {
    image: &'a Image<'a>,
    size: [usize; 2],
    origin: [usize; 2],
    layers: Vec<Layer>,
}

impl<'a> Tile<'a> {
    pub(crate) fn new(image: &'a Image<'a>, view: View, corner: [usize; 2], side: usize) -> Self {
        let (size, origin) =
            (image.size(view.shrink), corner.map(|at| at.saturating_sub(REACH + STEP)));
        let extent =
            [0, 1].map(|axis| size[axis].min(corner[axis] + side + REACH + STEP) - origin[axis]);
        Self { image, size, origin, layers: layers(&image.samples, view, origin, extent) }
    }

    fn channels(&self) -> usize {
        self.image.backbone.as_ref().map_or(0, |grid| grid.0.len())
    }

    pub(crate) fn kinds(&self) -> Vec<Kind> {
        self.layers
            .iter()
            .map(|layer| layer.kind)
            .chain(vec![Kind::Other; self.channels() + PLACES])
            .collect()
    }

    /// One pixel's.
    pub(crate) fn at(&self, pixel: [usize; 2]) -> impl Iterator<Item = f32> {
        let own = self.layers.iter().map(move |layer| {
            layer.plane.at([0, 1]
                .map(|axis| (pixel[axis] - self.origin[axis]) as f32 / (1 << layer.level) as f32))
        });
        own.chain((0..self.channels() + PLACES).map(move |feature| {
            let mut value = [0.0];
            self.further(feature, pixel, &mut value);
            value[0]
        }))
    }

    /// Those of a run of pixels, one feature after another. It starts at a multiple of [`STEP`], and has such a length.
    #[inline(always)]
    pub(crate) fn run(&self, start: [usize; 2], length: usize, out: &mut [f32]) {
        let (within, mut line) =
            ([0, 1].map(|axis| start[axis] - self.origin[axis]), Vec::with_capacity(length + 1));
        for (feature, out) in out.chunks_mut(length).enumerate() {
            match self.layers.get(feature) {
                Some(layer) => layer.plane.enlarge(layer.level, within, &mut line, out),
                None => self.further(feature - self.layers.len(), start, out),
            }
        }
    }

    #[inline(always)]
    fn further(&self, feature: usize, [x, y]: [usize; 2], out: &mut [f32]) {
        match (&self.image.backbone, feature.checked_sub(self.channels())) {
            (Some(grid), None) => grid.row(feature, self.size, [x, y], out),
            (_, Some(0)) => out.fill(y as f32 / self.size[1] as f32),
            _ => (x as i32..)
                .zip(out)
                .for_each(|(x, value)| *value = (x as f32 / self.size[0] as f32 - 0.5).abs()),
        }
    }
}
