//! Altered and truncated glyph files, tables and models: an error is fine, a panic is not.

use std::path::{Path, PathBuf};

use ebl::glyph::{Glyph, Recogniser};
use ebl::io::glyph::{Images, read_prototypes};
use ebl::io::table::{Classifier, Options, read_dataset};
use ebl::io::{Cause, load_model};
use ebl::model::Error as Fault;
use proptest::prelude::*;
use proptest::sample::Index;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// Where bytes change and to what, and where the file is cut.
type Damage = (Vec<(Index, u8)>, Option<Index>);

fn damage() -> impl Strategy<Value = Damage> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"0189e-.,;:\"\n <>/[]"[..])];
    (
        prop::collection::vec((any::<Index>(), byte), 1..4),
        prop::option::weighted(0.2, any::<Index>()),
    )
}

fn damaged(mut bytes: Vec<u8>, (changes, cut): &Damage) -> Vec<u8> {
    for (at, byte) in changes {
        *at.get_mut(&mut bytes) = *byte;
    }
    bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
    bytes
}

fn saved(name: &str, bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(Path::new(name).file_name().unwrap());
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}

/// The model with a damaged body under a header that fits it, so that the body is parsed.
fn resealed(name: &str, damage: &Damage) -> (tempfile::TempDir, PathBuf) {
    let bytes = std::fs::read(fixture(name)).unwrap();
    let body = damaged(bytes[24..].to_vec(), damage);
    saved(
        name,
        &[
            &bytes[..12],
            &(body.len() as u64).to_le_bytes(),
            &crc32fast::hash(&body).to_le_bytes(),
            &body,
        ]
        .concat(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_prototype_is_read_or_named(damage in damage()) {
        for name in ["digits/prototypes/4/open.svg", "hanzi/宁.json", "digits/train/3/00.png", "three-letters.ttf"] {
            let (folder, path) = saved(name, &damaged(std::fs::read(fixture(name)).unwrap(), &damage));
            let read = if name.ends_with("ttf") { read_prototypes(&path, Some(&["O".into()])) } else { read_prototypes(folder.path(), None) };
            prop_assert!(read.map_or_else(|error| error.path() == path, |classes| classes.len() == 1));
        }
    }

    #[test]
    fn a_damaged_table_is_read_or_named(damage in damage()) {
        let model = load_model::<Classifier>(&fixture("models/svm-v2.ebl")).unwrap();
        for text in ["fruit;height;width;crate\r\na;1,5;2;3\r\nb;4;5;6\r\n", "1,2,3,4\n2,3,4,5\n", "+1 1:0.5 3:2 # note\n-1 2:1e3\n"] {
            let (_folder, path) = saved("table", &damaged(text.into(), &damage));
            for options in [Options::new(), Options::new().target("2")] {
                prop_assert!(read_dataset(&path, &options).err().is_none_or(|error| error.path() == path));
            }
            prop_assert!(model.schema().read(&path).map_or_else(|error| error.path() == path, |table| !table.vectors().rows().is_empty()));
        }
    }

    #[test]
    fn a_damaged_idx_file_is_read_or_named(damage in damage()) {
        let idx = [&[0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 2][..], &[7; 12]].concat();
        let (_folder, path) = saved("images-ubyte", &damaged(idx, &damage));
        let mut named = None;
        let images = Images::unlabelled(std::slice::from_ref(&path), |error| named = Some(error.path().to_owned()));
        prop_assert!(named.as_ref() == Some(&path) || images.glyph(images.len() - 1).err().is_none_or(|error| error.path() == path));
    }

    #[test]
    fn a_damaged_model_never_loads(damage in damage()) {
        let whole = std::fs::read(fixture("models/svm.ebl")).unwrap();
        let bytes = damaged(whole.clone(), &damage);
        let (_folder, path) = saved("model", &bytes);
        prop_assert_eq!(load_model::<Classifier>(&path).is_ok(), bytes == whole);
    }

    #[test]
    fn a_forged_model_is_refused_or_predicts(damage in damage()) {
        let (_folder, path) = resealed("models/svm.ebl", &damage);
        if let Ok(classifier) = load_model::<Classifier>(&path) && let Ok(table) = classifier.schema().read(&fixture("tables/test.csv")) {
            prop_assert!(classifier.model().predict(table.vectors())[0].class < classifier.schema().classes().len());
        }
        let glyph = Glyph::new(&ebl::io::read_image(&fixture("digits/test/3/00.png")).unwrap()).unwrap();
        for name in ["models/glyph-auto.ebl", "models/glyph-feature-kernel.ebl"] {
            let (_folder, path) = resealed(name, &damage);
            if let Ok(recogniser) = load_model::<Recogniser>(&path) {
                prop_assert!(recogniser.predict(std::slice::from_ref(&glyph))[0].class < recogniser.classes().len());
            }
        }
    }
}

#[test]
fn each_way_of_being_the_wrong_model_has_its_cause() {
    let whole = std::fs::read(fixture("models/svm.ebl")).unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 8], &whole[at + 1..]].concat();
    let error = |bytes: &[u8]| {
        let (_folder, path) = saved("model", bytes);
        load_model::<Recogniser>(&path).unwrap_err()
    };
    assert!(matches!(error(b"hello").cause(), Cause::Model(Fault::NotAModel)));
    assert!(matches!(error(&whole[..99]).cause(), Cause::Model(Fault::Truncated)));
    assert!(matches!(error(&changed(99)).cause(), Cause::Model(Fault::Altered)));
    assert!(matches!(error(&changed(8)).cause(), Cause::Model(Fault::NewerFormat(9))));
    assert!(matches!(error(&whole).cause(), Cause::Model(Fault::OtherKind(..))));
}
