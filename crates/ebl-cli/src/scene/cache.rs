//! The flags of the feature cache.

use std::path::PathBuf;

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
    pub(super) fn folder(&self) -> Option<PathBuf> {
        let usual = || Some(dirs::cache_dir()?.join("ebl").join("features"));
        self.cache.clone().or_else(usual).filter(|_| !self.no_cache)
    }
}
