//! A Gaussian pyramid of the logarithm of an image, with its edges, ridges and texture at each level.
//!
//! In logarithms, a brighter image only has higher values, and the same edges.

use ebl_image::Scaled;
use pulp::{Arch, Simd, WithSimd};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::plane::{Plane, ln};

pub(crate) const LEVELS: usize = 6;
/// No feature depends on a pixel that lies further away. It is a multiple of the coarsest level's step.
pub(crate) const REACH: usize = 192;
/// This share of white is added before the logarithm, so that noise in the dark stays small.
const DARK: f32 = 0.03;
/// Of up to so many bands each has its own edges, unless they are colours. Of more, only their mean has.
const FEW_BANDS: usize = 4;

/// How a feature changes with the light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// A channel's blurred value. Its coarsest one is the feature with the index `base`.
    Value {
        base: usize,
        is_hue: bool,
    },
    /// The square root of a contrast.
    Contrast,
    Other,
}

pub(crate) struct Layer {
    pub level: usize,
    pub kind: Kind,
    pub plane: Plane,
}

/// How an image is looked at.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct View {
    /// The whole factor by which it is shrunk.
    pub shrink: usize,
    /// Whether it has an up, so that the direction of an edge matters.
    pub is_upright: bool,
    /// The deviation of the noise that is added to it, as a share of white.
    pub grain: f32,
    /// Whether it is emptied first, so that each band has its median everywhere.
    pub is_emptied: bool,
}

impl View {
    pub(crate) fn plain(shrink: usize) -> Self {
        Self { shrink, is_upright: false, grain: 0.0, is_emptied: false }
    }
}

/// The layers of a part of an image. `start` and `size` are in shrunken pixels.
pub(crate) fn layers(
    image: &Scaled,
    view: View,
    start: [usize; 2],
    size: [usize; 2],
) -> Vec<Layer> {
    let mut bands = Vec::from_iter(
        (0..image.bands()).map(|band| window(image, band, view.shrink, start, size)),
    );
    for Plane { values, .. } in bands.iter_mut().filter(|_| view.is_emptied) {
        let middle = values.len() / 2;
        let median = *values.select_nth_unstable_by(middle, f32::total_cmp).1;
        values.fill(median);
    }
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    for band in bands.iter_mut().filter(|_| view.grain > 0.0) {
        band.values
            .iter_mut()
            .for_each(|value| *value += view.grain * random.sample::<f32, _>(StandardNormal));
    }
    Arch::new().dispatch(Build(bands, view.is_upright))
}

fn window(
    image: &Scaled,
    band: usize,
    shrink: usize,
    [left, top]: [usize; 2],
    [width, height]: [usize; 2],
) -> Plane {
    let (columns, rows) = image.raster().size();
    let (mut plane, mut row) = (
        Plane::new(width, height),
        vec![0.0; (shrink * width).min(columns as usize - shrink * left)],
    );
    for (y, out) in (top..).zip(plane.values.chunks_mut(width)) {
        if shrink == 1 {
            image.read(band, [left, y], out);
            continue;
        }
        let own = shrink * y..(shrink * (y + 1)).min(rows as usize);
        for y in own.clone() {
            image.read(band, [shrink * left, y], &mut row);
            out.iter_mut().zip(row.chunks(shrink)).for_each(|(mean, run)| {
                *mean += run.iter().sum::<f32>() / (run.len() * own.len()) as f32
            });
        }
    }
    if image.raster().has_gaps() {
        fill_gaps(&mut plane);
    }
    plane
}

/// Gives a pixel without data the value of one beside it, so that the rim of a gap is no edge.
fn fill_gaps(Plane { width, values, .. }: &mut Plane) {
    let fill = |values: &mut [f32], from: usize, to: usize| {
        values[to] = if values[to].is_nan() { values[from] } else { values[to] }
    };
    for row in values.chunks_mut(*width) {
        (1..row.len()).for_each(|x| fill(row, x - 1, x));
        (1..row.len()).rev().for_each(|x| fill(row, x, x - 1));
    }
    (*width..values.len()).for_each(|at| fill(values, at - *width, at));
    (*width..values.len()).rev().for_each(|at| fill(values, at, at - *width));
}

/// A closure of this size would not be inlined, and so would get no vector instructions.
struct Build(Vec<Plane>, bool);

