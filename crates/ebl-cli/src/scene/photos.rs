//! What the scene commands share in reading photos: the backbone, its cache, and the threads.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use ebl_io::scene::{Describer, SceneModel};
use ebl_scene::Source;
use image::RgbImage;
use rayon::prelude::*;

use crate::console::{Console, WrongCall};

pub(super) const NOT_FOR_REGIONS: &str =
    "--masks and --backbone are for photos; JSON Lines hold their own labels and features";

/// No level of a blank photo is further than this from its first pixel's, JPEG's noise included.
const BLANK_LEVELS: u8 = 2;

#[derive(clap::Args)]
pub(super) struct Cache {
    /// Where a backbone's features are kept between runs [default: ebl/features in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor write cached features
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

impl Cache {
    pub(super) fn attach(&self, describer: Describer) -> Describer {
        match self.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("ebl").join("features"))) {
            Some(folder) if !self.no_cache => describer.cached_in(&folder),
            _ => describer,
        }
    }
}

pub(super) fn warn_of_cache(describer: &Describer, console: &Console) {
    if let Some(failure) = describer.cache_failure() {
        console.warn(format_args!(
            "features were not cached; give --cache DIR or --no-cache\n  {failure}"
        ));
    }
}

pub(super) fn download_bar(console: &Console) -> impl FnMut(u64, u64) {
    |done, total| {
        console.progress(
            "downloading the backbone, KiB",
            (done >> 10) as usize,
            (total >> 10) as usize,
        )
    }
}

/// Describes photos as a saved model needs them. `backbone` is where its weights are now.
pub(super) fn describer(
    saved: &SceneModel,
    backbone: Option<&str>,
    console: &Console,
) -> Result<Describer> {
    match (&saved.backbone, backbone) {
        (Some(id), _) => Ok(Describer::for_model(id, backbone, download_bar(console))?),
        (None, None) => Ok(Describer::default()),
        (None, Some(_)) => {
            Err(WrongCall("the model was trained without a backbone: leave out --backbone".into())
                .into())
        }
    }
}

/// Whether the model takes JSON Lines, as `path` must then be.
pub(super) fn takes_regions(saved: &SceneModel, path: &Path) -> Result<bool> {
    let source = saved.model.source();
    let (wanted, given) = (source == Source::Regions, ebl_io::scene::is_region_file(path));
    let what = if wanted { "a .jsonl file" } else { "photos" };
    ensure!(
        wanted == given,
        "{}: the model was trained on {source}; give it {what}",
        path.display()
    );
    Ok(wanted)
}

pub(super) fn is_blank(photo: &RgbImage) -> bool {
    photo.pixels().all(|pixel| {
        pixel
            .0
            .iter()
            .zip(photo[(0, 0)].0)
            .all(|(level, first)| level.abs_diff(first) <= BLANK_LEVELS)
    })
}

/// Does `work` on the items in parallel under a progress bar, and gives the results to `take` in
/// order. A batch is small, so that a failure is seen soon.
pub(super) fn for_each<'a, T: Sync, R: Send>(
    items: &'a [T],
    stage: &str,
    console: &Console,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&'a T, R) -> Result<()>,
) -> Result<()> {
    let done = AtomicUsize::new(0);
    let counted = |item| {
        let result = work(item);
        console.progress(stage, done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
        result
    };
    for batch in items.chunks(16 * rayon::current_num_threads()) {
        let results: Vec<_> = batch.par_iter().with_max_len(1).map(counted).collect();
        batch.iter().zip(results).try_for_each(|(item, result)| take(item, result))?;
    }
    Ok(())
}
