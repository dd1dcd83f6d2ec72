import os
import signal
import time

import numpy as np
import psutil
import pytest

from aggravation import ACTIONS, Batched, BatchEnv, Game, simulate


def lowest_action(observations, masks, seeds):
    return masks.argmax(axis=1)


def first_rewards(env, seed, each):
    """Of the first games in each slot, with the agent playing its lowest action."""
    step, rewards = env.reset(seed), [[] for _ in range(env.size)]
    while min(map(len, rewards)) < each:
        step = env.step(step.masks.argmax(axis=1))
        for slot in np.flatnonzero(step.terminated | step.truncated):
            rewards[slot].append(step.rewards[slot])
    return np.array([slot[:each] for slot in rewards])


def simulated_wins(game, opponent, games):
    table = {"rules": game.rules, "arms": game.arms, "team_size": game.team_size}
    lineup = [Batched(lowest_action), opponent]
    return simulate(lineup, games=games, seed=5, players=len(game.arms), **table)[0]["wins"]


@pytest.mark.parametrize("opponent", ["random", Batched(lowest_action)], ids=["built-in", "python"])
def test_it_plays_the_games_of_simulate(game, opponent):
    rewards = first_rewards(BatchEnv(60, opponent, game), seed=5, each=2)
    assert set(rewards.flat) == {-1, 1}
    assert (rewards == 1).sum() == simulated_wins(game, opponent, 120)


def test_games_with_no_choice_are_counted_too():
    game = Game(rules="maedn:marbles=1")
    env = BatchEnv(50, "greedy", game)
    assert np.flatnonzero(env.reset().masks.any(axis=0)).tolist() == [32]
    assert (first_rewards(env, seed=5, each=4) == 1).sum() == simulated_wins(game, "greedy", 200)


def test_a_game_that_is_cut_off_is_truncated():
    env = BatchEnv(8, game=Game(rules="czech:max_rolls=1"))
    step = env.step(env.reset().masks.argmax(axis=1))
    assert step.truncated.all()
    assert not step.terminated.any()
    assert not step.rewards.any()


def test_it_shows_what_a_batched_strategy_is_shown():
    shown = set()

    def spy(observations, masks, seeds):
        shown.update(row.tobytes() for row in np.hstack([observations, masks]))
        return masks.argmax(axis=1)

    simulate([Batched(spy), "greedy"], games=16, seed=3)
    env = BatchEnv(16)
    step = env.step(env.reset(3).masks.argmax(axis=1))
    assert step.observations.shape == (16, env.game.observation_size)
    assert {row.tobytes() for row in np.hstack([step.observations, step.masks])} <= shown


def test_a_seed_repeats_games_and_no_seed_gives_new_ones():
    env = BatchEnv(32)
    first, following, again = (env.reset(seed).observations for seed in (7, None, 7))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, following)


def test_bad_actions_are_refused_and_change_nothing():
    env, twin = BatchEnv(4), BatchEnv(4)
    with pytest.raises(ValueError, match="call `reset` first"):
        env.step([0] * 4)
    twin.reset(seed=1)
    legal = env.reset(seed=1).masks.argmax(axis=1)
    for actions, message in [
        ([*legal[:3], ACTIONS], "game 3: action 35 is not legal"),
        (legal[:3], "4 games need 4 actions, not 3"),
        (legal.astype(float), "integers"),
        (legal.reshape(2, 2), "one row"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.step(actions)
    assert np.array_equal(
        env.step(legal.astype(np.uint8)).observations, twin.step(legal.tolist()).observations
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0,), "1 to 1000000 games"),
        ((10**7,), "1 to 1000000 games"),
        ((4, "gredy"), "Did you mean `greedy`"),
        ((4, "greedy,greedy"), "too many"),
    ],
)
def test_bad_settings_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        BatchEnv(*arguments)


def test_an_opponents_exception_reaches_the_caller():
    env = BatchEnv(500, lambda decision: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        env.reset()
    with pytest.raises(ValueError, match="call `reset` first"):
        env.step([0] * 500)


def test_an_unused_environment_leaves_no_thread():
    threads = psutil.Process().num_threads()
    for _ in range(50):
        BatchEnv(1, Batched(lowest_action))
    assert psutil.Process().num_threads() < threads + 10


def test_ctrl_c_stops_a_step_and_a_reset_recovers():
    calls = []

    def interrupter(decision):
        calls.append(decision)
        if len(calls) == 1:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.2)
        return decision.moves[0]

    env = BatchEnv(500, interrupter)
    with pytest.raises(KeyboardInterrupt):
        env.reset(1)
    assert env.reset(1).masks.any(axis=1).all()
