//! The SVMs that are timed: how each is trained, and how it predicts.

use anyhow::Result;
use xshell::cmd;

use super::{Bench, Run};

#[derive(Clone, Copy)]
pub(super) enum Program {
    Ebl {
        threads: usize,
    },
    Libsvm,
    Scikit,
    /// scikit-learn-intelex.
    Intel,
    Linfa,
    Liblinear,
}

/// An RBF machine on the files `train` and `test`, or with a γ of 0 a linear one.
pub(super) struct Job {
    pub cost: f64,
    pub gamma: f64,
    pub megabytes: usize,
}

impl Program {
    pub(super) fn name(self) -> String {
        match self {
            Self::Ebl { threads: 1 } => "ebl, one thread".to_owned(),
            Self::Ebl { threads } => format!("ebl, {threads} threads"),
            Self::Libsvm => "LIBSVM".to_owned(),
            Self::Scikit => "scikit-learn".to_owned(),
            Self::Intel => "scikit-learn-intelex".to_owned(),
            Self::Linfa => "linfa-svm".to_owned(),
            Self::Liblinear => "LIBLINEAR".to_owned(),
        }
    }

    /// How to install it, if it is missing.
    pub(super) fn missing(self, bench: &Bench) -> Option<&'static str> {
        let (shell, python) = (&bench.shell, &bench.options.python);
        let (manifest, target) =
            (crate::in_project("xtask/peers/linfa/Cargo.toml"), crate::in_project("target/peers"));
        let (probe, advice) = match self {
            Self::Ebl { .. } => return None,
            Self::Libsvm => {
                (cmd!(shell, "svm-train").ignore_status(), "apt-get install libsvm-tools")
            }
            Self::Scikit => (
                cmd!(shell, "{python} -c 'import sklearn'"),
                "pip install scikit-learn, or name another --python",
            ),
            Self::Intel => (
                cmd!(shell, "{python} -c 'import sklearnex'"),
                "pip install scikit-learn-intelex, or name another --python",
            ),
            Self::Liblinear => {
                (cmd!(shell, "liblinear-train").ignore_status(), "apt-get install liblinear-tools")
            }
            Self::Linfa => (
                cmd!(
                    shell,
                    "cargo build --release --manifest-path {manifest} --target-dir {target}"
                ),
                "cargo build --release --manifest-path xtask/peers/linfa/Cargo.toml",
            ),
        };
        probe.ignore_stderr().read().err().map(|_| advice)
    }

    /// Training, predicting, and the predicted labels.
    pub(super) fn run(
        self,
        bench: &Bench,
        &Job { cost, gamma, megabytes }: &Job,
    ) -> Result<(Run, Run, Vec<String>)> {
        let time = |program: &dyn AsRef<std::ffi::OsStr>, line: &str| {
            bench.time(program, &Vec::from_iter(line.split(' ')))
        };
        let settings = format!("-c {cost} -g {gamma} -m {megabytes}");
        let [ours, theirs] = if gamma == 0.0 { [" --kernel linear", " -t 0"] } else { [""; 2] };
        let (train, predict) = match self {
            Self::Ebl { threads } => (
                bench.ebl(&format!(
                    "svm train train {settings}{ours} --threads {threads} --out model"
                ))?,
                bench.ebl(&format!("svm predict model test --threads {threads}"))?,
            ),
            Self::Libsvm => (
                time(&"svm-train", &format!("-q {settings}{theirs} train model"))?,
                time(&"svm-predict", "-q test model /dev/stdout")?,
            ),
            // The hinge loss and a bias make it the nearest to the same problem.
            Self::Liblinear => (
                time(&"liblinear-train", &format!("-q -s 3 -B 1 -c {cost} train model"))?,
                time(&"liblinear-predict", "-q test model /dev/stdout")?,
            ),
            Self::Scikit | Self::Intel => {
                let name = self.name();
                bench.shell.copy_file(crate::in_project("xtask/peers/scikit.py"), "scikit.py")?;
                let python = &bench.options.python;
                (
                    time(python, &format!("scikit.py {name} train {cost} {gamma} {megabytes}"))?,
                    time(python, &format!("scikit.py {name} predict"))?,
                )
            }
            Self::Linfa => {
                let program = crate::in_project("target/peers/release/linfa-peer");
                (time(&program, &format!("train {cost} {gamma}"))?, time(&program, "predict")?)
            }
        };
        let rows = predict.output.lines().filter(|line| !line.starts_with("row"));
        let labels = rows.map(|line| line.rsplit(',').next().unwrap_or(line).to_owned()).collect();
        Ok((train, predict, labels))
    }
}
