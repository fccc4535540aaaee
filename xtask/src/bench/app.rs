//! `ebl label` in a browser.

use anyhow::Result;
use xshell::cmd;

use super::Bench;
use crate::table::Table;

pub(super) fn run(Bench { options, shell, ebl }: &Bench) -> Result<Table> {
    let (python, script, fixtures) =
        (&options.python, crate::in_project("xtask/browser.py"), crate::in_project("fixtures"));
    let (data, _place) = (options.data.canonicalize()?, shell.push_dir(shell.create_dir("app")?));
    let mut table = Table::new(["two threads", ""]);
    match cmd!(shell, "{python} {script} {ebl} {data} {fixtures}").read() {
        Ok(figures) => figures
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .for_each(|(name, figure)| table.row(name, [figure.to_owned()])),
        Err(_) => eprintln!(
            "the browser failed: apt-get install chromium, and pip install playwright numpy pillow"
        ),
    }
    Ok(table)
}
