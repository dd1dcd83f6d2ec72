"""The commands of `sim` as functions. A keyword is the flag of its name; `None` is the default."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._cluster import run_on
from ._job import Job
from ._progress import Progress
from ._result import Result, Tuning, Verdict
from ._strategies import Lineup, PythonStrategy, Roster

if TYPE_CHECKING:
    from distributed import Client

File: TypeAlias = str | os.PathLike[str]
# Also 1e6 or "1M".
Count: TypeAlias = int | float | str

BETTER_BY_EXIT_CODE = {0: True, 1: False}


def simulate(
    strategies: Lineup,
    *,
    games: Count | None = None,
    precision: float | str | None = None,
    by: Literal["entrant", "seat"] | None = None,
    luck: bool | str = False,
    seed: int | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    game_records: File | None = None,
    decision_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
    client: Client | None = None,
    shards: int | None = None,
) -> Result:
    """Plays games, as `sim` does. Gives a row for each entrant, with its win rate and interval.

    With a Dask `client`, the games are cut into `shards` and played by its workers.
    """
    flags = _flags(locals(), "client", "shards")
    roster = Roster()
    flags["strategies"] = roster.text(strategies)
    if client is not None and rules is not None:
        flags["rules"] = _native.Game(rules=rules).rules  # The workers may not have the file.
    return _play(Job([], flags, roster.guests), client, shards, progress)


def league(
    strategies: Lineup,
    *,
    field: Lineup | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    tables: File | None = None,
    game_records: File | None = None,
    decision_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """Rates strategies, all against all or each against a `field`. Gives a row for each pair."""
    flags = _flags(locals())
    roster = Roster()
    flags["strategies"] = roster.text(strategies)
    flags["field"] = None if field is None else roster.text(field)
    return Job(["league"], flags, roster.guests).run(Progress(progress))[0]


def sprt(
    strategies: Lineup,
    *,
    elo: tuple[float, float] | None = None,
    points: tuple[float, float] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    games: Count | None = None,
    by: Literal["entrant", "seat"] | None = None,
    seed: int | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    game_records: File | None = None,
    decision_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Verdict:
    """Plays until it is settled whether the first strategy is better, or for at most `games`."""
    flags = _flags(locals())
    roster = Roster()
    flags["strategies"] = roster.text(strategies)
    result, code = Job(["sprt"], flags, roster.guests).run(Progress(progress))
    verdict = Verdict(result, result.summary, result.csv)
    verdict.better = BETTER_BY_EXIT_CODE.get(code)
    return verdict


def tune(
    strategy: str,
    *,
    against: Lineup | None = None,
    games: Count | None = None,
    generations: int | None = None,
    fix: Sequence[str] | Mapping[str, float] | None = None,
    bound: Mapping[str, tuple[float, float]] | None = None,
    from_zero: bool = False,
    step: float | None = None,
    seed: int | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Tuning:
    """Searches a built-in strategy's parameters for the most wins. Gives a row a generation."""
    flags = _flags(locals())
    if not isinstance(strategy, str):
        raise TypeError(f"{strategy!r} declares no parameters: give a spec such as 'heuristic'")
    roster = Roster()
    flags["against"] = None if against is None else roster.text(against)
    flags["fix"] = fix or None
    flags["bound"] = {key: f"{low}..{high}" for key, (low, high) in (bound or {}).items()}
    result, _ = Job(["tune"], flags, roster.guests).run(Progress(progress))
    return Tuning(result, result.summary, result.csv)


def run(
    experiment: File,
    *,
    bots: Mapping[str, PythonStrategy] | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    out: File | None = None,
    resume: bool = False,
    game_records: File | None = None,
    decision_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
    client: Client | None = None,
    shards: int | None = None,
) -> Result:
    """Plays an experiment file, which may name the Python strategies in `bots`.

    With a Dask `client`, the games are cut into `shards` and played by its workers.
    """
    flags = _flags(locals(), "experiment", "bots", "client", "shards")
    # A worker has a folder of its own, and finds rules files by this path.
    path = os.fspath(experiment if client is None else Path(experiment).absolute())
    job = Job(["run"], flags, Roster(bots).guests, (path, _native.read_experiment(experiment)))
    return _play(job, client, shards, progress)


def _flags(arguments: Mapping[str, Any], *others: str) -> dict[str, Any]:
    """The arguments that are flags. A `Position` brings the defaults for rules and teams."""
    flags = {name: value for name, value in arguments.items() if name not in ("progress", *others)}
    if isinstance(start := flags.get("start"), _native.Position):
        flags["rules"] = flags["rules"] or start.game.rules
        if flags["team_size"] is None and start.game.team_size > 1:
            flags["team_size"] = start.game.team_size
    return flags


def _play(job: Job, client: Client | None, shards: int | None, progress: bool) -> Result:
    if client is not None:
        return run_on(client, job, shards, Progress(progress))
    if shards is not None:
        raise ValueError("`shards` is for a cluster: give a `client` too")
    return job.run(Progress(progress))[0]
