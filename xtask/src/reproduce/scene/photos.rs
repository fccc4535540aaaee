//! The experiment on natural images that the paper left to later work, on MSRC-21.

use anyhow::Result;
use ebl::io::scene;
use ebl::scene::Method;

use super::msrc::{ALL, Data, FIGURES, Without};
use crate::reproduce::{Finding, Options};
use crate::table::{Spread, Table};

const PROTOCOL: &str = "Every training photo gives its scene. With k masks a scene, draw d takes those of each scene's photos \
    d·k to (d + 1)·k − 1 in name order. A figure is the mean of draws 0, 1 and 2 on all test photos.";

fn table(title: &str) -> Table {
    Table::new([title].into_iter().chain(FIGURES))
}

fn amount(masks: usize) -> String {
    if masks == ALL { "all".to_owned() } else { masks.to_string() }
}

fn at_least(finding: Finding, what: &str, figure: Spread, floor: f64) -> Finding {
    finding.claim(
        &format!("{what}, at least {floor} % of pixels are right"),
        format!("{figure} %"),
        figure.mean >= floor,
    )
}

fn scene_error(finding: Finding, figure: Spread, ceiling: f64) -> Finding {
    finding.claim(
        &format!("auto's scene error is at most {ceiling} %"),
        format!("{figure} %"),
        figure.mean <= ceiling,
    )
}

/// `auto`'s table, and its rows: no mask, one, five and all.
fn by_masks(data: &Data) -> Result<(Table, Vec<[Spread; 4]>)> {
    let (mut table, mut rows) = (table("masks a scene"), Vec::new());
    for masks in [0, 1, 5, ALL] {
        let figures = data.measure(Method::Auto, masks, Without::Nothing)?;
        table.row(amount(masks), figures);
        rows.push(figures);
    }
    Ok((table, rows))
}

pub(crate) fn paper(options: &Options) -> Result<Vec<Finding>> {
    let Some(folder) = &options.data else { return Ok(Vec::new()) };
    let data = Data::read(&folder.join("msrc21"), scene::Options::new())?;
    let (mut table, mut rows) = (table("masks a scene, method"), Vec::new());
    for masks in [1, 5, ALL] {
        for method in [Method::Ml, Method::Mul, Method::Mulsc] {
            let figures = data.measure(method, masks, Without::Nothing)?;
            table.row(format!("{}, {method}", amount(masks)), figures);
            rows.push(figures.map(|figure| figure.mean));
        }
    }
    let [ml, mul, mulsc] = [rows[0], rows[1], rows[2]];
    let finding = Finding::new("The paper's models on photographs: MSRC-21 by colour and texture", PROTOCOL)
        .table(table)
        .claim(
            "With one mask a scene, tags lower the scene error, as in the paper",
            format!("ML {:.1} %, MUL {:.1} %, MULSC {:.1} %", ml[0], mul[0], mulsc[0]),
            mul[0].max(mulsc[0]) < ml[0],
        )
        .claim_if(
            false,
            "With one mask and the true scene, more pixels are right from ML to MUL to MULSC, as in the paper",
            format!("{:.1} %, {:.1} %, {:.1} %", ml[2], mul[2], mulsc[2]),
            ml[2] < mul[2] && mul[2] < mulsc[2],
        );
    Ok(vec![finding])
}

pub(crate) fn photos(options: &Options) -> Result<Vec<Finding>> {
    let Some(folder) = &options.data else { return Ok(Vec::new()) };
    let (table, rows) = by_masks(&Data::read(&folder.join("msrc21"), scene::Options::new())?)?;
    let finding = Finding::new("The default method: MSRC-21 by colour and texture", PROTOCOL);
    let finding = scene_error(finding.table(table), rows[1][0], 41.0);
    let finding = at_least(finding, "With one mask a scene", rows[1][1], 62.0);
    let finding = at_least(finding, "With one mask and the true scene", rows[1][2], 72.0);
    Ok(vec![at_least(finding, "With five masks a scene", rows[2][1], 69.0)])
}

pub(crate) fn backbone(options: &Options) -> Result<Vec<Finding>> {
    let (Some(folder), Some(name)) = (&options.data, &options.backbone) else {
        return Ok(Vec::new());
    };
    let features = scene::Options::new().backbone(name).cache(crate::in_project("target/features"));
    let data = Data::read(&folder.join("msrc21"), features)?;
    let (sizes, rows) = by_masks(&data)?;
    let mut ablation = table("one mask a scene");
    ablation.row("everything", rows[1]);
    let parts = [
        ("without the photos that have only a tag", Without::Tags),
        ("without the knowledge", Without::Knowledge),
        ("without the edges", Without::Edges),
    ];
    for (name, without) in parts {
        ablation.row(name, data.measure(Method::Auto, 1, without)?);
    }
    let finding = Finding::new(format!("The default method: MSRC-21 by {name}"), PROTOCOL);
    let finding = scene_error(finding.table(sizes).table(ablation), rows[1][0], 8.5);
    let finding = at_least(finding, "With no mask", rows[0][1], 85.0);
    let finding = at_least(finding, "With one mask a scene", rows[1][1], 90.6);
    Ok(vec![at_least(finding, "With five masks a scene", rows[2][1], 93.3)])
}
