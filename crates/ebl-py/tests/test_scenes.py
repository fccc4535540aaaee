import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.model_selection import cross_val_predict

import ebl

SCENES = "fixtures/scenes"


def test_the_command_and_python_make_the_same_model(command):
    command(f"scene train {SCENES}/train --knowledge {SCENES}/knowledge.toml --masks {SCENES}/masks --out theirs.ebl")
    ebl.SceneLabeller(f"{SCENES}/knowledge.toml").fit(f"{SCENES}/train", masks=f"{SCENES}/masks").save("ours.ebl")
    assert Path("ours.ebl").read_bytes() == Path("theirs.ebl").read_bytes()
    found = ebl.load("theirs.ebl").label(Image.open(f"{SCENES}/test/beach/beach-08.jpg"))
    assert found.scene == "beach" and set(found.areas) == {"sky", "water", "sand"}
    assert found.mask.shape == found.confidence.shape == (120, 160) and found._repr_svg_().startswith("<svg")


def test_one_scene_is_learnt_from_a_scribble_in_an_array():
    photo = np.array([[(120, 170, 250)] * 64] * 20 + [[(90, 85, 80)] * 64] * 28, np.uint8)
    scribble = np.full((48, 64), 255, np.uint8)
    scribble[5, 5:60], scribble[40, 5:60] = 0, 1
    model = ebl.SceneLabeller(["sky", "road"]).fit([photo, photo], masks={0: scribble})
    (mask,) = pickle.loads(pickle.dumps(model)).predict([photo])
    assert (mask[:19] == 0).all() and (mask[21:] == 1).all()
    Path("k.toml").write_text("[labels]\nsky = 5\nroad = 9")
    with pytest.raises(ValueError, match="`labels` must"):
        ebl.SceneLabeller("k.toml").fit([photo], masks=[scribble])
    filed = ebl.SceneLabeller("k.toml", labels=["sky", "road"]).fit([photo / 250], masks=[scribble])
    assert filed.labels_[filed.predict([photo])[0][0, 0]] == "sky"
    for masks, words in [([scribble[1:], None], "48"), ([scribble], "one entry"), ({0: scribble / 2}, "whole numbers")]:
        with pytest.raises(ValueError, match=words):
            model.fit([photo, photo], masks=masks)


def test_the_crf_learns_from_allowed_sets_and_gives_marginals():
    random, names = np.random.default_rng(0), ["a", "b", "c"]
    truths = [random.choice(pair, 8) for pair in [(0, 1), (1, 2), (0, 2)] * 10]
    images = [np.eye(3)[truth] + random.normal(0, 0.1, (8, 3)) for truth in truths]
    ebl.HiddenCRF(names).fit(images, allowed=[[names[label] for label in set(truth)] for truth in truths]).save("m.ebl")
    crf = ebl.load("m.ebl")
    assert (np.array(crf.predict_labels(images)) == np.array(names)[truths]).mean() > 0.95
    marginals = np.array(crf.predict_marginals(images))
    np.testing.assert_allclose(marginals.sum(axis=2), 1, atol=1e-5)
    assert (marginals.argmax(axis=2) == truths).mean() > 0.95
    for wrong in ([np.zeros((8, 2))], [np.full((8, 3), np.nan)], [np.zeros((0, 3))]):
        with pytest.raises(ValueError):
            crf.predict(wrong)


def test_labels_that_are_numbers_stand_for_themselves():
    a, b, c = np.eye(3)
    crf = ebl.HiddenCRF([2, 1, 0]).fit([[a, b], [a, c]], labels=[[0, 1], [0, 2]])
    assert np.array(crf.predict_labels([[a, b], [a, c]])).tolist() == [[0, 1], [0, 2]]


@pytest.mark.parametrize("scenes", [list(range(12)), [f"scene {number}" for number in range(12)]])
def test_scenes_are_sorted_as_scikit_learn_sorts_them_and_a_file_keeps_the_settings(scenes):
    images, labels = [[row, row] for row in np.eye(12)] * 3, [str(number) for number in range(12)]
    crf = ebl.HiddenCRF({scene: [label] for scene, label in zip(scenes, labels, strict=True)}, constraints="everywhere")
    probabilities = cross_val_predict(crf, images, scenes * 3, cv=3, method="predict_proba")
    assert np.unique(scenes)[probabilities.argmax(axis=1)].tolist() == scenes * 3
    crf.fit(images, scenes * 3).save("m.ebl")
    loaded = ebl.load("m.ebl")
    assert loaded.constraints == "everywhere" and loaded.labels_.tolist() == labels
    assert loaded.classes_.tolist() == sorted(scenes) and loaded.predict(images).tolist() == scenes * 3


def test_deep_arrays_are_labelled_by_pixel_counted_and_scored():
    def read(name):
        return np.array(Image.open(f"fixtures/nuclei/{name}.png"))

    train, test = (1000 + 4 * read(name).astype(np.uint16) for name in ("train/07fb37aa", "test/0ea22171"))
    labeller = ebl.SceneLabeller(["medium", "nucleus"]).fit([train], masks=[read("scribbles/07fb37aa")])
    found = labeller.label(test)
    np.testing.assert_allclose(found.probabilities.sum(axis=0), 1, atol=0.01)
    nuclei = found.objects[found.objects["label"] == "nucleus"]
    assert nuclei["area"].sum() == pytest.approx((found.mask == 1).sum(), rel=0.02)
    assert labeller.score([test], masks=[read("masks/0ea22171")]) > 0.8
