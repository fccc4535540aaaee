//! `ebl svm` on ordinary tables. In this file a `/` in a table is a line end.

mod common;

use common::Sandbox;

fn with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, table)| sandbox.write(name, table.replace('/', "\n")));
    sandbox
}

#[test]
fn gaps_text_blanks_and_arff_train() {
    for (table, flags) in [
        ("y,a/u,1/u,?/u,2/u,1/v,5/v,6", ""),
        ("y,colour,a/u,red,1/u,red,2/v,blue,5/v,blue,6", ""),
        ("1 2 u/2 1 u/5 6 v/6 5 v", "--target 3"),
        ("ripe,y/True,u/TRUE,u/False,v/false,v", "--target last"),
        (
            "% fruit/@RELATION r/@attribute 'the colour' {red,'pale blue'}/@attribute a real/@attribute y {u,v}/@data/red,1,u/red,?,u % a guess/'pale blue',5,v/'pale blue',6,v",
            "",
        ),
    ] {
        let sandbox = with(&[("train", table)]);
        sandbox.fails(&format!("svm train train {flags} --out m"), 0, &["commonest class gives"]);
        assert_eq!(sandbox.json("svm eval m train --json")["error"], 0.0, "{table}");
    }
}

#[test]
fn the_encoding_gives_the_model_of_the_table_encoded_by_hand() {
    let sandbox = with(&[
        ("raw", "y,name,colour,a/u,Ann,red,1/u,Bo,red,NA/v,Cy,blue,5/v,Di,,7/u,Ed,blue,2"),
        ("plain", "y,none,blue,red,a/u,0,0,1,1/u,0,0,1,3.5/v,0,1,0,5/v,1,0,0,7/u,0,1,0,2"),
        ("new-raw", "a,colour,name/4,red,Fay/?,green,Gus/3,,Hal"),
        ("new-plain", "none,blue,red,a/0,0,1,4/0,0,0,3.5/1,0,0,3"),
    ]);
    sandbox.fails(
        "svm train raw -c 3 -g 0.1 --out raw.ebl",
        0,
        &["nearly all their values differ: \"name\""],
    );
    sandbox.succeeds("svm train plain -c 3 -g 0.1 --out plain.ebl");
    let found =
        sandbox.fails("svm predict raw.ebl new-raw --decisions", 0, &["1 of the cells", "green"]);
    assert_eq!(
        found.stdout,
        sandbox.succeeds("svm predict plain.ebl new-plain --decisions").stdout
    );
    assert!(
        sandbox
            .succeeds("svm predict raw.ebl new-raw --id name")
            .stdout
            .starts_with("name,label\nFay,")
    );
    sandbox.fails("svm export raw.ebl --out theirs", 2, &["whole numbers"]);
}

#[test]
fn an_explanation_of_a_text_column_covers_all_its_features() {
    let sandbox = with(&[
        (
            "train",
            "y,colour,crate/u,red,9/u,pink,8/u,red,7/u,pink,9/v,blue,-9/v,grey,-8/v,blue,-7/v,grey,-9",
        ),
        ("why", "colour,crate/1,0/1,0/1,0/1,0/1,0/1,0/1,0/1,0"),
        ("test", "y,colour,crate/u,red,-9/u,pink,-9/v,blue,9/v,grey,9"),
    ]);
    for (flags, error) in [("", 1.0), ("--explanations why --confidence 100", 0.0)] {
        sandbox.succeeds(&format!("svm train train --kernel linear -c 10 {flags} --out m"));
        assert_eq!(sandbox.json("svm eval m test --json")["error"], error);
    }
}

#[test]
fn what_would_be_quiet_nonsense_is_named() {
    for (table, code, words) in [
        (
            "len,wid,class/1.5,2,0/1.5,3,0/2.5,8,1/2.5,9,1/3.5,9,1/3.5,7,1",
            0,
            &["label: \"class\""][..],
        ),
        ("y,a/u,1/u,2/u,3/v,5/v,6o/v,7", 1, &["line 6", "6o"]),
        ("y,n,a/u,1,1/u,2,0/v,3,6/v,4,5", 0, &["only number the rows", "--numeric"]),
        ("y,pay,a,b/u,91000,1,2/u,20000,2,1/v,55000,6,5/v,33000,5,6", 0, &["standardised"]),
        ("y,x/a,1/a,1/b,1/b,1", 1, &["constant"]),
        (
            "y,car,age/u,2 doors,10-19/u,2 doors,10-19/v,4 doors,20-29/v,4 doors,20-29",
            0,
            &["\"car\" (2), \"age\" (2)"],
        ),
        (
            "y,sex,code/u,Male,a/u,male,a/v,female,A/v,FEMALE,A/v,female,A",
            0,
            &["\"sex\" (2), \"code\" (2)"],
        ),
        ("y,a/u,1/,2/v,3", 1, &["line 3", "label"]),
        ("1,2 1:1/3 1:2", 1, &["several labels"]),
        ("1 qid:1 1:1/2 qid:1 1:2", 1, &["qid", "rank"]),
    ] {
        with(&[("train", table)]).fails("svm train train --out m", code, words);
    }
    let sandbox = with(&[
        ("train", ">50K 1:1 2:1 3:1/<=50K 1:5 2:4 3:2"),
        ("shifted", ">50K 0:1 1:1 2:1"),
        ("dotted", ">50K. 1:1/<=50K. 1:5"),
    ]);
    sandbox.succeeds("svm train train --kernel poly --coef0 -1 --out m");
    sandbox.fails("svm eval m shifted", 1, &["from 0 to 2", "from 1 to 3"]);
    assert!(!sandbox.succeeds("svm eval m dotted").stderr.contains("does not know"));
}

#[test]
fn two_rows_a_class_are_held_out_in_balance() {
    with(&[("train", "u 1 2/u 2 1/v 5 6/v 6 5")]).fails(
        "svm train train --out m",
        0,
        &["error: 0.0 % on 4 rows"],
    );
}

#[test]
fn a_first_row_with_a_gap_is_a_row_and_years_can_name_columns() {
    let sandbox = with(&[
        ("train", "y,2019,2020/u,0,1/u,1,2/v,5,2/v,4,1"),
        ("gap", "5,/0,1"),
        ("named", "2020,2019/2,5/1,0"),
    ]);
    sandbox.succeeds("svm train train --target y --out m");
    for file in ["gap", "named"] {
        assert_eq!(
            sandbox.succeeds(&format!("svm predict m {file}")).stdout,
            "row,label\n1,v\n2,u\n"
        );
    }
}
