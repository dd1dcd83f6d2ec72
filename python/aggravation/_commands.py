"""The commands of `sim` as functions. A keyword is the flag of its name; `None` is the default."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _native
from ._cluster import run_on
from ._job import Count, File, Job, given
from ._names import CallableBot, Names
from ._progress import Progress
from ._result import Result, Tuning, Verdict, Weights
from ._strategies import Evaluator, Judge, Lineup, PythonStrategy, Strategy, TunedSpec, bot

if TYPE_CHECKING:
    from distributed import Client


def simulate(
    strategies: Lineup,
    *,
    games: Count | None = None,
    precision: float | str | None = None,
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
    client: Client | None = None,
    shards: int | None = None,
) -> Result:
    """Plays games, as `sim` does. Gives a row for each entrant, with its win rate and interval.

    With a Dask `client`, the games are cut into `shards` and played by its workers.
    """
    return _play(Job.of("simulate", locals(), "client", "shards"), client, shards, progress)


def league(
    strategies: Lineup,
    *,
    field: Lineup | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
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
    tables: File | None = None,
    game_records: File | None = None,
    decision_records: File | None = None,
    board_records: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Result:
    """Rates strategies, all against all or each against a `field`. Gives a row for each pair."""
    return Result(*Job.of("league", locals()).play(Progress(progress)))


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
    found, better = Job.of("sprt", locals()).play(Progress(progress))
    verdict = Verdict(*found)
    verdict.better = better
    return verdict


def tune(
    strategy: Strategy,
    *,
    against: Lineup | None = None,
    objective: Literal["wins", "loss"] | None = None,
    games: Count | None = None,
    generations: int | None = None,
    eval: Judge | None = None,
    decisions: Count | None = None,
    luck: bool | Judge = False,
    only: Sequence[str] | None = None,
    fix: Sequence[str] | Mapping[str, float] | None = None,
    bound: Mapping[str, tuple[float, float]] | None = None,
    from_zero: bool = False,
    step: float | None = None,
    save: File | None = None,
    terms: File | None = None,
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
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Tuning:
    """Searches a strategy's parameters for wins, or by loss. Gives a row a generation."""
    job = Job.of("tune", locals())
    keys = {}
    for own in job.bots:
        is_tuned = own.name == job.keywords["strategy"].split(":")[0]
        if is_tuned and isinstance(own, CallableBot) and not own.params:
            raise TypeError(
                f"`{own.name}` declares no parameters: "
                "give it an argument with a default such as `param(2, 0, 10)`"
            )
    if isinstance(fixed := job.keywords.get("fix") or [], dict):
        fixed = [f"{key}={value}" for key, value in fixed.items()]
    for name, words in ("fix", fixed), ("only", only or []):
        listed = [words] if isinstance(words, str) else words
        keys[name] = [each for it in listed for each in it.split(",")]
    job = replace(job, keywords={**job.keywords, **keys})
    found, spec, params = job.play(Progress(progress))
    tuning = Tuning(*found)
    tuning.params = params
    tuning.spec = spec
    if isinstance(strategy, TunedSpec) or not isinstance(strategy, str | os.PathLike):
        tuning.spec = TunedSpec(spec)
        tuning.spec.bot = bot(strategy, **params)
    return tuning


def train(
    out: File,
    *,
    games: Count | None = None,
    hidden: int | None = None,
    lambda_: float | None = None,
    rate: float | None = None,
    exploration: float | None = None,
    from_: File | None = None,
    adapt: bool = False,
    seed: int | None = None,
    rules: File | None = None,
    players: int | Sequence[int] | None = None,
    team_size: int | None = None,
    arms: Sequence[int] | Sequence[Sequence[int]] | None = None,
    resume: bool = False,
    checkpoint: File | None = None,
    threads: int | None = None,
    kernel: str | None = None,
    progress: bool = True,
) -> Weights:
    """Learns weights for the built-in network by self-play, at one table or at several."""
    keywords = given(locals())
    if isinstance(keywords.get("players"), int):
        keywords["players"] = [keywords["players"]]
    if any(isinstance(arm, int) for arm in keywords.get("arms", [])):
        keywords["arms"] = [keywords["arms"]]
    return Weights(Path(out), *Job("train", keywords, []).play(Progress(progress)))


def run(
    experiment: File,
    *,
    bots: Mapping[str, PythonStrategy | Evaluator] | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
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
