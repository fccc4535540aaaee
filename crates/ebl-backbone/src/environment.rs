//! The variables of `huggingface_hub`, with the meanings that they have there.

use std::path::PathBuf;
use std::time::Duration;

/// A variable that is empty counts as not set.
fn variable(name: &str) -> Option<String> {
    Some(std::env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

fn path(name: &str) -> Option<PathBuf> {
    let text = variable(name)?;
    Some(shellexpand::full(&text).unwrap_or_else(|_| shellexpand::tilde(&text)).into_owned().into())
}

fn is_on(name: &str) -> bool {
    variable(name)
        .is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

fn home_in(caches: Option<PathBuf>) -> PathBuf {
    let usual = || {
        caches
            .unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(".cache"))
            .join("huggingface")
    };
    path("HF_HOME").unwrap_or_else(usual)
}

/// The cache to download to, and the one that was used before `XDG_CACHE_HOME` was heeded.
pub(crate) fn caches() -> [PathBuf; 2] {
    let given = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
    [path("XDG_CACHE_HOME"), None]
        .map(|caches| given.clone().unwrap_or_else(|| home_in(caches).join("hub")))
}

pub(crate) fn token() -> Option<String> {
    let saved = || {
        let file =
            path("HF_TOKEN_PATH").unwrap_or_else(|| home_in(path("XDG_CACHE_HOME")).join("token"));
        std::fs::read_to_string(file).ok()
    };
    let token =
        variable("HF_TOKEN").or_else(|| variable("HUGGING_FACE_HUB_TOKEN")).or_else(saved)?;
    Some(token.replace(['\r', '\n'], "").trim().to_owned())
        .filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
}

pub(crate) fn endpoint() -> String {
    variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned())
}

pub(crate) fn is_offline() -> bool {
    is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE")
}

/// The seconds that a variable gives, or else `usual`.
pub(crate) fn timeout(name: &str, usual: Duration) -> Duration {
    variable(name)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds.parse().ok()?).ok())
        .unwrap_or(usual)
}
