"""What the two estimators of scenes share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from . import _native
from ._work import Estimator, Path, as_given, each, is_path

if TYPE_CHECKING:
    from typing_extensions import Self

Knowledge = Mapping[Any, Sequence[str]] | Sequence[str] | Path


class SceneEstimator(Estimator):
    knowledge: Knowledge | None
    labels: Sequence[str] | None
    method: str
    constraints: str
    _model: _native.Labeller
    _noted = ("classes_", "_order", "labels_", "constraints")

    def _knowledge(self, tags: list[Any], given: Sequence[Any] = ()) -> Any:
        """A path, or the labels and each scene's list. Without knowledge, the tags name the labels."""
        if is_path(self.knowledge):
            return self.knowledge
        scenes, named = (
            None,
            [self.knowledge] if self.knowledge is not None else [own for own in tags if own is not None],
        )
        if isinstance(self.knowledge, Mapping):
            scenes = [(str(scene), _names(allowed)) for scene, allowed in self.knowledge.items()]
            named = [allowed for _, allowed in scenes]
            places = {str(place) for place in range(len(scenes))}
            if {str(scene) for scene in given} == places != {scene for scene, _ in scenes}:
                # For its probabilities, `cross_val_predict` gives each scene as its place among the sorted ones.
                scenes = [
                    (str(place), _names(self.knowledge[scene])) for place, scene in enumerate(sorted(self.knowledge))
                ]
        labels = (
            _names(self.labels)
            if self.labels is not None
            else list(dict.fromkeys(name for own in named for name in _names(own)))
        )
        return (labels, scenes) if labels else None

    def _settings(self, knowledge: Any, backbone: Any = None, cache: Any = None) -> dict[str, Any]:
        return {
            "knowledge": knowledge,
            "method": self.method,
            "constraints": self.constraints,
            "backbone": backbone and str(backbone),
            "cache": cache,
        }

    def _scenes(self, scenes: Any, count: int) -> list[Any]:
        if scenes is not None:
            return each(scenes, count, "scenes")
        known = list(self.knowledge) if isinstance(self.knowledge, Mapping) else ["all"]
        if len(known) > 1:
            raise ValueError("the knowledge has several scenes, so each image needs its own")
        return known * count

    def _adopt(self, model: _native.Labeller, scenes: Iterable[Any] = (), labels: Iterable[Any] = ()) -> None:
        names, lists = model.describe()[0]
        classes = as_given([scene for scene, _ in lists], {str(scene): scene for scene in scenes})
        self._model, self.labels_ = model, as_given(names, {str(label): label for label in labels})
        # The native model sorts its scenes as text, and scikit-learn by their values.
        self._order = np.argsort(classes, kind="stable")
        self.classes_ = classes[self._order]

    def _given_labels(self) -> list[Any]:
        if self.labels is not None or self.knowledge is None or is_path(self.knowledge):
            return [] if self.labels is None else list(self.labels)
        lists: Any = self.knowledge.values() if isinstance(self.knowledge, Mapping) else [self.knowledge]
        return [label for own in lists for label in own]

    @classmethod
    def _around(cls, model: _native.Labeller) -> "Self":
        # A file names no backbone to download: its own is looked for where it was, and in the cache.
        (labels, lists), method, _, _ = model.describe()
        self = cls(knowledge=dict(lists), labels=labels, method=method)
        self._adopt(model)
        return self


def _names(names: Any) -> list[str]:
    parts = names.split(";") if isinstance(names, str) else names
    return [name for part in parts if (name := str(part).strip())]


def names_in(knowledge: Any) -> list[str]:
    if knowledge is None:
        raise ValueError("nothing names the labels: give knowledge, labels or tags")
    return _native.Labeller.labels_in(knowledge)


def index(label: Any, names: list[str]) -> int | None:
    """The place of a label that is given by its name or its place. `None` and -1 stand for no label."""
    if label is not None and str(label) in names:
        return names.index(str(label))
    if label is None or (isinstance(label, (int, np.integer)) and -1 <= label < len(names)):
        return None if label is None or label < 0 else int(label)
    raise ValueError(f"{label!r} is not one of the labels {names}")


def tagged(tags: Any, names: list[str]) -> list[int | None] | None:
    return (
        None
        if tags is None
        else [index(tag, names) for tag in (_names(tags) if isinstance(tags, str) else tags)] or None
    )


def mask_of(mask: Any, order: list[str], names: list[str]) -> NDArray[np.int32] | None:
    """From places in `order` to places in `names`."""
    if mask is None:
        return None
    if not order:
        raise ValueError("with a knowledge file, `labels` must list what the numbers of a mask stand for, from 0")
    if is_path(mask):
        mask = _native.read_mask(mask) if str(mask).lower().endswith(".png") else Image.open(mask)
    array = np.asarray(ImageOps.exif_transpose(mask) if isinstance(mask, Image.Image) else mask)
    if array.ndim != 2 or array.dtype.kind not in "biu":
        raise ValueError(
            f"a mask is whole numbers by row and column; this has the shape {array.shape} and the type {array.dtype}"
        )
    is_labelled = (array >= 0) & (array < len(order))
    if not is_labelled.any():
        raise ValueError(
            f"a mask has none of the labels 0 to {len(order) - 1}; it holds {np.unique(array)[:6].tolist()}"
        )
    places = np.array([*(index(name, names) for name in order), -1], np.int32)
    return places[np.where(is_labelled, array.astype(np.int64), -1)]
