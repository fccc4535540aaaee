//! LIBSVM's model files, for C-SVC.
//!
//! Such a file lists its vectors class by class. Each has a coefficient against each other class.

use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::path::Path;
use std::str::FromStr;

use ebl_files::names::quoted;
use ebl_files::text::read_text;
use ebl_files::{Output, limits};
use ebl_kernel::Form;
use ebl_svm::{Kernel, Model, Samples, Vectors};

use crate::layout::Layout;
use crate::numbers::number;
use crate::profile::Profile;
use crate::{Classifier, Error, Schema, libsvm};

fn pairs(classes: usize) -> Vec<[usize; 2]> {
    (0..classes).flat_map(|first| (first + 1..classes).map(move |second| [first, second])).collect()
}

/// Where a vector of class `own` has its coefficient against `other`.
fn slot(own: usize, other: usize) -> usize {
    other - usize::from(other > own)
}

struct Header<'a> {
    path: &'a Path,
    entries: HashMap<&'a str, (usize, &'a str)>,
}

impl Header<'_> {
    fn list<T: FromStr>(&self, key: &str, count: usize) -> Result<Vec<T>, Error> {
        let &(line, text) = self.entries.get(key).ok_or_else(|| {
            Error::invalid(
                self.path,
                format!("this is no model of LIBSVM's svm-train: it has no {key}"),
            )
        })?;
        let values = text
            .split_whitespace()
            .map(|word| word.parse().ok())
            .collect::<Option<Vec<_>>>()
            .filter(|values| values.len() == count);
        values.ok_or_else(|| {
            Error::invalid(self.path, format!("{key} does not have {count} valid values"))
                .at_line(line)
        })
    }

    fn one<T: FromStr>(&self, key: &str) -> Result<T, Error> {
        Ok(self.list(key, 1)?.remove(0))
    }

    fn kernel(&self) -> Result<Kernel, Error> {
        let refused =
            |cause: String, hint: &str| Err(Error::invalid(self.path, cause).with_hint(hint));
        if self.entries.contains_key("solver_type") {
            return refused(
                "this is a model of LIBLINEAR, not of LIBSVM".to_owned(),
                "train on its data with the linear kernel",
            );
        }
        match (
            self.one::<String>("svm_type")?.as_str(),
            self.one::<String>("kernel_type")?.as_str(),
        ) {
            ("c_svc", "linear") => Ok(Kernel::linear()),
            ("c_svc", "polynomial") => Ok(Kernel::polynomial(self.one("degree")?)
                .gamma(self.one("gamma")?)
                .coef0(self.one("coef0")?)),
            ("c_svc", "rbf") => Ok(Kernel::rbf(self.one("gamma")?)),
            ("c_svc", other) => refused(
                format!("its kernel is {other}, which ebl does not have"),
                "train it with svm-train -t 0, 1 or 2",
            ),
            (other, _) => refused(
                format!("its type is {other}, and only c_svc can be imported"),
                "train a classifier with svm-train -s 0",
            ),
        }
    }
}

/// Reads a model that `svm-train` saved. With probabilities, it gives the labels of `svm-predict -b 1`.
pub fn import(path: &Path) -> Result<Classifier, Error> {
    let text = read_text(path, limits::DATA_BYTES)?;
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|line| !line.1.is_empty());
    let entries = lines.by_ref().take_while(|line| line.1 != "SV").filter_map(|(at, line)| {
        line.split_once(char::is_whitespace).map(|(key, rest)| (key, (at, rest)))
    });
    let header = Header { path, entries: entries.collect() };
    let (kernel, classes) = (header.kernel()?, header.one::<usize>("nr_class")?);
    if !(2..=Samples::MAX_CLASSES).contains(&classes) {
        return Err(Error::invalid(
            path,
            format!("it has {classes} classes, and a model has from 2 to {}", Samples::MAX_CLASSES),
        ));
    }
    let (pairs, sizes, lines) =
        (pairs(classes), header.list::<u32>("nr_sv", classes)?, Vec::from_iter(lines));
    let total: u64 = sizes.iter().copied().map(u64::from).sum();
    if total != lines.len() as u64 {
        return Err(Error::invalid(
            path,
            format!("its header calls for {total} support vectors, and it has {}", lines.len()),
        ));
    }
    let (mut members, mut support) = (vec![Vec::new(); classes], Vec::new());
    for ((at, line), class) in lines
        .into_iter()
        .zip((0..classes).flat_map(|class| std::iter::repeat_n(class, sizes[class] as usize)))
    {
        let (mut words, fault) =
            (line.split_whitespace(), |cause: String| Error::invalid(path, cause).at_line(at));
        let factors = words
            .by_ref()
            .take(classes - 1)
            .map(|word| word.parse::<f64>().ok())
            .collect::<Option<Vec<_>>>()
            .filter(|all| all.len() == classes - 1);
        members[class].push((
            support.len() as u32,
            factors.ok_or_else(|| {
                fault(format!("the vector does not start with {} coefficients", classes - 1))
            })?,
        ));
        let exact = |text: &str| number(text).ok_or_else(|| format!("{text:?} is not a number"));
        let entries = words.fold("0".to_owned(), |line, word| line + " " + word);
        support.push(libsvm::parse(&entries, exact).map_err(fault)?.1);
    }
    let terms = |own: usize, other: usize| {
        members[own]
            .iter()
            .map(move |(vector, factors)| (*vector, factors[slot(own, other)]))
            .filter(|term| term.1 != 0.0)
    };
    let machines = pairs
        .iter()
        .zip(header.list::<f64>("rho", pairs.len())?)
        .map(|(&[a, b], rho)| (-rho, terms(a, b).chain(terms(b, a)).collect()));
    let sigmoids = match header.entries.contains_key("probA") {
        true => header
            .list("probA", pairs.len())?
            .into_iter()
            .zip(header.list("probB", pairs.len())?)
            .map(<[f64; 2]>::from)
            .collect(),
        false => Vec::new(),
    };
    let indices = || support.iter().flat_map(|row| row.entries().iter().map(|entry| entry.0));
    let first = u32::from(indices().all(|index| index > 0));
    let layout = Layout {
        first,
        width: indices().max().map_or(0, |last| u64::from(last - first) + 1),
        profile: Profile::of(&support),
        ..Layout::default()
    };
    let model = Model::from_machines(kernel, Vectors::from_iter(support), machines, sigmoids)
        .map_err(|error| Error::invalid(path, error))?;
    let classes = header.list::<i32>("label", classes)?.iter().map(i32::to_string).collect();
    (Schema { classes, layout }, model).try_into().map_err(|cause| Error::invalid(path, cause))
}

