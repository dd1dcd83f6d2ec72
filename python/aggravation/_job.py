"""A command of `sim` with all that it needs, so that any process can run it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from . import _native
from ._progress import Progress
from ._result import Result
from ._strategies import Guest


@dataclass(frozen=True)
class Job:
    # The words that come before the flags: none for a plain run.
    command: list[str]
    # By the flag's name, with `_` for `-`. `None` leaves the flag to its default.
    flags: Mapping[str, Any]
    guests: list[Guest]
    # The path and the text of the file that `run` is given.
    experiment: tuple[str, str] | None = None

    def run(self, progress: Progress) -> tuple[Result, int]:
        """The result, and the exit code that `sim` would have."""
        flags = dict(self.flags)
        if self.guests and flags.get("threads") is None:
            flags["threads"] = 1  # More would queue for the GIL, and the bot may not be safe.
        if isinstance(precision := flags.get("precision"), float):
            flags["precision"] = f"{100 * precision:.12f}%"
        words = [*self.command, *(word for flag in flags.items() for word in _words(*flag))]
        path, text = self.experiment or (None, None)
        if path is not None:
            words += ["--", path]
        with closing(progress):
            rows, summary, csv, code = _native.command(words, self.guests, text, progress)
        return Result(rows, summary, csv), code


def _words(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, Mapping):
        return [f"{flag}={key}={_text(each)}" for key, each in value.items()]
    # With `=`, a value that begins with a dash is still a value.
    return [f"{flag}={_text(value)}"]


def _text(value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return ",".join(map(_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
