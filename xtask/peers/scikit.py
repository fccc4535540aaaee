"""scikit-learn's SVC for `cargo xtask bench`: `PACKAGE train C GAMMA MEGABYTES`, then `PACKAGE predict`."""

import importlib
import pickle
import sys
from pathlib import Path

from sklearn.datasets import load_svmlight_file

MODEL = Path("model")


def train(package: str, cost: float, gamma: float, megabytes: float) -> None:
    rows, labels = load_svmlight_file("train", zero_based=False)
    is_intel = package.endswith("intelex")
    svm = importlib.import_module("sklearnex.svm" if is_intel else "sklearn.svm")
    threads = {"n_jobs": 1} if is_intel else {}
    machine = svm.SVC(C=cost, gamma=gamma, cache_size=megabytes, **threads)
    # Dense rows are the faster path.
    machine.fit(rows.toarray(), labels)
    MODEL.write_bytes(pickle.dumps(machine))


def predict() -> None:
    machine = pickle.loads(MODEL.read_bytes())
    rows, _ = load_svmlight_file("test", zero_based=False)
    rows.resize((rows.shape[0], machine.n_features_in_))
    print("\n".join(f"{label:.0f}" for label in machine.predict(rows.toarray())))


if __name__ == "__main__":
    if sys.argv[2] == "train":
        train(sys.argv[1], *map(float, sys.argv[3:]))
    else:
        predict()
