//! Labelling an image, a tile at a time.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use ebl_image::Raster;
use ebl_model::{Error, Reader, Writer};
use ebl_progress::{Cancelled, Observer, Stage};
use image::GrayImage;
use nalgebra::{DMatrix, DMatrixView};
use pulp::{Arch, Simd, WithSimd};

use crate::features::{STEP, Tile};
use crate::field::Field;
use crate::network::Network;
use crate::plane::Plane;
use crate::pyramid::View;
use crate::{Grid, Image, NONE};

/// The logarithm's pyramid of six levels, and one hidden layer.
const ALGORITHM: &str = "pyramid-6-network";

/// A trained classifier of pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Classifier {
    pub(crate) network: Network,
    pub(crate) field: Field,
    pub(crate) shrink: usize,
    /// The usual number of pixels of a training image.
    pub(crate) pixels: usize,
    pub(crate) is_placed: bool,
    pub(crate) has_backbone: bool,
}

/// What is known and wanted of an image.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    /// The labels that it may have: at least one, and only the classifier's.
    pub allowed: &'a [usize],
    /// For each of those, log-odds from elsewhere, which are added to the network's.
    pub prior: Option<&'a Grid>,
    /// Whether to keep every label's probability.
    pub has_probabilities: bool,
}

/// The answer for an image. Probabilities have 255 for 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Labels {
    /// Each pixel's, row by row; [`NONE`] where there is no data.
    pub labels: Vec<u16>,
    /// The probability of that label.
    pub confidence: GrayImage,
    /// That of each label, if they were asked for.
    pub probabilities: Vec<GrayImage>,
}

impl Classifier {
    /// The side, in an image's pixels, of those that are labelled.
    pub fn shrink(&self) -> usize {
        self.shrink
    }

    /// The usual number of pixels of a training image.
    pub fn training_pixels(&self) -> usize {
        self.pixels
    }

    /// Whether held-out images showed that a pixel's place tells its label, as in photos with a sky. Then an image of
    /// another size is the same view at another resolution. Otherwise it shows more or less of the same things.
    pub fn is_placed(&self) -> bool {
        self.is_placed
    }

    /// Whether the backbone helped on held-out pixels. If not, images must come without it.
    pub fn has_backbone(&self) -> bool {
        self.has_backbone
    }

    fn view(&self, shrink: usize) -> View {
        View { is_upright: self.is_placed, ..View::plain(shrink) }
    }

    /// The number of labels.
    pub fn labels(&self) -> usize {
        self.network.0[1].ncols()
    }

    /// Whether it takes images with these bands and this backbone.
    pub fn takes(&self, image: &Image) -> bool {
        image.size(1).iter().all(|&side| side > 0)
            && Tile::new(image, self.view(1), [0; 2], 0).kinds().len() + 1
                == self.network.0[0].nrows()
    }

    /// Labels an image that it [takes](Self::takes), on rayon's current thread pool.
    pub fn label(
        &self,
        image: &Image,
        request: Request,
        observer: Observer,
    ) -> Result<Labels, Cancelled> {
        self.label_in_tiles(image, request, image.tile_side(), observer)
    }

    pub(crate) fn label_in_tiles(
        &self,
        image: &Image,
        request: Request,
        side: usize,
        observer: Observer,
    ) -> Result<Labels, Cancelled> {
        let (raster, [columns, rows]) = (image.samples.raster(), image.size(1));
        let enlargement =
            if self.is_placed { (columns * rows) as f32 / self.pixels as f32 } else { 1.0 };
        let (shrink, blank) =
            (((self.shrink as f32 * enlargement.sqrt()).round() as usize).max(1), || {
                GrayImage::new(columns as u32, rows as u32)
            });
        let size = image.size(shrink);
        let [across, down] = size.map(|length| length.div_ceil(side));
        let probabilities =
            (0..self.labels() * usize::from(request.has_probabilities)).map(|_| blank()).collect();
        let found = Mutex::new(Labels {
            labels: vec![NONE; columns * rows],
            confidence: blank(),
            probabilities,
        });
        let label_tile = |index: usize| {
            let corner = [index % across, index / across].map(|at| at * side);
            let start =
                [corner[0].saturating_sub(STEP), corner[1].saturating_sub(self.field.reach())];
            let end = [0, 1].map(|axis| size[axis].min(corner[axis] + side + self.field.reach()));
            let marginals = Arch::new().dispatch(Marginals {
                classifier: self,
                tile: Tile::new(image, self.view(shrink), corner, side),
                request,
                size,
                start,
                end,
            });
            let part = [(0, columns), (1, rows)].map(|(axis, pixels)| {
                shrink * corner[axis]..pixels.min(shrink * (corner[axis] + side))
            });
            Scored { marginals, start, shrink }.write(part, raster, request, &found);
            Ok::<_, Cancelled>(())
        };
        Stage::new(observer, "labelling tiles", across * down).map(0..across * down, label_tile)?;
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Adds it to a model's file.
    pub fn write(&self, writer: &mut Writer) {
        writer.value("algorithm", ALGORITHM);
        writer.value("field", &self.field);
        writer.value("shrink", &self.shrink);
        writer.value("training_pixels", &self.pixels);
        writer.value("placed", &self.is_placed);
        writer.value("backbone", &self.has_backbone);
        for (name, layer) in ["hidden", "output"].into_iter().zip(&self.network.0) {
            writer.array(name, &[layer.ncols(), layer.nrows()], layer.as_slice());
        }
    }

    /// Takes it from one.
    pub fn read(reader: &Reader) -> Result<Self, Error> {
        reader.expect("algorithm", ALGORITHM)?;
        let layer = |name: &str| {
            let shape @ [outputs, inputs] = reader.shape(name)?;
            let weights: Vec<f32> = reader.array(name, &shape)?;
            reader.check(
                name,
                outputs > 0 && inputs > 1 && weights.iter().all(|weight| weight.abs() < 1e9),
            )?;
            Ok::<_, Error>(DMatrix::from_vec(inputs, outputs, weights))
        };
        let (hidden, output, field) =
            (layer("hidden")?, layer("output")?, reader.value::<Field>("field")?);
        let (shrink, pixels) = (reader.value("shrink")?, reader.value("training_pixels")?);
        reader.check("output", output.nrows() == hidden.ncols() + 1)?;
        reader.check("field", field.reach() <= STEP && (0.0..=1e3).contains(&field.weight))?;
        reader.check("shrink", (1..=1024).contains(&shrink) && pixels > 0)?;
        Ok(Self {
            network: Network([hidden, output]),
            field,
            shrink,
            pixels,
            is_placed: reader.value("placed")?,
            has_backbone: reader.value("backbone")?,
        })
    }
}

/// The work on one tile. A closure of this size would not be inlined, and so would get no vector instructions.
struct Marginals<'a> {
    classifier: &'a Classifier,
    tile: Tile<'a>,
    request: Request<'a>,
    /// Of the shrunken image, and the corners of the part that is scored.
    size: [usize; 2],
    start: [usize; 2],
    end: [usize; 2],
}

