//! Tables as people really keep them: each is read rightly, or refused with its cause.

mod common;

use common::{Sandbox, fixture};

const FOLDER: &str = "fixtures/tables/awkward";

fn text(name: &str) -> String {
    std::fs::read_to_string(fixture(&format!("tables/awkward/{name}"))).unwrap()
}

/// With the model `m` of one of the tables.
fn trained(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("svm train {FOLDER}/{name} --out m"));
    sandbox
}

fn error(sandbox: &Sandbox, name: &str) -> f64 {
    sandbox.json(&format!("svm eval m {FOLDER}/{name} --json"))["error"].as_f64().unwrap()
}

#[test]
fn each_table_is_learnt_as_its_author_meant_it() {
    for (train, test) in [
        ("numbered.csv", "numbered-test.csv"),
        ("prices.csv", "thousands-points.csv"),
        ("prices.csv", "thousands-commas.csv"),
        ("thousands-points.csv", "prices.csv"),
        ("r-table.csv", "prices-test.csv"),
        ("prices.csv", "r-table-test.csv"),
        ("two-cell-title.csv", "prices-test.csv"),
        ("letter-case.csv", "prices-test.csv"),
        ("excel-missing.csv", "prices-test.csv"),
        ("prices.xlsx", "prices-test.csv"),
        ("dates.csv", "dates-test.csv"),
        ("percent.csv", "percent.csv"),
        ("blanks.arff", "blanks.arff"),
    ] {
        let error = error(&trained(train), test);
        assert!(error <= 0.06, "{train}, {test}: {error}");
    }
}

#[test]
fn what_cannot_be_read_rightly_is_refused() {
    let sandbox = trained("prices.csv");
    sandbox.fails(
        &format!("svm train {FOLDER}/label-last.csv --out n"),
        1,
        &["sex", "outcome", "--target"],
    );
    sandbox.fails(
        &format!("svm train {FOLDER}/less-than.csv --out n"),
        1,
        &["price", "not a number"],
    );
    sandbox.fails(&format!("svm predict m {FOLDER}/empty-column.csv"), 1, &["price", "empty"]);
    sandbox.write("cents", "price,w\n292100,3.8\n99500,4.2\n");
    sandbox.fails("svm predict m cents", 1, &["price", "far outside"]);
    sandbox.write("total", text("prices.csv") + "Total,1,1\n");
    sandbox.fails("svm train total --out n", 1, &["Total", "sums up"]);
    sandbox.write(
        "years",
        "1 1:2019 2:0.5\n-1 1:2021 2:-0.5\n1 1:2021 2:0.1\n-1 1:2019 2:-0.1\n-1 1:2020 2:0.3\n",
    );
    sandbox.fails("svm train years --kernel poly -d 2 -g 0.5 -c 1 --out n", 1, &["standardise"]);
    sandbox.write("latin", b"y,x\ncaf\xe9,1\ncaf\xe9,2\ntea,8\ntea,9\n");
    sandbox.fails("svm train latin --out n", 1, &["--encoding"]);
    sandbox.succeeds("svm train latin --encoding windows-1252 --out n");
    assert!(sandbox.succeeds("info n").stdout.contains("café"));
}

#[test]
fn every_row_counts() {
    let sandbox = trained("prices.csv");
    assert_eq!(error(&sandbox, "unknown-class.csv"), 0.75);
    let printed = sandbox.succeeds(&format!("svm predict m {FOLDER}/empty-rows.csv")).stdout;
    assert!(printed.starts_with("row,label\n1,cheap\n2,\n3,dear\n4,\n5,"), "{printed}");
}

#[test]
fn amounts_dates_and_times_are_the_numbers_that_they_stand_for() {
    for written in [
        ["$5", "(250)", "\"1,998\"", "\"$2,500.50\""],
        ["5 %", "NULL", "80 %", "90.5 %"],
        ["9:05", "10:30", "4:15 PM", "23:59:59"],
        ["2024-01-31 09:05", "2024-01-31 10:30", "2024-01-31 16:15", "2024-02-01 00:10"],
        ["31/01/2020", "01/02/2020", "01/01/2024", "02/01/2024"],
    ] {
        let sandbox = Sandbox::new();
        let row = |(label, cell): (&&str, &str)| {
            format!("{label},{cell}\n").repeat(if cell == "NULL" { 1 } else { 5 })
        };
        sandbox.write(
            "t",
            "y,x\n".to_owned()
                + &String::from_iter(["u", "u", "v", "v"].iter().zip(written).map(row)),
        );
        let said = sandbox.succeeds("svm train t --kernel linear -c 100 --out m").stderr;
        assert!(!said.contains("text"), "{said}");
        sandbox.write("new", format!("x\n{}\n{}\n", written[0], written[3]));
        assert_eq!(
            sandbox.succeeds("svm predict m new").stdout,
            "row,label\n1,u\n2,v\n",
            "{written:?}"
        );
    }
}

#[test]
fn a_model_holds_no_category_as_text() {
    let sandbox = trained("addresses.csv");
    assert!(!String::from_utf8_lossy(&sandbox.read("m")).contains("example.org"));
    assert!(sandbox.succeeds("info m").stdout.contains("rows of the training table"));
}

#[test]
fn indices_that_are_counted_otherwise_are_refused() {
    let sandbox = Sandbox::new();
    let rows = |first: usize| {
        let cell = |row: usize, at: usize| {
            format!(" {}:{}", first + at, 1 + (at % 2) * 9 + (row + at) % 2)
        };
        String::from_iter((0..40).map(|row| {
            format!("{}{}\n", row % 2, String::from_iter((1..9).map(|at| cell(row, at))))
        }))
    };
    sandbox.write("from-0", rows(0));
    sandbox.write("from-1", rows(1));
    sandbox.succeeds("svm train from-0 --out m");
    sandbox.succeeds("svm eval m from-0");
    sandbox.fails("svm eval m from-1", 1, &["shifted by one"]);
}

#[test]
fn arff_is_read_as_weka_reads_it() {
    let sandbox = Sandbox::new();
    let head = "@relation r\n@attribute 'x_{1}' numeric\n@attribute g {NA,AaBb,aabb}\n@attribute y {u,v}\n@data\n";
    sandbox.write("t", format!("{head}1,NA,u%note\n2,AaBb,u,{{2}}\n8,aabb,v\n9,aabb,v\n"));
    let said = sandbox.succeeds("svm train t --out m").stderr;
    assert!(said.contains("each value: \"g\" (3)\n"), "{said}");
    assert!(sandbox.succeeds("info m").stdout.contains("classes: 2"));
}

#[test]
fn an_imported_model_of_large_values_decides_in_double_precision() {
    let sandbox = Sandbox::new();
    let head = "svm_type c_svc\nkernel_type polynomial\ndegree 2\ngamma 1\ncoef0 0\nnr_class 2\nrho 0\nlabel 1 -1\nnr_sv 1 1\nSV\n";
    sandbox.write("theirs", format!("{head}1 1:2020 2:0.01\n-1 1:2020 2:-0.01\n"));
    sandbox.write("rows", "1 1:2019 2:0.5\n-1 1:2021 2:-0.5\n1 1:2021 2:0.1\n-1 1:2019 2:-0.1\n");
    sandbox.succeeds("svm import theirs --out m");
    assert_eq!(sandbox.json("svm eval m rows --json")["error"], 0.0);
}
