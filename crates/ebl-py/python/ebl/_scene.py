"""Scenes and their pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._images import is_colour_image, picture
from ._knowledge import Knowledge, SceneEstimator, mask_of, names_in, tagged
from ._work import Path, each, is_path

_OBJECT = [("label", object), ("area", int), ("x", float), ("y", float)] + [
    (name, int) for name in ("left", "top", "width", "height")
]


@dataclass(frozen=True, eq=False)
class Labelling:
    """One photo's answer, which draws itself in a notebook.

    `mask` holds places in the labeller's `labels_`, `confidence` is from 0 to 1, and `areas` gives
    each label that was found its share of the photo. `svg` is the mask over the photo. `probabilities` has a map
    for each label. `objects` has a record for each connected thing: `label`, `area`, the centre `x` and `y`, and the box
    `left`, `top`, `width` and `height`.
    """

    scene: Any
    probability: float
    areas: dict[str, float]
    mask: NDArray[np.int32] = field(repr=False)
    confidence: NDArray[np.float32] = field(repr=False)
    svg: str = field(repr=False)
    probabilities: NDArray[np.float32] = field(repr=False)
    objects: NDArray[np.void] = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg.replace("<svg ", '<svg width="640" ', 1)


class SceneLabeller(SceneEstimator):
    """Labels every pixel of a photo and names its scene, from few masks or none.

    `knowledge` is a dict from each scene to the labels that it may hold, a list of labels if there
    is one scene, or a knowledge file. In a mask, a label is its place in `labels`, which by default
    lists them as they first appear, and must be given with a file; any other number, such as -1 or 255, is not labelled.
    `backbone`, such as `"facebook/dinov2-small"`, is far better on real photos, and `cache` is a folder
    for its features. `method` is `"auto"`, or the paper's `"ml"`, `"mul"` or `"mulsc"`.

    A photo is an array by row, column and perhaps band, of any type and with NaN for no data; a PIL image; or a path.

    >>> def photo(ground):
    ...     return np.array([[(120, 170, 250)] * 64] * 20 + [[ground] * 64] * 28, np.uint8)
    >>> field, desert = photo((40, 150, 50)), photo((220, 190, 120))
    >>> model = ebl.SceneLabeller({"field": ["sky", "grass"], "desert": ["sky", "sand"]})
    >>> found = model.fit([field, desert], ["field", "desert"]).label(desert)
    >>> str(found.scene), model.labels_[found.mask[[5, 40], 30]].tolist()
    ('desert', ['sky', 'sand'])
    """

    def __init__(
        self,
        knowledge: Knowledge | None = None,
        *,
        labels: Sequence[str] | None = None,
        method: str = "auto",
        constraints: str = "numerator",
        backbone: Path | None = None,
        cache: Path | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.knowledge = knowledge
        self.labels = labels
        self.method = method
        self.constraints = constraints
        self.backbone = backbone
        self.cache = cache
        self.n_jobs = n_jobs

    def fit(self, photos: Any, scenes: Any = None, *, masks: Any = None, tags: Any = None) -> "SceneLabeller":
        """`masks` and `tags` have an entry or `None` for each photo, or are dicts by a photo's position.

        With the path of a folder for `photos`, they are paths too, as for the command.
        """
        with self._observed() as reporter:
            if is_path(photos):
                if scenes is not None:
                    raise ValueError("the scenes of a folder are its folders' names")
                settings = self._settings(self._knowledge([]), self.backbone, self.cache)
                self._adopt(
                    _native.Labeller.fit_folder(photos, masks, tags, settings, reporter), (), self._given_labels()
                )
                return self
            photos = [picture(photo) for photo in photos]
            scenes, masks, tags = (
                self._scenes(scenes, len(photos)),
                each(masks, len(photos), "masks"),
                each(tags, len(photos), "tags"),
            )
            knowledge = self._knowledge(tags, scenes)
            names = names_in(knowledge)
            order = (
                [str(name) for name in self.labels] if self.labels is not None else [] if is_path(knowledge) else names
            )
            entries = [
                (photo, str(scene), mask_of(mask, order, names), tagged(own, names))
                for photo, scene, mask, own in zip(photos, scenes, masks, tags, strict=True)
            ]
            self._adopt(
                _native.Labeller.fit(entries, self._settings(knowledge, self.backbone, self.cache), reporter),
                scenes,
                self._given_labels(),
            )
        return self

    def _answers(self, photos: Any, draws: bool = False) -> list[Any]:
        check_is_fitted(self)
        with self._observed() as reporter:
            if is_path(photos) or is_colour_image(photos):
                raise ValueError("put the photo in a list, or use label()")
            answers = self._model.label(
                [picture(photo) for photo in photos], str(self.backbone) if self.backbone else None, draws, reporter
            )
            for place in (place for place, answer in enumerate(answers) if answer is None):
                reporter.warn(
                    f"photo {place} is blank or unlike all that the model has seen, and gets no scene and no labels"
                )
        return answers

    def predict(self, photos: Any) -> list[NDArray[np.int32] | None]:
        """For each photo, its pixels' places in `labels_`; `None` if it is blank or an outlier."""
        return [answer and answer[1] for answer in self._answers(photos)]

    def predict_proba(self, photos: Any) -> NDArray[np.float64]:
        """The probability of each scene in `classes_`; NaN for a blank photo or an outlier."""
        answers, none = self._answers(photos), [np.nan] * len(self.classes_)
        return np.array([answer[0] if answer else none for answer in answers]).reshape(-1, len(none))[:, self._order]

    def score(self, photos: Any, scenes: Any = None, *, masks: Any = None) -> float:
        """The share of the photos that get their scene. One that gets none counts as wrong.

        Given `masks`, numbered as those that `predict` gives, it is the labels' mean intersection over union.
        """
        if masks is not None:
            return self._overlap(photos, masks)
        probabilities = self.predict_proba(photos)
        is_right = self.classes_[probabilities.argmax(axis=1)].astype(str) == np.asarray(scenes).astype(str)
        return float((is_right & ~np.isnan(probabilities[:, 0])).mean())

    def _overlap(self, photos: Any, masks: Any) -> float:
        answers, names = self.predict(photos), [str(name) for name in self.labels_]
        shared, either = np.zeros((2, len(names)))
        for answer, mask in zip(answers, each(masks, len(answers), "masks"), strict=True):
            truth = mask_of(mask, names, names)
            if truth is None:
                continue
            if answer is not None and answer.shape != truth.shape:
                raise ValueError(f"a mask has the shape {truth.shape}, and its photo {answer.shape}")
            found = np.full_like(truth, -1) if answer is None else answer
            # Only a pixel without data lacks a label in an answer.
            counts = (truth >= 0) & ((found >= 0) | (answer is None))
            for label in range(len(names)):
                shared[label] += (counts & (truth == label) & (found == label)).sum()
                either[label] += (counts & ((truth == label) | (found == label))).sum()
        return float(np.mean(shared[either > 0] / either[either > 0]))

    def label(self, photo: Any) -> Labelling | None:
        """All that is said of one photo; `None` if it is blank or an outlier."""
        (answer,) = self._answers([photo], draws=True)
        if answer is None:
            return None
        scenes, mask, confidence, shares, (svg, probabilities, things) = answer
        areas = {str(name): float(share) for name, share in zip(self.labels_, shares, strict=True) if share > 0}
        objects = np.array([(self.labels_[label], area, *at, *box) for label, area, at, box in things], _OBJECT)
        scene = self.classes_[np.argmax(np.array(scenes)[self._order])].item()
        return Labelling(scene, max(scenes), areas, mask, confidence, svg, probabilities, objects)
