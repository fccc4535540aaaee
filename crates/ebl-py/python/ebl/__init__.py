"""Image understanding from few labels plus what people already know."""

from . import _native
from ._crf import HiddenCRF
from ._glyph import Explanation, GlyphRecogniser
from ._pages import Entry, Reading, Table
from ._scene import Labelling, SceneLabeller
from ._svc import SVC
from ._work import EblWarning, Path

__all__ = [
    "SVC",
    "EblWarning",
    "Entry",
    "Explanation",
    "GlyphRecogniser",
    "HiddenCRF",
    "Labelling",
    "Reading",
    "SceneLabeller",
    "Table",
    "load",
    "save",
]
__version__ = _native.__version__

Model = SVC | GlyphRecogniser | SceneLabeller | HiddenCRF


def load(path: Path) -> Model:
    """Opens a model that `save` or the `ebl` command wrote.

    >>> ebl.load("fixtures/models/svm.ebl").classes_.tolist()
    ['apple', 'pear', 'plum']
    """
    kind = _native.kind(path)
    if kind == "svm":
        return SVC._restored(*_native.Machine.load(path))
    if kind == "glyph":
        return GlyphRecogniser._restored(*_native.Recogniser.load(path))
    labeller, notes = _native.Labeller.load(path)
    takes_regions = labeller.describe()[3]
    return HiddenCRF._restored(labeller, notes) if takes_regions else SceneLabeller._restored(labeller, notes)


def save(model: Model, path: Path) -> None:
    """The same as `model.save(path)`."""
    model.save(path)
