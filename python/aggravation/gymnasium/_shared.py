"""What the single environment and the vector environment have in common."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray

from .._native import ACTIONS, MAX_MARBLES, PASS, Game


def observation_space(game: Game) -> spaces.Space[Any]:
    return spaces.Box(0, MAX_MARBLES, (game.observation_size,), np.int8)


class RenderModeError(ValueError, TypeError):
    """Stable-Baselines3 asks for `rgb_array` first, and does without only after a `TypeError`."""


def check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, "ansi"):
        raise RenderModeError(f"unknown render_mode {render_mode!r}: use 'ansi' or None")


def first_seed(env: Env[Any, Any] | VectorEnv[Any, Any, Any]) -> int:
    """The seed of an environment that was given none. `reset` with it plays the same games."""
    # Gymnasium has no seed to tell if the user has set the generator itself.
    seed = env.np_random_seed
    return int(env.np_random.integers(2**62)) if seed is None or seed < 0 else seed


def only_pass() -> NDArray[np.int8]:
    """The mask of a game that has ended. With no action at all, a softmax would divide by zero."""
    return np.array(np.arange(ACTIONS) == PASS, np.int8)
