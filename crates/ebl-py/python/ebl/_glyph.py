"""Handwritten characters and symbols."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._images import pages_of, picture, pictures
from ._pages import Entry, Reading, Table
from ._work import Estimator, Path, as_given, is_path, seed_of


@dataclass(frozen=True)
class Explanation:
    """A page that shows why an image got its label, or what was discovered. It draws itself in a notebook."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # In a frame of its own, its style leaves the notebook's alone.
        return f'<iframe srcdoc="{html.escape(self.html)}" style="width:100%;height:560px;border:0"></iframe>'


class GlyphRecogniser(ClassifierMixin, Estimator):
    """Reads handwriting, given a few samples, a drawing of each class, or both.

    `prototypes` is a folder of drawings, a font, a list of those, or a dict from each class to its
    strokes, each a list of (x, y) with y downward. `classes` names what to learn; a font needs it.
    `method` is `"auto"`, or the paper's `"svm"`, `"feature-kernel"` or `"ea-svm"`.

    An image is an array of rows, a PIL image or a path, with any ink on any paper. In place of a list
    of them, a method takes the path of a folder or an IDX file.

    >>> strokes = {"L": [[(0, 0), (0, 9), (6, 9)]], "T": [[(0, 0), (8, 0)], [(4, 0), (4, 9)]]}
    >>> image = np.zeros((40, 40))
    >>> image[5:8, 5:35] = image[5:35, 19:22] = 1
    >>> ebl.GlyphRecogniser(prototypes=strokes).fit().predict([image]).tolist()
    ['T']
    """

    _model: _native.Recogniser

    def __init__(
        self,
        prototypes: Any = None,
        *,
        classes: Sequence[Any] | None = None,
        method: str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.prototypes = prototypes
        self.classes = classes
        self.method = method
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, images: Any = None, labels: Any = None, *, prototypes: Any = None, unlabelled: Any = None
    ) -> "GlyphRecogniser":
        """Learns images with their labels, a folder of class folders, or the prototypes alone.

        It also learns the `unlabelled` images of which it grows sure; `taken_` counts them for each class.
        """
        prototypes = self.prototypes if prototypes is None else prototypes
        with self._observed() as reporter:
            sources, given = _sources(images, labels, prototypes, self.classes, unlabelled)
            model, taken = _native.Recogniser.fit(sources, self.method, seed_of(self.random_state), reporter)
        self._adopt(model, given)
        self.taken_ = np.array(taken or [0] * len(self.classes_))[self._order]
        return self

    def partial_fit(
        self, images: Any = None, labels: Any = None, classes: Any = None, *, prototypes: Any = None
    ) -> "GlyphRecogniser":
        """Learns more samples, prototypes or classes, as if they had been there from the start.

        `classes` is only needed to pick among new `prototypes`, since a class may be added at any time.
        """
        if not self.__sklearn_is_fitted__():
            return self.fit(images, labels, prototypes=prototypes)
        with self._observed() as reporter:
            sources, given = _sources(images, labels, prototypes, None if prototypes is None else classes, None)
            model = self._model.update(sources, seed_of(self.random_state), reporter)
        return self._adopt(model, [*self.classes_.tolist(), *given])

    def discover(
        self,
        pages: Any,
        *,
        symbols: int | None = None,
        grid: bool = False,
        order: str = "left-to-right",
        region: tuple[int, int, int, int] | None = None,
    ) -> "GlyphRecogniser":
        """Learns the symbols of pages without any label, as the classes 1, 2 and so on, the commonest first.

        `symbols` is a hint. `counts_` has the glyphs of each class, and `sheet_` shows examples of them.
        """
        with self._observed() as reporter:
            model, counts, sheet = _native.Recogniser.discover(
                pages_of(pages), (grid, order, region), symbols, seed_of(self.random_state), reporter
            )
        self.counts_, self.sheet_ = np.array(counts), Explanation(sheet)
        return self._adopt(model, [])

    def rename(self, names: Mapping[Any, Any]) -> "GlyphRecogniser":
        """Gives classes new names. Those with one name are merged, and one that gets `None` is no glyph."""
        check_is_fitted(self)
        model = self._model.renamed([(_name(old), None if new is None else _name(new)) for old, new in names.items()])
        return self._adopt(model, [*self.classes_.tolist(), *(new for new in names.values() if new is not None)])

    def _adopt(self, model: _native.Recogniser, given: list[Any]) -> "GlyphRecogniser":
        classes = as_given(model.classes(), {_name(label): label for label in given})
        self._model, self._order = model, np.argsort(classes, kind="stable")
        self.classes_ = classes[self._order]
        return self

    @classmethod
    def _around(cls, model: _native.Recogniser) -> "GlyphRecogniser":
        return cls(method=model.method())._adopt(model, [])

    def _answers(self, images: Any) -> list[Any]:
        check_is_fitted(self)
        with self._observed() as reporter:
            return self._model.predict(pictures(images), reporter)

    def predict_proba(self, images: Any) -> NDArray[np.float64]:
        """The probability of each of `classes_`; NaN for a blank image."""
        answers, blank = self._answers(images), [np.nan] * len(self.classes_)
        return np.array([answer[0] if answer else blank for answer in answers]).reshape(-1, len(blank))[:, self._order]

    def predict(self, images: Any) -> NDArray[Any]:
        """The most probable class; `None` for a blank image, and for one that is plainly of no class."""
        answers = self._answers(images)
        labels = self.classes_[[int(np.array(answer[0])[self._order].argmax()) if answer else 0 for answer in answers]]
        is_withheld = np.array([answer is None or answer[2] for answer in answers], bool)
        return np.where(is_withheld, np.array(None), labels) if is_withheld.any() else labels

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the images that get their label. One that gets none counts as wrong."""
        right = [
            found is not None and _name(found) == _name(label)
            for found, label in zip(self.predict(X), np.ravel(y), strict=True)
        ]
        return float(np.average(right, weights=sample_weight))

    def known(self, images: Any) -> NDArray[np.float64]:
        """From 0 to 1, how much each image is like any of the classes. Below 0.5 it is an outlier."""
        return np.array([answer[1] if answer else 0.0 for answer in self._answers(images)], float)

    def read(
        self,
        page: Any,
        *,
        grid: bool = False,
        order: str = "left-to-right",
        adapt: bool = False,
        region: tuple[int, int, int, int] | None = None,
    ) -> Reading:
        """Reads a photographed page, a PDF or a list of pages; with `grid`, the cells of a form.

        `region` is x, y, width and height. `adapt` first trains a copy of the model on the surest glyphs.
        """
        check_is_fitted(self)
        with self._observed() as reporter:
            read = self._model.read(pages_of(page), (grid, order, region), adapt, False, reporter)

        def entry(number: int, box: list[int], answer: Any) -> Entry:
            if answer is None:
                return Entry(tuple(box), page=number)
            probabilities = np.array(answer[0])[self._order]
            label = None if answer[2] else self.classes_[probabilities.argmax()].item()
            return Entry(tuple(box), label, float(probabilities.max()), answer[1], number)

        return Reading(
            [[entry(*found) for found in line] for line in read.lines], read.texts[0], read.texts[1], read.documents()
        )

    def read_table(
        self,
        page: Any,
        *,
        grid: bool = False,
        order: str = "left-to-right",
        adapt: bool = False,
        region: tuple[int, int, int, int] | None = None,
    ) -> Table:
        """Reads the same as a table, whose cells hold whole numbers or words."""
        check_is_fitted(self)
        with self._observed() as reporter:
            return Table.of(self._model.read(pages_of(page), (grid, order, region), adapt, True, reporter))

    def cut(
        self,
        pages: Any,
        out: Path,
        *,
        transcript: Path | None = None,
        boxes: Path | None = None,
        grid: bool = False,
        order: str = "left-to-right",
        region: tuple[int, int, int, int] | None = None,
    ) -> list[Path]:
        """Writes the glyphs of pages to a folder, sorted by a `transcript` or a file of `boxes`, and gives their files.

        It needs no fitting. A fitted recogniser helps with the transcript or, without one, sorts by its own reading.
        """
        model = self._model if self.__sklearn_is_fitted__() and boxes is None else None
        with self._observed() as reporter:
            return _native.cut(pages_of(pages), (grid, order, region), (transcript, boxes), model, out, reporter)

    def explain(self, image: Any) -> Explanation:
        """The strokes behind the answer for one image, and the places that decided it."""
        check_is_fitted(self)
        with self._observed() as reporter:
            return Explanation(self._model.explain([picture(image)], reporter))


def _name(label: Any) -> str:
    if label is None or (isinstance(label, (float, np.floating)) and np.isnan(label)):
        raise ValueError("a label is missing; give images without one as `unlabelled`")
    is_whole = isinstance(label, (float, np.floating)) and float(label).is_integer()
    return _native.class_name(str(int(label) if is_whole else label))


def _sources(
    images: Any, labels: Any, prototypes: Any, classes: Any, unlabelled: Any
) -> tuple[dict[str, Any], list[Any]]:
    """What the native code takes, and the labels as the caller spelt them."""
    drawn = prototypes if isinstance(prototypes, Mapping) else {}
    paths = [prototypes] if is_path(prototypes) else [] if prototypes is None or drawn else list(prototypes)
    if images is None and not (paths or drawn):
        raise ValueError("there is nothing to learn: give images or prototypes")
    labels, classes = (None if names is None else np.ravel(list(names)).tolist() for names in (labels, classes))
    sources = {
        "images": pictures(images),
        "labels": None if labels is None else [_name(label) for label in labels],
        "prototypes": paths,
        "drawings": [
            (_name(name), [np.asarray(stroke, float).tolist() for stroke in strokes]) for name, strokes in drawn.items()
        ],
        "classes": None if classes is None else [_name(name) for name in classes],
        "unlabelled": pictures(unlabelled),
    }
    return sources, [*drawn, *(classes or []), *(labels or [])]
