"""The batched environment as a Gymnasium `VectorEnv`."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._batch import BatchEnv, Step, short_seed
from .._native import ACTIONS, Game
from .._starts import Start
from .._strategies import Lineup
from ._shared import check_render_mode, first_seed, observation_space, only_pass

Flags = NDArray[np.bool_]
Observations = NDArray[np.int8]
Infos = dict[str, Any]


def vector_env(
    size: int,
    opponents: Lineup | None = "greedy",
    game: Game | None = None,
    *,
    start: Start | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int = 1,
    render_mode: str | None = None,
) -> VectorEnv[Observations, Any, NDArray[Any]]:
    """`size` games against `opponents`, or with `None` in self-play. Infos have `action_mask`."""
    # Episodes that share their dice are not what a learner expects.
    batch = BatchEnv(size, opponents, game, start=start, dice="fresh", threads=threads)
    return AggravationEnv(batch, AutoresetMode(autoreset_mode), render_mode)


class AggravationEnv(VectorEnv[Observations, Any, NDArray[Any]]):
    """A batch begins a slot's next game at once. Unless that is the mode, the game is held back."""

    def __init__(self, batch: BatchEnv, mode: AutoresetMode, render_mode: str | None) -> None:
        check_render_mode(render_mode)
        self.metadata = {"autoreset_mode": mode, "render_modes": ["ansi"]}
        self.num_envs = batch.size
        self.game = batch.game
        self.render_mode = render_mode
        shape = (batch.game.observation_size,)
        self.single_observation_space = observation_space(batch.game)
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, batch.size)
        self.action_space = batch_space(self.single_action_space, batch.size)
        self._batch = batch
        self._mode = mode
        self._has_begun = False
        self._held: Flags = np.zeros(batch.size, bool)
        self._ends: Observations = np.zeros((batch.size, *shape), np.int8)
        # Whose view each game showed last.
        self._sides: NDArray[np.int64] = np.zeros(batch.size, np.int64)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observations, Infos]:
        """One seed gives `seed + i` to game `i`. `options["reset_mask"]` resets only some."""
        if "start" in (options or {}):
            raise ValueError("a vector environment takes its `start` when it is made")
        seeds = self._seeds(seed)
        wanted = self._wanted(options)
        if not self._has_begun:
            drawn = self._counted_from(first_seed(self))
            seeds = [own if it is None else it for it, own in zip(seeds, drawn, strict=True)]
        # A game that is held back is new already, unless a step has failed since.
        is_new = self._held & self._batch._is_in_play()
        slots = [
            (index, seeds[index])
            for index in np.flatnonzero(wanted).tolist()
            if seeds[index] is not None or not is_new[index]
        ]
        step = self._batch._restart(slots)
        self._held = self._held & ~wanted
        self._has_begun = True
        return self._shown(step)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Infos]:
        """The action of a game that has just ended is ignored. Any other must be in its mask."""
        if not self._has_begun:
            raise ResetNeeded("call `reset` before `step`")
        if self._mode is AutoresetMode.DISABLED and self._held.any():
            raise ResetNeeded("a game has ended: reset it by `options={'reset_mask': ended}`")
        step = self._batch._step_unless(actions, self._held.tolist())
        ended = step.terminated | step.truncated
        ends = {}
        if self._mode is AutoresetMode.SAME_STEP:
            ends = self._finals(step, ended)
        else:
            self._held = ended
            self._ends = step.final_observations
            ends = _masked({"outcomes": step.outcomes}, ended)
        observations, infos = self._shown(step)
        infos |= ends if ended.any() else {}
        return observations, step.rewards.astype(np.float64), step.terminated, step.truncated, infos

    def render(self) -> Any:
        """With `render_mode="ansi"`, the board of each game that is in play or comes next."""
        if self.render_mode is None:
            return None
        return tuple(position.diagram() for position in self._batch.positions())

    def close_extras(self, **_: Any) -> None:
        """Gymnasium's `close` calls this."""
        self._batch.close()

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, Integral | int):
            super().reset(seed=int(seed))
            return [*self._counted_from(int(seed))]
        if len(seed) != self.num_envs:
            raise ValueError(f"{self.num_envs} games need {self.num_envs} seeds, not {len(seed)}")
        return [None if it is None else short_seed(it) for it in seed]

    def _counted_from(self, seed: int) -> list[int]:
        return [short_seed(seed + index) for index in range(self.num_envs)]

    def _wanted(self, options: dict[str, Any] | None) -> Flags:
        wanted = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if wanted.dtype != bool or wanted.shape != (self.num_envs,):
            raise ValueError(f"`reset_mask` must be one row of {self.num_envs} booleans")
        return wanted

    def _shown(self, step: Step) -> tuple[Observations, Infos]:
        observations = step.observations
        masks = step.masks.view(np.int8)
        observations[self._held] = self._ends[self._held]
        masks[self._held] = only_pass()
        self._sides = np.where(self._held, self._sides, step.sides)
        infos = {"action_mask": masks, "side": self._sides.copy()}
        return observations, _masked(infos, np.ones(self.num_envs, bool))

    def _finals(self, step: Step, ended: Flags) -> Infos:
        observations = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            observations[index] = step.final_observations[index]
        masks = np.outer(ended, only_pass())
        sides = ended * self._sides
        infos = {"action_mask": masks, "side": sides, "outcomes": step.outcomes}
        return _masked({"final_obs": observations, "final_info": _masked(infos, ended)}, ended)


def _masked(infos: Infos, has: Flags) -> Infos:
    """Beside each key, Gymnasium wants to know which games have it."""
    return infos | {f"_{key}": has.copy() for key in infos}
