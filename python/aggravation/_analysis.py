"""The commands of `sim` that look closely at positions, games and bots."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._job import Count, File, Files, Job, Machine, Table
from ._native import Position
from ._progress import Progress
from ._result import Replay, Result
from ._strategies import Evaluator, Judge, Lineup, PythonStrategy, Strategy

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# A path is a file with one on each line.
Positions: TypeAlias = Position | str | os.PathLike[str] | Iterable[Position | str]

# What a results file or a saved game stands in for.
SETTINGS = ["strategies", "seed", "dice", "rules", "players", "team_size", "arms", "start"]


def about(job: Job, positions: Positions) -> Job:
    """The same job, about these positions."""
    if isinstance(positions, os.PathLike):
        return job.with_keywords(file=positions)
    if hasattr(positions, "columns"):
        raise TypeError("give one column of the table, such as `table['position']`")
    if isinstance(positions, str) and "@" not in positions and Path(positions).is_file():
        raise TypeError(f"a text is a position: for that file, give `Path({positions!r})`")
    listed = [positions] if isinstance(positions, Position | str) else positions
    return job.with_keywords(positions=listed)


def evaluate(
    positions: Positions,
    eval: Judge = "auto",
    *,
    from_mover: bool = False,
    rules: File | None = None,
    team_size: int | None = None,
    threads: int | None = None,
    kernel: str | None = None,
) -> NDArray[np.float64]:
    """Chances of winning: a row for each position, and a column for each side.

    Sides are numbered as by `Game.side_of`, or `from_mover` as an `Evaluator` returns them.
    """
    job = Job.of(
        "evaluate",
        Machine(threads, kernel),
        eval=eval,
        from_mover=from_mover,
        rules=rules,
        team_size=team_size,
    )
    chances: NDArray[np.float64] = about(job, positions).play(Progress(shown=True))
    return chances


def choose(
    strategy: Strategy,
    positions: Positions,
    *,
    scores: bool = False,
    explain: bool = False,
    seed: int | None = None,
    rules: File | None = None,
    team_size: int | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """A strategy's move for each position and roll, or with `scores` a row for each legal move.

    With `explain`, there is a row for what each term of a formula gives to each move.
    """
    job = Job.of(
        "choose",
        Machine(threads, kernel),
        strategy=strategy,
        scores=scores,
        explain=explain,
        seed=seed,
        rules=rules,
        team_size=team_size,
    )
    return Result(*about(job, positions).play(Progress(progress)))


def solve(
    positions: Positions | None = None,
    *,
    table: File | None = None,
    rules: File | None = None,
    arms: Sequence[int] | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """The roller's exact chance in a small game for two: in each position, or at the start."""
    if positions is not None and arms is not None:
        raise ValueError("the positions name their arms: drop `arms`")
    job = Job.of("solve", Machine(threads), table=table, rules=rules, arms=arms)
    if positions is not None:
        job = about(job, positions)
    return Result(*job.play(Progress(progress)))


def analyse(
    position: Position | str,
    roll: int | None = None,
    *,
    rollouts: Count | None = None,
    strategy: Strategy | None = None,
    eval: Judge | None = None,
    seed: int | None = None,
    rules: File | None = None,
    team_size: int | None = None,
    out: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """Ranks the moves of one roll, or of all six, by playing each out. Gives a row a move."""
    if not isinstance(position, Position | str):
        raise TypeError(f"give one `Position` or its text, not a {type(position).__name__}")
    job = Job.of(
        "analyse",
        Files(out),
        Machine(threads, kernel),
        roll=roll,
        rollouts=rollouts,
        strategy=strategy,
        eval=eval,
        seed=seed,
        rules=rules,
        team_size=team_size,
        start=position,
    )
    return Result(*job.play(Progress(progress)))


def loss(
    strategies: Lineup,
    *,
    against: Lineup | None = None,
    eval: Judge | None = None,
    by: Literal["strategy", "kind"] | None = None,
    games: Count | None = None,
    seed: int | None = None,
    dice: Literal["auto", "shared", "fresh"] | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: Position | str | None = None,
    out: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """The chance that each strategy gives away, in all or by kind of mistake."""
    job = Job.of(
        "loss",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out),
        Machine(threads, kernel),
        strategies=strategies,
        against=against,
        eval=eval,
        by=by,
        games=games,
    )
    return Result(*job.play(Progress(progress)))


def replay(
    strategies: Lineup | None = None,
    *,
    game: int | None = None,
    from_: File | None = None,
    cell: int | None = None,
    bots: Mapping[str, PythonStrategy | Evaluator] | None = None,
    file: File | None = None,
    worst: int | None = None,
    eval: Judge | None = None,
    seed: int | None = None,
    dice: Literal["auto", "shared", "fresh"] | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: Position | str | None = None,
    out: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Replay:
    """One game and its worst moves: of these strategies, `from_` a result, or in a `file`.

    A result or a file knows Python strategies and evaluators by name only: give them as `bots`.
    """
    if isinstance(strategies, str | os.PathLike) and str(strategies).lower().endswith(".game"):
        file = strategies
        strategies = None
    if isinstance(from_, Result):
        raise TypeError("`from_` is a results file: write the result with `to_csv` first")
    if isinstance(eval, Evaluator) and strategies is None:
        eval = replace(eval, name="the.judge")  # Or it could pass for a player of its name.
    job = Job.of(
        "replay",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out),
        Machine(threads, kernel),
        bots=bots,
        strategies=strategies,
        game=game,
        from_=from_,
        cell=cell,
        file=file,
        worst=worst,
        eval=eval,
    )
    for source, needless in ("file", [*SETTINGS, "from_", "game"]), ("from_", SETTINGS):
        if source in job.keywords and (both := [it for it in needless if it in job.keywords]):
            raise ValueError(f"`{source}` stands in for `{both[0]}`: give only one of them")
    if cell is not None and from_ is None:
        raise ValueError("`cell` is for the results of an experiment: give them as `from_`")
    if strategies is None and from_ is None and file is None:
        raise ValueError("give the `strategies` of a run, its results as `from_`, or a `file`")
    found, page = job.play(Progress(progress))
    result = Replay(*found)
    result.html = page
    return result
