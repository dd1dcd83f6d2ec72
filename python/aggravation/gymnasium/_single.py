"""One game at a time, as a Gymnasium `Env`."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from .._batch import BatchEnv, Step, short_seed
from .._native import ACTIONS, Game
from .._starts import Start, game_and_starts
from .._strategies import Lineup
from ._shared import check_render_mode, first_seed, observation_space, only_pass

Observation = NDArray[np.int8]
Info = dict[str, Any]


class SingleEnv(Env[Observation, Any]):
    """The agent plays one side against `opponents`, or with `None` every side.

    An episode is one game, and the agent's seat changes from one to the next. `start` is a
    position, or a list to draw from. An illegal action loses the episode.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (as `Env` declares it)

    def __init__(
        self,
        opponents: Lineup | None = "greedy",
        game: Game | None = None,
        *,
        start: Start | None = None,
        render_mode: str | None = None,
    ) -> None:
        check_render_mode(render_mode)
        # Episodes that share their dice are not what a learner expects.
        self._batch = BatchEnv(1, opponents, game, start=start, dice="fresh")
        self.game = self._batch.game
        self.render_mode = render_mode
        self.observation_space = observation_space(self.game)
        self.action_space = spaces.Discrete(ACTIONS)
        self._seed: int | None = None
        self._episodes = 0
        # This is the step that the agent is to answer. There is none between episodes.
        self._shown: Step | None = None
        self._board = ""
        self._is_closed = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Begins the first game of `seed`, or else the next. `options["start"]` is its start."""
        _, starts = game_and_starts(self.game, (options or {}).get("start"))
        super().reset(seed=seed)
        if seed is not None or self._seed is None:
            self._seed = short_seed(first_seed(self))
            self._episodes = 0
        start = str(starts[self.np_random.integers(len(starts))]) if starts else None
        self._shown = None
        if self._is_closed:
            self._batch._reopen()
            self._is_closed = False
        step = self._batch._begin_game(self._seed, self._episodes, start)
        self._episodes += 1
        return self._show(step)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """The reward is 1 for a win, -1 for a loss or an illegal action, and otherwise 0."""
        shown = self._shown
        if shown is None:
            raise ResetNeeded("no game is in play: call `reset`")
        number = np.asarray(action).item()
        if not isinstance(number, int) or isinstance(number, bool):
            raise TypeError(f"an action is a whole number from 0 to {ACTIONS - 1}, not {action!r}")
        self._shown = None
        if not (0 <= number < ACTIONS and shown.masks[0, number]):
            return shown.observations[0].copy(), -1.0, True, False, self._info(shown, True)

        step = self._batch.step([number])
        terminated = bool(step.terminated[0])
        truncated = bool(step.truncated[0])
        if terminated or truncated:
            reward = float(step.rewards[0])
            info = {**self._info(shown), "outcomes": step.outcomes[0]}
            return step.final_observations[0], reward, terminated, truncated, info
        observation, info = self._show(step)
        return observation, 0.0, False, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Says which actions are legal, as `MaskablePPO` asks. Between games, only a pass is."""
        return only_pass().astype(bool) if self._shown is None else self._shown.masks[0].copy()

    def render(self) -> Any:
        """With `render_mode="ansi"`, it gives the board of the agent's latest decision."""
        return self._board if self.render_mode else None

    def close(self) -> None:
        """Ends its thread and any programs among its opponents, until the next `reset`."""
        self._batch.close()
        self._is_closed = True
        self._shown = None

    def _show(self, step: Step) -> tuple[Observation, Info]:
        self._shown = step
        if self.render_mode:
            self._board = self._batch.positions()[0].diagram()
        return step.observations[0].copy(), self._info(step)

    def _info(self, step: Step, is_illegal: bool = False) -> Info:
        mask = self.action_masks().astype(np.int8)
        return {"action_mask": mask, "side": int(step.sides[0]), "illegal_action": is_illegal}
