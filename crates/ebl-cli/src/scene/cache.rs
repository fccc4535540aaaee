//! The flags of the feature cache.

use std::path::PathBuf;

use ebl::io::scene::Options;

#[derive(clap::Args)]
pub(super) struct Cache {
    /// Where a backbone's features are kept between runs [default: ebl/features in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor write cached features
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
    /// The most room that they may take, such as 500M or 20G [default: 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = crate::values::size, conflicts_with = "no_cache")]
    cache_limit: Option<usize>,
}

impl Cache {
    pub(super) fn added_to<'a>(&self, options: Options<'a>) -> Options<'a> {
        let usual = || Some(dirs::cache_dir()?.join("ebl").join("features"));
        let options = self
            .cache
            .clone()
            .or_else(usual)
            .filter(|_| !self.no_cache)
            .into_iter()
            .fold(options, Options::cache);
        self.cache_limit.map(|bytes| bytes as u64).into_iter().fold(options, Options::cache_limit)
    }
}
