"""A research toolkit for Aggravation, the marble race game.

>>> import aggravation
>>> [row["strategy"] for row in aggravation.simulate("greedy,random", games=1000)]
['greedy', 'random']
"""

from ._batch import BatchEnv, Step
from ._commands import league, run, simulate, sprt, tune
from ._native import ACTIONS, Decision, Game, Move, Position
from ._native import VERSION as __version__  # noqa: F401
from ._result import Result, Tuning, Verdict
from ._strategies import Batched, Formula, Strategy

__all__ = [
    "ACTIONS",
    "BatchEnv",
    "Batched",
    "Decision",
    "Formula",
    "Game",
    "Move",
    "Position",
    "Result",
    "Step",
    "Strategy",
    "Tuning",
    "Verdict",
    "league",
    "run",
    "simulate",
    "sprt",
    "tune",
]
