import io
import os
import pickle
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets, svm
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import ebl

X, y = datasets.load_iris(return_X_y=True)


@parametrize_with_checks([ebl.SVC()])
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("shape", ["ovr", "ovo"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings", [{}, {"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 1}, {"class_weight": {1: 5}}]
)
def test_decisions_are_scikit_learn_s(settings, classes, shape):
    rows, labels = X[-50 * classes :], y[-50 * classes :]
    ours, theirs = (kind(decision_function_shape=shape, **settings).fit(rows, labels) for kind in (ebl.SVC, svm.SVC))
    np.testing.assert_allclose(ours.decision_function(rows), theirs.decision_function(rows), atol=0.03)
    assert ours.predict(rows).tolist() == theirs.predict(rows).tolist()


def test_every_container_gives_the_same_model():
    whole = (10 * X).round()
    expected = ebl.SVC(gamma=0.01).fit(whole, y).decision_function(whole)
    kinds = [np.asfortranarray, sparse.csc_matrix, sparse.coo_array, pd.DataFrame, np.uint8, np.int64, np.float16]
    for rows in (kind(whole) for kind in kinds):
        np.testing.assert_allclose(ebl.SVC(gamma=0.01).fit(rows, y).decision_function(rows), expected, atol=1e-3)


def test_a_searched_pipeline_survives_pickle():
    pipeline = make_pipeline(StandardScaler(), ebl.SVC(probability=True))
    search = GridSearchCV(pipeline, {"svc__C": [0.001, 3]}, scoring="neg_log_loss").fit(X, y)
    assert search.predict_proba(X).argmax(axis=1).tolist() == search.predict(X).tolist()
    assert (search.predict(X) == y).mean() > 0.95
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X))


def test_models_go_to_the_command_and_come_back(command):
    train, test = (pd.read_csv(f"fixtures/tables/{name}.csv") for name in ("train", "test"))
    ours = ebl.SVC().fit(train.drop(columns="fruit"), train.fruit)
    ebl.save(ours, "ours.ebl")
    command("svm train fixtures/tables/train.csv --standardise --out theirs.ebl")
    for path, model in [("ours.ebl", ours), ("theirs.ebl", ebl.load("theirs.ebl"))]:
        printed = pd.read_csv(io.StringIO(command(f"svm predict {path} fixtures/tables/test.csv")))
        assert model.predict(test.drop(columns="fruit")).tolist() == printed.label.tolist()


def test_a_loaded_model_encodes_a_frame(command):
    frame = pd.DataFrame({"y": list("vvuu"), "colour": ["red", "red", "blue", None], "a": [1, None, 5, 6]})
    frame.to_csv("table.csv", index=False)
    command("svm train table.csv --out m.ebl")
    model = ebl.load("m.ebl")
    assert model.predict(frame[["a", "colour"]]).tolist() == list("vvuu")
    with pytest.warns(ebl.EblWarning, match="green"):
        model.predict(frame.assign(colour="green"))


@pytest.mark.parametrize(
    "settings", [{"C": -1}, {"C": "much"}, {"kernel": "sigmoid"}, {"gamma": np.nan}, {"kernel": "poly", "degree": -2}]
)
def test_a_bad_setting_is_a_value_error(settings):
    with pytest.raises(ValueError):
        ebl.SVC(**settings).fit(X, y)


def test_long_work_lets_threads_run_and_stops_at_ctrl_c(monkeypatch):
    random, told, shown = np.random.default_rng(0), threading.Event(), ebl._work.Reporter.show
    monkeypatch.setattr(ebl._work.Reporter, "show", lambda *arguments: (told.set(), shown(*arguments)))
    threading.Thread(target=lambda: (told.wait(), os.kill(os.getpid(), signal.SIGINT)), daemon=True).start()
    model = ebl.SVC(C=1e4)
    with pytest.raises(KeyboardInterrupt):
        model.fit(random.normal(size=(30_000, 20)), random.integers(2, size=30_000))
    assert not hasattr(model, "classes_")


def test_named_explanations_and_columns_are_matched_by_name():
    train, test = (pd.read_csv(f"fixtures/tables/{name}.csv").assign(ripe=True) for name in ("train", "test"))
    rows, why = train.drop(columns="fruit"), {"crate": 0, "ripe": 1, "width": 1, "height": 1}
    for explanations in (why, pd.Series(why), pd.DataFrame([why] * len(rows))):
        ebl.SVC(kernel="linear", confidence=10).fit(rows, train.fruit, explanations).save("m.ebl")
        assert ebl.load("m.ebl").score(test[list(why)], test.fruit) > 0.85


def test_large_values_lose_no_digits_and_further_columns_get_a_warning():
    ebl.SVC().fit(X + 1e8, y).save("m.ebl")
    assert ebl.load("m.ebl").score(X + 1e8, y) > 0.95
    with pytest.warns(ebl.EblWarning, match="5 features"):
        ebl.load("m.ebl").predict(np.c_[X + 1e8, y])
    model = ebl.SVC(standardise=True).fit(X + 1e8, y)
    assert model.set_params(standardise=False).score(X + 1e8, y) > 0.95


def test_a_file_keeps_the_weights_and_the_type_of_the_labels_and_replaces_only_a_model():
    ebl.SVC(class_weight={1: 5}).fit(X, y).save("m.ebl")
    assert ebl.load("m.ebl").class_weight == {1: 5}
    ebl.SVC(class_weight="balanced").fit(X, y.astype(str)).save("m.ebl")
    loaded = ebl.load("m.ebl")
    assert loaded.class_weight == "balanced" and loaded.predict(X[:1]).tolist() == ["0"]
    np.savetxt("rows.csv", X)
    with pytest.raises(ValueError, match="would replace"):
        loaded.save("rows.csv")


def test_class_weights_leave_the_probabilities_calibrated():
    rows, labels = datasets.make_classification(2000, weights=[0.95], flip_y=0, class_sep=0.6, random_state=0)
    model = ebl.SVC(class_weight="balanced", probability=True).fit(rows[:1000], labels[:1000])
    assert abs(model.predict_proba(rows[1000:])[:, 1].mean() - labels.mean()) < 0.02


def test_columns_that_are_shifted_against_a_file_s_indices_are_refused(command):
    digits, labels = datasets.load_digits(return_X_y=True)
    datasets.dump_svmlight_file(digits, labels, "train", zero_based=True)
    command("svm train train -c 1 -g 0.001 --out m.ebl")
    with pytest.raises(ValueError, match="shifted by one"):
        ebl.load("m.ebl").score(digits, labels)
    assert ebl.load("m.ebl").score(digits[:, 1:], labels) > 0.99
