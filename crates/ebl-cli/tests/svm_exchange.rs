//! Models to and from LIBSVM.

mod common;

use common::Sandbox;

/// From `svm-train -t 1 -d 2 -r 1 -g 0.5` of LIBSVM 3.24, rounded.
const THEIRS: &str = "svm_type c_svc\nkernel_type polynomial\ndegree 2\ngamma 0.5\ncoef0 1\nnr_class 3\ntotal_sv 5\n\
    rho -0.390312 -0.476245 -0.386931\nlabel 3 -1 7\nnr_sv 1 2 2\nSV\n0.404542 0.212875 1:1 2:0.5\n-0.136533 0 2:2\n\
    -0.268009 0.22138 1:-1 2:1\n-0.077318 -0.121177 1:-2 2:-1\n-0.135557 -0.100203 2:-2\n";

fn sandbox() -> Sandbox {
    let (sandbox, mut grid) = (Sandbox::new(), String::new());
    for x in [-2, 0, 2] {
        grid.extend([-2.0, 0.2, 2.0].map(|y| format!("3 1:{x} 2:{y}\n")));
    }
    sandbox.write("grid", grid);
    sandbox
}

#[test]
fn an_imported_model_gives_the_labels_of_svm_predict_and_goes_back_as_it_came() {
    let sandbox = sandbox();
    sandbox.write("theirs", THEIRS);
    sandbox.succeeds("svm import theirs --out m");
    let printed = sandbox.succeeds("svm predict m grid").stdout;
    let labels = Vec::from_iter(printed.lines().skip(1).filter_map(|line| line.split(',').nth(1)));
    assert_eq!(labels.join(" "), "7 -1 -1 7 3 -1 7 3 3");
    sandbox.succeeds("svm export m --out back");
    let back = String::from_utf8(sandbox.read("back")).unwrap();
    assert_eq!(back.split("SV").next(), THEIRS.split("SV").next());

    for (text, words) in [
        (THEIRS.replace("c_svc", "nu_svr"), "-s 0"),
        (THEIRS.replace("polynomial", "sigmoid"), "-t 0"),
        (THEIRS.replace("-0.136533 0 2:2\n", ""), "5 support vectors"),
    ] {
        sandbox.write("theirs", text);
        sandbox.fails("svm import theirs --out m", 1, &[words]);
    }
}

#[test]
fn an_exported_model_holds_all_that_decides() {
    let sandbox = sandbox();
    sandbox.write("train", "3 1:1 2:0.5\n3 1:2\n-1 2:2\n-1 1:-1 2:1\n7 1:-2 2:-1\n7 2:-2\n");
    sandbox.write("why", "3 1:1\n3 1:1\n-1 2:1\n-1 2:1\n7 1:1\n7 2:1\n");
    for flags in [
        "--kernel linear",
        "--kernel poly -r -1",
        "--probability",
        "--explanations why --confidence 2",
    ] {
        sandbox.succeeds(&format!("svm train train -c 2 -g 0.5 {flags} --out m"));
        sandbox.succeeds("svm export m --out theirs");
        sandbox.succeeds("svm import theirs --out back");
        let [ours, back] = ["m", "back"]
            .map(|model| sandbox.succeeds(&format!("svm predict {model} grid --decisions")).stdout);
        assert_eq!(ours, back, "{flags}");
    }
    sandbox.succeeds("svm train train --standardise --out m");
    sandbox.fails("svm export m --out theirs", 2, &["svm-scale"]);
}