impl WithSimd for Build {
    type Output = Vec<Layer>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Vec<Layer> {
        let (Self(mut channels, is_upright), mut layers) = (self, Vec::new());
        for value in channels.iter_mut().map(|channel| &mut channel.values) {
            value.iter_mut().for_each(|value| *value = ln((value.max(0.0) + DARK).min(1e6)));
        }
        let bands = channels.len();
        if let [red, green, blue] = &mut channels[..] {
            for ((red, green), blue) in
                red.values.iter_mut().zip(&mut green.values).zip(&mut blue.values)
            {
                (*red, *green, *blue) = (
                    (*red + *green + *blue) * (1.0 / 3.0),
                    *red - *green,
                    0.5 * (*red + *green) - *blue,
                );
            }
        } else if bands > FEW_BANDS {
            let mut mean = Plane::new(channels[0].width, channels[0].height);
            for channel in &channels {
                mean.values
                    .iter_mut()
                    .zip(&channel.values)
                    .for_each(|(mean, value)| *mean += value / bands as f32);
            }
            channels.insert(0, mean);
        }
        if is_upright {
            add_directions(&mut layers, &channels[0]);
        }
        for (index, channel) in channels.into_iter().enumerate() {
            let is_hue = bands == 3 && index > 0;
            add_channel(
                &mut layers,
                channel,
                is_hue,
                index == 0 || (bands <= FEW_BANDS && !is_hue),
            );
        }
        layers
    }
}

#[inline(always)]
fn root(value: f32) -> f32 {
    value.abs().sqrt().copysign(value)
}

#[inline(always)]
fn add_channel(layers: &mut Vec<Layer>, channel: Plane, is_hue: bool, has_edges: bool) {
    let mut values = vec![(0, channel.blurred())];
    for level in 1..LEVELS {
        values.push((level, values[level - 1].1.halved().blurred()));
    }
    // The finest edges, and the ridges of the level before, which are averaged into measures of texture.
    let (mut grain, mut finer) = (Plane::default(), Vec::<Plane>::new());
    for (level, value) in values.iter().filter(|_| has_edges) {
        let [gradient, valley, ridge, along, aslant] = value.of_derivatives(
            #[inline(always)]
            |[x, y, xx, yy, xy]| {
                let (mean, along) = (0.5 * (xx + yy), 0.5 * (xx - yy));
                let spread = (along * along + xy * xy).sqrt();
                [
                    (x * x + y * y).sqrt().sqrt(),
                    root(mean + spread),
                    root(mean - spread),
                    along * mean,
                    xy * mean,
                ]
            },
        );
        let mut planes = Vec::new();
        for plane in &finer {
            planes.push(plane.halved().blurred());
        }
        // Where ridges keep one direction, as along a line and not in a rough patch, their orientations add up.
        if let [_, _, along, aslant] = &mut planes[..] {
            (*along, *aslant) = (along.blurred(), aslant.blurred());
            along.values.iter_mut().zip(&aslant.values).for_each(|(along, aslant)| {
                *along = (*along * *along + aslant * aslant).sqrt().sqrt().sqrt()
            });
            planes.pop();
        }
        grain = if *level == 0 { gradient.blurred() } else { grain.halved().blurred() };
        planes.extend((*level > 0).then(|| grain.clone()));
        finer = if *level + 2 < LEVELS {
            vec![valley.blurred(), ridge.blurred(), along.blurred(), aslant.blurred()]
        } else {
            Vec::new()
        };
        planes.extend([gradient, valley, ridge]);
        layers.extend(planes.into_iter().map(|plane| Layer {
            level: *level,
            kind: Kind::Contrast,
            plane,
        }));
    }
    match has_edges {
        true => values.insert(0, (0, channel)),
        false => values.retain(|value| value.0 % 2 == 1 || value.0 == 0),
    }
    let kind = Kind::Value { base: layers.len() + values.len() - 1, is_hue };
    layers.extend(values.into_iter().map(|(level, plane)| Layer { level, kind, plane }));
}

/// At three scales, how far the edges round a pixel are upright rather than level, and either of those rather than slanted.
#[inline(always)]
fn add_directions(layers: &mut Vec<Layer>, channel: &Plane) {
    let mut planes = channel.blurred().of_derivatives(
        #[inline(always)]
        |[x, y, ..]| {
            let (square, upright) = (x * x + y * y + 1e-9, x * x - y * y);
            let (strength, cosine) = (square.sqrt().sqrt(), upright / square);
            [strength, strength * cosine, strength * (2.0 * cosine * cosine - 1.0)]
        },
    );
    for level in 1..LEVELS - 1 {
        for plane in &mut planes {
            *plane = plane.blurred().halved();
        }
        for plane in planes[1..].iter().filter(|_| level > 1) {
            let (mut plane, strength) = (plane.blurred(), planes[0].blurred());
            plane
                .values
                .iter_mut()
                .zip(&strength.values)
                .for_each(|(value, strength)| *value /= strength + 0.02);
            layers.push(Layer { level, kind: Kind::Other, plane });
        }
    }
}
