//! The README, the manual and the help stay true.

mod common;

use std::fs;

use common::{Sandbox, fixture};

/// Gives the names that the manual makes up to files from the fixtures.
fn furnished() -> Sandbox {
    let sandbox = Sandbox::new();
    let copy = |from: &str, to: &str| sandbox.write(to, fs::read(fixture(from)).unwrap());
    for (from, names) in [
        ("models/glyph-templates-v2.ebl", "digits.ebl"),
        ("models/corrections-v2.json", "corrections.json"),
        ("pages/digits.jpg", "page.jpg sheet.jpg"),
        ("pages/digits.txt", "sheet.txt"),
        ("three-letters.ttf", "One.ttf Other.otf"),
        (
            "digits/test/3/00.png",
            "scan.png scans/a.png test/3/a.png samples/3/a.png drawings/3.png",
        ),
        ("digits/test/5/00.png", "scans/b.png test/5/a.png samples/5/a.png drawings/5.png"),
        ("scenes/train/street/street-00.jpg", "frames/a.jpg"),
        ("scenes/train/street/street-01.jpg", "frames/b.jpg"),
        ("scenes/backbone/config.json", "facebook/dinov2-small/config.json"),
        ("scenes/backbone/model.safetensors", "facebook/dinov2-small/model.safetensors"),
        ("tables/train.csv", "train.csv"),
        ("tables/explanations.csv", "explanations.csv"),
    ] {
        names.split(' ').for_each(|name| copy(from, name));
    }
    let plants =
        fs::read_to_string(fixture("tables/train.csv")).unwrap().replace("fruit", "species");
    ["plants.csv", "held-out.csv", "new.csv"].iter().for_each(|name| sandbox.write(name, &plants));
    sandbox.write("heart_scale.model", "svm_type c_svc\nkernel_type linear\nnr_class 2\nrho 0\nlabel 1 -1\nnr_sv 1 1\nSV\n1 1:1\n-1 1:-1\n");
    sandbox.write(
        "outlines.json",
        r#"{"images": [{"id": 1, "file_name": "a.jpg"}], "categories": [{"id": 1, "name": "sky"}, {"id": 2, "name": "road"}],
        "annotations": [{"image_id": 1, "category_id": 1, "segmentation": [[0, 0, 99, 0, 0, 9]]}, {"image_id": 1, "category_id": 2, "segmentation": [[0, 119, 99, 119, 0, 109]]}]}"#,
    );
    let form = image::GrayImage::from_fn(400, 400, |x, y| {
        [255 * u8::from(x % 90 / 2 != 10 && y % 90 / 2 != 10)].into()
    });
    form.save(sandbox.path("form.jpg")).unwrap();
    sandbox.write("forms.pdf", common::writing::pdf(&[&form]));
    sandbox
}

#[test]
fn the_commands_of_the_readme_and_the_manual_run() {
    let pages = fs::read_dir(fixture("../docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages
        .chain([fixture("../README.md").into()])
        .filter(|page| page.extension().unwrap() == "md")
    {
        let (sandbox, text) = (furnished(), fs::read_to_string(page).unwrap().replace("\\\n", " "));
        for line in text.lines().filter_map(|line| line.strip_prefix("ebl ")) {
            let command = line.split(['#', '>']).next().unwrap();
            if command.starts_with("label ") {
                sandbox.serves(command);
                continue;
            }
            let outcome = sandbox.succeeds(command);
            if command.starts_with("glyph eval") {
                let error: f64 = outcome.stdout.split(' ').nth(1).unwrap().parse().unwrap();
                assert!(error <= 5.0, "{}", outcome.stdout);
            }
            count += 1;
        }
    }
    assert!(count >= 35, "{count}");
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
    assert_eq!(seen, 25);
    assert!(sandbox.succeeds("completions bash").stdout.contains("--prototypes"));
}
