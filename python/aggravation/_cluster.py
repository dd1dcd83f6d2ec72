"""Spreads the shards of a job over the workers of a Dask cluster."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from . import _native
from ._job import Job
from ._progress import Progress
from ._result import Result
from ._strategies import FormulaBot

if TYPE_CHECKING:
    from distributed import Client

# Enough that threads end together, and that a worker which dies takes little with it.
SHARDS_PER_THREAD = 8
# A cluster that scales on demand has no workers until it has tasks.
FEWEST_SHARDS = 32
MAX_SHARDS = 10_000
SECONDS_BETWEEN_LOOKS = 1
CALLERS_OWN = ["out", "checkpoint", "resume"]
ONE_MACHINE_ONLY = ["precision", "game_records", "decision_records", "board_records"]


def run_on(client: Client, job: Job, shards: int | None, progress: Progress) -> Result:
    import distributed

    for name in ONE_MACHINE_ONLY:
        if job.keywords.get(name):
            raise ValueError(f"`{name}` does not work on a cluster: drop it, or drop `client`")
    # Dask has few annotations.
    dask: Any = distributed
    cluster: Any = client
    if shards is None:
        threads = sum(cluster.nthreads().values())
        shards = min(max(SHARDS_PER_THREAD * threads, FEWEST_SHARDS), MAX_SHARDS)
    if not 1 <= shards <= MAX_SHARDS:
        raise ValueError(f"cannot make {shards} shards: ask for 1 to {MAX_SHARDS}")
    futures = []
    abandoned = dask.Event(client=client)
    gathering = _native.Gathering(shards, dict(job.keywords), progress)
    try:
        missing = gathering.missing()
        count = missing[0][1]
        if "rules" in job.keywords:  # The workers may not have the file.
            rules = _native.Game(rules=job.keywords["rules"]).rules
            job = replace(job, keywords={**job.keywords, "rules": rules})
        job = replace(job, bots=[*job.bots, *(FormulaBot(*it) for it in gathering.formulas())])
        # As a task of its own the job is sent once, and survives the death of any worker.
        futures.append(sent := cluster.submit(_arrived, job, pure=False))
        futures += cluster.map(_play_shard, missing, job=sent, abandoned=abandoned, pure=False)
        with closing(progress):
            progress.begin(count, count - len(missing), unit=" shards")
            for future in dask.as_completed(futures[1:], loop=cluster.loop):
                tallies, notes = future.result()
                gathering.add(tallies)
                for note in notes:
                    progress.note(note)
                progress.advance(1)
    except BaseException:
        gathering.abandon()
        cluster.cancel(futures)
        abandoned.set()  # Dask cannot stop a task that has begun.
        raise
    return Result(*gathering.finish())


def _arrived(job: Job) -> Job:
    return job


class _WorkersListener(Progress):
    """Keeps the notes for the caller, and stops the shard once the caller has given up."""

    def __init__(self, is_abandoned: Callable[[], bool]) -> None:
        super().__init__(shown=False)
        self.notes: list[str] = []
        self._is_abandoned = is_abandoned
        self._last_look = time.monotonic()

    def note(self, text: str) -> None:
        self.notes.append(text)

    def advance(self, count: int) -> None:
        if time.monotonic() > self._last_look + SECONDS_BETWEEN_LOOKS:
            self._last_look = time.monotonic()
            if self._is_abandoned():
                raise CancelledError("the caller has stopped")


def _play_shard(shard: tuple[int, int], job: Job, abandoned: Any) -> tuple[str, list[str]]:
    # Dask counts a task as one thread.
    played = {name: value for name, value in job.keywords.items() if name not in CALLERS_OWN}
    keywords = {"threads": 1, **played, "shard": shard}
    listener = _WorkersListener(abandoned.is_set)
    rows, _, _ = replace(job, keywords=keywords).play(listener)
    return rows[0]["tallies"], listener.notes
