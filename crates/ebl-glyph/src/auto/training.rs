//! Training the default method.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ebl_hough::{Ink, k};
use nalgebra::DMatrix;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::description::{Recipe, View, plain};
use super::shortlist::{Shortlist, best};
use super::variation::{distort, render};
use super::verifier::Verifier;
use super::{Auto, Part, Way, gradients};
use crate::glyph::best_explanation;
use crate::{Class, Error, Glyph, Progress, Prototype, Trainer};

/// A way of writing, and the samples that are written in it.
struct Source<'a> {
    class: usize,
    prototype: Option<(usize, &'a Prototype)>,
    samples: Vec<&'a Glyph>,
}

fn sources((index, class): (usize, &Class)) -> Vec<Source<'_>> {
    let source = |prototype| Source { class: index, prototype, samples: Vec::new() };
    let mut sources: Vec<_> = class.prototypes.iter().enumerate().map(Some).map(source).collect();
    if sources.len() < 2 {
        return vec![Source {
            samples: class.samples.iter().collect(),
            ..sources.pop().unwrap_or(source(None))
        }];
    }
    for sample in &class.samples {
        let ink = Ink::new(&sample.0);
        sources[best_explanation(&class.prototypes, &ink).map_or(0, |best| best.0)]
            .samples
            .push(sample);
    }
    sources
}

impl Source<'_> {
    /// The samples, and about `count` variations.
    fn examples(&self, trainer: &Trainer, count: usize, random: &mut impl Rng) -> Vec<Glyph> {
        let real = self.samples.len() as f32;
        let copies = match self.prototype {
            Some(_) => (count as f32 * k!(DSHARE, 0.8) * real / (real + k!(DHALF, 4.5))) as usize,
            None => count,
        };
        let mut examples: Vec<_> = self.samples.iter().copied().cloned().collect();
        if trainer.uses(Part::DistortedSamples) {
            examples.extend(
                self.samples.iter().cycle().take(copies).map(|sample| distort(sample, random)),
            );
        }
        if let Some((_, prototype)) =
            self.prototype.filter(|_| trainer.uses(Part::RenderedSamples) || examples.is_empty())
        {
            let mut bases = vec![prototype.points()];
            if k!(FITTED, 0.0) > 0.0 {
                bases.extend(
                    self.samples
                        .iter()
                        .map(|sample| prototype.explain(&Ink::new(&sample.0)).strokes()),
                );
            }
            for _ in copies..count {
                let base = if random.random::<f32>() < k!(FITTED, 0.0) {
                    random.random_range(0..bases.len())
                } else {
                    0
                };
                examples.push(render(&bases[base], random));
            }
        }
        examples
    }
}

/// Runs `work` for each of `0..total` in parallel, and reports as it goes.
fn each<T: Send>(
    stage: &str,
    total: usize,
    progress: Progress,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let done = AtomicUsize::new(0);
    let counted = |index| {
        let result = work(index);
        progress(stage, done.fetch_add(1, Relaxed) + 1, total);
        result
    };
    (0..total).into_par_iter().with_max_len(1).map(counted).collect()
}

/// For each way, the examples of other classes that look most like it, as (way, example).
fn impostors(
    shortlist: &Shortlist,
    gradients: &[DMatrix<f32>],
    classes: &[usize],
) -> Vec<Vec<(usize, usize)>> {
    let rivals = |(way, examples): (usize, &DMatrix<f32>)| {
        let mut found = Vec::new();
        for (example, column) in examples.column_iter().enumerate() {
            let scores = shortlist.scores(column.as_slice());
            let rivals =
                best(&scores, k!(RIVALS, 8.0) as usize, |other| classes[other] != classes[way]);
            found.extend(
                rivals.into_iter().map(|rival| (rival, scores[way] - scores[rival], way, example)),
            );
        }
        found
    };
    let mut found: Vec<_> = gradients.par_iter().enumerate().flat_map_iter(rivals).collect();
    found.par_sort_by(|a, b| a.1.total_cmp(&b.1));
    let wanted = |way: usize| (k!(NEG, 1.7) * gradients[way].ncols() as f32) as usize + 10;
    let mut impostors = vec![Vec::new(); classes.len()];
    for (rival, _, way, example) in found {
        if impostors[rival].len() < wanted(rival) {
            impostors[rival].push((way, example));
        }
    }
    // A way that is never mistaken for another must still have seen others.
    for (way, impostors) in impostors.iter_mut().enumerate() {
        let others = (1..classes.len())
            .map(|step| (way + step) % classes.len())
            .filter(|&other| classes[other] != classes[way]);
        let spare = others
            .cycle()
            .enumerate()
            .map(|(index, other)| (other, index % gradients[other].ncols()));
        impostors.extend(spare.take((wanted(way) / 2).saturating_sub(impostors.len())));
    }
    impostors
}

impl Auto {
    pub(crate) fn fit(
        trainer: &Trainer,
        classes: &[Class],
        progress: Progress,
    ) -> Result<Self, Error> {
        let sources: Vec<_> = classes.par_iter().enumerate().flat_map_iter(sources).collect();
        let count = (k!(TOTAL, 6000.0) as usize / sources.len())
            .clamp(k!(LEAST, 50.0) as usize, k!(MOST, 600.0) as usize);
        let (examples, gradients): (Vec<_>, Vec<_>) =
            each("imagining samples", sources.len(), progress, |way| {
                let mut random = ChaCha8Rng::seed_from_u64(trainer.seed);
                random.set_stream(way as u64);
                let examples = sources[way].examples(trainer, count, &mut random);
                let gradients = DMatrix::from_iterator(
                    gradients::LENGTH,
                    examples.len(),
                    examples.iter().flat_map(plain),
                );
                (examples, gradients)
            })
            .into_iter()
            .unzip();
        let owners: Vec<_> = sources.iter().map(|source| source.class).collect();
        let shortlist = Shortlist::fit(&gradients, &owners);
        let impostors = impostors(&shortlist, &gradients, &owners);
        drop(gradients);

        let weight = |part, weight| if trainer.uses(part) { weight } else { 0.0 };
        let aligned = weight(Part::AlignedGradients, k!(ALIGNED, 1.0));
        let recipe = Recipe {
            plain: if aligned > 0.0 { k!(PLAIN, 0.6) } else { 1.0 },
            aligned,
            shares: weight(Part::InkShares, k!(SHARES, 0.5)),
        };
        let ways = each("learning from explanations", sources.len(), progress, |way| {
            let Source { class, prototype, .. } = sources[way];
            let others =
                impostors[way].iter().map(|&(other, example)| (&examples[other][example], 1));
            let (glyphs, labels): (Vec<_>, _) =
                examples[way].iter().map(|glyph| (glyph, 0)).chain(others).unzip();
            let describe =
                |glyph: &&Glyph| View::new(glyph).describe(prototype.map(|found| found.1), recipe);
            let verifier = if trainer.uses(Part::Verifiers) {
                Verifier::fit(&glyphs.par_iter().map(describe).collect::<Vec<_>>(), labels)?
            } else {
                Verifier::default()
            };
            Ok(Way { class, prototype: prototype.map(|found| found.0), verifier })
        });
        let ways = ways.into_iter().collect::<Result<_, Error>>()?;
        Ok(Self { ways, shortlist, recipe, sharpness: k!(SHARP, 3.0) })
    }
}
