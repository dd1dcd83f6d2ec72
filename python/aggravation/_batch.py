"""Thousands of games that an agent plays side by side."""

from __future__ import annotations

import atexit
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._job import Job
from ._names import CallableBot, Model, PythonBot
from ._native import Batch, Game, Position
from ._progress import Progress
from ._result import Discovery
from ._starts import Start, game_and_starts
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
    games, and `threads` changes none of them. `start` is a position, or a list to draw from.
    """

    def __init__(
        self,
        size: int,
        opponents: Lineup | None = "greedy",
        game: Game | None = None,
        *,
        start: Start | None = None,
        afterstates: bool = False,
        dice: Literal["auto", "shared", "fresh"] | None = None,
        threads: int = 1,
    ) -> None:
        self.size = size
        self.game, starts = game_and_starts(game, start)
        self._settings = {
            "opponents": _frozen(opponents),
            "starts": [str(position) for position in starts],
            "afterstates": afterstates,
            "dice": dice,
            "threads": threads,
        }
        self._games = self._new_games()

    def reset(self, seed: int | None = None) -> Step:
        """Begins the first games of `seed`. Without one it begins new games, at first at random."""
        return Step(*self._games.reset(None if seed is None else short_seed(seed)))

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, it plays none and raises."""
        return self._step_unless(actions, [])

    def positions(self) -> list[Position]:
        """The position in each game, as the last step showed it."""
        return self._games.positions()

    def close(self) -> None:
        """Ends its threads and any programs among its opponents. It cannot be used afterwards."""
        self._games.close()

    def __enter__(self) -> BatchEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        state = {key: value for key, value in vars(self).items() if key != "_bots"}
        # The specs have checksums, so a changed file cannot pass for the one that played.
        return {**state, "_games": (self._games.opponents(), self._games.save())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        specs, games = state["_games"]
        self._games = self._new_games(saved=games, **({"opponents": specs} if specs else {}))

    def _new_games(self, **resolved: object) -> Batch:
        job = Job.of("batch", **self._settings).with_keywords(**resolved)
        # The garbage collector cannot see into the engine. So the opponents are held here, in case
        # one of them holds this environment in turn.
        self._bots = job.bots
        bots = [_weakly(bot) for bot in job.bots]
        _ALIVE.add(self)
        return Batch(dict(job.keywords), bots, Progress(shown=True), self.size, self.game)

    # The Gymnasium environments are built on the rest.

    def _reopen(self) -> None:
        self._games = self._new_games()

    def _begin_game(self, seed: int, number: int, start: str | None) -> Step:
        return Step(*self._games.begin_game(seed, number, start))

    def _restart(self, slots: Sequence[tuple[int, int | None]]) -> Step:
        return Step(*self._games.restart(slots))

    def _step_unless(self, actions: ArrayLike, held: Sequence[bool]) -> Step:
        return Step(*self._games.step(actions, held))

    def _is_in_play(self) -> bool:
        return self._games.is_in_play()


_ALIVE: weakref.WeakSet[BatchEnv] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """The threads of an environment can no longer end once Python has begun to shut down."""
    for env in list(_ALIVE):
        # It may never have opened, or a daemon thread may be in the middle of a step.
        with suppress(AttributeError, ValueError):
            env.close()


def short_seed(seed: int) -> int:
    """The engine's seeds have 64 bits, and those that Gymnasium draws have 128."""
    return seed if seed < 2**64 else seed % 2**64


def _weakly(bot: PythonBot) -> PythonBot:
    """The same bot, for as long as somebody else holds the original."""
    if isinstance(bot, CallableBot):
        return replace(bot, call=_forward(weakref.proxy(bot), "call"))
    if isinstance(bot, Model):
        return replace(bot, function=_forward(weakref.proxy(bot), "function"))
    return bot


def _forward(holder: object, name: str) -> Callable[..., Any]:
    return lambda *arguments, **keywords: getattr(holder, name)(*arguments, **keywords)


def _frozen(lineup: Any) -> Any:
    """The caller may go on to change a list."""
    is_many = isinstance(lineup, list | tuple) and not isinstance(lineup, Discovery)
    return tuple(map(_frozen, lineup)) if is_many else lineup
