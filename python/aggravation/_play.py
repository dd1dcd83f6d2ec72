"""A game in the terminal, between a person and any strategies."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Sequence

from ._job import File, Files, Job, Table
from ._native import Position
from ._progress import Progress
from ._result import Replay
from ._strategies import Judge, Lineup, Strategy


class _Terminal(Progress):
    def ask(self, text: str) -> str | None:
        """Shows the text, whose last line is the question. `None` means that input has ended."""
        board, newline, question = text.rpartition("\n")
        print(board, end=newline)
        try:
            return input(question)
        except EOFError:
            print()
            return None


def play(
    against: Lineup | None = None,
    *,
    partner: Strategy | None = None,
    arm: int | None = None,
    seed: int | None = None,
    real_dice: bool = False,
    eval: Judge = "auto",
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: Position | str | None = None,
    save: File | None = None,
    resume: bool = False,
) -> Replay:
    """Lets you play one game against any strategies, as `sim play` does. It returns the review.

    Without a `seed` the dice are new. The game is kept in the file `save`, if one is named. To
    `resume` a game against a Python strategy, name the same rivals and table again.
    """
    if against is None and not resume:
        raise ValueError("name your rivals, as in `play('expert')`, or resume a saved game")
    if resume and save is None:
        raise ValueError("name the game to resume, as `save`")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    job = Job.of(
        "play",
        Table(seed, None, rules, players, team_size, arms, start),
        Files(save, resume),
        against=against,
        partner=partner,
        arm=arm,
        real_dice=real_dice,
        eval=eval,
        colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
    )
    found, page, farewell = job.play(_Terminal(shown=True))
    print(farewell, end="")
    review = Replay(*found)
    review.html = page
    return review
