"""A job with all that it needs, so that any process can play it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._names import Names, PythonBot
from ._progress import Progress
from ._strategies import Evaluator, FormulaBot, PythonStrategy

File: TypeAlias = str | os.PathLike[str]
# Also 1e6 or "1M".
Count: TypeAlias = int | float | str

LINEUPS = ["strategy", "strategies", "field", "against", "opponents", "partner"]
JUDGES = ["eval", "luck"]


class Table(NamedTuple):
    """The keywords that say where games are played, and with which dice."""

    seed: int | None
    dice: str | None
    rules: File | None
    players: int | None
    team_size: int | None
    arms: Sequence[int] | None
    start: _native.Position | str | None


class Files(NamedTuple):
    """The keywords that say what a job writes."""

    out: File | None
    resume: bool = False
    checkpoint: File | None = None
    game_records: File | None = None
    decision_records: File | None = None
    board_records: File | None = None


class Machine(NamedTuple):
    """The keywords that change only the speed."""

    threads: int | None
    kernel: str | None = None


@dataclass(frozen=True)
class Job:
    # The native function of this name plays it.
    name: str
    keywords: Mapping[str, Any]
    bots: list[PythonBot]

    @staticmethod
    def of(
        name: str,
        *groups: Table | Files | Machine,
        bots: Mapping[str, PythonStrategy | Evaluator] | None = None,
        **own: Any,
    ) -> Job:
        """From the keywords that many commands share, and the command's own."""
        arguments = dict(own)
        for group in groups:
            arguments |= group._asdict()
        names = Names(bots)
        for key in LINEUPS:
            if arguments.get(key) is not None:
                arguments[key] = names.text(arguments[key])
        keywords = _given(arguments)
        for key in JUDGES:
            if key in keywords:
                keywords[key] = names.judge(keywords[key])
        return Job(name, keywords, names.bots)

    def with_keywords(self, **more: Any) -> Job:
        """The engine gets these as they are."""
        return replace(self, keywords={**self.keywords, **more})

    def play(self, progress: Progress) -> Any:
        # More threads would queue for the GIL, and the bot may not be safe.
        defaults = {} if all(isinstance(it, FormulaBot) for it in self.bots) else {"threads": 1}
        with closing(progress):
            return getattr(_native, self.name)({**defaults, **self.keywords}, self.bots, progress)


def _given(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that are not left to their defaults, as Python's own types."""
    values = dict(arguments)
    if isinstance(start := values.get("start"), _native.Position):
        values["start"] = str(start)
        values["rules"] = values["rules"] or start.game.rules
        if values["team_size"] is None and start.game.team_size > 1:
            values["team_size"] = start.game.team_size
    values = {name: _plain(value) for name, value in values.items()}
    if values.get("luck") is True:
        values["luck"] = "auto"
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def _plain(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if getattr(value, "ndim", None) == 0:
        # NumPy's float32 0.05 means 0.05, not the nearest number that it can hold.
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    elif isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    elif isinstance(value, Iterable):
        return [_plain(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
