import pickle

import numpy as np
import pytest

from aggravation import Batched, Formula, Position, bot, choose, param, simulate, tune


def hunter(decision, greed=param(-3, -4, 4)):
    return max(decision.moves, key=lambda move: move.gain + greed * move.captured)


def test_tune_searches_the_parameters_of_a_function():
    tuning = tune(hunter, against="greedy", games=1500, generations=5, step=0.3)
    assert tuning.params["greed"] > 0
    assert simulate([tuning.spec, hunter], games=2000)[0]["ci_low"] > 0.5


def test_a_function_is_fitted_by_loss():
    tuning = tune(hunter, objective="loss", decisions=1000, games=200, generations=10, step=0.3)
    assert tuning.params["greed"] > 0


def test_values_reach_functions_methods_and_batched_policies():
    seen = set()

    class Player:
        def choose(self, decision, size=param(1, 0, 9)):
            seen.add(size)
            return decision.moves[0]

    def policy(observations, masks, seeds, size=param(2, 0, 9)):
        seen.add(size)
        return masks.argmax(axis=1)

    lineup = [Player(), bot(Player(), size=3.5), Batched(policy), bot(Batched(policy), size=4)]
    rows = simulate(lineup, games=4)
    assert seen == {1, 2, 3.5, 4}
    assert rows[3]["spec"].endswith(":size=4")


def test_a_tuned_spec_survives_a_pickle():
    spec = tune(hunter, against="random", games=20, generations=1).spec
    lineups = [spec, "random"], [pickle.loads(pickle.dumps(spec)), "random"]
    assert simulate(lineups[0], games=20) == simulate(lineups[1], games=20)


def test_mistakes_are_explained():
    with pytest.raises(ValueError, match="finite range"):
        param(5, 0, 1)
    with pytest.raises(ValueError, match="greed"):
        simulate([bot(hunter, greed=5), "random"])
    with pytest.raises(ValueError, match="Did you mean `greed`"):
        simulate([bot(hunter, gred=1), "random"])
    with pytest.raises(ValueError, match="use lower case"):
        simulate([lambda decision, Greed=param(1, 0, 2): None, "random"])
    with pytest.raises(TypeError, match="declares no parameters"):
        tune(lambda decision: decision.moves[0])


MEASURES = [
    "move.gain + 1000 * move.hit + move.captured / 4",
    "TARGET.threats + 100 * SOURCE.threats",
    "TARGET.hole + 100 * TARGET.depth + 1000 * TARGET.stars_ahead + 10000 * TARGET.to_star",
    "SOURCE.in_base + 2 * TARGET.on_track + 4 * TARGET.on_star + 8 * TARGET.in_centre",
    "TARGET.in_home + 2 * move.after.on_turn + 4 * VICTIM.progress",
    "sum(TARGET.hole_for(rival) for rival in move.after.rivals)",
    "sum(it.distance_to(TARGET) for rival in move.after.rivals for it in rival.marbles)",
    "TARGET.owner.progress + 1000 * sum(it.progress for it in move.after.teammates)",
]


def spelt(measure, ending):
    for word in "source", "target", "victim":
        measure = measure.replace(word.upper(), f"move.{word}{ending}")
    return measure


def test_positions_give_the_measures_of_formulas(game):
    random, position, positions = np.random.default_rng(1), game.start(), []
    while position.stage == "roll" and len(positions) < 200:
        positions.append(position)
        position = position.after(random.choice(position.moves(int(random.integers(1, 7)))))
    for measure in MEASURES:
        formula = Formula(f"def score(move): return {spelt(measure, '')}")
        rows = choose(formula, positions[::5], scores=True)
        scored = [row for row in rows if row["move"] != "pass" and row["score"] is not None]
        assert scored
        for row in scored:
            move = Position(row["position"], game).move(row["roll"], row["move"])
            assert eval(spelt(measure, "_marble"), {"move": move}) == row["score"], (measure, row)


def test_marbles_and_players_compare_by_value():
    position = Position("0:b.b.5.7/3:b.b.5.61@0")
    move = position.move(3, "7-10")
    assert [it == move.source_marble for it in position.player().marbles] == [0, 0, 0, 1]
    assert len({position.player(), position.player(0), position.player(3), move.after}) == 3


def test_a_value_that_ends_on_its_bound_is_noted(caplog):
    text = "greed = param(0, -1, 0.01)\ndef score(move): return move.gain + greed * move.captured"
    tuning = tune(Formula(text), objective="loss", decisions=2000, games=100_000)
    assert tuning.params == {"greed": pytest.approx(0.01, abs=0.002)}
    assert "`greed` ends at its bound, 0.01" in caplog.text
