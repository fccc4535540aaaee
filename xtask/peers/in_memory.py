"""`ebl.SVC` and scikit-learn's for `cargo xtask bench`: `C GAMMA`. Prints a row of the table for each."""

import sys
import time

import ebl
from sklearn.datasets import load_svmlight_files
from sklearn.svm import SVC


def main(cost: float, gamma: float) -> None:
    rows, labels, tests, _ = load_svmlight_files(["train", "test"], zero_based=False)
    rows, tests = rows.toarray(), tests.toarray()
    first = None
    for machine in (ebl.SVC(n_jobs=1), SVC(cache_size=1000)):
        start = time.perf_counter()
        machine.set_params(C=cost, gamma=gamma).fit(rows, labels)
        fitted = time.perf_counter()
        found = machine.predict(tests)
        first = found if first is None else first
        print(fitted - start, time.perf_counter() - fitted, 100 * (found == first).mean())


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
