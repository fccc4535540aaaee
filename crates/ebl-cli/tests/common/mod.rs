//! Runs the `ebl` binary as a user would, in a folder of its own.
#![allow(dead_code, reason = "each test program uses its own share of these")]

pub(crate) mod writing;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub(crate) struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) struct Sandbox(tempfile::TempDir);

/// The absolute path of something under `fixtures/`.
pub(crate) fn fixture(name: &str) -> String {
    format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of a file in the sandbox, with its folders made.
    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The words of `line` are the arguments; `fixtures/…` stands for the project's fixtures.
    pub(crate) fn command(&self, line: &str) -> Command {
        let argument =
            |word: &str| word.strip_prefix("fixtures/").map_or_else(|| word.to_owned(), fixture);
        let mut command = Command::new(env!("CARGO_BIN_EXE_ebl"));
        command.env("XDG_CACHE_HOME", self.0.path().join(".cache"));
        command.current_dir(self.0.path()).args(line.split_whitespace().map(argument));
        command
    }

    pub(crate) fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn succeeds(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(0), "ebl {line}\n{}", outcome.stderr);
        outcome
    }

    /// Starts `ebl label`, and waits for its address.
    #[track_caller]
    pub(crate) fn serves(&self, line: &str) -> Server {
        let mut process = self
            .command(&format!("{line} --no-open --quiet"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let server = Server { process, address: address.and_then(Result::ok).unwrap_or_default() };
        assert!(server.address.starts_with("http://127.0.0.1:"), "ebl {line}");
        server
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(line).stdout).unwrap()
    }

    /// Checks the exit status, and that the message holds each of `words`.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str, code: i32, words: &[&str]) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(code), "ebl {line}\n{}", outcome.stderr);
        for word in words {
            assert!(
                outcome.stderr.contains(word),
                "ebl {line}: no {word:?} in\n{}",
                outcome.stderr
            );
        }
        outcome
    }
}

/// It is killed when it is dropped.
pub(crate) struct Server {
    process: Child,
    pub address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
