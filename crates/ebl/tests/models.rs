//! Format 2, and the way into it from format 1.

use std::path::{Path, PathBuf};

use ebl::glyph::{Glyph, Recogniser};
use ebl::io::scene::{SceneModel, read_photo};
use ebl::io::table::Classifier;
use ebl::io::{load_model, read_image, save_model};
use ebl::model::{Error, Persist};
use serde_json::{Value, json};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [b"EBLMODEL", &version.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body]
        .concat()
}

/// A file of format 2, taken apart by its description in the manual.
#[derive(Clone)]
struct Parts {
    arrays: Value,
    metadata: Value,
    data: Vec<u8>,
}

impl Parts {
    fn of<M: Persist>(kept: &str) -> Self {
        let old = std::fs::read(fixture(&format!("models/{kept}.ebl"))).unwrap();
        let bytes = ebl::model::to_bytes(&ebl::model::from_bytes::<M>(&old).unwrap()).unwrap();
        let (json, data) =
            bytes[32..].split_at(u64::from_le_bytes(bytes[24..32].try_into().unwrap()) as usize);
        let mut arrays: Value = serde_json::from_slice(json).unwrap();
        let metadata = arrays.as_object_mut().unwrap().remove("__metadata__").unwrap();
        Self {
            arrays,
            metadata: serde_json::from_str(metadata["ebl"].as_str().unwrap()).unwrap(),
            data: data.to_vec(),
        }
    }

    fn with(&self, pointer: &str, value: Value) -> Self {
        let mut changed = self.clone();
        *changed.metadata.pointer_mut(pointer).unwrap() = value;
        changed
    }

    fn load<M: Persist>(mut self) -> Result<M, Error> {
        self.arrays["__metadata__"] = json!({ "ebl": self.metadata.to_string() });
        let json = self.arrays.to_string().into_bytes();
        ebl::model::from_bytes(&sealed(
            2,
            &[&(json.len() as u64).to_le_bytes()[..], &json, &self.data].concat(),
        ))
    }

    /// With each value of the metadata, and each array, wrong in several ways in turn.
    fn forgeries(&self) -> Vec<Self> {
        let (mut pending, mut forged) = (vec![(String::new(), &self.metadata)], Vec::new());
        while let Some((pointer, value)) = pending.pop() {
            match value {
                Value::Object(all) => pending
                    .extend(all.iter().map(|(key, value)| (format!("{pointer}/{key}"), value))),
                Value::Array(all) => {
                    pending.extend(all.first().map(|first| (format!("{pointer}/0"), first)));
                    forged.extend(
                        [json!([]), json!(all.get(1..))].map(|wrong| self.with(&pointer, wrong)),
                    );
                }
                _ => forged.extend(
                    [json!(0), json!(-1), json!(1e30), json!(u64::MAX), json!(null)]
                        .map(|wrong| self.with(&pointer, wrong)),
                ),
            }
        }
        for (name, array) in self.arrays.as_object().unwrap() {
            let [start, end] =
                [0, 1].map(|side| array["data_offsets"][side].as_u64().unwrap() as usize);
            for byte in [0, 1, 0x7e, 0xff] {
                forged.push(self.clone());
                forged.last_mut().unwrap().data[start..end].fill(byte);
            }
            forged.push(self.clone());
            let shape = forged.last_mut().unwrap().arrays[name]["shape"].as_array_mut().unwrap();
            shape.push(json!(1));
        }
        forged
    }
}

fn glyph_answer(recogniser: &Recogniser) -> Vec<f64> {
    let glyph = Glyph::new(&read_image(&fixture("digits/test/5/03.png")).unwrap()).unwrap();
    recogniser.predict(&[glyph]).remove(0).probabilities
}

fn scene_answer(saved: &SceneModel) -> Option<(Vec<f64>, ebl::scene::Mask)> {
    let photo = read_photo(&fixture("scenes/test/street/street-11.jpg")).unwrap();
    let found = saved.model.label(&photo, None).ok()??;
    Some((found.prediction.probabilities().to_vec(), found.mask))
}

#[test]
fn a_released_model_is_whole_in_format_2() {
    fn check<M: Persist + PartialEq>(path: &Path) {
        let (model, folder) = (load_model::<M>(path).unwrap(), tempfile::tempdir().unwrap());
        save_model(&folder.path().join("new"), &model).unwrap();
        assert!(load_model::<M>(&folder.path().join("new")).unwrap() == model, "{path:?}");
    }
    for path in std::fs::read_dir(fixture("models")).unwrap().map(|entry| entry.unwrap().path()) {
        match path
            .extension()
            .filter(|ending| *ending == "ebl")
            .map(|_| ebl::io::ModelFile::open(&path).unwrap())
        {
            Some(file) if file.kind() == "glyph" => check::<Recogniser>(&path),
            Some(file) if file.kind() == "scene" => check::<SceneModel>(&path),
            Some(_) => check::<Classifier>(&path),
            None => {}
        }
    }
}

