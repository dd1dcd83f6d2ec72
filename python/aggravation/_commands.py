"""The commands of `sim` as functions. A keyword is the flag of its name; `None` is the default."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _native
from ._cluster import run_on
from ._job import Count, File, Files, Job, Machine, Table
from ._progress import Progress
from ._result import Result, Verdict
from ._strategies import Evaluator, Judge, Lineup, PythonStrategy

if TYPE_CHECKING:
    from distributed import Client


def simulate(
    strategies: Lineup,
    *,
    games: Count | None = None,
    precision: float | str | None = None,
    by: Literal["entrant", "seat"] | None = None,
    luck: bool | Judge = False,
    measures: bool = False,
    seed: int | None = None,
    dice: Literal["auto", "shared", "fresh"] | None = None,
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
    board_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
    client: Client | None = None,
    shards: int | None = None,
) -> Result:
    """Plays games, as `sim` does. Gives a row for each entrant, with its win rate and interval.

    With a Dask `client`, the games are cut into `shards` and played by its workers.
    """
    job = Job.of(
        "simulate",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out, resume, checkpoint, game_records, decision_records, board_records),
        Machine(threads, kernel),
        strategies=strategies,
        games=games,
        precision=precision,
        by=by,
        luck=luck,
        measures=measures,
    )
    return _play(job, client, shards, progress)


def league(
    strategies: Lineup,
    *,
    field: Lineup | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    luck: bool | Judge = False,
    timing: bool = False,
    seed: int | None = None,
    dice: Literal["auto", "shared", "fresh"] | None = None,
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
    board_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """Rates strategies, all against all or each against a `field`. Gives a row for each pair."""
    job = Job.of(
        "league",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out, resume, checkpoint, game_records, decision_records, board_records),
        Machine(threads, kernel),
        strategies=strategies,
        field=field,
        games=games,
        precision=precision,
        luck=luck,
        timing=timing,
        tables=tables,
    )
    return Result(*job.play(Progress(progress)))


def sprt(
    strategies: Lineup,
    *,
    elo: tuple[float, float] | None = None,
    points: tuple[float, float] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    games: Count | None = None,
    by: Literal["entrant", "seat"] | None = None,
    luck: bool | Judge = False,
    seed: int | None = None,
    dice: Literal["auto", "shared", "fresh"] | None = None,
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
    board_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Verdict:
    """Plays until it is settled whether the first strategy is better, or for at most `games`."""
    job = Job.of(
        "sprt",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out, resume, checkpoint, game_records, decision_records, board_records),
        Machine(threads, kernel),
        strategies=strategies,
        elo=elo,
        points=points,
        alpha=alpha,
        beta=beta,
        games=games,
        by=by,
        luck=luck,
    )
    found, better = job.play(Progress(progress))
    verdict = Verdict(*found)
    verdict.better = better
    return verdict


def run(
    experiment: File,
    *,
    bots: Mapping[str, PythonStrategy | Evaluator] | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    timing: bool = False,
    measures: bool = False,
    out: File | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
    game_records: File | None = None,
    decision_records: File | None = None,
    board_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
    client: Client | None = None,
    shards: int | None = None,
) -> Result:
    """Plays an experiment file, which may name the Python strategies and evaluators in `bots`.

    With a Dask `client`, the games are cut into `shards` and played by its workers.
    """
    text = _native.read_experiment(experiment)
    if client is not None:
        # A worker has a folder of its own, and finds rules files by this path.
        experiment = Path(experiment).absolute()
    job = Job.of(
        "run",
        Files(out, resume, checkpoint, game_records, decision_records, board_records),
        Machine(threads, kernel),
        bots=bots,
        experiment=experiment,
        text=text,
        games=games,
        precision=precision,
        seed=seed,
        timing=timing,
        measures=measures,
    )
    return _play(job, client, shards, progress)


def _play(job: Job, client: Client | None, shards: int | None, progress: bool) -> Result:
    if client is not None:
        return run_on(client, job, shards, Progress(progress))
    if shards is not None:
        raise ValueError("`shards` is for a cluster: give a `client` too")
    return Result(*job.play(Progress(progress)))
