import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv

from aggravation import Game, simulate

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*fork:DeprecationWarning")

NAME = "aggravation.gymnasium:Aggravation-v0"


def first_legal(decision):
    return min(decision.moves, key=lambda move: move.action)


def episode(env, **reset):
    _, info = env.reset(**reset)
    side = info["side"]
    ended = False
    steps = 0
    while not ended:
        mask = env.get_wrapper_attr("action_masks")()
        assert (mask == info["action_mask"]).all()
        _, reward, terminated, truncated, info = env.step(mask.argmax())
        assert not info["illegal_action"]
        ended = terminated or truncated
        steps += 1
    return side, steps, reward


@pytest.mark.parametrize("opponents", ["greedy", "learned", None])
@pytest.mark.parametrize("table", [Game(), Game(4, team_size=2)])
def test_it_passes_gymnasiums_own_check(opponents, table):
    check_env(gymnasium.make(NAME, opponents=opponents, game=table).unwrapped)


def test_its_episodes_are_the_games_of_a_run_from_every_seat():
    env = gymnasium.make(NAME, opponents="random")
    played = [episode(env, seed=None if number else 5) for number in range(60)]
    run = simulate([first_legal, "random"], games=60, seed=5, dice="fresh")
    assert sum(reward == 1 for *_, reward in played) == run[0]["wins"]
    assert sum(side for side, *_ in played) == 30


@pytest.mark.parametrize("action", ["masked", -1, 1000])
def test_an_illegal_action_loses_the_episode_and_says_so(action):
    env = gymnasium.make(NAME).unwrapped
    shown, info = env.reset(seed=1)
    action = info["action_mask"].argmin() if action == "masked" else action
    observation, reward, terminated, truncated, info = env.step(action)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)
    assert (observation == shown).all()
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_drawn_seed_repeats_its_games_and_a_copy_goes_on_alike():
    env = gymnasium.make(NAME).unwrapped
    played = [episode(env) for _ in range(3)]
    assert episode(env, seed=env.np_random_seed) == played[0]
    assert episode(copy.deepcopy(env)) == episode(env) == played[1]


def test_it_works_in_both_of_gymnasiums_vector_environments():
    seen = []
    for kind in SyncVectorEnv, AsyncVectorEnv:
        envs = kind([lambda: gymnasium.make(NAME, opponents="learned")] * 2)
        envs.reset(seed=3)
        rewards = []
        for _ in range(150):
            actions = np.array(envs.call("action_masks")).argmax(axis=1)
            rewards += envs.step(actions)[1].tolist()
        envs.close()
        seen.append(rewards)
    assert seen[0] == seen[1]
    assert any(seen[0])


def test_it_does_what_stable_baselines_asks_of_it():
    with pytest.raises(TypeError, match="rgb_array"), pytest.warns(UserWarning, match="rgb_array"):
        gymnasium.make(NAME, render_mode="rgb_array")
    env = gymnasium.make(NAME)
    first = episode(env, seed=1)
    env.close()
    assert episode(env, seed=1) == first


def test_self_play_tells_every_sides_outcome():
    env = gymnasium.make(NAME, opponents=None)
    _, info = env.reset(seed=1)
    while "outcomes" not in info:
        _, reward, _, _, info = env.step(info["action_mask"].argmax())
    assert sorted(info["outcomes"]) == [-1, 1]
    assert reward == info["outcomes"][info["side"]]
