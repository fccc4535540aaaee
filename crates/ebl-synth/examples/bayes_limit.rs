//! Measures how often the best possible labeller errs as the appearance gets noisier.

use ebl_synth::{Error, Setting};

fn main() -> Result<(), Error> {
    for noise in [0.5, 1.0, 2.0, 4.0] {
        let mut world = Setting::paper().noise(noise).world(0)?;
        let (mut wrong, mut total) = (0, 0);
        for scene in (0..world.allowed().len()).cycle().take(400) {
            let image = world.sample(scene)?;
            let best = world.best_labels(&image.regions, scene)?;
            wrong += image
                .regions
                .iter()
                .zip(best)
                .filter(|(region, label)| region.label != *label)
                .count();
            total += image.regions.len();
        }
        println!("noise {noise}: {:.1} % of regions wrong", 100.0 * wrong as f64 / total as f64);
    }
    Ok(())
}
