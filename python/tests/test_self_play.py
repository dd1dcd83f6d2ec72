import copy
import pickle
from pathlib import Path

import numpy as np
import pandas
import pytest

from aggravation import Batched, BatchEnv, Evaluator, Game, bot, simulate, train

FIELDS = ["sides", "outcomes", "final_observations", "afterstates", "after_sides"]


def name_of(opponents):
    return "python" if isinstance(opponents, Batched) else str(opponents)


def lowest_action(observations, masks, seeds):
    return masks.argmax(axis=1)


def played(env, step, count):
    """The steps that follow, as bytes, and the last of them."""
    shown = []
    for _ in range(count):
        step = env.step(step.masks.argmax(axis=1))
        arrays = [*step, *(getattr(step, name) for name in FIELDS)]
        shown.append([it.tobytes() for it in arrays if it is not None])
    return shown, step


def test_self_play_is_the_games_of_simulate(game):
    env, outcomes = BatchEnv(24, None, game), {}
    step = env.reset(5)
    while len(outcomes) < env.size:
        chooser, step = step.sides, env.step(step.masks.argmax(axis=1))
        assert np.array_equal(step.rewards, step.outcomes[np.arange(env.size), chooser])
        assert np.array_equal(step.outcomes.any(axis=1), step.terminated)
        for slot in np.flatnonzero(step.terminated):
            outcomes.setdefault(slot, step.outcomes[slot])
    assert all(sorted(it) == [-1] * (game.sides - 1) + [1] for it in outcomes.values())

    table = {"rules": game.rules, "arms": game.arms, "team_size": game.team_size}
    lineup = [Batched(lowest_action)] * game.sides
    simulate(lineup, games=120, seed=5, dice="fresh", game_records="games.csv", **table)
    winners = pandas.read_csv("games.csv")["winner_arm"][: env.size].map(game.side_of)
    assert [outcomes[slot].argmax() for slot in range(env.size)] == winners.tolist()


def test_a_step_shows_its_positions_and_what_each_move_leads_to(game):
    env = BatchEnv(6, None, game, afterstates=True)
    step, random, sides = env.reset(2), np.random.default_rng(2), set()
    for _ in range(150):
        after = []
        for slot, position in enumerate(env.positions()):
            faces = step.observations[slot, -18:-12]
            roll = int(faces.argmax()) + 1 if faces.any() else None
            assert np.array_equal(step.observations[slot], position.observation(roll))
            assert step.sides[slot] == game.side_of(position.mover)
            actions = np.flatnonzero(step.masks[slot])
            assert len(actions) > 1
            after += [position.after(position.move(roll, action)) for action in actions]
        assert np.array_equal(step.afterstates, [it.observation(None) for it in after])
        assert step.after_sides.tolist() == [game.side_of(it.mover) for it in after]
        sides.update(step.sides)
        step = env.step((random.random(step.masks.shape) * step.masks).argmax(axis=1))
    assert len(sides) == game.sides


@pytest.mark.parametrize("opponents", [None, "greedy"])
def test_a_game_ends_with_the_winners_marbles_at_home(opponents):
    env, ended = BatchEnv(64, opponents), 0
    step = env.reset(1)
    assert step.afterstates is None
    for _ in range(100):
        step = env.step(step.masks.argmax(axis=1))
        assert not step.final_observations[~step.terminated].any()
        for slot in np.flatnonzero(step.terminated):
            planes = step.final_observations[slot, :178].reshape(2, 89)
            assert planes[int(step.rewards[slot] < 0), 83:87].tolist() == [1] * 4
            ended += 1
    assert ended > 30


OPPONENTS = [None, "random", "heuristic", "mcts:budget=10", Batched(lowest_action, size=16)]


@pytest.mark.parametrize("opponents", OPPONENTS, ids=name_of)
def test_threads_change_nothing(opponents):
    envs = [BatchEnv(25, opponents, Game(3), afterstates=True, threads=it) for it in (1, 2, 7)]
    one, two, seven = (played(env, env.reset(3), 80)[0] for env in envs)
    assert one == two == seven


@pytest.mark.parametrize("opponents", [None, "random", Batched(lowest_action)], ids=name_of)
def test_a_copy_and_a_pickle_go_on_with_the_same_games(game, opponents):
    env = BatchEnv(12, opponents, game, threads=2)
    _, step = played(env, env.reset(4), 70)
    twins = [copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = played(env, step, 70)[0], env.reset().observations.tolist()
    for twin in twins:
        assert (played(twin, step, 70)[0], twin.reset().observations.tolist()) == expected


def test_a_copy_before_a_reset_needs_one():
    twin = copy.deepcopy(BatchEnv(3))
    with pytest.raises(ValueError, match="call `reset` first"):
        twin.step([0] * 3)
    assert np.array_equal(twin.reset(seed=1).observations, BatchEnv(3).reset(seed=1).observations)


def test_environments_with_no_seed_play_other_games():
    first, second = (BatchEnv(64).reset().observations for _ in range(2))
    assert not np.array_equal(first, second)


def test_a_pickle_of_version_1_opens():
    samples = Path(__file__).parent / "samples"
    env = pickle.loads((samples / "environment-1.pickle").read_bytes())
    fresh = BatchEnv(4, "greedy", Game(3))
    _, step = played(fresh, fresh.reset(1), 60)
    assert played(env, step, 60)[0] == played(fresh, step, 60)[0]


def test_a_pickle_of_a_later_version_is_refused():
    state = BatchEnv(2).__getstate__()
    state["_games"] = None, state["_games"][1].replace("environment 1", "environment 2")
    with pytest.raises(ValueError, match="it has format 2"):
        BatchEnv.__new__(BatchEnv).__setstate__(state)


def test_a_copy_keeps_its_opponents_or_refuses():
    pool = ["greedy"]
    env = BatchEnv(32, pool)
    step = env.reset(1)
    pool[0] = "random"
    assert played(copy.deepcopy(env), step, 20)[0] == played(env, step, 20)[0]
    assert b"eval=duel@" in pickle.dumps(BatchEnv(1, "learned"))

    env = BatchEnv(32, train("my.weights", games=100))
    train("my.weights", games=100, seed=9)
    with pytest.raises(ValueError, match="asks for other weights"):
        copy.deepcopy(env)


def test_a_model_as_the_opponent_gets_large_batches():
    rows = []

    def model(observations):
        rows.append(len(observations))
        return np.full((len(observations), 2), 0.5)

    env = BatchEnv(1024, bot("learned", eval=Evaluator(model)))
    played(env, env.reset(1), 20)
    assert np.median(rows) >= 256


@pytest.mark.parametrize("players", [2, 4])
def test_a_batched_opponent_gets_nearly_full_batches(players):
    rows = []

    def spy(observations, masks, seeds):
        rows.append(len(masks))
        return masks.argmax(axis=1)

    env = BatchEnv(4096, Batched(spy, size=512), Game(players))
    played(env, env.reset(1), 60)
    assert max(rows) == np.median(rows) == 512
    assert np.mean(rows) > 0.8 * 512


def test_a_step_keeps_its_names_in_a_pickle():
    step = pickle.loads(pickle.dumps(BatchEnv(3, None).reset()))
    observations, *_, truncated = step
    assert observations is step.observations
    assert truncated is step.truncated
    assert step.outcomes.shape == (3, 2)
