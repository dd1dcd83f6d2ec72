"""Thousands of games that an agent plays side by side."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._job import Job
from ._native import Batch, Game, Position
from ._progress import Progress
from ._strategies import Lineup

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


@dataclass(eq=False)
class Step:
    """A row or value for each game. Where a game has just ended, the rows show the next one.

    It unpacks into `observations, masks, rewards, terminated, truncated`. The rest go by name.
    """

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    """The side that chose last gets 1 for a win, -1 for a loss, and else 0."""
    terminated: NDArray[np.bool_]
    """Whether a side has won."""
    truncated: NDArray[np.bool_]
    """Whether the game was cut off at `max_rolls`."""
    sides: NDArray[np.int64]
    """The side that is to choose."""
    outcomes: NDArray[np.float32]
    """A reward for each side of the game that has just ended."""
    _ends: tuple[NDArray[np.uintp], NDArray[np.int8]] = field(repr=False)
    afterstates: NDArray[np.int8] | None
    """If asked for, a row for each of `masks.nonzero()`: what an `Evaluator` gets after it."""
    after_sides: NDArray[np.int64] | None
    """For each of those, the side whose view it is."""

    @cached_property
    def final_observations(self) -> NDArray[np.int8]:
        """The end of a game, as the player who chose last sees it. Zeros where none ended."""
        games, rows = self._ends
        observations = self.observations * 0
        observations[games] = rows
        return observations

    def __iter__(self) -> Iterator[Any]:
        return iter((self.observations, self.masks, self.rewards, self.terminated, self.truncated))


class BatchEnv:
    """`size` games, 1 to 1,000,000. In each the agent plays one side, or with no `opponents` all.

    The last of the `opponents` fills any sides that are left. The engine plays their moves and the
    agent's forced ones, and replaces each game that ends. A copy or a pickle goes on with the same
    games, and `threads` changes none of them.
    """

    def __init__(
        self,
        size: int,
        opponents: Lineup | None = "greedy",
        game: Game | None = None,
        *,
        afterstates: bool = False,
        dice: Literal["auto", "shared", "fresh"] | None = None,
        threads: int = 1,
    ) -> None:
        self.size = size
        self.game = Game() if game is None else game
        self._settings = {
            "opponents": _frozen(opponents),
            "afterstates": afterstates,
            "dice": dice,
            "threads": threads,
        }
        self._games = self._new_games()

    def reset(self, seed: int | None = None) -> Step:
        """Begins the first games of `seed`. Without one it begins new games, at first at random."""
        return Step(*self._games.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, it plays none and raises."""
        return Step(*self._games.step(actions, []))

    def positions(self) -> list[Position]:
        """The position in each game, as the last step showed it."""
        return self._games.positions()

    def __getstate__(self) -> dict[str, Any]:
        # The specs have checksums, so a changed file cannot pass for the one that played.
        return {**vars(self), "_games": (self._games.opponents(), self._games.save())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        specs, games = state["_games"]
        self._games = self._new_games(saved=games, **({"opponents": specs} if specs else {}))

    def _new_games(self, **resolved: object) -> Batch:
        job = Job.of("batch", **self._settings).with_keywords(**resolved)
        return Batch(dict(job.keywords), job.bots, Progress(shown=True), self.size, self.game)


def _frozen(lineup: Any) -> Any:
    """The caller may go on to change a list."""
    return tuple(map(_frozen, lineup)) if isinstance(lineup, list | tuple) else lineup
