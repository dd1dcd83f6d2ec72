"""Calls share the cures of the commands, and name keywords where those name flags."""

import fcntl
import os
import random
import signal
import subprocess
import sys
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest

from aggravation import Batched, BatchEnv, league, replay, run, simulate, sprt, tune

CALLS = {
    "simulate": lambda **more: simulate("greedy,random", games=4, **more),
    "league": lambda **more: league("greedy,random", games=4, **more),
    "sprt": lambda **more: sprt("greedy,random", games=4, **more),
    "tune": lambda **more: tune("shortcut", games=100, generations=1, **more),
    "run": lambda **more: run("grid.toml", **more),
}


@pytest.fixture(params=CALLS)
def call(request):
    Path("grid.toml").write_text('strategies = "greedy,random"\ngames = 4\nrules = "mine.txt"')
    Path("mine.txt").write_text("marbles = 2")
    rules = {} if request.param == "run" else {"rules": "mine.txt"}
    return lambda **more: CALLS[request.param](**rules, **more)


def test_files_are_guarded(call):
    with pytest.raises(ValueError, match="this job reads it"):
        call(out="mine.txt")
    with pytest.raises(ValueError, match=r"ends in \.csv"):
        call().to_csv("a.xlsx")
    with Path(f".sim-{zlib.crc32(b'a.csv'):08x}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(BlockingIOError, match="another job"):
            call(out="a.csv")
    assert call(out="a.csv").csv == Path("a.csv").read_bytes()


def test_errors_name_keywords(call):
    call(out="a.csv", checkpoint="kept")
    for name, settings in {
        "resume": {"checkpoint": "kept", "resume": True, "seed": 2},
        "threads": {"threads": -1},
        "kernel": {"kernel": "avx3"},
        "seed": {"seed": 1.5},
    }.items():
        with pytest.raises(ValueError, match=f"^{name}: ") as caught:
            call(**settings)
        assert "--" not in str(caught.value)


def test_notes_name_keywords(caplog):
    simulate("greedy,greedy", games=4, dice="shared", game_records="games.csv")
    assert 'add `dice="fresh"`' in caplog.text
    assert simulate("greedy,greedy", games=4)[0]["dice"] == "fresh"


def test_numpy_numbers_count_as_pythons_own():
    def policy(observations, masks, seeds):
        return masks.argmax(axis=1)

    def play(size, **settings):
        return simulate([Batched(policy, size=size), "random"], **settings).csv

    own = play(8, luck=True, precision=0.05, games=100, resume=False, seed=3)
    numpys = {"luck": np.True_, "precision": np.float32(0.05), "games": np.float32(100)}
    assert play(np.int64(8), **numpys, resume=np.False_, seed=np.uint8(3)) == own
    assert sprt("greedy,random", elo=np.array([0, 50]), alpha=np.float32(0.1)) == sprt(
        "greedy,random", elo=(0, 50), alpha=0.1
    )
    assert len(BatchEnv(np.int64(2)).reset(seed=np.int64(1)).rewards) == 2


def test_the_child_of_a_fork_can_solve_another_game(tmp_path):
    program = """
import os, aggravation
def play(rules):
    aggravation.simulate("perfect,greedy", rules=rules, games=2, progress=False)
play("czech:marbles=1")
if (child := os.fork()) == 0:
    play("hasbro:marbles=1")
    os._exit(7)
raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    environment = {**os.environ, "AGGRAVATION_CACHE": str(tmp_path)}
    assert (
        subprocess.run([sys.executable, "-c", program], env=environment, timeout=120).returncode
        == 7
    )


def test_cancelling_one_call_leaves_another_that_solves(tmp_path, monkeypatch):
    monkeypatch.setenv("AGGRAVATION_CACHE", str(tmp_path))
    rules, results = "czech:arms=4:arm_holes=10:marbles=2", []
    other = threading.Thread(
        target=lambda: results.append(simulate("perfect,greedy", rules=rules, games=2, threads=1))
    )
    other.start()
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        simulate("perfect,greedy", rules="czech:marbles=2", threads=1)
    other.join()
    assert results[0][0]["games"] == 2


def test_a_changed_function_is_not_resumed():
    simulate([lambda decision: decision.moves[0], "random"], games=10, out="a.csv")
    simulate([lambda decision: decision.moves[0], "random"], games=20, out="a.csv", resume=True)
    with pytest.raises(ValueError, match="no longer the same bot"):
        simulate([lambda decision: decision.moves[-1], "random"], out="a.csv", resume=True)


def test_a_function_with_dice_of_its_own_still_resumes():
    rng = np.random.default_rng(1)

    def careless(decision):
        return decision.moves[rng.integers(len(decision.moves)) * (rng.random() < 0.2)]

    simulate([careless, "random"], games=10, out="a.csv")
    assert simulate([careless, "random"], games=20, out="a.csv", resume=True)[0]["games"] == 20


def test_to_csv_sets_other_contents_aside(caplog):
    Path("a.csv").write_text("mine")
    result = simulate("greedy,random", games=2)
    for _ in range(2):
        result.to_csv("a.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "a.csv.old1"]
    assert Path("a.csv.old1").read_text() == "mine"
    assert "a.csv.old1" in caplog.text


def test_a_bot_with_dice_of_its_own_resumes_but_cannot_be_swapped_for_another():
    own_dice = random.Random(1)

    def mine(decision):
        return own_dice.choice(decision.moves)

    simulate([mine, "greedy"], games=20, out="a.csv")
    assert simulate([mine, "greedy"], games=40, out="a.csv", resume=True)[0]["games"] == 40

    def mine(decision):
        return decision.moves[-1]

    with pytest.raises(ValueError, match="no longer the same bot"):
        simulate([mine, "greedy"], games=60, out="a.csv", resume=True)
    with pytest.raises(ValueError, match="no longer the same bot"):
        replay(from_="a.csv", bots={"mine": mine})
