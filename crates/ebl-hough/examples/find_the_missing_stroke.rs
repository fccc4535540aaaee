//! Explains a slanted letter F as an E, and finds its strokes without a prototype too.

use ebl_hough::{Ink, Prototype, draw, find_strokes};

fn main() -> Result<(), ebl_hough::Error> {
    let names = ["stem", "top bar", "middle bar", "bottom bar"];
    let bar = |y| vec![[0.0, y], [6.0, y]];
    let letter_e = Prototype::new([vec![[0.0, 0.0], [0.0, 10.0]], bar(0.0), bar(5.0), bar(10.0)])?;
    let letter_f = [vec![[42.0, 7.0], [16.0, 8.0], [12.0, 54.0]], vec![[14.0, 30.0], [38.0, 29.0]]];
    let image = draw(&letter_f, 60, 3.0);

    for (name, support) in names.iter().zip(letter_e.explain(&Ink::new(&image)).support()) {
        println!("{name}: {:.0} % found", 100.0 * support);
    }
    for stroke in find_strokes(&image, 12.0) {
        println!("a straight stroke from {:.0?} to {:.0?}", stroke.start, stroke.end);
    }
    Ok(())
}
