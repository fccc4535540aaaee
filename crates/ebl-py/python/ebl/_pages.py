"""What is read from pages."""

from dataclasses import dataclass, field
from typing import Any

from . import _native


@dataclass(frozen=True)
class Entry:
    """A glyph on a page, or a cell of a grid. `box` is x, y, width and height; an empty cell or a foreign glyph has no label."""

    box: tuple[int, ...]
    label: Any = None
    probability: float | None = None
    known: float | None = None
    page: int = 0


@dataclass(frozen=True)
class Reading:
    """The entries of each line. As text, it is the command's transcript; `words` has the labels joined into words."""

    lines: list[list[Entry]]
    text: str = field(repr=False)
    words: str = field(repr=False)
    _documents: dict[str, list[str]] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text

    @property
    def hocr(self) -> str:
        """All its pages as hOCR."""
        return self._documents["hocr"][0]

    @property
    def alto(self) -> str:
        """All its pages as ALTO."""
        return self._documents["alto"][0]

    @property
    def page_xml(self) -> list[str]:
        """Each of its pages as PAGE XML."""
        return self._documents["page"]


@dataclass(frozen=True)
class Table:
    """The text of each cell of each row. Of several pages, each row begins with the name of its page.

    `doubtful` has the `row` and `column` in `rows`, the `text`, the `probability` and the `box` of each doubtful cell.
    """

    rows: list[list[str]]
    csv: str = field(repr=False)
    doubtful: list[dict[str, Any]] = field(repr=False)

    @classmethod
    def of(cls, pages: _native.Pages) -> "Table":
        rows, csv, listed = pages.table()
        doubtful = [
            {
                "row": int(row) - 1,
                "column": int(column) - 1,
                "text": text,
                "probability": float(share),
                "box": tuple(map(int, box)),
            }
            for _, row, column, text, share, *box in listed[1:]
        ]
        return cls(rows, csv, doubtful)
