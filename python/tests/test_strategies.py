import random
import threading
import traceback

import numpy as np
import pytest

from aggravation import Batched, Game, simulate


def lowest(decision):
    return min(decision.moves, key=lambda move: move.action)


def dice_thrower(decision):
    return random.Random(decision.seed).choice(decision.moves)


def counts(result):
    return [(row["wins"], row["mean_rolls"], row["captures"]) for row in result]


def test_a_function_an_object_and_a_batch_play_alike(game):
    class Lowest:
        def choose(self, decision):
            return lowest(decision)

    batched = Batched(lambda observations, masks, seeds: masks.argmax(axis=1))
    table = {"rules": game.rules, "arms": game.arms, "team_size": game.team_size}
    results = [
        simulate([strategy, "greedy"], games=30, players=len(game.arms), **table)
        for strategy in (lowest, Lowest(), batched)
    ]
    assert counts(results[0]) == counts(results[1]) == counts(results[2])
    assert [result[0]["strategy"] for result in results] == ["lowest", "Lowest", "lambda"]


def test_both_forms_are_asked_the_same_questions():
    one_by_one, batched, sizes = set(), set(), []

    def single(decision):
        position, roll = decision.position, decision.roll
        assert list(decision.moves) == position.moves(roll)
        cells, mask = position.observation(roll), position.action_mask(roll)
        one_by_one.add((cells.tobytes(), mask.tobytes(), decision.seed))
        return lowest(decision)

    def many(observations, masks, seeds):
        sizes.append(len(seeds))
        for cells, mask, seed in zip(observations, masks, seeds, strict=True):
            batched.add((cells.tobytes(), mask.tobytes(), int(seed)))
        return masks.argmax(axis=1)

    for strategy in (single, Batched(many, size=20)):
        simulate([strategy, "greedy"], games=200)
    assert one_by_one == batched
    assert 10 < max(sizes) <= 20


def test_a_seeded_strategy_repeats_on_any_number_of_threads():
    def play(**settings):
        return simulate([dice_thrower, "random"], games=200, **settings).csv

    assert play() == play(threads=3) == play(kernel="scalar")


def test_a_python_strategy_gets_one_thread_by_default():
    threads = set()

    def spy(decision):
        threads.add(threading.get_ident())
        return decision.moves[0]

    simulate([spy, "greedy"], games=2000)
    assert len(threads) == 1


def test_strategies_of_one_name_stay_apart():
    def greedy(decision):
        return decision.moves[0]

    lineup = [greedy, "greedy", lambda it: it.moves[0], lambda it: it.moves[-1], greedy]
    specs = [row["spec"] for row in simulate(lineup, games=5)]
    assert specs == ["greedy_2", "greedy", "lambda", "lambda_2", "greedy_2"]


def test_an_inner_sequence_is_a_team():
    result = simulate([(lowest, "greedy"), "random+random"], games=4)
    assert [row["strategy"] for row in result] == ["lowest+greedy", "random+random"]


@pytest.mark.parametrize("wrap", [lambda it: it, Batched], ids=["single", "batched"])
def test_an_exception_reaches_the_caller_with_its_traceback(wrap):
    def broken(*question):
        raise LookupError("no such layer")

    with pytest.raises(LookupError, match="no such layer") as caught:
        simulate([wrap(broken), "greedy"], games=100)
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"


@pytest.mark.parametrize(
    ("strategy", "kind", "message"),
    [
        (lambda it: None, TypeError, "returned None in .*: return one of"),
        (lambda it: Game().start().moves(2)[0], ValueError, "returned <Move pass>"),
        (lambda it: it.position.moves(it.roll % 6 + 1)[0], ValueError, "return one of"),
        (Batched(lambda _, masks, seeds: np.full(len(masks), 34)), ValueError, "34 is not legal"),
        (Batched(lambda _, masks, seeds: [0] * 9999), ValueError, "actions, not 9999"),
        (Batched(lambda _, masks, seeds: masks), ValueError, "one row of integers"),
        (42, TypeError, "42 is no strategy"),
        (dict, TypeError, "is a class"),
    ],
)
def test_a_wrong_answer_is_explained(strategy, kind, message):
    with pytest.raises(kind, match=message):
        simulate([strategy, "greedy"], games=100)


def test_a_batch_size_has_limits():
    with pytest.raises(ValueError, match="1 to 8192"):
        Batched(print, size=0)
