//! The README and the help stay true.

mod common;

use common::Sandbox;

#[test]
fn the_readme_s_commands_run() {
    let readme =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../README.md")).unwrap();
    let (sandbox, readme) = (Sandbox::new(), readme.replace("\\\n", " "));
    let commands: Vec<_> = readme.lines().filter_map(|line| line.strip_prefix("ebl ")).collect();
    assert!(commands.len() >= 9);
    for command in commands {
        let outcome = sandbox.succeeds(command);
        if command.starts_with("glyph eval") {
            let error: f64 = outcome.stdout.split(' ').nth(1).unwrap().parse().unwrap();
            assert!(error <= 5.0, "{}", outcome.stdout);
        }
    }
}

#[test]
fn every_command_s_help_ends_with_an_example() {
    let (sandbox, mut pending, mut seen) = (Sandbox::new(), vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = sandbox.succeeds(&format!("{command} --help")).stdout;
        assert!(help.lines().last().unwrap().starts_with(&format!("  ebl{command} ")), "{help}");
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .map_while(|line| line.split_whitespace().next());
        pending
            .extend(listed.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert_eq!(seen, 23);
    assert!(sandbox.succeeds("completions bash").stdout.contains("--prototypes"));
}
