//! One scene of many small things: CamVid.

use anyhow::Result;
use ebl::scene::Trainer;

use super::photos::suggestions;
use super::trials::{ALL, Change, Data};
use crate::reproduce::{Finding, Options};
use crate::table::Table;

const METHOD: &str = "A flat folder of 123 frames, of which the first k give their masks; the labelled pixels of 117 test frames.";

/// The table of these trials, and for each its pixels right, its mean recall and its recall of pavement.
fn trials<const N: usize>(
    data: &Data,
    rows: [(&str, usize, Change); N],
) -> Result<(Table, [[f64; 3]; N])> {
    let mut table = Table::new([
        "masks",
        "pixels right, %",
        "mean recall, %",
        "recall of pavement, %",
        "mean intersection over union, %",
    ]);
    let mut all = [[0.0; 3]; N];
    for ((name, masks, change), row) in rows.into_iter().zip(&mut all) {
        let model = data.train(&Trainer::new(), &data.drawn(0, masks), change)?;
        let ([_, right, _, recall], scores) = data.score(&model)?;
        let pavement =
            model.knowledge().label("pavement").and_then(|label| scores.labels.recall(label));
        *row = [right, recall, 100.0 * pavement.unwrap_or(0.0)];
        table.row(
            name,
            row.iter()
                .copied()
                .chain(scores.labels.mean_intersection_over_union().map(|share| 100.0 * share)),
        );
    }
    Ok((table, all))
}

pub(crate) fn road(options: &Options) -> Result<Vec<Finding>> {
    let Some(folder) = options.data.as_ref().map(|data| data.join("camvid")) else {
        return Ok(Vec::new());
    };
    let usual = |name, masks| (name, masks, Change::Nothing);
    let (table, [[one, ..], [five, ..], _, [_, recall, pavement]]) = trials(
        &Data::read(&folder, None)?,
        [usual("1", 1), usual("5", 5), usual("20", 20), usual("all", ALL)],
    )?;
    let plain = Finding::new("The default method: CamVid by colour and texture", METHOD)
        .table(table)
        .claim(
            "With all masks, the mean recall is at least 42 % and pavement's 50 %",
            format!("{recall:.1} and {pavement:.1} %"),
            recall >= 42.0 && pavement >= 50.0,
        )
        .claim("Five masks give at least 70 % of the pixels", format!("{five:.1} %"), five >= 70.0)
        .claim("One mask gives 55 %", format!("{one:.1} %"), one >= 55.0);
    let Some(name) = &options.backbone else { return Ok(vec![plain]) };
    let data = Data::read(&folder, Some(name))?;
    let rows = [
        usual("1", 1),
        ("1, and no other photo", 1, Change::MasksAlone),
        ("1, and tags", 1, Change::Tags),
        usual("5", 5),
        usual("20", 20),
        usual("all", ALL),
    ];
    let (table, [one, _, tagged, five, ..]) = trials(&data, rows)?;
    let mut finding =
        Finding::new(format!("The default method: CamVid by {name}"), METHOD).table(table);
    for (what, figures, [right, recall]) in [
        ("One mask gives", one, [77.1, 47.4]),
        ("Five masks give", five, [87.3, 62.3]),
        ("With tags, one mask gives its own", tagged, [one[0], one[1]]),
    ] {
        let (claim, measured) = (
            format!("{what} {right:.1} % of pixels and {recall:.1} % of recall, or more"),
            format!("{:.1} and {:.1} %", figures[0], figures[1]),
        );
        finding = finding.claim(&claim, measured, figures[0] >= right && figures[1] >= recall);
    }
    Ok(vec![plain, suggestions(finding, &data)?])
}
