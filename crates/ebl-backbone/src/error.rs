use std::path::PathBuf;

/// Why a backbone could not be found, loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("cannot read {}: {cause}\n  a backbone's folder holds config.json and model.safetensors", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("{0:?} is neither a folder nor a model's name, such as facebook/dinov2-small")]
    BadName(String),
    #[error(
        "the model hub has no public {file} for {name:?} (status {status})\n  \
         check the name, such as facebook/dinov2-small, or give a folder with the weights"
    )]
    UnknownName { name: String, file: &'static str, status: u16 },
    #[error(
        "cannot download {name:?}: {cause}\n  \
         check the network, or copy its config.json and model.safetensors to a folder and give that"
    )]
    Download { name: String, cause: String },
    #[error("{} describes a model of type {found:?}\n  use a DINOv2 model, such as facebook/dinov2-small", path.display())]
    Architecture { path: PathBuf, found: String },
    #[error("{} is truncated, damaged or not DINOv2's: {cause}\n  delete it and download it again", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("the photo has no pixels")]
    EmptyPhoto,
    #[error("the number of patches must be from 1 to {limit}, not {found}")]
    Patches { found: usize, limit: usize },
    #[error("the work was cancelled")]
    Cancelled,
}