/// Writes a model for `svm-predict`. It must take its features as they are, and have whole numbers for labels.
pub fn export(classifier: &Classifier, path: &Path) -> Result<(), Error> {
    let (schema, model) = (classifier.schema(), classifier.model());
    let refused = |cause: String, hint: &str| Err::<(), _>(Error::misuse(cause).with_hint(hint));
    let whole = |label: &String| {
        number(label).filter(|value| f64::from(*value as i32) == *value).map(|value| value as i32)
    };
    let labels = schema.classes().iter().map(whole).collect::<Option<Vec<_>>>();
    let Some(labels) =
        labels.filter(|labels| (1..labels.len()).all(|at| !labels[..at].contains(&labels[at])))
    else {
        return refused(
            format!(
                "LIBSVM's labels are different whole numbers, and these are {}",
                quoted(schema.classes())
            ),
            "number the classes in the training file, and train again",
        );
    };
    if !schema.layout.is_plain() {
        return refused(
            "the model encodes text columns or leaves columns out, which LIBSVM cannot".to_owned(),
            "train on a file of the numeric features alone",
        );
    }
    if model.is_standardised() {
        return refused(
            "the model standardises its features, which LIBSVM cannot".to_owned(),
            "scale the files with svm-scale, and train without standardising",
        )
        .map_err(|error| error.with_settings(&["no_standardise"]));
    }
    let kernel = match model.kernel().terms() {
        [(1.0, Form::Linear)] => "linear".to_owned(),
        [(1.0, Form::Polynomial { degree, gamma, coef0 })] => {
            format!("polynomial\ndegree {degree}\ngamma {gamma}\ncoef0 {coef0}")
        }
        [(1.0, Form::Rbf { gamma })] => format!("rbf\ngamma {gamma}"),
        _ => {
            return refused(
                format!("LIBSVM does not have the kernel {}", model.kernel()),
                "train with the linear, the polynomial or the RBF kernel",
            );
        }
    };
    let (rows, sigmoids) = (model.support_vectors().rows(), model.sigmoids());
    let mut uses = vec![Vec::new(); rows.len()];
    for (pair, (_, terms)) in pairs(labels.len()).into_iter().zip(model.machines()) {
        terms.iter().for_each(|&(vector, factor)| uses[vector as usize].push((pair, factor)));
    }
    // A vector goes under the class that its pairs share. If they share none, it is listed again.
    let mut members = vec![Vec::new(); labels.len()];
    for (row, mut uses) in rows.iter().zip(uses) {
        while let Some(&([a, b], factor)) = uses.first() {
            let [likely, other] = if factor > 0.0 { [a, b] } else { [b, a] };
            let own = if uses.iter().all(|used| used.0.contains(&likely)) { likely } else { other };
            let mut factors = vec![0.0; labels.len() - 1];
            uses.extract_if(.., |used| used.0.contains(&own))
                .for_each(|([a, b], factor)| factors[slot(own, a + b - own)] += factor);
            members[own].push(format!(
                "{} {}\n",
                spaced(factors),
                spaced(row.precise_entries().map(|(index, value)| format!("{index}:{value}")))
            ));
        }
    }
    let (rho, total) = (
        spaced(model.machines().map(|machine| -machine.0)),
        members.iter().map(Vec::len).sum::<usize>(),
    );
    let mut text = format!(
        "svm_type c_svc\nkernel_type {kernel}\nnr_class {}\ntotal_sv {total}\nrho {rho}\nlabel {}\n",
        labels.len(),
        spaced(&labels)
    );
    for (part, key) in ["probA", "probB"].into_iter().enumerate().filter(|_| !sigmoids.is_empty()) {
        _ = writeln!(text, "{key} {}", spaced(sigmoids.iter().map(|sigmoid| sigmoid[part])));
    }
    _ = writeln!(text, "nr_sv {}\nSV", spaced(members.iter().map(Vec::len)));
    text.extend(members.into_iter().flatten());
    Ok(Output::LIBSVM_MODEL.write(path, text.as_bytes())?)
}

fn spaced(values: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(values.into_iter().map(|value| value.to_string())).join(" ")
}
