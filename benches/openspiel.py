"""Times this engine beside OpenSpiel on `maedn`: one core, by CPU time.

python benches/openspiel.py
"""

import argparse
import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel

import aggravation

BATCH = 4096
ROUNDS = 10
SIMULATIONS = 100

# Does a little work, and returns how many games, steps or simulations that was.
Work = Callable[[], int]


def our_games(players: int) -> Work:
    seeds = itertools.count()

    def work() -> int:
        result = aggravation.simulate(
            ["random"] * players,
            games=120_000,
            rules="maedn",
            seed=next(seeds),
            threads=1,
            progress=False,
        )
        return int(result[0]["games"])

    return work


def their_rollouts(game: Any) -> Work:
    """Python cannot call the evaluator, but a search of one simulation calls it once."""
    games = 200
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    search = pyspiel.MCTSBot(
        game, evaluator, 1.0, 1, max_memory_mb=10, solve=False, seed=1, verbose=False
    )
    state = game.new_initial_state()
    state.apply_action(0)  # A search starts after a roll. This one moves nothing.

    def work() -> int:
        return games * int(search.mcts_search(state).explore_count)

    return work


def their_bots(game: Any) -> Work:
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(game.num_players())]
    seeds = itertools.count()

    def work() -> int:
        pyspiel.evaluate_bots(game.new_initial_state(), bots, next(seeds))
        return 1

    return work


def our_steps(players: int, opponents: str | None) -> Work:
    """A step is a choice between two or more moves: one agent's, or in self-play anyone's."""
    env = aggravation.BatchEnv(BATCH, opponents, aggravation.Game(players, rules="maedn"))
    masks = env.reset(seed=1).masks
    # The agent picks at random, and is on the clock. Its noise is drawn beforehand to be cheap.
    shape = (61, BATCH, aggravation.ACTIONS)
    noises = itertools.cycle(np.random.default_rng(1).integers(1, 256, shape, np.uint8))

    def work() -> int:
        nonlocal masks
        masks = env.step((next(noises) * masks).argmax(axis=1)).masks
        return BATCH

    return work


def observer(game: Any) -> Callable[[Any, int], None]:
    """Fills one buffer in place, which is quicker than the list from `observation_tensor`."""
    observation = pyspiel._Observation(game, game.make_observer({}))
    fill: Callable[[Any, int], None] = observation.set_from
    return fill


def their_steps(game: Any, is_self_play: bool) -> Work:
    """The same step as ours."""
    observe = observer(game)
    draw = random.Random(1).random

    def work() -> int:
        state = game.new_initial_state()
        steps = 0
        agent = int(draw() * game.num_players())
        while not state.is_terminal():
            state.apply_action(int(draw() * 6))
            legal = state.legal_actions()
            if len(legal) > 1:
                mover = state.current_player()
                if is_self_play or mover == agent:
                    observe(state, mover)
                    steps += 1
            state.apply_action(legal[int(draw() * len(legal))])
        return steps

    return work


def our_simulations(players: int) -> Work:
    """Whole games between copies of `uct`. They are always the same, so are counted once."""

    def play(records: Path | None = None) -> None:
        aggravation.simulate(
            [f"uct:simulations={SIMULATIONS}:exploration=1"] * players,
            games=1024,
            rules="maedn",
            threads=1,
            progress=False,
            decision_records=records,
        )

    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "decisions.csv")
        play(records)
        decisions = len(records.read_text().splitlines()) - 1

    def work() -> int:
        play()
        return decisions * SIMULATIONS

    return work


def their_simulations(game: Any) -> Work:
    """The same games. Its returns span 2 where ours span 1, so its `uct_c` is twice as large."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    search = pyspiel.MCTSBot(
        game, evaluator, 2.0, SIMULATIONS, max_memory_mb=100, solve=False, seed=1, verbose=False
    )
    draw = random.Random(1).random

    def work() -> int:
        decisions = 0
        for _ in range(2):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(int(draw() * 6))
                legal = state.legal_actions()
                decisions += len(legal) > 1
                state.apply_action(search.step(state) if len(legal) > 1 else legal[0])
        return decisions * SIMULATIONS

    return work


def rate(work: Work, seconds: float) -> float:
    began = time.process_time()
    count = 0
    while (spent := time.process_time() - began) < seconds or count == 0:
        count += work()
    return count / spent


def best_rates(works: dict[str, Work], seconds: float) -> list[float]:
    """Prints them too. The works take turns, so that a busy moment does not fall on one alone."""
    rounds = [[rate(work, seconds / ROUNDS) for work in works.values()] for _ in range(ROUNDS)]
    rates = [max(each) for each in zip(*rounds, strict=True)]
    for name, per_second in zip(works, rates, strict=True):
        print(f"  {name:<44}{per_second:>12,.0f}")
    return rates


def compare(players: int, seconds: float) -> None:
    game = pyspiel.load_game("maedn", {"players": players})
    print(f"{players} players, games per second")
    games = {
        "aggravation.simulate": our_games(players),
        "OpenSpiel RandomRolloutEvaluator": their_rollouts(game),
        "OpenSpiel evaluate_bots": their_bots(game),
    }
    ours, *theirs = best_rates(games, seconds)
    print(f"  ratio to OpenSpiel's fastest: {ours / max(theirs):.1f}")

    print(f"{players} players, simulations of UCT per second")
    searches = {
        "aggravation's uct": our_simulations(players),
        "OpenSpiel MCTSBot": their_simulations(game),
    }
    ours, alike = best_rates(searches, seconds)
    print(f"  ratio: {ours / alike:.1f}")

    for whose, opponents in ("self-play", None), ("one agent's", "random"):
        print(f"{players} players, {whose} steps per second with observations")
        steps = {
            "aggravation.BatchEnv": our_steps(players, opponents),
            "OpenSpiel": their_steps(game, is_self_play=opponents is None),
        }
        ours, alike = best_rates(steps, seconds)
        print(f"  ratio: {ours / alike:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", choices=[2, 3, 4], default=[2, 4])
    parser.add_argument("--seconds", type=float, default=3, help="of CPU time for each figure")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for players in arguments.players:
        compare(players, arguments.seconds)


if __name__ == "__main__":
    main()
