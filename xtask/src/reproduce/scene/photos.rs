//! The experiment on natural images that the paper left to later work, on MSRC-21.

use anyhow::Result;
use ebl::scene::{Constraints, Method, Trainer};

use super::trials::{ALL, Change, Data, FIGURES};
use super::verdicts::Errors;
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
        let figures = data.measure(&Trainer::new(), masks, Change::Nothing)?;
        table.row(amount(masks), figures);
        rows.push(figures);
    }
    Ok((table, rows))
}

pub(crate) fn paper(options: &Options) -> Result<Vec<Finding>> {
    let Some(folder) = &options.data else { return Ok(Vec::new()) };
    let data = Data::read(&folder.join("msrc21"), None)?;
    let (mut table, mut rows) = (table("masks a scene, method"), Vec::new());
    let [ml, mul, mulsc] =
        [Method::Ml, Method::Mul, Method::Mulsc].map(|method| Trainer::new().method(method));
    let everywhere = mulsc.clone().constraints(Constraints::Everywhere);
    let models = [("ML", ml), ("MUL", mul), ("MULSC", mulsc), ("MULSC, everywhere", everywhere)];
    for masks in [1, 5, ALL] {
        for (name, trainer) in &models {
            let figures = data.measure(trainer, masks, Change::Nothing)?;
            table.row(format!("{}, {name}", amount(masks)), figures);
            rows.push(figures);
        }
    }
    let errors = |models: [usize; 3]| Errors {
        scenes: models.map(|model| rows[model][0]),
        regions: models.map(|model| Spread { mean: 100.0 - rows[model][2].mean, ..rows[model][2] }),
        ceiling: rows[0][0].mean,
    };
    let finding =
        Finding::new("The paper's models on photographs: MSRC-21 by colour and texture", PROTOCOL);
    let finding = errors([0, 1, 2]).judge(finding.table(table), "photos, one mask");
    let finding = errors([0, 1, 3]).judge(finding, "photos, constraints everywhere");
    let lead = rows[3][2].mean - rows[1][2].mean;
    Ok(vec![finding.claim(
        "With one mask and the true scene, constraints everywhere are 5 points of pixels ahead of MUL",
        format!("{lead:.1} points"),
        lead >= 5.0,
    )])
}

pub(crate) fn photos(options: &Options) -> Result<Vec<Finding>> {
    let Some(folder) = &options.data else { return Ok(Vec::new()) };
    let (table, rows) = by_masks(&Data::read(&folder.join("msrc21"), None)?)?;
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
    let data = Data::read(&folder.join("msrc21"), Some(name))?;
    let (mut sizes, rows) = by_masks(&data)?;
    sizes.row("0, and tags for each photo", data.measure(&Trainer::new(), 0, Change::Tags)?);
    let mut ablation = table("one mask a scene");
    ablation.row("everything", rows[1]);
    let parts = [
        ("without the photos that have only a scene", Change::MasksAlone),
        ("without the knowledge", Change::NoKnowledge),
        ("without the edges", Change::NoEdges),
    ];
    for (name, without) in parts {
        ablation.row(name, data.measure(&Trainer::new(), 1, without)?);
    }
    let finding = Finding::new(format!("The default method: MSRC-21 by {name}"), PROTOCOL);
    let finding = scene_error(finding.table(sizes).table(ablation), rows[1][0], 8.5);
    let finding = at_least(finding, "With no mask", rows[0][1], 91.5);
    let finding = at_least(finding, "With one mask a scene", rows[1][1], 93.6);
    Ok(vec![suggestions(at_least(finding, "With five masks a scene", rows[2][1], 94.3), &data)?])
}

pub(super) fn suggestions(finding: Finding, data: &Data) -> Result<Finding> {
    let ([suggested, next], mut table) = (
        data.after_five_more()?,
        Table::new(["five more masks than one a scene", FIGURES[1], FIGURES[3]]),
    );
    table.row("those that are suggested", [suggested[1], suggested[3]]);
    table.row("the next by name", [next[1], next[3]]);
    let measured = format!("a mean recall of {:.1} against {:.1} %", suggested[3], next[3]);
    Ok(finding.table(table).claim(
        "Suggested masks teach no less than the next by name",
        measured,
        suggested[3] >= next[3],
    ))
}
