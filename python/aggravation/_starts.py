"""The positions in which an environment's games begin."""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import TypeAlias

from ._native import Game, Position

Start: TypeAlias = Position | str | Iterable[Position | str]


def game_and_starts(game: Game | None, start: Start | None) -> tuple[Game, list[Position]]:
    """Checks that each start fits the game. Without a game, the first start says which it is."""
    if start is None:
        return Game() if game is None else game, []
    listed = list(start) if isinstance(start, Iterable) and not isinstance(start, str) else [start]
    if isinstance(start, Set):  # Its order would differ from one process to the next.
        listed.sort(key=str)
    if not listed:
        raise ValueError("`start` is an empty list: give a position, or `None` for the usual start")
    for position in listed:
        if not isinstance(position, Position | str):
            raise TypeError(f"{position!r} is no start: give a `Position` or its text")
    if game is None:
        first = listed[0]
        game = (first if isinstance(first, Position) else Position(first)).game
    return game, [game.start(str(position)) for position in listed]
