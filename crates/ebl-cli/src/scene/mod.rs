//! `ebl scene`.

use anyhow::{Result, bail};
use ebl_io::ModelFile;

use crate::console::Console;
use crate::info::Properties;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(command: Command, _seed: u64, _console: &Console) -> Result<()> {
    match command {}
}

pub(crate) fn describe(_file: &ModelFile) -> Result<Properties> {
    bail!("scene models are not supported yet")
}
