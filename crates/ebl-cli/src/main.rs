//! The `ebl` command: arguments, progress bars and printing.

mod console;
mod failure;
mod glyph;
mod info;
mod label;
mod output;
mod scene;
mod svm;
mod values;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::Console;

use crate::failure::Failure;

/// Image understanding from few labels plus what you already know.
#[derive(Parser)]
#[command(name = "ebl", version)]
#[command(
    after_help = "Example:\n  ebl glyph train samples/ --prototypes drawings/ --out symbols.ebl"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 900, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Seed of all random choices
    #[arg(long, global = true, value_name = "S", display_order = 901, default_value_t = 0)]
    seed: u64,
    /// Print only results, warnings and errors
    #[arg(long, short, global = true, display_order = 902)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Label pages or images in a browser, while the model learns
    #[command(
        after_help = "Examples:\n  ebl label scans/\n  ebl label book.pdf --model letters.ebl"
    )]
    Label(label::Arguments),
    /// Recognise handwritten characters and symbols
    #[command(
        subcommand,
        after_help = "Example:\n  ebl glyph train samples/ --prototypes drawings/ --out symbols.ebl"
    )]
    Glyph(glyph::Command),
    /// Name the scene of a photo and label its regions
    #[command(
        subcommand,
        after_help = "Example:\n  ebl scene train photos/ --knowledge knowledge.toml --masks masks/ --out scenes.ebl"
    )]
    Scene(scene::Command),
    /// Classify the rows of a table, with optional explanations
    #[command(
        subcommand,
        after_help = "Example:\n  ebl svm train plants.csv --target species --out plants.ebl"
    )]
    Svm(svm::Command),
    /// Describe a saved model
    #[command(after_help = "Example:\n  ebl info digits.ebl")]
    Info {
        /// A model of any kind
        model: PathBuf,
    },
    /// Print a completion script for your shell
    #[command(
        after_help = "Example:\n  ebl completions bash > ~/.local/share/bash-completion/completions/ebl"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

fn run(arguments: Arguments) -> failure::Result<()> {
    let threads = arguments.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    // The app's first thread serves, and takes no share of the work.
    let pool = if matches!(arguments.command, Command::Label(_)) {
        pool
    } else {
        pool.use_current_thread()
    };
    pool.build_global().map_err(Failure::of)?;
    let console = Console::new(arguments.quiet);
    match arguments.command {
        Command::Label(own) => label::run(own, arguments.seed, &console),
        Command::Scene(command) => scene::run(command, &console),
        Command::Glyph(command) => glyph::run(command, arguments.seed, &console),
        Command::Svm(command) => svm::run(command, arguments.seed, &console),
        Command::Info { model } => info::run(&model),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ebl", &mut script);
            output::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn main() -> ExitCode {
    let (message, status) = match run(Arguments::parse()) {
        Ok(()) | Err(Failure::Closed) => return ExitCode::SUCCESS,
        Err(Failure::Failed(message)) => (message, 1),
        Err(Failure::WrongCall(message)) => (message, 2),
    };
    Console::new(false).error(message);
    ExitCode::from(status)
}
