//! Four letters to learn.
#![allow(dead_code, reason = "each test program uses its own share of these")]

use ebl_glyph::{Class, Glyph, Point, Prototype, Recogniser};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The letters E, F, C and X, in a box of 64 pixels.
fn letter(class: usize) -> Vec<Vec<Point>> {
    if class == 3 {
        return vec![vec![[14.0, 10.0], [50.0, 54.0]], vec![[50.0, 10.0], [14.0, 54.0]]];
    }
    let bars = [&[10.0, 32.0, 54.0][..], &[10.0, 32.0], &[10.0, 54.0]][class];
    bars.iter()
        .map(|&y| vec![[18.0, y], [46.0, y]])
        .chain([vec![[18.0, 10.0], [18.0, 54.0]]])
        .collect()
}

pub(crate) fn prototype(class: usize) -> Prototype {
    Prototype::new(letter(class)).unwrap()
}

pub(crate) fn written(class: usize, seed: u64, count: usize) -> Vec<Glyph> {
    let mut random = ChaCha8Rng::seed_from_u64(seed * 10 + class as u64);
    let glyph = |_| {
        let mut strokes = letter(class);
        strokes.iter_mut().flatten().flatten().for_each(|at| *at += random.random_range(-2.5..2.5));
        Glyph::new(&ebl_hough::draw(&strokes, 64, random.random_range(2.5..5.0)).into()).unwrap()
    };
    (0..count).map(glyph).collect()
}

/// Classes with so many samples each, and with a prototype or without.
pub(crate) fn classes(known: &[(usize, bool)]) -> Vec<Class> {
    let class = |(class, &(samples, is_drawn)): (usize, &(usize, bool))| {
        Class::new(["E", "F", "C", "X"][class])
            .with_samples(written(class, 0, samples))
            .with_prototypes(is_drawn.then(|| prototype(class)))
    };
    known.iter().enumerate().map(class).collect()
}

pub(crate) fn mistakes(recogniser: &Recogniser) -> usize {
    let wrong = |class| {
        recogniser
            .predict(&written(class, 1, 20))
            .iter()
            .filter(|found| found.class != class)
            .count()
    };
    (0..recogniser.classes().len()).map(wrong).sum()
}
