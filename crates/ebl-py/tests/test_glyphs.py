import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ebl

DRAWINGS = "fixtures/digits/prototypes"


def digits(part, names, count):
    paths = [path for name in names for path in sorted(Path(f"fixtures/digits/{part}/{name}").iterdir())[:count]]
    return paths, [int(path.parent.name) for path in paths]


def test_paths_arrays_and_pil_images_give_one_answer():
    (paths, labels), (tests, truths) = digits("train", "017", 3), digits("test", "017", 10)
    model = ebl.GlyphRecogniser(DRAWINGS, classes=[0, 1, 7]).fit([Image.open(path) for path in paths], labels)
    assert model.classes_.tolist() == [0, 1, 7] and model.score(tests, truths) > 0.9
    arrays = np.array([Image.open(path) for path in tests])
    for images in (arrays, arrays / 255, arrays.astype(np.int64)):
        np.testing.assert_array_equal(model.predict_proba(images), model.predict_proba(tests))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).known(tests), model.known(tests))
    assert model.score(tests, np.array(truths, float)[:, None]) > 0.9
    assert model.predict(np.dstack([arrays[0]] * 3)).tolist() == [0]
    assert model.predict([np.zeros((28, 28))]).tolist() == [None]
    assert "<svg" in model.explain(arrays[0]).html


def test_partial_fit_adds_a_class_and_an_unlabelled_set_is_counted():
    model = ebl.GlyphRecogniser(DRAWINGS, classes=[0, 1]).fit(unlabelled=digits("train", "01", 5)[0])
    assert model.taken_.min() > 0
    model.partial_fit(*digits("train", "7", 5), classes=[7], prototypes=DRAWINGS)
    assert model.classes_.tolist() == [0, 1, 7] and model.score(*digits("test", "017", 10)) > 0.9


def test_the_command_and_python_make_the_same_model_and_transcript(command):
    command(f"glyph train --prototypes {DRAWINGS} --classes 0,1,7 --out theirs.ebl")
    ebl.GlyphRecogniser(DRAWINGS, classes=[0, 1, 7]).fit().save("ours.ebl")
    assert Path("ours.ebl").read_bytes() == Path("theirs.ebl").read_bytes()
    reading = ebl.load("theirs.ebl").read(Image.open("fixtures/pages/digits.jpg"))
    assert str(reading).split() == command("glyph read ours.ebl fixtures/pages/digits.jpg").split()


def test_bad_input_is_a_value_error_and_a_warning_is_a_warning():
    paths, labels = digits("train", "01", 2)
    with pytest.warns(ebl.EblWarning, match="no prototype"):
        model = ebl.GlyphRecogniser().fit(paths, labels)
    for wrong, words in [
        (lambda: model.predict(np.zeros((28, 28))), "single image"),
        (lambda: model.predict([np.zeros((28, 28, 7))]), "channels"),
        (lambda: model.predict(["absent.png"]), "absent.png"),
        (lambda: model.fit(paths, [0, 0, 1, np.nan]), "missing"),
        (lambda: model.fit(paths, labels[1:]), "labels"),
        (lambda: ebl.GlyphRecogniser(method="best").fit(paths, labels), "best"),
        (lambda: ebl.GlyphRecogniser({"a": [[(0, np.nan), (1, 1)]], "b": []}).fit(), "a"),
        (lambda: ebl.load("fixtures/README.md"), "model"),
    ]:
        with pytest.raises(ValueError, match=words):
            wrong()


def test_a_12_bit_picture_gets_one_answer_by_its_path_and_as_an_array():
    model = ebl.GlyphRecogniser(DRAWINGS, classes=[3, 5]).fit()
    deep = 200 + 12 * np.array(Image.open("fixtures/digits/test/3/00.png"), np.uint16)
    Image.fromarray(deep).save("deep.png")
    np.testing.assert_array_equal(model.predict_proba([deep]), model.predict_proba(["deep.png"]))
    assert model.predict([deep]).tolist() == [3]
