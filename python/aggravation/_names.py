"""The text that names Python strategies and evaluators to the engine."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._native import bot_names, evaluator_names
from ._result import Discovery, Weights
from ._strategies import (
    UNNAMED_FORMULA,
    Batched,
    Bot,
    Evaluator,
    Formula,
    FormulaBot,
    Judge,
    Lineup,
    Param,
    PythonStrategy,
    Strategy,
    TunedSpec,
)

LONGEST_NAME = 100
NOT_IN_A_NAME = re.compile(r"[^\w.-]")


@dataclass(frozen=True)
class CallableBot:
    """A Python strategy as the engine takes it."""

    name: str
    call: Callable[..., Any]
    batch_size: int | None
    params: Sequence[tuple[str, float, float, float]]


@dataclass(frozen=True)
class Model:
    """An evaluator as the engine takes it."""

    name: str
    function: Callable[..., Any]
    size: int


PythonBot: TypeAlias = CallableBot | FormulaBot | Model


class Names:
    """Gives each Python strategy and evaluator of a command a name that no other has."""

    def __init__(self, named: Mapping[str, PythonStrategy | Evaluator] | None = None) -> None:
        self.bots: list[PythonBot] = []
        # By identity, since a model need not be hashable.
        self._names: dict[int, str] = {}
        for name, strategy in (named or {}).items():
            if not 0 < len(name) <= LONGEST_NAME or NOT_IN_A_NAME.search(name):
                raise ValueError(
                    f"{name!r} cannot name a strategy: "
                    f"use 1 to {LONGEST_NAME} letters, digits, `_`, `.` and `-`"
                )
            if self._is_taken(name, strategy):
                raise ValueError(
                    f"there is already a strategy or evaluator {name!r}: choose another"
                )
            self._admit(name, strategy)

    def text(self, lineup: Lineup) -> str:
        """The line-up as the engine takes it."""
        return ",".join(
            "+".join(self._name(member) for member in _listed(entrant))
            for entrant in _listed(lineup)
        )

    def judge(self, evaluator: Judge) -> str:
        """The evaluator as the engine takes it."""
        if isinstance(evaluator, str | os.PathLike):
            return os.fspath(evaluator)
        if not isinstance(evaluator, Evaluator):
            raise TypeError(
                f"{evaluator!r} is no evaluator: give a name such as 'auto', "
                "a file of weights or a formula, or an `Evaluator` of a function"
            )
        return self._admitted(evaluator)

    def _name(self, strategy: Strategy) -> str:
        if isinstance(strategy, TunedSpec):
            return self._name(strategy.bot)
        if isinstance(strategy, str):
            return strategy
        if isinstance(strategy, Weights):
            return strategy.spec
        if isinstance(strategy, os.PathLike):
            return _quoted(strategy)
        if isinstance(strategy, Bot):
            return self._name(strategy.strategy) + "".join(
                f":{key}={_quoted(self.judge(value) if key == 'eval' else value)}"
                for key, value in strategy.params.items()
            )
        if isinstance(strategy, Evaluator):
            raise TypeError("an `Evaluator` plays under a strategy, as in `bot('learned', eval=…)`")
        return self._admitted(strategy)

    def _admitted(self, guest: PythonStrategy | Evaluator) -> str:
        if id(guest) not in self._names:
            name = stem = _own_name(guest)
            copy = 1
            while self._is_taken(name, guest):
                copy += 1
                name = f"{stem}_{copy}"
            self._admit(name, guest)
        return self._names[id(guest)]

    def _is_taken(self, name: str, guest: object) -> bool:
        built_in = evaluator_names() if isinstance(guest, Evaluator) else bot_names()
        if isinstance(guest, Formula):
            built_in.remove(UNNAMED_FORMULA)
        return name.lower() in map(str.lower, [*built_in, *(bot.name for bot in self.bots)])

    def _admit(self, name: str, strategy: PythonStrategy | Evaluator) -> None:
        if isinstance(strategy, Evaluator):
            self.bots.append(Model(name, strategy.function, strategy.size))
        elif isinstance(strategy, Bot):
            raise TypeError(f"write the settings of {name!r} in the file, and name its parts here")
        elif isinstance(strategy, Formula):
            self.bots.append(strategy._bot(name))
        elif isinstance(strategy, Discovery):
            self.bots.append(FormulaBot(name, strategy.source))
        elif isinstance(strategy, Batched):
            policy = strategy.policy
            self.bots.append(CallableBot(name, policy, strategy.size, _params(policy)))
        elif isinstance(strategy, type):
            raise TypeError(f"{strategy.__name__} is a class: pass an object of it")
        elif callable(call := getattr(strategy, "choose", strategy)):
            self.bots.append(CallableBot(name, call, None, _params(call)))
        else:
            raise TypeError(
                f"{strategy!r} is no strategy: give a name such as 'greedy', a function, "
                "an object with a method `choose`, a `Batched` or a `Formula`"
            )
        self._names[id(strategy)] = name


def _listed(one_or_many: Any) -> Sequence[Any]:
    if hasattr(one_or_many, "__array__") and hasattr(one_or_many, "tolist"):
        one_or_many = one_or_many.tolist()  # An array's `choose` makes it look like a strategy.
    is_many = isinstance(one_or_many, Sequence) and not isinstance(one_or_many, str | Discovery)
    return one_or_many if is_many else [one_or_many]


def _own_name(strategy: object) -> str:
    if isinstance(strategy, Discovery):
        return "discovered"
    if isinstance(strategy, Batched) and strategy.name is None:
        return _own_name(strategy.policy)
    if isinstance(strategy, Evaluator) and strategy.name is None:
        return _own_name(strategy.function)
    name = getattr(strategy, "name", None)
    if not isinstance(name, str):
        name = getattr(strategy, "__name__", type(strategy).__name__)
    return NOT_IN_A_NAME.sub("_", str(name).strip("<>"))[:LONGEST_NAME] or "python"


def _quoted(value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    return text if re.fullmatch(r"[\w.-]+", text) else "'" + text.replace("'", "''") + "'"


def _params(call: Callable[..., Any]) -> list[tuple[str, float, float, float]]:
    """Each argument whose default is a `param`, with that and its range."""
    try:
        arguments = inspect.signature(call).parameters
    except (TypeError, ValueError):  # Some callables in C have no signature.
        return []
    found = {key: it.default for key, it in arguments.items() if isinstance(it.default, Param)}
    for key in found:
        if key != key.lower() or key == "label":
            raise ValueError(f"`{key}` cannot name a parameter: use lower case, and not `label`")
    return [(key, float(it), it.low, it.high) for key, it in found.items()]
