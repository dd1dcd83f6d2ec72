"""Shows what the engine reports while it works."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

SECONDS_BEFORE_BAR = 0.5


class Progress:
    """A progress bar, if `shown`. Each note is logged once, as a warning."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bar: tqdm[Any] | None = None
        self._notes: list[str] = []

    def begin(self, total: int | None, done: int, unit: str = " games") -> None:
        self.close()
        if self._shown:
            from tqdm.auto import tqdm  # Slow to load, and the `sim` command has no use for it.

            self._bar = tqdm(
                total=total,
                initial=done,
                unit=unit,
                unit_scale=total is None or total >= 1000,
                leave=False,
                delay=SECONDS_BEFORE_BAR,
            )

    def advance(self, count: int) -> None:
        if self._bar is not None:
            self._bar.update(count)

    def status(self, text: str) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(text, refresh=False)

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.append(text)
            if self._bar is not None:
                self._bar.clear()
            logging.getLogger("aggravation").warning("note: %s", text)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
