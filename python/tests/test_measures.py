import random
from itertools import pairwise

import pytest

import aggravation
from aggravation import Game, Position

RULES = "trouble:tries=3:third_six=back"


def played_by_hand(game, rng):
    """The moves of each roll, and the leader after it, in one random game."""
    position, leader, rolls = game.start(), None, []
    while position.stage != "over":
        moves = position.moves(rng.randint(1, 6))
        position = position.after(rng.choice(moves))
        first, second = (position.progress(arm) for arm in game.arms)
        leader = leader if first == second else int(second > first)
        rolls.append(([str(move) for move in moves], leader))
    return rolls, position.winner


def test_the_measures_are_those_of_a_plain_loop():
    rng = random.Random(1)
    games = [played_by_hand(Game(2, rules=RULES), rng) for _ in range(1500)]
    offers = [moves for rolls, _ in games for moves, _ in rolls]
    choices = [len(moves) for moves in offers if len(moves) > 1]
    passes = offers.count(["pass"])
    leaders = [[leader for _, leader in rolls if leader is not None] for rolls, _ in games]
    changes = sum(a != b for own in leaders for a, b in pairwise(own))
    comebacks = sum(rolls[len(rolls) // 2 - 1][1] != winner for rolls, winner in games)

    row = aggravation.simulate("random,random", games=50_000, rules=RULES, measures=True)[0]
    assert row["pass_rate"] == pytest.approx(passes / len(offers), abs=0.01)
    assert row["forced_rate"] == pytest.approx(1 - (passes + len(choices)) / len(offers), abs=0.01)
    assert row["mean_choices"] == pytest.approx(sum(choices) / len(choices), abs=0.02)
    assert row["lead_changes"] == pytest.approx(changes / len(games), rel=0.05)
    assert row["comeback_rate"] == pytest.approx(comebacks / len(games), abs=0.035)


def test_only_rules_with_a_count_observe_it():
    plain, counting = Game(2, rules="trouble"), Game(2, rules=RULES)
    marbles = "0:b.b.b.3/2:b.b.b.b"
    without = Position(f"{marbles}@0", plain).observation(6)
    for count, cells in enumerate([[0, 0], [1, 0], [0, 1]]):
        position = Position(f"{marbles}@0.{count}", counting)
        assert position.count == count
        assert list(position.observation(6)) == [*without, *cells]
    assert [str(move) for move in position.moves(6)] == ["3-b"]


def test_a_function_draws_the_lots_of_a_formula():
    def lots(decision):
        return max(decision.moves, key=lambda move: move.random)

    rows = [
        aggravation.simulate([bot, "greedy"], games=20, rules=RULES)[0]
        for bot in (lots, "formula:score=move.random")
    ]
    assert rows[0]["mean_rolls"] == rows[1]["mean_rolls"]


def test_a_league_is_timed_on_request():
    rows = aggravation.league("random,uct:simulations=5", games=2, timing=True)
    assert [row["effort"] > 0 for row in rows] == [False, True]
    assert all(row["microseconds"] > 0 for row in rows)
