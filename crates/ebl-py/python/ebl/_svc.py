"""The support vector machine."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import check_array, compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._work import EblWarning, Estimator, seed_of, values_of

_CHECKS: dict[str, Any] = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}


class SVC(ClassifierMixin, Estimator):
    """A C-support vector classifier that can be told which features matter.

    The parameters and their defaults are scikit-learn's, and these are added:

    - `C` and `gamma` may be `"cv"`, to be chosen by cross-validation.
    - `confidence` is the price of disagreeing with an explanation, or `"cv"`.
    - `standardise` gives each feature variance 1, inside the model and its file.
    - `n_jobs` is the number of threads; by default one for each core. It never changes the model.

    After `fit`, `C_`, `gamma_` and `confidence_` hold what was used.

    The second feature here tells the classes apart by accident:

    >>> X, y = [[1, 4], [-1, -4]], ["up", "down"]
    >>> model = ebl.SVC(kernel="linear", C=10, confidence=10)
    >>> model.fit(X, y, explanations=[1, 0]).predict([[1, -4]]).tolist()
    ['up']
    """

    _model: _native.Machine
    _noted = ("classes_", "_order", "class_weight", "decision_function_shape")

    def __init__(
        self,
        *,
        C: float | str = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        probability: bool = False,
        cache_size: float = 1000,
        class_weight: dict[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        random_state: Any = None,
        confidence: float | str = "cv",
        standardise: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.probability = probability
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape
        self.random_state = random_state
        self.confidence = confidence
        self.standardise = standardise
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: ArrayLike, explanations: Any = None) -> "SVC":
        """`explanations` is not 0 where a feature matters: a row for each of X's, or one for all."""
        X, y = validate_data(self, X, y, **_CHECKS)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("training needs samples of at least two classes, and there is one class")
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise ValueError("decision_function_shape must be 'ovr' or 'ovo'")
        if explanations is not None:
            explanations = self._explanations(explanations, X.shape)
        weights = compute_class_weight(self.class_weight, classes=classes, y=y)
        header = ([str(name) for name in classes], X.shape[1], list(getattr(self, "feature_names_in_", [])))
        with self._observed() as reporter:
            settings = {
                "kernel": self.kernel,
                "degree": self.degree,
                "gamma": self._gamma(X),
                "coef0": self.coef0,
                "cost": _number("C", self.C),
                "confidence": _number("confidence", self.confidence),
                "weights": weights.tolist(),
                "probability": bool(self.probability),
                "standardise": bool(self.standardise),
                "memory": int(self.cache_size * 1e6),
                "seed": seed_of(self.random_state),
            }
            masks = None if explanations is None else self._rows(explanations)
            model = _native.Machine.fit(self._rows(X), labels.tolist(), masks, header, settings, reporter)
        self.class_weight_ = weights
        return self._adopt(model, classes)

    def _explanations(self, given: Any, shape: tuple[int, int]) -> Any:
        names = list(getattr(self, "feature_names_in_", []))
        if names and not sparse.issparse(given) and hasattr(given, "keys"):
            if set(given.keys()) != set(names):
                raise ValueError(f"the explanations name {list(given.keys())}, and X has {names}")
            given = np.transpose([given[name] for name in names])
        if np.ndim(given) == 0:
            raise ValueError("the explanations must be an array, or be named as the columns of a data frame X")
        if np.ndim(given) == 1:
            given = sparse.csr_matrix(np.array([given], float))[np.zeros(shape[0], int)]
        given = check_array(given, input_name="explanations", **_CHECKS)
        if given.shape != shape:
            raise ValueError(f"the explanations have the shape {given.shape}, and X has {shape}")
        return given

    def _gamma(self, X: Any) -> float | None:
        if self.gamma == "auto" or (self.gamma == "scale" and self.standardise):
            return 1 / X.shape[1]
        if self.gamma != "scale":
            return _number("gamma", self.gamma)
        variance = X.multiply(X).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var(dtype=np.float64)
        return float(1 / (X.shape[1] * variance)) if variance > 0 else 1.0

    def _rows(self, X: Any) -> Any:
        if not sparse.issparse(X):
            return np.ascontiguousarray(X)
        if not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        return X.indptr.astype(np.int64), X.indices.astype(np.int64), X.data.astype(np.float64)

    def _adopt(self, model: _native.Machine, classes: NDArray[Any]) -> "SVC":
        about = model.describe()
        # The command numbers classes as they first appear, and scikit-learn sorts them.
        self._order = np.argsort(classes, kind="stable")
        self._model, self._is_encoded, self.classes_ = model, about["is_encoded"], classes[self._order]
        self.C_, self.gamma_, self.confidence_ = about["cost"], about["gamma"], about["confidence"]
        return self

    @classmethod
    def _around(cls, model: _native.Machine) -> "SVC":
        about = model.describe()
        same = ("kernel", "degree", "gamma", "coef0", "probability", "confidence", "standardise")
        self = cls(C=about["cost"] or 1.0, **{name: about[name] for name in same})
        self._columns, self._width = about["columns"], about["features"]
        return self._adopt(model, values_of(about["classes"]))

    def _cases(self, X: Any) -> Any:
        check_is_fitted(self)
        if hasattr(self, "n_features_in_"):
            return self._rows(validate_data(self, X, reset=False, **_CHECKS))
        # A model from a file matches and encodes a frame's columns as the command does.
        if hasattr(X, "to_csv") and (self._columns or self._is_encoded):
            if self._is_encoded or not set(self._columns) <= set(X.columns) or X[self._columns].isna().any(axis=None):
                return X.to_csv(index=False, header=bool(self._columns), na_rep="NA")
            X = X[self._columns]
        if self._is_encoded:
            raise ValueError("the model encodes text columns or leaves some out, so it needs a data frame")
        X = check_array(X, **_CHECKS)
        # LIBSVM's files do not say how many features there are.
        if X.shape[1] != self._width and (self._columns or (X.shape[1] < self._width and not sparse.issparse(X))):
            raise ValueError(f"X has {X.shape[1]} features, and the model has {self._width}")
        if X.shape[1] > self._width:
            warnings.warn(
                f"X has {X.shape[1]} features, and the model has seen {self._width}", EblWarning, stacklevel=4
            )
        return self._rows(X)

    def _answers(self, X: Any) -> NDArray[np.float64]:
        cases = self._cases(X)
        with self._observed() as reporter:
            return self._model.predict(cases, reporter)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class that wins most pairs; with `probability`, always the most probable one."""
        classes = self._answers(X)[:, 0].astype(int)
        return self.classes_[np.argsort(self._order)[classes]]

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each of `classes_`. It needs `probability=True`."""
        answers = self._answers(X)
        if answers.shape[1] == 1:
            raise ValueError("the model was fitted without probability=True")
        return answers[:, 1 + self._order]

    @available_if(lambda self: self.probability)
    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The logarithm of `predict_proba`."""
        return np.log(self.predict_proba(X))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """As scikit-learn's: between two classes, one number that is above 0 for the second."""
        cases = self._cases(X)
        with self._observed() as reporter:
            values = self._model.decisions(cases, reporter)
        count = len(self.classes_)
        first, second = np.triu_indices(count, 1)
        places = np.zeros((count, count), int)
        places[first, second] = places[second, first] = np.arange(len(first))
        own, other = self._order[first], self._order[second]
        values = values[:, places[own, other]] * np.sign(other - own)
        if count == 2:
            return -values[:, 0]
        if self.decision_function_shape == "ovo":
            return values
        wins, losses = (sparse.identity(count, format="csr")[side] for side in (first, second))
        votes, sums = (values > 0) @ wins + (values <= 0) @ losses, values @ (wins - losses)
        return np.asarray(votes + sums / (3 * (np.abs(sums) + 1)))


def _number(name: str, value: float | str) -> float | None:
    if isinstance(value, str) and value != "cv":
        raise ValueError(f"{name} must be a number or 'cv', not {value!r}")
    return None if value == "cv" else float(value)
