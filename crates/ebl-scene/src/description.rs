use std::sync::Arc;

use ebl_crf::Regions;
use image::{GrayImage, RgbImage};
use nalgebra::DMatrix;

use crate::canvas::Canvas;
use crate::error::{check_length, check_limit};
use crate::moments::moments;
use crate::segmentation::Segmentation;
use crate::slic::Segmenter;
use crate::{Error, FeatureKind, Mask, Patches, descriptor, painting};

/// Larger features would overflow when squared.
const MAX_FEATURE: f32 = 1e15;

/// How finely a photo is cut when a backbone describes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// About 400 regions, for training: more would cost memory and teach nothing more.
    Coarse,
    /// About 1,600 regions, whose borders lie closer to those of things.
    Fine,
}

impl Detail {
    pub(crate) fn segmenter(self, source: FeatureKind) -> Segmenter {
        Segmenter::new(match (source, self) {
            (FeatureKind::Patches, Self::Coarse) => 400,
            (FeatureKind::Patches, Self::Fine) => 1600,
            // A histogram needs some hundreds of pixels.
            _ => 100,
        })
    }
}

/// The regions of one image: their features, their places and which of them touch.
#[derive(Debug, Clone, PartialEq)]
pub struct Description {
    pub(crate) source: FeatureKind,
    /// A column for each region.
    pub(crate) features: DMatrix<f32>,
    pub(crate) positions: Vec<[f32; 2]>,
    /// Each region's share of the image.
    pub(crate) areas: Vec<f32>,
    /// Pairs of regions, and how strongly the border between them speaks for one label.
    pub(crate) edges: Vec<(usize, usize, f32)>,
    /// A backbone's feature of the whole photo, or nothing.
    pub(crate) whole: Vec<f32>,
    /// A backbone's patches, for a photo that is to be labelled.
    pub(crate) patches: Option<Arc<Patches>>,
    /// The photo's size and its regions.
    pub(crate) pixels: Option<((u32, u32), Segmentation)>,
}

impl Description {
    /// The most features that a region may have. With many regions, training takes time in
    /// their number cubed.
    pub const FEATURE_LIMIT: usize = 4096;

    /// Cuts a photo into about 100 regions, and describes their colour, texture, place and shape.
    pub fn of_photo(photo: &RgbImage) -> Result<Self, Error> {
        Self::segment(photo, None, Detail::Coarse.segmenter(FeatureKind::Photo))
    }

    /// Cuts a photo into regions, and describes each by the patches that cover it. Train on
    /// [`Detail::Coarse`], and let a model [`describe`](crate::Model::describe) what it is to label.
    pub fn of_patches(photo: &RgbImage, patches: &Patches, detail: Detail) -> Result<Self, Error> {
        Self::segment(photo, Some(patches), detail.segmenter(FeatureKind::Patches))
    }

    /// Takes regions that are described already. Their positions may be in any unit, if it is the
    /// same for all images, and count as features too.
    pub fn of_regions(
        features: &[impl AsRef<[f32]>],
        positions: &[[f32; 2]],
    ) -> Result<Self, Error> {
        let tree = Regions::new(features, positions)?;
        check_limit("features", tree.dimension(), Self::FEATURE_LIMIT)?;
        // With the squares, a linear score can favour a place and not just a side.
        let extend = |(row, &[x, y]): (&[f32], &[f32; 2])| [row, &[x, y, x * x, y * y]].concat();
        let rows: Vec<_> = features.iter().map(AsRef::as_ref).zip(positions).map(extend).collect();
        if let Some(region) =
            rows.iter().position(|row| row.iter().any(|value| value.abs() > MAX_FEATURE))
        {
            return Err(Error::HugeFeature(region));
        }
        Ok(Self {
            source: FeatureKind::Regions,
            features: matrix(&rows),
            positions: positions.to_vec(),
            areas: vec![(rows.len() as f32).recip(); rows.len()],
            edges: tree.graph().edges().map(|(j, k)| (j, k, 1.0)).collect(),
            whole: Vec::new(),
            patches: None,
            pixels: None,
        })
    }

    pub(crate) fn segment(
        photo: &RgbImage,
        patches: Option<&Patches>,
        segmenter: Segmenter,
    ) -> Result<Self, Error> {
        let whole = patches.map_or(&[][..], Patches::whole).to_vec();
        check_limit("features", whole.len(), Self::FEATURE_LIMIT)?;
        if photo.is_empty() {
            return Err(Error::EmptyPhoto);
        }
        let canvas = Canvas::new(photo, segmenter.working_pixels.into());
        let segmentation = Segmentation::new(&canvas, segmenter);
        let moments = moments(&canvas, &segmentation);
        let (source, features) = match patches {
            Some(patches) => (FeatureKind::Patches, patches.pool(&segmentation)),
            None => (
                FeatureKind::Photo,
                matrix(&descriptor::describe(&canvas, &segmentation, &moments)),
            ),
        };
        Ok(Self {
            source,
            features,
            positions: moments.iter().map(|region| region.centre).collect(),
            areas: moments.iter().map(|region| region.area).collect(),
            edges: segmentation.edges(&Vec::from_iter(moments.iter().map(|region| region.colour))),
            whole,
            patches: patches
                .filter(|_| segmenter != Detail::Coarse.segmenter(source))
                .cloned()
                .map(Arc::new),
            pixels: Some((photo.dimensions(), segmentation)),
        })
    }

    /// The number of regions, at least one.
    pub fn count(&self) -> usize {
        self.areas.len()
    }

    /// The number of features of each region, less those made from a ready-made region's position.
    pub fn dimension(&self) -> usize {
        self.features.nrows() - self.source.added_features()
    }

    /// Each region's commonest label in a mask of the photo's size. One pixel is enough, so a
    /// scribble labels every region that it touches.
    pub fn labels(&self, mask: &Mask) -> Result<Vec<Option<usize>>, Error> {
        let (size, segmentation) = self.pixels.as_ref().ok_or(Error::NoPixels)?;
        mask.check_size(*size)?;
        Ok(painting::majorities(segmentation, mask))
    }

    /// Paints a label for each region as a mask of the photo that was described.
    pub fn mask(&self, photo: &RgbImage, labels: &[usize]) -> Result<Mask, Error> {
        let (size, segmentation) = self.pixels.as_ref().ok_or(Error::NoPixels)?;
        if photo.dimensions() != *size {
            return Err(Error::Size { expected: *size, found: photo.dimensions() });
        }
        check_length("region labels", self.count(), labels.len())?;
        Ok(painting::paint(segmentation, labels, photo))
    }

    /// Paints a share for each region, with 255 for 1.
    pub(crate) fn levels(
        &self,
        photo: &RgbImage,
        shares: impl Iterator<Item = f32>,
    ) -> Result<GrayImage, Error> {
        let painted = self
            .mask(photo, &Vec::from_iter(shares.map(|share| (255.0 * share).round() as usize)))?;
        Ok(GrayImage::from_fn(photo.width(), photo.height(), |x, y| {
            [painted.label(x, y).unwrap_or(0) as u8].into()
        }))
    }

    /// `features` counts the added ones.
    pub(crate) fn check(&self, source: FeatureKind, features: usize) -> Result<(), Error> {
        if self.source != source {
            return Err(Error::OtherFeatures { expected: source, found: self.source });
        }
        check_length("features", features.saturating_sub(source.added_features()), self.dimension())
    }
}

fn matrix(columns: &[Vec<f32>]) -> DMatrix<f32> {
    DMatrix::from_vec(columns[0].len(), columns.len(), columns.concat())
}
