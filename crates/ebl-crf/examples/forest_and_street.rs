//! Learns what a car looks like without ever being shown a region labelled as one.

use ebl_crf::{Error, Example, HiddenCrf, Knowledge, Regions};

/// Three regions from the top of an image to its bottom, described by their colours.
fn image(colours: [[f32; 3]; 3]) -> Result<Regions, Error> {
    Regions::new(&colours, &[[0.5, 0.1], [0.5, 0.5], [0.5, 0.9]])
}

fn main() -> Result<(), Error> {
    let knowledge =
        Knowledge::new([("forest", vec!["sky", "tree"]), ("street", vec!["sky", "tree", "car"])])?;
    let [blue, green, red] = [[0.1, 0.2, 0.9], [0.1, 0.8, 0.1], [0.9, 0.1, 0.1]];
    let examples = [
        Example::new(image([blue, green, green])?, 0).with_labels(vec![
            Some(0),
            Some(1),
            Some(1),
        ])?,
        Example::new(image([blue, blue, green])?, 0),
        Example::new(image([blue, green, red])?, 1).with_labels(vec![Some(0), Some(1), None])?,
        Example::new(image([blue, red, red])?, 1),
    ];
    let model = HiddenCrf::new(&knowledge).fit(&examples)?;
    println!("training: {:?}", model.status());

    let prediction = model.predict(&image([blue, green, [0.8, 0.2, 0.1]])?)?;
    println!("{} ({:.2})", prediction.scene_name(), prediction.probability());
    for (&label, marginals) in prediction.labels.iter().zip(&prediction.marginals) {
        println!("  {} ({:.2})", knowledge.labels()[label], marginals[label]);
    }
    Ok(())
}
