//! What the methods learn from generated regions.

use ebl_scene::{Description, Error, Example, Knowledge, Method, Model, Review, Trainer};
use ebl_synth::Setting;

const METHODS: [Method; 4] = [Method::Auto, Method::Ml, Method::Mul, Method::Mulsc];

struct Data {
    knowledge: Knowledge,
    /// Scenes take turns. The first half is for training.
    images: Vec<(Description, usize, Vec<usize>)>,
}

impl Data {
    fn new(allowed: &[&[usize]], seed: u64) -> Self {
        let setting = Setting::new(allowed.iter().map(|labels| labels.to_vec()).collect());
        let mut world = setting.separation(1.0).world(seed).unwrap();
        let lists = allowed
            .iter()
            .enumerate()
            .map(|(scene, labels)| (scene.to_string(), labels.iter().map(usize::to_string)));
        let knowledge =
            Knowledge::with_labels((0..world.labels()).map(|label| label.to_string()), lists)
                .unwrap();
        let image = |index: usize| {
            let regions = world.sample(index % allowed.len()).unwrap().regions;
            let (features, positions): (Vec<_>, Vec<_>) =
                regions.iter().map(|region| (&region.appearance, region.position)).unzip();
            (
                Description::of_regions(&features, &positions).unwrap(),
                index % allowed.len(),
                regions.iter().map(|region| region.label).collect(),
            )
        };
        Self { knowledge, images: (0..20 * allowed.len()).map(image).collect() }
    }

    /// `shown` says, by image and region, which labels are given.
    fn examples(&self, shown: impl Fn(usize, usize) -> bool) -> Vec<Example<'_>> {
        let mut examples = Vec::new();
        for (image, (description, scene, labels)) in
            self.images[..self.images.len() / 2].iter().enumerate()
        {
            let labels = labels
                .iter()
                .enumerate()
                .map(|(region, &label)| shown(image, region).then_some(label));
            examples.push(Example::new(description, *scene).with_labels(labels.collect()).unwrap());
        }
        examples
    }

    fn fit(&self, method: Method, shown: impl Fn(usize, usize) -> bool) -> Result<Model, Error> {
        Trainer::new().method(method).fit(&self.knowledge, &self.examples(shown))
    }

    /// The share of test regions that are right, under the predicted scene.
    fn accuracy(&self, model: &Model) -> f64 {
        let test = &self.images[self.images.len() / 2..];
        let right = |(description, _, labels): &(Description, usize, Vec<usize>)| {
            model
                .predict(description)
                .unwrap()
                .labels()
                .iter()
                .zip(labels)
                .filter(|(a, b)| a == b)
                .count()
        };
        test.iter().map(right).sum::<usize>() as f64 / (20 * test.len()) as f64
    }
}

const CHAIN: &[&[usize]] = &[&[0, 1, 2], &[0, 2, 3], &[0, 3, 4]];

#[test]
fn every_method_learns_from_one_labelled_image_a_scene() {
    let data = Data::new(CHAIN, 1);
    for method in METHODS {
        let accuracy = data.accuracy(&data.fit(method, |image, _| image < 3).unwrap());
        assert!(accuracy > 0.85, "{method}: {accuracy}");
    }
}

#[test]
fn auto_learns_every_label_from_tags_alone() {
    for seed in 0..4 {
        let data = Data::new(CHAIN, seed);
        let accuracy = data.accuracy(&data.fit(Method::Auto, |_, _| false).unwrap());
        assert!(accuracy > 0.9, "seed {seed}: {accuracy}");
    }
}

#[test]
fn twins_are_named_and_one_labelled_region_tells_them_apart() {
    for seed in 0..4 {
        let data = Data::new(&[&[0, 1, 2], &[0, 3]], seed);
        assert_eq!(
            Review::new(&data.knowledge, &data.examples(|_, _| false)).unwrap().twins,
            [[1, 2]]
        );
        let region = data.images[0].2.iter().position(|&label| label == 1).unwrap();
        let shown = |image, other| (image, other) == (0, region);
        let review = Review::new(&data.knowledge, &data.examples(shown)).unwrap();
        assert_eq!((review.twins.len(), review.unseen), (0, vec![0, 2, 3]));
        let accuracy = data.accuracy(&data.fit(Method::Auto, shown).unwrap());
        assert!(accuracy > 0.9, "seed {seed}: {accuracy}");
    }
}

#[test]
fn the_model_does_not_depend_on_the_number_of_threads() {
    let data = Data::new(CHAIN, 2);
    for method in [Method::Auto, Method::Mulsc] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| data.fit(method, |image, _| image < 3).unwrap())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn predictions_stay_within_the_scene_and_name_its_likeliest() {
    let data = Data::new(CHAIN, 3);
    for method in [Method::Auto, Method::Mulsc] {
        let model = data.fit(method, |image, _| image < 3).unwrap();
        for (description, scene, _) in &data.images {
            let (free, other) = (model.predict(description).unwrap(), (scene + 1) % 3);
            assert!((free.probabilities().iter().sum::<f64>() - 1.0).abs() < 1e-6);
            assert!(
                free.probabilities().iter().all(|&probability| probability <= free.probability())
            );
            let forced = model.predict_in(description, other).unwrap();
            assert!(forced.labels().iter().all(|&label| data.knowledge.allows(other, label)));
        }
    }
}

#[test]
fn a_label_that_the_scene_forbids_counts_as_unlabelled() {
    let data = Data::new(CHAIN, 4);
    let mut examples = data.examples(|_, _| false);
    examples[0] = examples[0].clone().with_labels(vec![Some(4); 20]).unwrap();
    let conflict = Review::new(&data.knowledge, &examples).unwrap().conflicts.remove(0);
    assert_eq!((conflict.scene, conflict.label, conflict.regions), (0, 4, 20));
    assert_eq!(
        Trainer::new().fit(&data.knowledge, &examples),
        data.fit(Method::Auto, |_, _| false)
    );
}

#[test]
fn training_sets_that_cannot_teach_are_refused() {
    let data = Data::new(CHAIN, 5);
    assert_eq!(data.fit(Method::Ml, |_, _| false), Err(Error::NoLabels(Method::Ml)));
    assert_eq!(
        Trainer::new().fit(&data.knowledge, &data.examples(|_, _| true)[..2]),
        Err(Error::NoExample("2".into()))
    );
    assert_eq!(Trainer::new().fit(&data.knowledge, &[]), Err(Error::NoExample("0".into())));
    assert_eq!(
        Data::new(&[&[0, 1]], 5).fit(Method::Auto, |_, _| false),
        Err(Error::OneScene("0".into()))
    );
    assert_eq!(
        Description::of_regions(&[[1.0], [1e20]], &[[0.0; 2]; 2]),
        Err(Error::HugeFeature(1))
    );
}

#[test]
fn single_regions_and_constant_or_unscaled_features_train() {
    let knowledge = Knowledge::new([("low", ["a"]), ("high", ["b"])]).unwrap();
    let images = [-1e14, 1e14]
        .map(|value| Description::of_regions(&[[value, 5.0, value * 1e-30]], &[[0.0; 2]]).unwrap());
    let example =
        |scene: usize| Example::new(&images[scene], scene).with_labels(vec![Some(scene)]).unwrap();
    for method in METHODS {
        let model = Trainer::new().method(method).fit(&knowledge, &[0, 1].map(example)).unwrap();
        assert_eq!(
            images.each_ref().map(|image| model.predict(image).unwrap().scene()),
            [0, 1],
            "{method}"
        );
    }
}
