import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from aggravation import Game
from aggravation.pettingzoo import env

# PettingZoo advises against observations that are dictionaries, and uses them for masks itself.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")


def final_states(table):
    table.reset(seed=1)
    chance, ends = np.random.default_rng(1), {}
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, _ = table.last()
        if terminated or truncated:
            ends[agent] = (reward, terminated, truncated)
            table.step(None)
        else:
            table.step(chance.choice(np.flatnonzero(seen["action_mask"])))
    return ends


def test_every_table_passes_pettingzoos_own_tests(game):
    api_test(env(game), num_cycles=300)
    seed_test(lambda: env(game), num_cycles=100)


def test_the_winning_side_is_rewarded(game):
    table = env(game)
    ends = final_states(table)
    winner = table.unwrapped.position.winner
    assert ends == {
        f"arm_{arm}": (1 if game.side_of(arm) == winner else -1, True, False) for arm in game.arms
    }


def test_a_game_is_cut_off_at_max_rolls():
    ends = final_states(env(Game(rules="czech:max_rolls=5")))
    assert ends == {"arm_0": (0, False, True), "arm_3": (0, False, True)}


def test_an_illegal_action_is_refused_and_changes_nothing():
    table = env(render_mode="ansi")
    table.reset(seed=1)
    before = table.render()
    with pytest.raises(ValueError, match="action 34 is not legal"):
        table.step(34)
    assert table.render() == before
    assert "0:b.b.b.b/3:b.b.b.b@0, roll" in before
