"""Shows what the engine reports while it works."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

SECONDS_BEFORE_BAR = 0.5


class Progress:
    """A progress bar for each phase, if `shown`. Each note is logged once, as a warning."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bars: list[tqdm[Any]] = []
        self._notes: set[str] = set()

    def begin(self, total: int | None, done: int, unit: str = " games", phase: str = "") -> None:
        if self._shown:
            from tqdm.auto import tqdm  # Slow to load, and the `sim` command has no use for it.

            bar = tqdm(
                desc=phase,
                total=total,
                initial=done,
                unit=unit,
                unit_scale=total is None or total >= 1000,
                leave=False,
                delay=SECONDS_BEFORE_BAR,
                miniters=0,
            )
            self._bars.append(bar)

    def advance(self, count: int) -> None:
        if self._bars:
            self._bars[-1].update(count)

    def status(self, text: str) -> None:
        if self._bars:
            self._bars[-1].set_postfix_str(text, refresh=False)

    def end(self) -> None:
        if self._bars:
            self._bars.pop().close()

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.add(text)
            for bar in self._bars:
                bar.clear()
            logging.getLogger("aggravation").warning("note: %s", text)

    def close(self) -> None:
        while self._bars:
            self.end()
