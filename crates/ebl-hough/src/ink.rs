use image::GrayImage;

use crate::geometry::moments;
use crate::matching::Cloud;
use crate::{Elasticity, Point};

/// The ink of an image, summed in small cells that each know which way their stroke runs.
/// Make it once, and explain it by many prototypes.
#[derive(Debug, Clone)]
pub struct Ink {
    pub(crate) image: GrayImage,
    /// About `centre`, in units of `radius`.
    pub(crate) cloud: Cloud,
    pub(crate) centre: Point,
    pub(crate) spread: Point,
    /// The root mean square distance of the ink from its centre.
    pub(crate) radius: f32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    mass: f32,
    moment: Point,
    /// The squared gradient, with its angle doubled; and its length.
    tensor: [f32; 3],
}

/// The position and the darkness, up to 1, of each pixel that has ink.
pub(crate) fn inked(image: &GrayImage) -> Vec<(Point, f32)> {
    let pixels = image.enumerate_pixels().filter(|pixel| pixel.2.0[0] > 0);
    pixels.map(|(x, y, value)| ([x as f32, y as f32], f32::from(value.0[0]) / 255.0)).collect()
}

impl Ink {
    /// Takes O(pixels) time.
    pub fn new(image: &GrayImage) -> Self {
        Self::with_elasticity(image, &Elasticity::default())
    }

    /// The ink for prototypes that have these settings.
    pub fn with_elasticity(image: &GrayImage, elasticity: &Elasticity) -> Self {
        let pixels = inked(image);
        let (centre, spread) = moments(pixels.iter().copied());
        let radius = spread[0].hypot(spread[1]).max(1.0);
        let size = (radius / elasticity.ink_cells).round().max(1.0) as usize;
        // One empty cell lies round the image, so that every cell with ink has eight neighbours.
        let columns = image.width() as usize / size + 3;
        let mut cells = vec![Cell::default(); columns * (image.height() as usize / size + 3)];
        for &([x, y], mass) in &pixels {
            let at = |dx: i32, dy: i32| {
                let pixel = image.get_pixel_checked((x as i32 + dx) as u32, (y as i32 + dy) as u32);
                pixel.map_or(0.0, |pixel| f32::from(pixel.0[0]))
            };
            let (falling, rising) = (at(1, 1) - at(-1, -1), at(1, -1) - at(-1, 1));
            let gx = 2.0 * (at(1, 0) - at(-1, 0)) + falling + rising;
            let gy = 2.0 * (at(0, 1) - at(0, -1)) + falling - rising;
            let cell = &mut cells[(y as usize / size + 1) * columns + x as usize / size + 1];
            cell.mass += mass;
            cell.moment = [cell.moment[0] + mass * x, cell.moment[1] + mass * y];
            // A stroke runs across its gradient, which turns the doubled angle half round.
            let [cos, sin, energy] = cell.tensor;
            cell.tensor =
                [cos + gy * gy - gx * gx, sin - 2.0 * gx * gy, energy + gx * gx + gy * gy];
        }
        let least =
            elasticity.min_cell_ink * cells.iter().map(|cell| cell.mass).fold(0.0, f32::max);
        let spots =
            cells.iter().enumerate().filter(|(_, cell)| cell.mass > least).map(|(index, cell)| {
                let mut tensor = cell.tensor;
                for row in [index - columns, index, index + columns] {
                    for neighbour in &cells[row - 1..=row + 1] {
                        tensor = [0, 1, 2].map(|part| tensor[part] + neighbour.tensor[part]);
                    }
                }
                let place =
                    [0, 1].map(|axis| (cell.moment[axis] / cell.mass - centre[axis]) / radius);
                (place, [0, 1].map(|part| tensor[part] / (tensor[2] + 1.0)), cell.mass)
            });
        let cloud = Cloud::new(spots);
        Self {
            image: image.clone(),
            cloud,
            centre,
            spread: spread.map(|part| part / radius),
            radius,
        }
    }
}
