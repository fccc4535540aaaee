"""The hidden CRF, on regions and features of your own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._knowledge import Knowledge, SceneEstimator, index, names_in, tagged
from ._work import each


class HiddenCRF(ClassifierMixin, SceneEstimator):
    """The model of Quattoni, Collins and Darrell: it names an image's scene and labels its regions.

    An image is an array with a row of features for each region. Its regions are joined by the
    minimum spanning tree of their `positions`, or without those in a chain.
    `knowledge` and `labels` are as for `SceneLabeller`. `method` is `"mulsc"`, `"mul"`, `"ml"` or
    `"auto"`, and `constraints` is `"numerator"` or `"everywhere"`.

    No region here is labelled as a car. The scene and the knowledge teach that label:

    >>> sun, tree, car = np.eye(3)
    >>> crf = ebl.HiddenCRF({"forest": ["sun", "tree"], "street": ["sun", "car"]})
    >>> crf = crf.fit([[sun, tree], [sun, car]], ["forest", "street"], labels={0: ["sun", "tree"]})
    >>> crf.predict([[sun, car]]).tolist(), crf.predict_labels([[sun, car]])[0].tolist()
    (['street'], ['sun', 'car'])
    """

    def __init__(
        self,
        knowledge: Knowledge | None = None,
        *,
        labels: Sequence[str] | None = None,
        method: str = "mulsc",
        constraints: str = "numerator",
        n_jobs: int | None = None,
    ) -> None:
        self.knowledge = knowledge
        self.labels = labels
        self.method = method
        self.constraints = constraints
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, scenes: Any = None, *, positions: Any = None, labels: Any = None, allowed: Any = None
    ) -> "HiddenCRF":
        """`labels` gives an image a label or `None` for each region, and `allowed` the only labels that it may have.

        Each has an entry or `None` for each image, or is a dict by an image's position.
        """
        with self._observed() as reporter:
            scenes, allowed = self._scenes(scenes, len(X)), each(allowed, len(X), "allowed")
            images, knowledge = _images(X, positions, scenes), self._knowledge(allowed, scenes)
            names = names_in(knowledge)
            for image, known, own in zip(images, each(labels, len(X), "labels"), allowed, strict=True):
                image["labels"] = None if known is None else [index(label, names) for label in known]
                image["allowed"] = tagged(own, names)
            self._adopt(
                _native.Labeller.fit_regions(images, self._settings(knowledge), reporter), scenes, self._given_labels()
            )
        return self

    def _answers(self, X: Any, positions: Any, scenes: Any = None) -> list[Any]:
        check_is_fitted(self)
        with self._observed() as reporter:
            return self._model.label_regions(_images(X, positions, each(scenes, len(X), "scenes")), reporter)

    def predict_proba(self, X: Any, *, positions: Any = None) -> NDArray[np.float64]:
        """The probability of each scene in `classes_`, summed over the labellings."""
        return np.array([answer[0] for answer in self._answers(X, positions)]).reshape(-1, len(self.classes_))[
            :, self._order
        ]

    def predict(self, X: Any, *, positions: Any = None) -> NDArray[Any]:
        """The most probable scene."""
        scenes = self.predict_proba(X, positions=positions).argmax(axis=1)
        return self.classes_[scenes]

    def predict_labels(self, X: Any, scenes: Any = None, *, positions: Any = None) -> list[NDArray[np.str_]]:
        """The best labelling of each image, given its scene or else the most probable one."""
        return [self.labels_[answer[1]] for answer in self._answers(X, positions, scenes)]

    def predict_marginals(self, X: Any, scenes: Any = None, *, positions: Any = None) -> list[NDArray[np.float64]]:
        """For each region of each image, the probability of each of `labels_`, given that scene."""
        return [np.array(answer[2]) for answer in self._answers(X, positions, scenes)]


def _images(X: Any, positions: Any, scenes: list[Any]) -> list[dict[str, Any]]:
    images = []
    for features, places, scene in zip(X, each(positions, len(X), "positions"), scenes, strict=True):
        features = np.asarray(features, float)
        chain = [(place, 0.0) for place in np.linspace(0, 1, len(np.atleast_1d(features)))]
        places = np.asarray(chain if places is None else places, float)
        if features.ndim != 2 or places.shape != (len(features), 2):
            raise ValueError(
                f"an image needs a row of features and an (x, y) for each region, not the shapes {features.shape} and {places.shape}"
            )
        name = None if scene is None else str(scene)
        images.append(
            {
                "features": features.tolist(),
                "positions": places.tolist(),
                "scene": name,
                "labels": None,
                "allowed": None,
            }
        )
    return images
