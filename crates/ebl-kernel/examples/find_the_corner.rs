//! Of three component kernels, alignment picks the one whose two pixels together tell the classes apart.

use ebl_kernel::{Alignment, Error, Kernel, Vectors};

fn main() -> Result<(), Error> {
    let images = Vectors::from_dense([[1., 1., 0.], [1., 1., 1.], [1., 0., 1.], [0., 1., 1.]])?;
    let has_corner = [true, true, false, false];
    let pairs = [[0, 1], [0, 2], [1, 2]];
    let grams = pairs.map(|[a, b]| Kernel::component([[a], [b]]).gram(&images, &images));
    for (pair, weight) in pairs.iter().zip(Alignment::Centred.weights(&grams, &has_corner)?) {
        println!("pixels {pair:?}: weight {weight:.2}");
    }
    Ok(())
}
