"""Spreads the shards of a job over the workers of a Dask cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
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
    for name in ONE_MACHINE_ONLY:
        if job.keywords.get(name):
            raise ValueError(f"`{name}` does not work on a cluster: drop it, or drop `client`")
    workers = _Workers(client, job, progress)
    if shards is None:
        shards = min(max(SHARDS_PER_THREAD * workers.threads(), FEWEST_SHARDS), MAX_SHARDS)
    if not 1 <= shards <= MAX_SHARDS:
        raise ValueError(f"cannot make {shards} shards: ask for 1 to {MAX_SHARDS}")
    try:
        with closing(progress):
            return Result(*_native.play_on_cluster(dict(job.keywords), shards, workers, progress))
    except BaseException:
        workers.stop()
        raise


class _Workers:
    """Plays the shards that the engine asks for, and hands them over as they finish."""

    def __init__(self, client: Client, job: Job, progress: Progress) -> None:
        import distributed

        # Dask has few annotations.
        self._dask: Any = distributed
        self._client: Any = client
        self._job = job
        self._progress = progress
        self._futures: list[Any] = []
        self._finished: Iterator[Any] = iter([])
        self._abandoned = self._dask.Event(client=client)

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def start(
        self, shards: list[tuple[int, int]], defaults: str, formulas: list[tuple[str, str]]
    ) -> None:
        keywords = {**self._job.keywords, "defaults": defaults}
        if "rules" in keywords:  # The workers may not have the file.
            keywords["rules"] = _native.Game(rules=keywords["rules"]).rules
        bots = [*self._job.bots, *(FormulaBot(*formula) for formula in formulas)]
        job = replace(self._job, keywords=keywords, bots=bots)

        # As a task of its own the job is sent once, and survives the death of any worker.
        sent = self._client.submit(_arrived, job, pure=False)
        played = self._client.map(
            _play_shard, shards, job=sent, abandoned=self._abandoned, pure=False
        )
        self._futures = [sent, *played]
        self._finished = iter(self._dask.as_completed(played, loop=self._client.loop))
        _, count = shards[0]
        self._progress.begin(count, count - len(shards), unit=" shards")

    def next_tallies(self) -> str:
        tallies, notes = next(self._finished).result()
        for note in notes:
            self._progress.note(note)
        self._progress.advance(1)
        return str(tallies)

    def stop(self) -> None:
        self._client.cancel(self._futures)
        self._abandoned.set()  # Dask cannot stop a task that has begun.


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
