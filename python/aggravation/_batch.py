"""Thousands of games that an agent plays side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ._native import Batch, Game
from ._progress import Progress
from ._strategies import Lineup, Names

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Step(NamedTuple):
    """A row or value for each game. Where a game has just ended, the rows show the next one."""

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    """1 for a win, -1 for a loss, else 0."""
    terminated: NDArray[np.bool_]
    """Whether a side has won."""
    truncated: NDArray[np.bool_]
    """Whether the game was cut off at `max_rolls`."""


class BatchEnv:
    """`size` games, 1 to 1,000,000, in each of which the agent plays one side.

    The last of the `opponents` fills any sides that are left. The engine plays their moves and the
    agent's forced ones, and replaces each game that ends.
    """

    def __init__(self, size: int, opponents: Lineup = "greedy", game: Game | None = None) -> None:
        self.size = size
        self.game = Game() if game is None else game
        names = Names()
        lineup = names.text(opponents)
        self._games = Batch(size, self.game, lineup, names.bots, Progress(shown=False))

    def reset(self, seed: int | None = None) -> Step:
        """Begins the first games of `seed`, or without one games that have not been played."""
        return Step(*self._games.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, it plays none and raises."""
        return Step(*self._games.step(actions))
