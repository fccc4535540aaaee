//! What holds for all three tasks alike.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ebl::io::{Cause, Error, glyph, load_model, scene, table};
use ebl::progress::Observer;
use ebl::svm::{Kernel, Samples, Svm, Vectors};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// Cancels at the observer's first call, its last, and some between.
fn assert_cancellable<T: std::fmt::Debug>(work: impl Fn(Observer) -> Result<(), Error<T>>) {
    let run = |patience: usize| {
        let calls = AtomicUsize::new(0);
        let observer = |stage: &str, done, total| {
            assert!(done <= total, "{stage}: {done} of {total}");
            if calls.fetch_add(1, Relaxed) == patience { Break(()) } else { Continue(()) }
        };
        (work(&observer), calls.into_inner())
    };
    let (result, calls) = run(usize::MAX);
    result.unwrap();
    for patience in [0, calls / 3, 2 * calls / 3, calls - 1] {
        let (result, made) = run(patience);
        assert!(matches!(result.unwrap_err().cause(), Cause::Cancelled), "at call {patience}");
        assert!(made <= patience + 64, "{made} calls, after {patience}");
    }
}

#[test]
fn one_observer_cancels_glyph_work() {
    use ebl::glyph::{Method, Trainer};
    for method in [Method::Auto, Method::EaSvm] {
        assert_cancellable(|observer| {
            let options = glyph::Options::new().observer(observer).classes(["0", "1"]).per_class(2);
            let options = if method == Method::Auto {
                options
            } else {
                options.prototypes(fixture("digits/prototypes"))
            };
            let model = glyph::read_dataset(fixture("digits/train"), &options)?
                .fit(&Trainer::new().method(method))?;
            glyph::evaluate(&model, fixture("digits/test"), &options).map(drop)
        });
    }
}

#[test]
fn one_observer_cancels_scene_work() {
    use ebl::scene::{Method, Trainer};
    let (regions, knowledge) = (fixture("scenes/regions.jsonl"), fixture("scenes/knowledge.toml"));
    for method in [Method::Auto, Method::Mulsc] {
        assert_cancellable(|observer| {
            let options = scene::Options::new().observer(observer);
            let model = scene::read_dataset(&regions, &knowledge, &options)?
                .fit(&Trainer::new().method(method))?;
            scene::evaluate(&model, &regions, &options).map(drop)
        });
    }
    let (model, out) =
        (load_model(&fixture("models/scene.ebl")).unwrap(), tempfile::tempdir().unwrap());
    assert_cancellable(|observer| {
        let options = scene::Options::new().observer(observer);
        scene::predict(&model, &[fixture("scenes/test")], out.path(), &options)?
            .1
            .try_for_each(|answer| answer.map(drop))
    });
}

#[test]
fn one_observer_cancels_table_work_even_within_one_long_solve() {
    assert_cancellable(|observer| {
        let data = table::read_dataset(
            fixture("tables/train.csv"),
            &table::Options::new().observer(observer),
        )?;
        data.fit(&Svm::new(Kernel::rbf(1.0))).map(drop)
    });
    let noise = (0..3000_u16).map(|row| [1.3, 2.9].map(|step| (step * f32::from(row)).sin()));
    let samples = Samples::new(
        Vectors::from_dense(noise).unwrap(),
        (0..3000).map(|row| row * row % 7 % 2).collect(),
    );
    let calls = AtomicUsize::new(0);
    let observer = |_: &str, done, _| -> ControlFlow<()> {
        assert_eq!(done, 0, "the solve ran to its end");
        if calls.fetch_add(1, Relaxed) == 0 { Continue(()) } else { Break(()) }
    };
    let ended = Svm::new(Kernel::rbf(1.0)).cost(100.0).fit_with(&samples.unwrap(), &observer);
    assert_eq!(ended, Err(ebl::svm::Error::Cancelled));
}

#[test]
fn every_prediction_is_looked_up_by_name() {
    let recogniser: ebl::glyph::Recogniser = load_model(&fixture("models/glyph-auto.ebl")).unwrap();
    let image = ebl::io::read_image(&fixture("digits/test/3/00.png")).unwrap();
    let found = recogniser.predict(&[ebl::glyph::Glyph::new(&image).unwrap()]).remove(0);
    assert_eq!(
        (found.class_name(), found.probability_of("3"), found.probability_of("x")),
        ("3", Some(found.probability()), None)
    );
    assert_eq!(
        found.top(9),
        [("3", found.probability()), ("6", found.probability_of("6").unwrap())]
    );

    let saved: scene::SceneModel = load_model(&fixture("models/scene.ebl")).unwrap();
    let photo = scene::read_photo(&fixture("scenes/test/meadow/meadow-10.jpg")).unwrap();
    let found = saved.model.label(&photo, None).unwrap().unwrap().prediction;
    assert_eq!(
        (found.scene_name(), found.probability_of("meadow"), found.probability_of("x")),
        ("meadow", Some(found.probability()), None)
    );
    assert_eq!(found.label_names()[0], "sky");

    let classifier: table::Classifier = load_model(&fixture("models/svm.ebl")).unwrap();
    let found = classifier
        .predict(&classifier.schema().read(&fixture("tables/test.csv")).unwrap())
        .remove(1);
    assert_eq!(
        (found.class_name(), found.probability_of("pear"), found.probability_of("x")),
        ("pear", found.probability(), None)
    );
}
