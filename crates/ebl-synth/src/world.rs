use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{Error, Setting};

const LIMIT: usize = 10_000;

/// One region of a generated image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// The label that generated the region.
    pub label: usize,
    /// Its appearance features.
    pub appearance: Vec<f32>,
    /// Its position, in or near the unit square.
    pub position: [f32; 2],
}

/// A generated image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// The scene that generated the image.
    pub scene: usize,
    /// Its regions.
    pub regions: Vec<Region>,
}

/// The distributions of every label: a source of images, and their Bayes-optimal labeller.
#[derive(Debug, Clone)]
pub struct World {
    setting: Setting,
    means: Vec<Region>,
    rng: ChaCha8Rng,
}

impl Setting {
    /// Draws each label's distributions. The seed also fixes the images that follow.
    pub fn world(&self, seed: u64) -> Result<World, Error> {
        let check = |holds: bool, name, range| {
            if holds { Ok(()) } else { Err(Error::Parameter(name, range)) }
        };
        let labels = self.allowed.iter().flatten().max().map_or(0, |last| last.saturating_add(1));
        let sizes = [
            ("the number of labels", labels),
            ("the number of regions", self.regions),
            ("the dimension", self.dimension),
        ];
        for (name, size) in sizes {
            check((1..=LIMIT).contains(&size), name, "from 1 to 10,000")?;
        }
        check(!self.allowed.iter().any(Vec::is_empty), "every scene", "allowed a label")?;
        for (name, spread) in
            [("separation", self.separation), ("noise", self.noise), ("scatter", self.scatter)]
        {
            check((1e-6..=1e6).contains(&spread), name, "from 1e-6 to 1e6")?;
        }
        Ok(World::new(self.clone(), labels, seed))
    }
}

impl World {
    fn new(setting: Setting, labels: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mean = |label| Region {
            label,
            appearance: (0..setting.dimension)
                .map(|_| normal(&mut rng, 0.0, setting.separation))
                .collect(),
            position: rng.random(),
        };
        Self { means: (0..labels).map(mean).collect(), setting, rng }
    }

    /// The labels that each scene allows.
    pub fn allowed(&self) -> &[Vec<usize>] {
        &self.setting.allowed
    }

    /// The number of labels.
    pub fn labels(&self) -> usize {
        self.means.len()
    }

    /// Draws the next image of a scene. Its regions' labels are uniform on those allowed.
    pub fn sample(&mut self, scene: usize) -> Result<Image, Error> {
        let Self { setting, means, rng } = self;
        let allowed = setting.allowed.get(scene).ok_or(Error::UnknownScene(scene))?;
        let region = |_| {
            let mean = &means[allowed[rng.random_range(0..allowed.len())]];
            Region {
                label: mean.label,
                appearance: mean
                    .appearance
                    .iter()
                    .map(|&mean| normal(rng, mean, setting.noise))
                    .collect(),
                position: mean.position.map(|mean| normal(rng, mean, setting.scatter)),
            }
        };
        Ok(Image { scene, regions: (0..setting.regions).map(region).collect() })
    }

    /// Each region's most probable label given the scene. No labeller errs less on average.
    pub fn best_labels(&self, regions: &[Region], scene: usize) -> Result<Vec<usize>, Error> {
        let allowed = self.allowed().get(scene).ok_or(Error::UnknownScene(scene))?;
        regions
            .iter()
            .map(|region| Ok(allowed[arg_max(&self.log_densities(region, allowed)?)]))
            .collect()
    }

    /// The most probable scene, if all are equally likely beforehand.
    pub fn best_scene(&self, regions: &[Region]) -> Result<usize, Error> {
        let mut scores = vec![0.0; self.allowed().len()];
        for (score, allowed) in scores.iter_mut().zip(self.allowed()) {
            for region in regions {
                let logs = self.log_densities(region, allowed)?;
                let top = logs[arg_max(&logs)];
                *score += top
                    + (logs.iter().map(|log| (log - top).exp()).sum::<f64>() / logs.len() as f64)
                        .ln();
            }
        }
        Ok(arg_max(&scores))
    }

    /// Up to a constant, which is the same for every label.
    fn log_densities(&self, region: &Region, labels: &[usize]) -> Result<Vec<f64>, Error> {
        let Setting { dimension, noise, scatter, .. } = self.setting;
        if region.appearance.len() != dimension {
            return Err(Error::Dimension(region.appearance.len(), dimension));
        }
        let exponent = |values: &[f32], means: &[f32], spread: f32| {
            values
                .iter()
                .zip(means)
                .map(|(value, mean)| -0.5 * f64::from((value - mean) / spread).powi(2))
                .sum::<f64>()
        };
        let log_density = |mean: &Region| {
            exponent(&region.appearance, &mean.appearance, noise)
                + exponent(&region.position, &mean.position, scatter)
        };
        Ok(labels.iter().map(|&label| log_density(&self.means[label])).collect())
    }
}

fn normal(rng: &mut ChaCha8Rng, mean: f32, spread: f32) -> f32 {
    mean + spread * rng.sample::<f32, _>(StandardNormal)
}

fn arg_max(values: &[f64]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}
