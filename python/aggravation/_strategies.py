"""Strategies and evaluators that are made in Python."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ._native import Decision, Move, check_formula
from ._result import Discovery

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

LARGEST_BATCH = 8192
UNNAMED_FORMULA = "formula"


@dataclass(frozen=True)
class Batched:
    """A strategy that answers up to `size` decisions in one call, as a neural network likes to.

    `policy(observations, masks, seeds)` gets a row for each decision, and returns their actions.
    """

    policy: Callable[[NDArray[np.int8], NDArray[np.bool_], NDArray[np.uint64]], ArrayLike]
    size: int = 1024
    name: str | None = None

    def __post_init__(self) -> None:
        _check_batched("a batched policy", self.policy, self.size, "decisions")


class Formula:
    """A formula bot from its text, with values for any of its parameters. It runs at full speed.

    >>> Formula("def score(move): return move.gain + 2 * move.captured", name="hunter")
    Formula(…, name='hunter')
    """

    def __init__(self, source: str, name: str = UNNAMED_FORMULA, **params: float) -> None:
        if not isinstance(source, str):
            raise TypeError("give a formula's text. A file is a strategy as it is: pass its `Path`")
        self.source = source
        self.name = name
        self.params = params
        check_formula(self._bot(name))

    def __repr__(self) -> str:
        settings = "".join(f", {key}={value!r}" for key, value in self.params.items())
        return f"Formula(…, name={self.name!r}{settings})"

    def _bot(self, name: str) -> FormulaBot:
        return FormulaBot(name, self.source, [(key, str(it)) for key, it in self.params.items()])


@dataclass(frozen=True)
class FormulaBot:
    """A formula as the engine takes it."""

    name: str
    source: str
    defaults: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Evaluator:
    """Your model as the judge of positions, for `eval=` and `luck=`.

    `function(observations)` gets up to `size` positions that wait for a roll, with no face marked.
    It returns a row of chances for each: the mover's side, then the others clockwise.
    """

    function: Callable[[NDArray[np.int8]], ArrayLike]
    size: int = 1024
    name: str | None = None

    def __post_init__(self) -> None:
        _check_batched("an evaluator's function", self.function, self.size, "positions")


def _check_batched(what: str, function: object, size: object, unit: str) -> None:
    if not callable(function):
        raise TypeError(f"{what} must be callable, which {function!r} is not")
    if not isinstance(size, Integral) or not 1 <= int(size) <= LARGEST_BATCH:
        raise ValueError(f"a batch holds 1 to {LARGEST_BATCH} {unit}, not {size!r}")


class Param(float):
    """A default that knows its range."""

    low: float
    high: float


def param(default: float, low: float, high: float) -> float:
    """As the default of a strategy's argument, it declares a real number for `tune` and `bot`.

    >>> def hunter(decision, greed=param(2, 0, 10)):
    ...     return max(decision.moves, key=lambda move: move.gain + greed * move.captured)
    """
    if not (-math.inf < low <= default <= high < math.inf and low < high):
        raise ValueError(f"param({default}, {low}, {high}) needs a finite range round its default")
    value = Param(default)
    value.low = float(low)
    value.high = float(high)
    return value


@dataclass(frozen=True)
class Bot:
    """A strategy with values for its parameters, as `bot` makes it."""

    strategy: Strategy
    params: Mapping[str, Any]


def bot(name: Strategy, **params: Any) -> Bot:
    """A built-in strategy, or any other, with values for its parameters.

    >>> bot("mcts", budget=200, label="deep")
    Bot(strategy='mcts', params={'budget': 200, 'label': 'deep'})
    """
    name = name.bot if isinstance(name, TunedSpec) else name
    params = {key.lower(): value for key, value in params.items() if value is not None}
    if isinstance(name, Bot):
        return Bot(name.strategy, {**name.params, **params})
    return Bot(name, params)


class TunedSpec(str):
    """The spec of a Python strategy. It brings the strategy along, which text alone cannot name."""

    bot: Bot


class Chooser(Protocol):
    def choose(self, decision: Decision, /) -> Move: ...


PythonStrategy: TypeAlias = Callable[[Decision], Move] | Chooser | Batched | Formula | Discovery
Strategy: TypeAlias = str | os.PathLike[str] | PythonStrategy | Bot
# An inner sequence is a team.
Lineup: TypeAlias = Strategy | Sequence[Strategy | Sequence[Strategy]]
Judge: TypeAlias = str | os.PathLike[str] | Evaluator
