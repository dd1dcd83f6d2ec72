"""Threads, programs and a strategy's own state last as long as they should."""

import gc
import subprocess
import sys
import threading
import weakref

import psutil
import pytest

from aggravation import Batched, BatchEnv, Evaluator, bot, league, simulate
from aggravation.gymnasium import SingleEnv, vector_env


class Owner:
    def __init__(self, opponent):
        self.env = BatchEnv(4, opponent(self))
        self.env.step(self.env.reset(seed=1).masks.argmax(axis=1))

    def choose(self, decision):
        return decision.moves[0]

    def policy(self, observations, masks, seeds):
        return masks.argmax(axis=1)

    def chances(self, observations):
        return [[0.5, 0.5]] * len(observations)


@pytest.mark.parametrize(
    "opponent",
    [
        lambda owner: owner.choose,
        lambda owner: Batched(owner.policy),
        lambda owner: bot("learned", eval=Evaluator(owner.chances)),
    ],
)
def test_an_environment_is_collected_although_its_opponent_holds_it(opponent):
    owner = Owner(opponent)
    gc.collect()
    owner.env.reset(seed=2)
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    "make", [lambda it: BatchEnv(2, it), lambda it: vector_env(2, it), SingleEnv]
)
def test_closing_ends_an_opponents_program(make, repository):
    before = set(psutil.Process().children())
    env = make(bot("exec", cmd=f"{sys.executable} {repository}/examples/bots/hunter.py"))
    env.reset(seed=1)
    assert set(psutil.Process().children()) > before
    env.close()
    env.close()
    assert set(psutil.Process().children()) == before
    with pytest.raises(ValueError, match="closed"):
        getattr(env, "_batch", env).reset()


def test_an_open_environment_lets_python_exit():
    code = """
import atexit, aggravation
atexit.register(lambda: print(len(env.positions())))
env = aggravation.BatchEnv(2, lambda decision: decision.moves[0])
env.reset()
"""
    assert subprocess.check_output([sys.executable, "-c", code], timeout=120).strip() == b"2"


def test_a_thread_local_lasts_between_calls():
    local = threading.local()
    made = []

    def remembering(decision):
        if not hasattr(local, "model"):
            local.model = object()
            made.append(local.model)
        return decision.moves[0]

    simulate([remembering, "greedy"], games=200)
    assert len(made) == 1
    with BatchEnv(4, remembering) as env:
        step = env.reset(seed=1)
        for _ in range(50):
            step = env.step(step.masks.argmax(axis=1))
    assert len(made) == 2
    # One more thread times the bots of a league.
    league([remembering, "greedy", "random", "shortcut"], games=20)
    assert len(made) == 4


def test_the_seed_that_gymnasium_drew_repeats_the_games():
    def games(**seed):
        observations, infos = env.reset(**seed)
        for _ in range(20):
            observations, *_, infos = env.step(infos["action_mask"].argmax(axis=1))
        return observations.tolist()

    env = vector_env(3)
    first = games()
    assert games(seed=env.np_random_seed) == first != games(seed=2**127)
