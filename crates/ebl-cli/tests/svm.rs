//! `ebl svm`, on what users bring.

mod common;

use common::Sandbox;

#[test]
fn an_explanation_undoes_a_misleading_column() {
    let sandbox = Sandbox::new();
    let error = |more: &str| {
        sandbox.succeeds(&format!(
            "svm train fixtures/tables/train.csv --kernel linear {more} --out m"
        ));
        sandbox.json("svm eval m fixtures/tables/test.csv --json")["error"].as_f64().unwrap()
    };
    assert!(error("") > 0.3);
    assert!(error("--explanations fixtures/tables/explanations.csv --confidence 10") < 0.15);
}

#[test]
fn libsvm_s_flags_are_kept_and_the_labels_are_the_user_s_own() {
    let sandbox = Sandbox::new();
    sandbox.write("train", "+1 1:1\n-1 1:-1 2:1\n1.0 1:2\n");
    sandbox.write("test", "1 1:3 7:1\n-1 1:-3\n");
    sandbox.succeeds("svm train train --kernel poly -d 1 -g 0.5 -c 7 --weight -1=2 --out m");
    assert!(sandbox.succeeds("info m").stdout.contains("degree 1, gamma 0.5, coef0 0\ncost: 7"));
    assert_eq!(sandbox.succeeds("svm predict m test").stdout, "row,label\n1,+1\n2,-1\n");
    for wrong in ["-c -1", "-g -1", "--confidence -1", "-c NaN", "--weight 5=1", "--memory lots"] {
        sandbox.fails(&format!("svm train train {wrong} --out m"), 2, &[]);
    }
}

#[test]
fn hard_problems_end_and_say_how() {
    let sandbox = Sandbox::new();
    sandbox.write("train", "a,1000000,3\nb,1000000,3\na,-20,5000\nb,7,0.001\n");
    for kernel in ["linear", "rbf"] {
        sandbox.fails(
            &format!("svm train train --kernel {kernel} -c 1e10 --out m"),
            0,
            &["converge"],
        );
    }
    sandbox.fails("svm train train -c inf -g 1 --out m", 1, &["no hyperplane"]);
}

#[test]
fn a_feature_index_of_a_billion_is_just_a_feature() {
    let sandbox = Sandbox::new();
    sandbox.write("train", "a 1:1\nb 1000000000:1\na 1:2\nb 1000000000:2\n");
    sandbox.succeeds("svm train train --standardise --probability --out m");
    assert_eq!(sandbox.json("svm eval m train --json")["error"], 0.0);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .command("svm predict fixtures/models/svm.ebl fixtures/tables/test.csv")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_model() {
    let sandbox = Sandbox::new();
    sandbox.write("m", "EBLMODEL old");
    let train = sandbox.command("svm train fixtures/tables/train.csv --out m");
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
        .arg(train.get_program())
        .args(train.get_args());
    let output = limited.current_dir(train.get_current_dir().unwrap()).output().unwrap();
    assert_eq!((output.status.code(), sandbox.read("m")), (Some(1), b"EBLMODEL old".to_vec()));
}
