"""scikit-learn's SVC for `cargo xtask bench`: `train C GAMMA MEGABYTES`, then `predict`."""

import pickle
import sys
from pathlib import Path

from sklearn.datasets import load_svmlight_file
from sklearn.svm import SVC

MODEL = Path("model")


def train(cost: float, gamma: float, megabytes: float) -> None:
    rows, labels = load_svmlight_file("train", zero_based=False)
    # Dense rows are scikit-learn's faster path.
    machine = SVC(C=cost, gamma=gamma, cache_size=megabytes).fit(rows.toarray(), labels)
    MODEL.write_bytes(pickle.dumps(machine))


def predict() -> None:
    machine = pickle.loads(MODEL.read_bytes())
    rows, _ = load_svmlight_file("test", zero_based=False)
    rows.resize((rows.shape[0], machine.n_features_in_))
    print("\n".join(f"{label:.0f}" for label in machine.predict(rows.toarray())))


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*map(float, sys.argv[2:]))
    else:
        predict()