impl WithSimd for Marginals<'_> {
    type Output = Vec<Plane>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Vec<Plane> {
        let Self { classifier: Classifier { network, field, .. }, tile, request, size, start, end } =
            self;
        let [width, height] = [0, 1].map(|axis| end[axis] - start[axis]);
        let (length, inputs) = (width.next_multiple_of(STEP), network.0[0].nrows() - 1);
        let (mut planes, mut features) =
            (vec![Plane::new(width, height); request.allowed.len()], vec![0.0; length * inputs]);
        for row in 0..height {
            tile.run([start[0], start[1] + row], length, &mut features);
            let scores = network.scores(DMatrixView::from_slice(&features, length, inputs));
            for (channel, (plane, label)) in planes.iter_mut().zip(request.allowed).enumerate() {
                let (out, scores) = (
                    &mut plane.values[row * width..][..width],
                    &scores.as_slice()[label * length..][..width],
                );
                match request.prior {
                    Some(prior) => {
                        prior.row(channel, size, [start[0], start[1] + row], out);
                        out.iter_mut().zip(scores).for_each(|(prior, score)| *prior += score);
                    }
                    None => out.copy_from_slice(scores),
                }
            }
        }
        drop(tile);
        field.marginals(&planes)
    }
}

/// The marginals of a part of the shrunken image, which begins at `start`.
struct Scored {
    marginals: Vec<Plane>,
    start: [usize; 2],
    shrink: usize,
}

impl Scored {
    /// Enlarges them, and enters the answer for these columns and rows of the image.
    fn write(
        self,
        [xs, ys]: [Range<usize>; 2],
        raster: &Raster,
        request: Request,
        found: &Mutex<Labels>,
    ) {
        let Self { marginals, start, shrink } = self;
        let place =
            |at: usize, axis: usize| (at as f32 + 0.5) / shrink as f32 - 0.5 - start[axis] as f32;
        let (mut shares, mut best) =
            (vec![vec![0.0; xs.len()]; marginals.len()], vec![(0.0, NONE); xs.len()]);
        for y in ys {
            best.fill((-1.0, NONE));
            for ((shares, marginal), &label) in
                shares.iter_mut().zip(&marginals).zip(request.allowed)
            {
                match shrink {
                    1 => shares.copy_from_slice(
                        &marginal.row((y - start[1]) as isize)[xs.start - start[0]..][..xs.len()],
                    ),
                    _ => shares
                        .iter_mut()
                        .zip(xs.clone())
                        .for_each(|(share, x)| *share = marginal.at([place(x, 0), place(y, 1)])),
                }
                best.iter_mut().zip(&*shares).for_each(|(best, &share)| {
                    *best = if share > best.0 { (share, label as u16) } else { *best }
                });
            }
            let found = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
            for (at, x) in
                xs.clone().enumerate().filter(|&(_, x)| !raster.is_missing(x as u32, y as u32))
            {
                let (pixel, level) =
                    (y * raster.size().0 as usize + x, |share: f32| (255.0 * share + 0.5) as u8);
                (found.labels[pixel], found.confidence.as_mut()[pixel]) =
                    (best[at].1, level(best[at].0));
                for (shares, &label) in
                    shares.iter().zip(request.allowed).filter(|_| request.has_probabilities)
                {
                    found.probabilities[label].as_mut()[pixel] = level(shares[at]);
                }
            }
        }
    }
}
