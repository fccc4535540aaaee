//! Claims 3 to 5: when explanations help EA-SVM.

use anyhow::Result;
use ebl::glyph::{Method, Trainer, experiment};
use ebl::report::Plot;
use rayon::prelude::*;

use super::Handwriting;
use crate::reproduce::Finding;
use crate::table::{Spread, Table};

pub(super) fn difficulty(set: &Handwriting, draws: usize) -> Result<Finding> {
    const SAMPLES: usize = 5;
    let [plain, explained] =
        [Method::Svm, Method::EaSvm].map(|method| Trainer::new().method(method));
    let count = set.classes.len();
    let pairs: Vec<_> = (0..count)
        .flat_map(|first| (first + 1..count).map(move |second| vec![first, second]))
        .collect();
    // Ranking by the draws that are measured would credit EA-SVM with the SVM's bad luck.
    let rank = |pair: Vec<usize>| Ok((set.test(&set.train(&plain, &pair, 25, 3)?, &pair)?, pair));
    let mut ranked: Vec<_> = pairs.into_par_iter().map(rank).collect::<Result<_>>()?;
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let pairs: Vec<_> = ranked.into_iter().map(|(_, pair)| pair).collect();
    let (mut table, mut gains) = (Table::new(["error, %", "svm", "ea-svm"]), Vec::new());
    for (name, pairs) in [
        ("the 15 easiest pairs", &pairs[..15]),
        ("the 15 hardest pairs", &pairs[pairs.len() - 15..]),
    ] {
        let errors = [
            set.errors(&plain, pairs, SAMPLES, draws)?,
            set.errors(&explained, pairs, SAMPLES, draws)?,
        ];
        table.row(name, errors);
        gains.push(errors[0].mean - errors[1].mean);
    }
    let method = format!(
        "All pairs of classes are ranked by the SVM's error from other samples, and then trained on {draws} draws of \
         {SAMPLES} samples. The paper says that explanations help more in difficult problems."
    );
    let measured = format!(
        "they gain {:.1} points on the hard pairs and {:.1} on the easy ones",
        gains[1], gains[0]
    );
    Ok(Finding::new(format!("Hard and easy pairs: {}", set.name), method).table(table).claim_if(
        set.is_chinese,
        "Explanations help more on hard pairs",
        measured,
        gains[1] > gains[0].max(0.0),
    ))
}

pub(super) fn corruption(set: &Handwriting, draws: usize) -> Result<Finding> {
    const SAMPLES: usize = 20;
    const WRONG: [u8; 4] = [0, 25, 50, 100];
    let plain = set.errors(&Trainer::new().method(Method::Svm), &set.pairs, SAMPLES, draws)?;
    let mut table = Table::new(["explanations", "error, %", "median Q"]);
    table.row("none (svm)", [plain.to_string(), String::new()]);
    let (mut errors, mut confidences) = (Vec::new(), Vec::new());
    for wrong in WRONG {
        let trainer = experiment::corrupt_explanations(
            Trainer::new().method(Method::EaSvm),
            f64::from(wrong) / 100.0,
        );
        let run = |index: usize| {
            let pair = &set.pairs[index % set.pairs.len()];
            let recogniser = set.train(&trainer, pair, SAMPLES, index / set.pairs.len())?;
            Ok((set.test(&recogniser, pair)?, recogniser.confidence()))
        };
        let (each, mut chosen): (Vec<_>, Vec<_>) =
            (0..draws * set.pairs.len()).into_par_iter().map(run).collect::<Result<_>>()?;
        chosen.sort_by(f64::total_cmp);
        let (error, confidence) = (
            Spread::of(
                each.chunks(set.pairs.len()).map(|draw| Spread::of(draw.iter().copied()).mean),
            ),
            chosen[chosen.len() / 2],
        );
        table.row(format!("{wrong} % wrong"), [error.to_string(), confidence.to_string()]);
        errors.push(error);
        confidences.push(confidence);
    }
    let mut plot = Plot::new("share of each explanation that is wrong, %", "error, %", WRONG);
    plot.curve("svm", WRONG.map(|_| (plain.mean, plain.deviation)));
    plot.curve("ea-svm", errors.iter().map(|error| (error.mean, error.deviation)));
    let method = format!(
        "The confusable pairs, on {draws} draws of {SAMPLES} samples. In a random share of the image the explanation is \
         turned round: it keeps what does not matter, and drops what does. The paper says that better knowledge helps \
         more, and that wholly wrong knowledge does little harm."
    );
    let [right, quarter, half, wrong] = [0, 1, 2, 3].map(|index| errors[index].mean);
    Ok(Finding::new(format!("Corrupted explanations: {}", set.name), method)
        .figures([plot.figure("The bands reach one standard deviation over the draws.")?])
        .table(table)
        .claim_if(
            set.is_chinese,
            "Better explanations help more",
            format!("the error is {right:.1}, {quarter:.1} and {half:.1} % with none, a quarter and half wrong"),
            right < quarter.min(plain.mean) && quarter < half,
        )
        .claim(
            "Wholly wrong explanations leave EA-SVM within 1.5 points of the SVM, because cross-validation lowers Q",
            format!("{wrong:.1} % against {:.1} %, and the median Q goes from {} to {}", plain.mean, confidences[0], confidences[3]),
            wrong < plain.mean + 1.5 && confidences[3] < confidences[0],
        ))
}
