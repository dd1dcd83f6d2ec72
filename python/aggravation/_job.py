"""A job with all that it needs, so that any process can play it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._names import Names, PythonBot
from ._progress import Progress
from ._strategies import FormulaBot

File: TypeAlias = str | os.PathLike[str]
# Also 1e6 or "1M".
Count: TypeAlias = int | float | str

LINEUPS = ["strategy", "strategies", "field", "against", "opponents"]
JUDGES = ["eval", "luck"]


@dataclass(frozen=True)
class Job:
    # The native function that plays it.
    name: str
    keywords: Mapping[str, Any]
    bots: list[PythonBot]

    @staticmethod
    def of(name: str, arguments: Mapping[str, Any], *others: str, **more: Any) -> Job:
        """From a command's arguments, but for the `others`. `more` are passed on as they are."""
        keywords = given(arguments, *LINEUPS, *others, "bots")
        names = Names(arguments.get("bots"))
        for key in LINEUPS:
            if arguments.get(key) is not None:
                keywords[key] = names.text(arguments[key])
        for key in JUDGES:
            if key in keywords:
                keywords[key] = names.judge(keywords[key])
        return Job(name, {**keywords, **more}, names.bots)

    def play(self, progress: Progress) -> Any:
        # More threads would queue for the GIL, and the bot may not be safe.
        defaults = {} if all(isinstance(it, FormulaBot) for it in self.bots) else {"threads": 1}
        with closing(progress):
            return getattr(_native, self.name)({**defaults, **self.keywords}, self.bots, progress)


def given(arguments: Mapping[str, Any], *others: str) -> dict[str, Any]:
    """The arguments that are not left to their defaults, as Python's own types."""
    values = {name: it for name, it in arguments.items() if name not in ("progress", *others)}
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
