"""Every environment can begin anywhere."""

import pickle

import pytest

from aggravation import BatchEnv, Game, Position, pettingzoo, simulate
from aggravation.gymnasium import SingleEnv, vector_env

# Arm 0 has a choice on every roll.
STARTS = ["0:10.20.30.40/3:b.b.b.60@0", "0:11.21.31.41/3:b.b.b.60@0"]
MAKERS = [
    lambda **given: BatchEnv(2, **given),
    lambda **given: vector_env(2, **given),
    SingleEnv,
    pettingzoo.env,
]


def test_a_batch_draws_each_games_start_by_its_seed():
    env = BatchEnv(200, None, start=STARTS)
    env.reset(seed=1)
    drawn = [str(position) for position in env.positions()]
    assert set(drawn) == set(STARTS)
    assert 70 < drawn.count(STARTS[0]) < 130

    again = pickle.loads(pickle.dumps(env))
    again.reset(seed=1)
    assert [str(position) for position in again.positions()] == drawn


def test_a_batch_plays_the_games_of_a_run_from_that_start():
    def first(decision):
        return min(decision.moves, key=lambda move: move.action)

    env = BatchEnv(1, "random", start=Position(STARTS[0]))
    step = env.reset(seed=2)
    rewards = []
    while len(rewards) < 40:
        step = env.step(step.masks.argmax(axis=1))
        rewards += step.rewards[step.terminated].tolist()
    assert (
        rewards.count(1)
        == simulate([first, "random"], games=40, seed=2, start=STARTS[0])[0]["wins"]
    )


def test_the_gymnasium_environments_show_the_start():
    def is_at(observation, text):
        return any((observation == Position(text).observation(roll)).all() for roll in range(1, 7))

    assert is_at(vector_env(1, None, start=STARTS[0]).reset(seed=1)[0][0], STARTS[0])
    env = SingleEnv(None, start=STARTS[0])
    assert is_at(env.reset(seed=1)[0], STARTS[0])
    assert is_at(env.reset(options={"start": STARTS[1]})[0], STARTS[1])
    assert is_at(env.reset()[0], STARTS[0])


def test_pettingzoo_takes_a_start_for_all_games_or_for_one():
    env = pettingzoo.env(start=STARTS)
    seen = set()
    for seed in range(20):
        env.reset(seed=seed)
        seen.add(str(env.unwrapped.position))
    assert seen == set(STARTS)
    env.reset(options={"start": Game().start()})
    assert env.unwrapped.position == Game().start()


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (Game(4).start(), "arms"),
        ("0:b.b/3:b.b@0", "marbles"),
        ([STARTS[0], "0:h1.h2.h3.h4/3:b.b.b.b@end"], "is over"),
        ([], "empty"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(make, start, cause):
    with pytest.raises(ValueError, match=cause):
        make(game=Game(), start=start)


@pytest.mark.parametrize("make", MAKERS[2:])
def test_a_start_for_one_episode_is_checked_too(make):
    with pytest.raises(ValueError, match="arms"):
        make().reset(options={"start": Game(4).start()})


def test_a_vector_environment_does_not_ignore_a_start_for_one_reset():
    with pytest.raises(ValueError, match="when it is made"):
        vector_env(2).reset(options={"start": STARTS[0]})
