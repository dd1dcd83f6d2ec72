"""Positions and decision records as arrays, in bulk."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._analysis import Positions, about
from ._job import File, Job
from ._progress import Progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Encoded(NamedTuple):
    """A row or value for each decision, from its mover's view."""

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    """The one that was played."""
    outcomes: NDArray[np.float32]
    """1 if the mover's side won the game, -1 if it lost, else 0."""


def observe(
    positions: Positions, *, rules: File | None = None, team_size: int | None = None
) -> NDArray[np.int8]:
    """A row for each position, as for an `Evaluator`: the mover's view, with no face marked."""
    job = about(Job.of("observe", rules=rules, team_size=team_size), positions)
    return _native.observe(dict(job.keywords))


def encode(records: File | Any, game: _native.Game | None = None) -> Encoded:
    """Decision records as arrays: their file, or a table of its columns, such as a `DataFrame`.

    Records do not say what the rules and teams were. Unless they are the default, give the `game`.
    """
    source = records if isinstance(records, str | os.PathLike) else _rows(records)
    return Encoded(*_native.encode(source, game, Progress(shown=False)))


def _rows(table: Any) -> list[tuple[Any, ...]]:
    if isinstance(table, list) and all(isinstance(row, Mapping) for row in table):
        table = {name: [row[name] for row in table] for name in (table[0] if table else [])}
    if not hasattr(table, "keys"):
        raise TypeError(
            "give one file of records, a `DataFrame`, or a list of dictionaries, "
            f"not a {type(table).__name__}"
        )
    if missing := [name for name in ("position", "roll", "move", "won") if name not in table]:
        raise ValueError(f"the records lack the column `{missing[0]}`")
    positions = map(str, table["position"])
    moves = map(str, table["move"])
    rolls, choices, won = (
        [_number(cell, name) for cell in table.get(name, [None] * len(table["move"]))]
        for name in ("roll", "choices", "won")
    )
    return list(zip(positions, rolls, moves, choices, won, strict=True))


def _number(cell: Any, column: str) -> float | None:
    """Each library has its own way to write an empty cell."""
    try:
        return None if str(cell) in ("", "None", "nan", "<NA>") else float(cell)
    except ValueError:
        raise ValueError(f"the column `{column}` has {cell!r}, which is no number") from None
