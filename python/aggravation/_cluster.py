"""Spreads the shards of a job over the workers of a Dask cluster."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from . import _native
from ._job import Job
from ._progress import Progress
from ._result import Result

if TYPE_CHECKING:
    from distributed import Client

# Enough that threads end together, and that a worker which dies takes little with it.
SHARDS_PER_THREAD = 8
# A cluster that scales on demand has no workers until it has tasks.
FEWEST_SHARDS = 32
MOST_SHARDS = 10_000
ONE_MACHINE_ONLY = ["precision", "resume", "game_records", "decision_records"]


def run_on(client: Client, job: Job, shards: int | None, progress: Progress) -> Result:
    from distributed import as_completed

    for name in ONE_MACHINE_ONLY:
        if job.flags[name]:
            raise ValueError(f"`{name}` does not work on a cluster: drop it, or drop `client`")
    dask: Any = client  # Its methods have no annotations.
    if shards is None:
        threads = sum(dask.nthreads().values())
        shards = min(max(SHARDS_PER_THREAD * threads, FEWEST_SHARDS), MOST_SHARDS)
    if not 1 <= shards <= MOST_SHARDS:
        raise ValueError(f"cannot make {shards} shards: ask for 1 to {MOST_SHARDS}")
    if (out := job.flags["out"]) is not None:
        _native.check_writable(out)

    # As a task of its own the job is sent once, and survives the death of any worker.
    sent = dask.submit(_arrived, job, pure=False)
    names = [f"{number}/{shards}" for number in range(1, shards + 1)]
    futures = dask.map(_play_shard, names, job=sent, pure=False)
    tallies = []
    try:
        with closing(progress):
            progress.begin(shards, 0, unit=" shards")
            for future in as_completed(futures, loop=dask.loop):  # type: ignore[no-untyped-call]
                tally, notes = future.result()
                tallies.append(tally)
                for note in notes:
                    progress.note(note)
                progress.advance(1)
    finally:
        dask.cancel([sent, *futures])
    rows, summary, csv, _ = _native.merge(tallies, out)
    return Result(rows, summary, csv)


def _arrived(job: Job) -> Job:
    return job


def _play_shard(shard: str, job: Job) -> tuple[str, list[str]]:
    # Dask counts a task as one thread.
    flags = {**job.flags, "shard": shard, "out": None, "threads": job.flags["threads"] or 1}
    progress = Progress(shown=False)
    result, _ = replace(job, flags=flags).run(progress)
    return result[0]["tallies"], progress.notes
