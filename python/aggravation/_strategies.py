"""Python strategies, and the text that names them to the engine."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ._native import Decision, Move, check_formula

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

LARGEST_BATCH = 8192
LONGEST_NAME = 100
# Any other built-in gives way to a caller's strategy of its name, so a new one breaks no program.
RESERVED_NAMES = [
    "exec",
    "expectiminimax",
    "greedy",
    "heuristic",
    "learned",
    "mcts",
    "montecarlo",
    "perfect",
    "random",
    "shortcut",
]
NOT_IN_A_NAME = re.compile(r"[^\w.-]")


@dataclass(frozen=True)
class Batched:
    """A strategy that answers up to `size` decisions in one call, as a neural network likes to.

    `policy(observations, masks, seeds)` gets a row for each decision, and returns their actions.
    """

    policy: Callable[[NDArray[np.int8], NDArray[np.bool_], NDArray[np.uint64]], ArrayLike]
    size: int = 1024
    name: str | None = None

    def __post_init__(self) -> None:
        if not callable(self.policy):
            raise TypeError(f"a batched policy must be callable, which {self.policy!r} is not")
        if not isinstance(self.size, Integral) or not 1 <= int(self.size) <= LARGEST_BATCH:
            raise ValueError(f"a batch holds 1 to {LARGEST_BATCH} decisions, not {self.size!r}")


class Formula:
    """A formula bot from its text, with values for any of its parameters. It runs at full speed.

    >>> Formula("def score(move): return move.gain + 2 * move.captured", name="hunter")
    Formula(…, name='hunter')
    """

    def __init__(self, source: str, name: str = "formula", **params: float) -> None:
        if not isinstance(source, str):
            raise TypeError("give a formula's text. A file is a strategy as it is: pass its `Path`")
        self.source, self.name, self.params = source, name, params
        check_formula(self._bot(name))

    def __repr__(self) -> str:
        settings = "".join(f", {key}={value!r}" for key, value in self.params.items())
        return f"Formula(…, name={self.name!r}{settings})"

    def _bot(self, name: str) -> FormulaBot:
        return FormulaBot(name, self.source, [(key, str(it)) for key, it in self.params.items()])


class Chooser(Protocol):
    def choose(self, decision: Decision, /) -> Move: ...


PythonStrategy: TypeAlias = Callable[[Decision], Move] | Chooser | Batched | Formula
Strategy: TypeAlias = str | os.PathLike[str] | PythonStrategy
# An inner sequence is a team.
Lineup: TypeAlias = Strategy | Sequence[Strategy | Sequence[Strategy]]


@dataclass(frozen=True)
class CallableBot:
    """A Python strategy as the engine takes it."""

    name: str
    call: Callable[..., Any]
    batch_size: int | None


@dataclass(frozen=True)
class FormulaBot:
    """A formula as the engine takes it."""

    name: str
    source: str
    defaults: Sequence[tuple[str, str]] = ()


PythonBot: TypeAlias = CallableBot | FormulaBot


class Names:
    """Gives each Python strategy of a command a name that no other strategy has."""

    def __init__(self, named: Mapping[str, PythonStrategy] | None = None) -> None:
        self.bots: list[PythonBot] = []
        # By identity, since a model need not be hashable.
        self._names: dict[int, str] = {}
        for name, strategy in (named or {}).items():
            if not 0 < len(name) <= LONGEST_NAME or NOT_IN_A_NAME.search(name):
                raise ValueError(
                    f"{name!r} cannot name a strategy: "
                    f"use 1 to {LONGEST_NAME} letters, digits, `_`, `.` and `-`"
                )
            if self._is_taken(name):
                raise ValueError(f"there is already a strategy {name!r}: choose another name")
            self._admit(name, strategy)

    def text(self, lineup: Lineup) -> str:
        """The line-up as the engine takes it."""
        return ",".join(
            "+".join(self._name(member) for member in _listed(entrant))
            for entrant in _listed(lineup)
        )

    def _name(self, strategy: Strategy) -> str:
        if isinstance(strategy, str):
            return strategy
        if isinstance(strategy, os.PathLike):
            return "'" + os.fspath(strategy).replace("'", "''") + "'"
        if id(strategy) not in self._names:
            name = stem = _own_name(strategy)
            copy = 1
            while self._is_taken(name):
                copy += 1
                name = f"{stem}_{copy}"
            self._admit(name, strategy)
        return self._names[id(strategy)]

    def _is_taken(self, name: str) -> bool:
        taken = [*RESERVED_NAMES, *(guest.name for guest in self.bots)]
        return name.lower() in map(str.lower, taken)

    def _admit(self, name: str, strategy: PythonStrategy) -> None:
        if isinstance(strategy, Formula):
            self.bots.append(strategy._bot(name))
        elif isinstance(strategy, Batched):
            self.bots.append(CallableBot(name, strategy.policy, strategy.size))
        elif isinstance(strategy, type):
            raise TypeError(f"{strategy.__name__} is a class: pass an object of it")
        elif callable(call := getattr(strategy, "choose", strategy)):
            self.bots.append(CallableBot(name, call, None))
        else:
            raise TypeError(
                f"{strategy!r} is no strategy: give a name such as 'greedy', a function, "
                "an object with a method `choose`, a `Batched` or a `Formula`"
            )
        self._names[id(strategy)] = name


def _listed(one_or_many: Any) -> Sequence[Any]:
    if hasattr(one_or_many, "__array__") and hasattr(one_or_many, "tolist"):
        one_or_many = one_or_many.tolist()  # An array's `choose` makes it look like a strategy.
    is_many = isinstance(one_or_many, Sequence) and not isinstance(one_or_many, str)
    return one_or_many if is_many else [one_or_many]


def _own_name(strategy: object) -> str:
    if isinstance(strategy, Batched) and strategy.name is None:
        return _own_name(strategy.policy)
    name = getattr(strategy, "name", None)
    if not isinstance(name, str):
        name = getattr(strategy, "__name__", type(strategy).__name__)
    return NOT_IN_A_NAME.sub("_", str(name).strip("<>"))[:LONGEST_NAME] or "python"
