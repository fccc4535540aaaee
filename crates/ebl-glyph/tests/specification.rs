//! What the recogniser promises.

mod letters;

use ebl_glyph::{Alignment, Class, Error, Explainer, Glyph, Method, Recogniser, Trainer};
use letters::{classes, mistakes, written};

const METHODS: [Method; 4] = [Method::Auto, Method::Svm, Method::FeatureKernel, Method::EaSvm];

#[test]
fn every_method_learns_and_predicts_the_same_after_loading() {
    for method in METHODS {
        let recogniser = Trainer::new().method(method).fit(&classes(&[(8, true); 3])).unwrap();
        assert!(mistakes(&recogniser) <= 3, "{method}: {}", mistakes(&recogniser));
        let loaded = Recogniser::from_bytes(&recogniser.to_bytes().unwrap()).unwrap();
        let glyphs = written(1, 2, 10);
        assert_eq!(loaded.predict(&glyphs), recogniser.predict(&glyphs));
        for prediction in loaded.predict(&glyphs) {
            assert_eq!(prediction.ranking()[0], prediction.class);
            assert!((prediction.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn the_paper_s_own_alignment_and_explanation_give_other_models_that_learn() {
    let [kernel, explained] =
        [Method::FeatureKernel, Method::EaSvm].map(|method| Trainer::new().method(method));
    let fit = |trainer: &Trainer| trainer.fit(&classes(&[(8, true); 2])).unwrap();
    for (usual, plain) in [
        (&kernel, kernel.clone().alignment(Alignment::Uncentred)),
        (&kernel, kernel.clone().explainer(Explainer::Hough)),
        (&explained, explained.clone().explainer(Explainer::Hough)),
    ] {
        let recogniser = fit(&plain);
        assert!(recogniser != fit(usual) && mistakes(&recogniser) <= 2, "{plain:?}");
    }
}

#[test]
fn the_default_learns_from_any_mix_of_samples_and_prototypes() {
    for known in [[(0, true); 3], [(3, false); 3], [(1, true), (0, true), (25, false)]] {
        let recogniser = Trainer::new().fit(&classes(&known)).unwrap();
        assert!(mistakes(&recogniser) <= 2, "{known:?}: {}", mistakes(&recogniser));
    }
}

#[test]
fn one_sample_in_a_class_is_enough_for_every_method() {
    for method in METHODS {
        let classes = classes(&[(1, true), (12, true)]);
        let recogniser = Trainer::new().method(method).fit(&classes).unwrap();
        assert_eq!(recogniser.predict(classes[0].samples())[0].class, 0, "{method}");
    }
}

#[test]
fn threads_do_not_change_the_model() {
    for method in METHODS {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                Trainer::new().method(method).seed(7).fit(&classes(&[(4, true); 2])).unwrap()
            })
        });
        assert!(one == three, "{method}");
    }
}

#[test]
fn the_bottom_bar_decides_between_e_and_f() {
    let recogniser = Trainer::new().fit(&classes(&[(0, true); 2])).unwrap();
    let explanation = recogniser.explain(&written(0, 3, 1)[0]);
    assert_eq!((explanation.answer.class, explanation.runner_up.class), (0, 1));
    assert_eq!((explanation.answer.strokes.len(), explanation.runner_up.strokes.len()), (4, 3));
    let (place, _) = explanation.evidence.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert!(place[1] > 26.0, "{place:?}");
}

#[test]
fn what_cannot_be_learnt_from_is_an_error() {
    let error =
        |method, known: &[_]| Trainer::new().method(method).fit(&classes(known)).unwrap_err();
    assert_eq!(error(Method::Auto, &[(1, true)]), Error::TooFewClasses(1));
    assert_eq!(error(Method::Auto, &[(1, true), (0, false)]), Error::EmptyClass("F".into()));
    assert_eq!(
        error(Method::Svm, &[(1, true), (0, true)]),
        Error::NoSample(Method::Svm, "F".into())
    );
    assert_eq!(
        error(Method::EaSvm, &[(1, true), (1, false)]),
        Error::NoPrototype(Method::EaSvm, "F".into())
    );
}

#[test]
fn a_dot_is_a_class() {
    let disc = ebl_hough::draw(&[vec![[30.0, 30.0]]], 60, 24.0).into();
    let mut all = classes(&[(0, true); 2]);
    all.push(Class::new(".").with_prototypes([ebl_glyph::trace(&disc).unwrap()]));
    let (recogniser, dot) = (Trainer::new().fit(&all).unwrap(), Glyph::new(&disc).unwrap());
    assert_eq!(recogniser.predict(std::slice::from_ref(&dot))[0].label(), Some("."));
    assert!(recogniser.explain(&dot).answer.class == 2);
}