#[test]
fn answers_follow_the_settings_in_the_file_and_not_today_s_defaults() {
    let scaled = |parts: &Parts, pointer: &str| match parts.metadata.pointer(pointer).unwrap() {
        Value::Number(whole) if whole.is_u64() => {
            parts.with(pointer, json!(whole.as_u64().unwrap() / 2))
        }
        number => parts.with(pointer, json!(0.2 * number.as_f64().unwrap())),
    };
    let parts = Parts::of::<Recogniser>("glyph-mixed");
    let usual = glyph_answer(&parts.clone().load().unwrap());
    let idle = [
        "max_points",
        "max_slant",
        "min_candidates",
        "max_candidates",
        "margin",
        "unverified_score",
    ];
    for group in ["frame", "elasticity", "descriptor", "cascade"] {
        for (name, value) in parts.metadata[group]
            .as_object()
            .unwrap()
            .iter()
            .filter(|entry| !idle.contains(&&**entry.0))
        {
            let pointer = format!("/{group}/{name}{}", if value.is_array() { "/0" } else { "" });
            assert_ne!(glyph_answer(&scaled(&parts, &pointer).load().unwrap()), usual, "{pointer}");
        }
    }
    let parts = Parts::of::<Recogniser>("glyph-svm");
    assert_ne!(
        glyph_answer(&scaled(&parts, "/smoothing").load().unwrap()),
        glyph_answer(&parts.load().unwrap())
    );

    let parts = Parts::of::<SceneModel>("scene");
    let usual = scene_answer(&parts.clone().load().unwrap());
    let pointers = [
        "/segmenter/regions",
        "/segmenter/rounds",
        "/segmenter/compactness",
        "/scaler.max_deviations",
        "/scene_classifier.gamma",
        "/scene_classifier.middle_width",
    ];
    for pointer in pointers {
        assert!(scene_answer(&scaled(&parts, pointer).load().unwrap()) != usual, "{pointer}");
    }
}

#[test]
fn an_unknown_name_is_passed_over_and_an_unknown_algorithm_is_refused() {
    let mut parts = Parts::of::<Recogniser>("glyph-auto");
    let whole: Recogniser = parts.clone().load().unwrap();
    (parts.metadata["author"], parts.metadata["frame"]["note"]) = (json!("me"), json!(1));
    parts.arrays["more"] = json!({ "dtype": "U8", "shape": [1], "data_offsets": [parts.data.len(), parts.data.len() + 1] });
    parts.data.push(7);
    assert_eq!(parts.clone().load::<Recogniser>().unwrap(), whole);
    let newer = parts.with("/descriptor.algorithm", json!("gradients-9")).load::<Recogniser>();
    assert_eq!(newer.unwrap_err(), Error::NewerAlgorithm("gradients-9".into()));
}

#[test]
fn wrong_content_under_a_valid_checksum_is_refused_or_still_gives_probabilities() {
    fn check<M: Persist>(kept: &str, answer: impl Fn(&M) -> Option<Vec<f64>>) {
        let (forgeries, mut refused) = (Parts::of::<M>(kept).forgeries(), 0);
        for forgery in &forgeries {
            match forgery.clone().load::<M>().map(|model| answer(&model)) {
                Ok(Some(all)) => assert!(
                    (all.iter().sum::<f64>() - 1.0).abs() < 1e-4,
                    "{kept}: {all:?}, {}",
                    forgery.metadata
                ),
                _ => refused += 1,
            }
        }
        assert!(2 * refused > forgeries.len(), "{kept}: {refused} of {}", forgeries.len());
    }
    for kept in ["glyph-auto", "glyph-feature-kernel"] {
        check(kept, |recogniser| Some(glyph_answer(recogniser)));
    }
    for kept in ["scene", "scene-mulsc"] {
        check(kept, |saved| Some(scene_answer(saved)?.0));
    }
    check("svm", |classifier: &Classifier| {
        let table = classifier.schema().read(&fixture("tables/test.csv")).ok()?;
        classifier.model().predict(table.vectors()).remove(0).probabilities
    });
}
