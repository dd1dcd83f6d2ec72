"""The commands of `sim` as functions. A keyword is the flag of its name; `None` is the default."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _native
from ._cluster import run_on
from ._job import Job, given
from ._progress import Progress
from ._result import Result, Tuning, Verdict
from ._strategies import Formula, Lineup, Names, PythonStrategy

if TYPE_CHECKING:
    from distributed import Client

File: TypeAlias = str | os.PathLike[str]
# Also 1e6 or "1M".
Count: TypeAlias = int | float | str


def simulate(
    strategies: Lineup,
    *,
    games: Count | None = None,
    precision: float | str | None = None,
    by: Literal["entrant", "seat"] | None = None,
    luck: bool | str = False,
    seed: int | None = None,
    dice: Literal["shared", "fresh"] | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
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
    keywords, names = given(locals(), "strategies", "client", "shards"), Names()
    keywords["strategies"] = names.text(strategies)
    if keywords.get("luck") is True:
        keywords["luck"] = "auto"
    return _play(Job("simulate", keywords, names.bots), client, shards, progress)


def league(
    strategies: Lineup,
    *,
    field: Lineup | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    dice: Literal["shared", "fresh"] | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
    tables: File | None = None,
    game_records: File | None = None,
    decision_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """Rates strategies, all against all or each against a `field`. Gives a row for each pair."""
    keywords, names = given(locals(), "strategies", "field"), Names()
    keywords["strategies"] = names.text(strategies)
    if field is not None:
        keywords["field"] = names.text(field)
    return Result(*Job("league", keywords, names.bots).play(Progress(progress)))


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
    dice: Literal["shared", "fresh"] | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
    game_records: File | None = None,
    decision_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Verdict:
    """Plays until it is settled whether the first strategy is better, or for at most `games`."""
    keywords, names = given(locals(), "strategies"), Names()
    keywords["strategies"] = names.text(strategies)
    found, better = Job("sprt", keywords, names.bots).play(Progress(progress))
    verdict = Verdict(*found)
    verdict.better = better
    return verdict


def tune(
    strategy: File | Formula,
    *,
    against: Lineup | None = None,
    games: Count | None = None,
    generations: int | None = None,
    fix: Sequence[str] | Mapping[str, float] | None = None,
    bound: Mapping[str, tuple[float, float]] | None = None,
    from_zero: bool = False,
    step: float | None = None,
    save: File | None = None,
    seed: int | None = None,
    dice: Literal["shared", "fresh"] | None = None,
    rules: File | None = None,
    players: int | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | None = None,
    start: _native.Position | str | None = None,
    out: File | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Tuning:
    """Searches a strategy's parameters for the most wins. Gives a row a generation."""
    keywords, names = given(locals(), "strategy", "against"), Names()
    if not isinstance(strategy, str | os.PathLike | Formula):
        raise TypeError(f"{strategy!r} declares no parameters: give a spec such as 'heuristic'")
    keywords["strategy"] = names.text(strategy)
    if against is not None:
        keywords["against"] = names.text(against)
    if isinstance(fixed := keywords.get("fix") or [], dict):
        fixed = [f"{key}={value}" for key, value in fixed.items()]
    keywords["fix"] = [
        each for it in ([fixed] if isinstance(fixed, str) else fixed) for each in it.split(",")
    ]
    return Tuning(*Job("tune", keywords, names.bots).play(Progress(progress)))


def run(
    experiment: File,
    *,
    bots: Mapping[str, PythonStrategy] | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    out: File | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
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
    keywords = given(locals(), "bots", "client", "shards")
    keywords["text"] = _native.read_experiment(experiment)
    if client is not None:
        # A worker has a folder of its own, and finds rules files by this path.
        keywords["experiment"] = Path(experiment).absolute()
    return _play(Job("run", keywords, Names(bots).bots), client, shards, progress)


def _play(job: Job, client: Client | None, shards: int | None, progress: bool) -> Result:
    if client is not None:
        return run_on(client, job, shards, Progress(progress))
    if shards is not None:
        raise ValueError("`shards` is for a cluster: give a `client` too")
    return Result(*job.play(Progress(progress)))
