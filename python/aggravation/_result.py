"""What the commands return."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import Any

from . import _native


class Result(list[dict[str, Any]]):
    """The rows of a command's CSV, as `pandas.DataFrame` takes them. An empty cell is `None`."""

    summary: str
    """The table and the conclusion that `sim` prints."""
    csv: bytes
    """The file that `sim` writes, byte for byte."""

    def __init__(self, rows: Iterable[dict[str, Any]], summary: str, csv: bytes) -> None:
        super().__init__(rows)
        self.summary = summary
        self.csv = csv

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Writes `csv` to a file, whole or not at all."""
        _native.write_csv(path, self.csv)

    def __str__(self) -> str:
        return self.summary

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.summary)


class Verdict(Result):
    """The result of `sprt`."""

    better: bool | None
    """Whether the new strategy is better. `None` if the games ran out first."""

    def __bool__(self) -> bool:
        """True only if it is better: as a list of rows, any verdict would be true."""
        return self.better is True


class Tuning(Result):
    """The result of `tune`. Its rows are the history of the search."""

    @property
    def spec(self) -> str:
        """The tuned strategy, to pass to any command."""
        return str(self[-1]["tuned"])
