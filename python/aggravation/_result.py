"""What the commands return."""

from __future__ import annotations

import html
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from . import _native
from ._progress import Progress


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
        """Writes `csv` to a file, whole or not at all. Other contents there are set aside."""
        _native.write_csv(path, self.csv, Progress(shown=False))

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

    spec: str
    """The tuned strategy, to pass to any command."""
    params: dict[str, float]
    """The tuned strategy's value for each parameter that is a number."""


class Discovery(Result):
    """The result of `discover`. It has a row for each term, and is a strategy for any command."""

    source: str
    """The text of the formula."""


class Replay(Result):
    """The result of `replay`: a row for each step. In a notebook it is a page to step through."""

    html: str
    """That page, which needs no other file."""

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and keys apart from the notebook's.
        return (
            '<iframe title="A replay" sandbox="allow-scripts" '
            f'style="width:100%;height:46rem;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )


@dataclass(frozen=True)
class Weights(PathLike[str]):
    """The result of `train`. As a path, it is an evaluator for `eval=` and `luck=`."""

    path: Path
    spec: str
    """The strategy that plays them."""
    games: int

    def __fspath__(self) -> str:
        return str(self.path.absolute())
