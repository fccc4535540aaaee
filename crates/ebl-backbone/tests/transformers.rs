//! The real network against Python's `transformers`. It needs the network, and a `python3` that has
//! `torch` and `transformers`:
//!
//! ```text
//! cargo test --release -p ebl-backbone --test transformers -- --ignored --nocapture
//! ```

use std::process::Command;

use ebl_backbone::{Backbone, Files};
use image::{Rgb, RgbImage};

const NAME: &str = "facebook/dinov2-small";

#[test]
#[ignore = "downloads the weights and runs Python"]
fn features_equal_those_of_transformers() {
    let backbone =
        Backbone::load(&Files::download(NAME, ebl_progress::UNOBSERVED).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (pixels, state) = (folder.path().join("pixels"), folder.path().join("state"));
    for (columns, rows) in [(34, 23), (16, 24)] {
        let (width, height) = (14 * columns, 14 * rows);
        let photo = RgbImage::from_fn(width, height, |x, y| {
            Rgb([x / 2, y / 2, x * y / 300].map(|level| level as u8))
        });
        std::fs::write(&pixels, photo.as_raw()).unwrap();
        let python = Command::new("python3")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference.py"))
            .args([NAME, &width.to_string()])
            .args([&pixels, &state])
            .output()
            .unwrap();
        assert!(python.status.success(), "{}", String::from_utf8_lossy(&python.stderr));

        let found = backbone.features(&photo, (columns * rows) as usize).unwrap();
        let (found, expected) =
            ([found.whole, found.patches].concat(), std::fs::read(&state).unwrap());
        assert_eq!(4 * found.len(), expected.len());
        let gap = |(found, bytes): (&f32, &[u8; 4])| (found - f32::from_ne_bytes(*bytes)).abs();
        let gap = found.iter().zip(expected.as_chunks().0).map(gap).max_by(f32::total_cmp).unwrap();
        println!("{width} × {height}: the largest difference is {gap:.1e}");
        assert!(gap < 1e-3);
    }
}
