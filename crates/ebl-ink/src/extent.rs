use image::{GrayImage, Luma};
use imageproc::definitions::Image;
use imageproc::map::map_pixels;
use imageproc::region_labelling::{Connectivity, connected_components};

/// The box round some pixels, and their number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub low: [u32; 2],
    pub high: [u32; 2],
    pub count: usize,
}

impl Default for Extent {
    fn default() -> Self {
        Self { low: [u32::MAX; 2], high: [0; 2], count: 0 }
    }
}

impl Extent {
    /// Of the pixels above a level, if there are any.
    pub(crate) fn above(image: &GrayImage, level: u8) -> Option<Self> {
        let mut extent = Self::default();
        image
            .enumerate_pixels()
            .filter(|pixel| pixel.2[0] > level)
            .for_each(|(x, y, _)| extent.add([x, y]));
        (extent.count > 0).then_some(extent)
    }

    pub(crate) fn add(&mut self, place: [u32; 2]) {
        self.low = [0, 1].map(|axis| self.low[axis].min(place[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(place[axis]));
        self.count += 1;
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.high[axis] + 1 - self.low[axis])
    }

    /// The share of the box that the pixels fill.
    pub(crate) fn fill(&self) -> f32 {
        self.count as f32 / (self.size()[0] as f32 * self.size()[1] as f32)
    }
}

/// The connected marks of pixels above a level, numbered from 1.
pub(crate) fn marks(image: &GrayImage, level: u8) -> Image<Luma<u32>> {
    connected_components(
        &map_pixels(image, |pixel| Luma([u8::from(pixel[0] > level)])),
        Connectivity::Eight,
        Luma([0]),
    )
}
