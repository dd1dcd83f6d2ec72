"""The commands that make a strategy stronger. A keyword is the flag of its name."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from . import _native
from ._job import Count, File, Files, Job, Machine, Table
from ._names import CallableBot
from ._progress import Progress
from ._result import Discovery, Tuning, Weights
from ._strategies import Judge, Lineup, Strategy, TunedSpec, bot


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
    if isinstance(fix, Mapping):
        fix = [f"{key}={value}" for key, value in fix.items()]
    job = Job.of(
        "tune",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out, resume, checkpoint),
        Machine(threads, kernel),
        strategy=strategy,
        against=against,
        objective=objective,
        games=games,
        generations=generations,
        eval=eval,
        decisions=decisions,
        luck=luck,
        bound=bound,
        from_zero=from_zero,
        step=step,
        save=save,
        terms=terms,
        only=_split(only),
        fix=_split(fix),
    )
    for own in job.bots:
        is_tuned = own.name == job.keywords["strategy"].split(":")[0]
        if is_tuned and isinstance(own, CallableBot) and not own.params:
            raise TypeError(
                f"`{own.name}` declares no parameters: "
                "give it an argument with a default such as `param(2, 0, 10)`"
            )
    found, spec, params = job.play(Progress(progress))
    tuning = Tuning(*found)
    tuning.params = params
    tuning.spec = spec
    if isinstance(strategy, TunedSpec) or not isinstance(strategy, str | os.PathLike):
        tuning.spec = TunedSpec(spec)
        tuning.spec.bot = bot(strategy, **params)
    return tuning


def discover(
    from_: Strategy | None = None,
    *,
    terms: int | None = None,
    card: bool = False,
    against: Lineup | None = None,
    eval: Judge | None = None,
    decisions: Count | None = None,
    games: Count | None = None,
    save: File | None = None,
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
) -> Discovery:
    """Writes a formula that a person can read, or adds to the formula `from_` what it lacks.

    The result has a row for each term and the text as `source`, and serves as a strategy.
    """
    job = Job.of(
        "discover",
        Table(seed, dice, rules, players, team_size, arms, start),
        Files(out, resume, checkpoint),
        Machine(threads, kernel),
        strategy=from_,
        terms=terms,
        card=card,
        against=against,
        eval=eval,
        decisions=decisions,
        games=games,
        save=save,
    )
    found, source = job.play(Progress(progress))
    discovery = Discovery(*found)
    discovery.source = source
    return discovery


def _split(keys: Sequence[str] | None) -> list[str]:
    """One text may list several, as a flag does."""
    texts = [keys] if isinstance(keys, str) else keys or []
    return [key for text in texts for key in text.split(",")]


def train(
    out: File,
    *,
    games: Count | None = None,
    hidden: int | None = None,
    lambda_: float | None = None,
    rate: float | None = None,
    exploration: float | None = None,
    from_: File | None = None,
    teacher: File | None = None,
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
    job = Job.of(
        "train",
        Files(out, resume, checkpoint),
        Machine(threads, kernel),
        games=games,
        hidden=hidden,
        lambda_=lambda_,
        rate=rate,
        exploration=exploration,
        from_=from_,
        teacher=teacher,
        adapt=adapt,
        seed=seed,
        rules=rules,
        players=players,
        team_size=team_size,
        arms=arms,
    )
    # One table may be given without a list round it.
    if isinstance(job.keywords.get("players"), int):
        job = job.with_keywords(players=[job.keywords["players"]])
    if any(isinstance(arm, int) for arm in job.keywords.get("arms", [])):
        job = job.with_keywords(arms=[job.keywords["arms"]])
    return Weights(Path(out), *job.play(Progress(progress)))
