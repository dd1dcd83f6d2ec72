"""The game as a PettingZoo environment, with one agent for each player."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ._native import ACTIONS, MAX_MARBLES, Game, Position
from ._starts import Start, game_and_starts

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: run `pip install pettingzoo`", name=error.name) from error

__all__ = ["env"]

Observation = dict[str, NDArray[np.int8]]


def env(
    game: Game | None = None, render_mode: str | None = None, *, start: Start | None = None
) -> AECEnv[str, Observation, int]:
    """An environment whose agents are `arm_0`, `arm_3` and so on. It rolls the die itself.

    `start` is a position, or a list to draw from. So is `options["start"]`, for one game.
    """
    game, starts = game_and_starts(game, start)
    return OrderEnforcingWrapper(_Table(game, starts, render_mode))


class _Table(AECEnv[str, Observation, int]):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "aggravation_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    position: Position
    roll: int | None
    # A pickle of release 0.2 has none of its own.
    _starts: Sequence[Position] = ()

    def __init__(self, game: Game, starts: Sequence[Position], render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise ValueError(f"unknown render_mode {render_mode!r}: use 'ansi', 'human' or None")
        self.game = game
        self._starts = starts
        self.render_mode = render_mode
        self._arms = {f"arm_{arm}": arm for arm in game.arms}
        self._dice = np.random.default_rng()
        self.possible_agents = list(self._arms)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self._arms}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, MAX_MARBLES, (game.observation_size,), np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self._arms
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        _, own_starts = game_and_starts(self.game, (options or {}).get("start"))
        starts = own_starts or self._starts or [self.game.start()]
        if seed is not None:
            self._dice = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._rolls = 0
        drawn = int(self._dice.integers(len(starts))) if len(starts) > 1 else 0
        self._arrive_at(starts[drawn])

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, so it needs an action from its mask")
        move = self.position.move(self.roll, action)
        self._rolls += self.roll is not None
        self._arrive_at(self.position.after(move))

    def observe(self, agent: str) -> Observation:
        arm = self._arms[agent]
        mask = np.zeros(ACTIONS, np.int8)
        if arm == self.position.mover and self._goes_on():
            mask[:] = self.position.action_mask(self.roll)
        return {"observation": self.position.observation(self.roll, arm), "action_mask": mask}

    def render(self) -> str | None:
        rolled = "" if self.roll is None else f", roll {self.roll}"
        text = f"{self.position.diagram()}{self.position}{rolled}"
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _goes_on(self) -> bool:
        return self.position.stage != "over" and self._rolls < self.game.max_rolls

    def _arrive_at(self, position: Position) -> None:
        self.position = position
        self.agent_selection = f"arm_{position.mover}"
        rolls_now = self._goes_on() and position.stage == "roll"
        self.roll = int(self._dice.integers(1, 7)) if rolls_now else None
        if position.winner is not None:
            self.terminations = dict.fromkeys(self.agents, True)
            for agent, arm in self._arms.items():
                self.rewards[agent] = 1.0 if self.game.side_of(arm) == position.winner else -1.0
            self._accumulate_rewards()
        elif not self._goes_on():
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()
