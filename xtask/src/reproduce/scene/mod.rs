//! The claims about scenes. A part whose data was not given has no findings.

use anyhow::Result;

use super::{Finding, Options};

pub(super) fn synthetic(_options: &Options) -> Result<Vec<Finding>> {
    Ok(Vec::new())
}

pub(super) fn photos(_options: &Options) -> Result<Vec<Finding>> {
    Ok(Vec::new())
}

pub(super) fn backbone(_options: &Options) -> Result<Vec<Finding>> {
    Ok(Vec::new())
}
