"""A research toolkit for Aggravation, the marble race game.

>>> import aggravation
>>> [row["strategy"] for row in aggravation.simulate("greedy,random", games=1000)]
['greedy', 'random']
"""

from ._analysis import analyse, choose, evaluate, loss, replay, solve
from ._batch import BatchEnv, Step
from ._commands import league, run, simulate, sprt
from ._encoding import Encoded, encode, observe
from ._native import ACTIONS, FAR, Decision, Game, Marble, Move, Player, Position
from ._native import VERSION as __version__  # noqa: F401
from ._play import play
from ._result import Discovery, Replay, Result, Tuning, Verdict, Weights
from ._strategies import Batched, Bot, Evaluator, Formula, Strategy, bot, param
from ._tuning import discover, train, tune

__all__ = [
    "ACTIONS",
    "FAR",
    "BatchEnv",
    "Batched",
    "Bot",
    "Decision",
    "Discovery",
    "Encoded",
    "Evaluator",
    "Formula",
    "Game",
    "Marble",
    "Move",
    "Player",
    "Position",
    "Replay",
    "Result",
    "Step",
    "Strategy",
    "Tuning",
    "Verdict",
    "Weights",
    "analyse",
    "bot",
    "choose",
    "discover",
    "encode",
    "evaluate",
    "league",
    "loss",
    "observe",
    "param",
    "play",
    "replay",
    "run",
    "simulate",
    "solve",
    "sprt",
    "train",
    "tune",
]
