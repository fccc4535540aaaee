//! The claims of Sun, Wang and DeJong (2006), and the default glyph method.

mod ciphers;
mod curves;
mod default;
mod departures;
mod documents;
mod explanations;
mod handwriting;
mod omniglot;
mod open_world;
mod pages;
mod permutation;
mod pictures;
mod tables;
mod transcribed;
mod unlabelled;

use anyhow::Result;

use self::handwriting::Handwriting;
pub(super) use self::pages::run as pages;
use super::{Finding, Options};

pub(super) fn digits(options: &Options) -> Result<Vec<Finding>> {
    let digits = Handwriting::digits(&crate::in_project("fixtures/digits/idx"), "digits")?;
    let mut findings = vec![permutation::run(&digits)?, pictures::run(&digits)?];
    findings.extend(paper(&digits, options)?);
    if !options.quick {
        findings.push(default::ablation(&digits)?);
    }
    Ok(findings)
}

pub(super) fn omniglot(options: &Options) -> Result<Vec<Finding>> {
    paper(&omniglot::read(&crate::in_project("fixtures/omniglot"))?, options)
}

pub(super) fn hanzi(options: &Options) -> Result<Vec<Finding>> {
    let Some(data) = &options.data else { return Ok(Vec::new()) };
    let hanzi = Handwriting::hanzi(&data.join("hanzi"))?;
    let mut findings = paper(&hanzi, options)?;
    findings.push(curves::run(&hanzi.with_other_pairs(), false)?);
    Ok(findings)
}

pub(super) fn default(options: &Options) -> Result<Vec<Finding>> {
    let Some(data) = &options.data else { return Ok(Vec::new()) };
    let (hanzi, mnist) = (
        Handwriting::hanzi(&data.join("hanzi"))?,
        Handwriting::digits(&data.join("mnist"), "MNIST")?,
    );
    Ok(vec![default::against_peers(&hanzi, &mnist)?, default::ablation(&hanzi)?])
}

pub(super) fn unlabelled(options: &Options) -> Result<Vec<Finding>> {
    let Some(data) = &options.data else { return Ok(Vec::new()) };
    let (hanzi, mnist) = (
        Handwriting::hanzi(&data.join("hanzi"))?,
        Handwriting::digits(&data.join("mnist"), "MNIST")?,
    );
    let digits = || unlabelled::Task::drawn(&mnist, 300, 1.8);
    let mut tasks = vec![digits(), unlabelled::Task::drawn(&hanzi, 100, 7.0)];
    tasks.extend(options.font.as_deref().map(|font| digits().with_font(font, 9.0)).transpose()?);
    let unlabelled_sets = unlabelled::unlabelled_sets(&tasks, &data.join("omniglot/sanskrit"))?;
    Ok(vec![
        unlabelled_sets,
        unlabelled::without_drawings(hanzi)?,
        unlabelled::one_shot(&data.join("omniglot-runs"))?,
    ])
}

pub(super) fn documents(options: &Options) -> Result<Vec<Finding>> {
    let Some(folder) = options.data.as_ref().map(|data| data.join("documents")) else {
        return Ok(Vec::new());
    };
    Ok(vec![
        transcribed::run(&folder.join("fraktur"))?,
        ciphers::run(&folder)?,
        tables::run(&folder, options.serif.as_deref())?,
    ])
}

pub(super) fn open_world(options: &Options) -> Result<Vec<Finding>> {
    let digits = Handwriting::digits(&crate::in_project("fixtures/digits/idx"), "digits")?;
    let Some(data) = &options.data else { return Ok(vec![open_world::outliers(&[&digits])?]) };
    let hanzi = Handwriting::hanzi(&data.join("hanzi"))?;
    let greek = open_world::alphabet(&data.join("omniglot/greek"), "Greek")?;
    let balinese = open_world::alphabet(&data.join("omniglot/balinese"), "Balinese")?;
    Ok(vec![
        open_world::outliers(&[&digits, &hanzi, &greek, &balinese])?,
        open_world::one_more_class(&hanzi)?,
    ])
}

fn paper(set: &Handwriting, options: &Options) -> Result<Vec<Finding>> {
    if options.quick {
        return Ok(vec![curves::run(set, true)?]);
    }
    Ok(vec![
        curves::run(set, false)?,
        explanations::difficulty(set)?,
        explanations::corruption(set)?,
        departures::run(set)?,
    ])
}
