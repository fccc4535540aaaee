"""What all estimators share: threads, progress, warnings, names and files."""

import json
import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

if TYPE_CHECKING:
    from typing_extensions import Self

Path = str | os.PathLike[str]


class EblWarning(UserWarning):
    """Something that stops no work, and that you should hear before trusting the result."""


class Reporter:
    """Is told by the native code how far it is, and what to warn of."""

    def __init__(self, n_jobs: int | None) -> None:
        if not isinstance(n_jobs or 0, (int, np.integer)):
            raise ValueError(f"n_jobs must be a whole number, not {n_jobs!r}")  # noqa: TRY004
        self.threads = max(n_jobs or 0, 0)
        self.heard: list[str] = []
        self.bar: Any = None

    def show(self, stage: str, done: int, total: int) -> None:
        if self.bar is None:
            is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
            layout = "{desc} {bar} {n_fmt}/{total_fmt}"
            self.bar = tqdm(
                leave=False, delay=0.5, miniters=0, bar_format=layout, **({} if is_watched else {"disable": True})
            )
        self.bar.desc, self.bar.total = stage, total
        self.bar.update(done - self.bar.n)

    def warn(self, message: str) -> None:
        self.heard.append(message)


class Estimator(BaseEstimator):
    n_jobs: int | None
    _model: Any
    # The attributes that the native model does not hold, or holds only as text.
    _noted: ClassVar[tuple[str, ...]] = ("classes_", "_order")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @contextmanager
    def _observed(self) -> Iterator[Reporter]:
        reporter = Reporter(self.n_jobs)
        try:
            yield reporter
        except (TypeError, OverflowError) as error:
            raise ValueError(f"an argument has the wrong type or range: {error}") from error
        finally:
            if reporter.bar is not None:
                reporter.bar.close()
        for message in reporter.heard:
            warnings.warn(message, EblWarning, stacklevel=4)

    def save(self, path: Path) -> None:
        """Writes the model in the `ebl` command's format, whole or not at all."""
        check_is_fitted(self)
        own, inferred = (
            {name: _plain(getattr(model, name, None)) for name in self._noted}
            for model in (self, self._around(self._model))
        )
        notes = {name: value for name, value in own.items() if json.dumps(value) != json.dumps(inferred[name])}
        self._model.save(path, json.dumps(notes) if notes else None)

    @classmethod
    def _around(cls, model: Any) -> "Self":
        raise NotImplementedError

    @classmethod
    def _restored(cls, model: Any, notes: str | None) -> "Self":
        self = cls._around(model)
        for name, value in json.loads(notes or "{}").items():
            if name in cls._noted:
                setattr(self, name, _revived(value))
        return self


def _plain(value: Any) -> Any:
    """For JSON, whose keys are only text and which has no arrays."""
    if isinstance(value, dict):
        return {"dict": [[_plain(key), _plain(item)] for key, item in value.items()]}
    if isinstance(value, np.ndarray):
        return {"array": [_plain(item) for item in value.tolist()]}
    value = value.item() if isinstance(value, np.generic) else value
    return value if value is None or isinstance(value, (str, int, float)) else str(value)


def _revived(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return dict(value["dict"]) if "dict" in value else np.array(value["array"])


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def seed_of(random_state: Any) -> int:
    """`None` stands for 0, so that the same input gives the same model."""
    if random_state is None or isinstance(random_state, (int, np.integer)):
        return int(random_state or 0)
    return int(check_random_state(random_state).randint(2**31))


def values_of(names: Sequence[str]) -> NDArray[Any]:
    """A file holds names. They become numbers or truth values again if they all are such."""
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    for kind in (int, float):
        try:
            if all(str(kind(name)) == name.removeprefix("+") for name in names):
                return np.array([kind(name) for name in names])
        except ValueError:
            continue
    return np.array(names)


def as_given(names: Sequence[str], given: Mapping[str, Any]) -> NDArray[Any]:
    """The names with the types that the caller gave them, as far as that is known."""
    if set(names) <= set(given):
        return np.array([given[name] for name in names])
    return np.array(names) if any(isinstance(value, str) for value in given.values()) else values_of(names)


def each(values: Any, count: int, what: str) -> list[Any]:
    """One value for each of `count` images, from a sequence, a dict by position, or `None`."""
    if values is None or isinstance(values, dict):
        given = values or {}
        if not set(given) <= set(range(count)):
            raise ValueError(f"the keys of {what} must be positions from 0 to {count - 1}")
        return [given.get(index) for index in range(count)]
    if isinstance(values, str) or len(values) != count:
        raise ValueError(f"{what} must have one entry for each of the {count} images")
    # A data frame has NaN in an empty cell.
    return [None if isinstance(value, float) and np.isnan(value) else value for value in values]
