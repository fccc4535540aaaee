//! The slow twins, and PyTorch's answers.

use image::GrayImage;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::SafeTensors;

use crate::layer::{Layer, Shape};
use crate::product::{Step, Windows};
use crate::{Frame, Network};

fn seeded() -> impl Iterator<Item = ChaCha8Rng> {
    (0..24).map(ChaCha8Rng::seed_from_u64)
}

#[test]
fn vector_instructions_give_the_sums_of_plain_loops() {
    for mut random in seeded() {
        let input = Vec::from_iter((0..400).map(|_| random.random_range(0..2048)));
        let (rows, pairs) = (random.random_range(1..5), random.random_range(1..20));
        let weights = Vec::from_iter(
            (0..rows * pairs)
                .map(|_| Step(random.random::<[[i8; 2]; 16]>().map(|pair| pair.map(i16::from)))),
        );
        let windows = Windows {
            input: &input,
            starts: [(); 6].map(|()| random.random_range(0..200)),
            rows,
            pitch: 41,
        };
        assert_eq!(windows.times(&weights), windows.times_anywhere(&weights));
    }
}

#[test]
fn a_layer_is_a_convolution_of_its_rectified_input() {
    for mut random in seeded() {
        let [side, window, stride, padding, inputs, count] = [5..9, 3..6, 1..3, 0..2, 1..5, 1..4]
            .map(|range| random.random_range::<usize, _>(range));
        // A third of them have a shape that suits Winograd's way.
        let [side, window, stride, inputs] =
            if count == 2 { [side / 2 * 2, 3, 1, 16] } else { [side, window, stride, inputs] };
        let shape =
            Shape { side, window, stride, padding, inputs, outputs: 32, is_residual: false };
        let weights =
            Vec::from_iter((0..32 * window * window * inputs).map(|_| random.random::<u8>()));
        let [scales, biases, maps] = [32, 32, count * side * side * inputs]
            .map(|length| Vec::from_iter((0..length).map(|_| random.random_range(-1.0..1.0_f32))));
        let (fast, across) = (
            Layer::new(shape, &weights, scales.clone(), biases.clone()).apply(&maps),
            shape.output_side(),
        );
        assert_eq!(fast.len(), count * across * across * 32);
        for (index, fast) in fast.into_iter().enumerate() {
            let (output, x, y, map) = (
                index % 32,
                index / 32 % across,
                index / 32 / across % across,
                index / 32 / across / across,
            );
            let mut sum = 0.0;
            for (at, &weight) in
                weights.chunks(window * window * inputs).nth(output).unwrap().iter().enumerate()
            {
                let [x, y] = [x * stride + at / inputs % window, y * stride + at / inputs / window]
                    .map(|at| at.wrapping_sub(padding));
                if x < side && y < side {
                    sum += f32::from(weight as i8)
                        * maps[((map * side + y) * side + x) * inputs + at % inputs].max(0.0);
                }
            }
            assert!((fast - scales[output] * sum - biases[output]).abs() < 0.7, "{shape:?}");
        }
    }
}

/// `xtask/embedding/export.py` writes the file, from the weights before they are rounded to bytes.
#[test]
fn frames_and_vectors_are_those_of_pillow_and_pytorch_alone_or_in_a_batch() {
    let kept = SafeTensors::deserialize(include_bytes!("../pytorch.safetensors")).unwrap();
    let (inks, vectors) = (kept.tensor("inks").unwrap(), kept.tensor("vectors").unwrap());
    let frames = Vec::from_iter(
        inks.data()
            .chunks(28 * 28)
            .map(|ink| Frame::of_ink(&GrayImage::from_raw(28, 28, ink.to_vec()).unwrap())),
    );
    let (ours, theirs) =
        (Network::shipped().embed(&frames), vectors.data().as_chunks().0.chunks(256));
    assert_eq!(ours.len(), 10);
    for ((ours, theirs), frame) in ours.iter().zip(theirs).zip(frames) {
        let cosine: f32 = ours.iter().zip(theirs).map(|(a, &b)| a * f32::from_le_bytes(b)).sum();
        assert!(cosine > 0.999, "{cosine}");
        assert_eq!(*ours, Network::shipped().embed(&[frame])[0]);
    }
}

#[test]
fn a_blank_has_a_vector_and_damaged_weights_are_refused_or_still_run() {
    let blank = [GrayImage::new(0, 0), GrayImage::new(3, 3)].map(|ink| Frame::of_ink(&ink));
    for mut random in seeded() {
        let mut bytes = Network::shipped().as_bytes().to_vec();
        bytes[random.random_range(0..20_000)] = random.random_range(b'0'..=b'9');
        if let Ok(network) = Network::from_bytes(bytes) {
            assert!(network.embed(&blank).concat().iter().all(|value| value.is_finite()));
        }
    }
    assert!(Network::from_bytes(vec![0; 9]).is_err());
}
