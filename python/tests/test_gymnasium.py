"""Gymnasium's own `SyncVectorEnv`, over single games, is the standard."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

from aggravation import Game
from aggravation.gymnasium import vector_env

pytestmark = pytest.mark.filterwarnings("error")

SIZE = 5
# Short games, of which some are cut off.
GAME = Game(rules="czech:marbles=2:max_rolls=70")


class Single(gymnasium.Env):
    def __init__(self):
        self.one = vector_env(1, game=GAME, autoreset_mode=AutoresetMode.DISABLED)
        self.observation_space = self.one.single_observation_space
        self.action_space = self.one.single_action_space

    def reset(self, *, seed=None, options=None):
        observations, infos = self.one.reset(seed=seed)
        return observations[0], self._first(infos)

    def step(self, action):
        *arrays, infos = self.one.step([action])
        return *(array[0] for array in arrays), self._first(infos)

    def _first(self, infos):
        return {key: it[0] for key, it in infos.items() if infos.get(f"_{key}", [False])[0]}


def history(env, seed=7, steps=150):
    shown = [env.reset(seed=seed)]
    masks = shown[-1][-1]["action_mask"]
    for _ in range(steps):
        shown.append(env.step(masks.argmax(axis=1)))
        _, _, terminated, truncated, infos = shown[-1]
        masks, ended = infos["action_mask"].copy(), terminated | truncated
        if env.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            observations, infos = env.reset(options={"reset_mask": ended})
            masks[ended] = infos["action_mask"][ended]
            shown.append((observations, masks))
    return shown


def untimed(shown):
    for *_, infos in shown:
        infos.get("episode", {}).pop("t", None)
    return shown


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_steps_as_gymnasiums_own_vector_does(mode):
    ours = history(vector_env(SIZE, game=GAME, autoreset_mode=mode))
    theirs = history(SyncVectorEnv([Single] * SIZE, autoreset_mode=mode))
    for own, other in zip(ours, theirs, strict=True):
        assert data_equivalence(own, other, exact=True), (own, other)
    steps = [it for it in ours if len(it) == 5]
    assert any(it[2].any() for it in steps)
    assert any(it[3].any() for it in steps)


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.RecordEpisodeStatistics,
        wrappers.NormalizeObservation,
        wrappers.NormalizeReward,
        wrappers.FlattenObservation,
        lambda env: wrappers.DtypeObservation(env, np.float32),
        lambda env: wrappers.ClipReward(env, 0, 1),
    ],
)
def test_wrappers_treat_it_as_their_own(wrap):
    ours = history(wrap(vector_env(SIZE, game=GAME)))
    theirs = history(wrap(SyncVectorEnv([Single] * SIZE)))
    assert data_equivalence(untimed(ours), untimed(theirs))


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_infos_turn_into_a_list(mode):
    env = wrappers.DictInfoToList(vector_env(SIZE, game=GAME, autoreset_mode=mode))
    _, infos = env.reset(seed=1)
    for _ in range(100):
        actions = [env.single_action_space.sample(it["action_mask"]) for it in infos]
        observations, _, terminated, truncated, infos = env.step(np.array(actions))
        assert observations in env.observation_space
        if mode is AutoresetMode.SAME_STEP:
            assert ["final_obs" in it for it in infos] == (terminated | truncated).tolist()


def test_seeds():
    def first(seed):
        return np.array([it[0] for it in history(vector_env(SIZE), seed, steps=10)])

    assert np.array_equal(first(3), first([3, 4, 5, 6, 7]))
    assert np.array_equal(first(3)[:, 1:], first(4)[:, :-1])
    assert not np.array_equal(first(None), first(None))
    env = vector_env(SIZE)
    seeded, following = env.reset(seed=3)[0], env.reset()[0]
    assert env.np_random_seed == 3
    assert not np.array_equal(seeded, following)
    assert np.array_equal(env.reset(seed=3)[0], seeded)
    assert np.array_equal(env.reset()[0], following)


def test_a_copy_goes_on_with_the_same_games():
    env = vector_env(SIZE, None, GAME)
    history(env, steps=40)
    twin = copy.deepcopy(env)
    assert data_equivalence(history(twin, None), history(env, None), exact=True)


def test_misuse_is_explained():
    env = vector_env(2, game=Game(rules="czech:max_rolls=1"), autoreset_mode="Disabled")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    with pytest.raises(ValueError, match="2 games need 2 seeds"):
        env.reset(seed=[1])
    actions = env.reset(seed=1)[1]["action_mask"].argmax(axis=1)
    with pytest.raises(ValueError, match="not legal"):
        env.step([34, 34])
    assert env.step(actions)[3].all()
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
        env.step(actions)
