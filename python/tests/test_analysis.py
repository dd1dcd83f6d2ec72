import csv
import html
from pathlib import Path

import numpy as np
import pandas
import pytest

from aggravation import (
    Batched,
    Game,
    Position,
    analyse,
    bot,
    choose,
    encode,
    evaluate,
    loss,
    replay,
    simulate,
    solve,
    train,
)

POSITION = "0:b.b.5.7/3:b.b.5.61@0"
SMALL = "czech:marbles=1"


@pytest.mark.parametrize(
    ("words", "call"),
    [
        (
            f"analyse --position {POSITION} --roll 3 --rollouts 200 --seed 2",
            lambda: analyse(Position(POSITION), 3, rollouts=200, seed=2),
        ),
        ("loss --strategies greedy,random --games 100", lambda: loss("greedy,random", games=100)),
        (
            "loss --strategies greedy --games 100 --players 3 --by kind",
            lambda: loss(["greedy"], games=100, players=3, by="kind"),
        ),
    ],
)
def test_a_call_gives_the_bytes_of_its_command(sim, words, call):
    assert sim(f"{words} --out theirs.csv").returncode == 0
    assert call().csv == Path("theirs.csv").read_bytes()


def test_train_writes_the_weights_of_its_command(sim):
    assert sim("train --games 500 --hidden 64 --seed 3 --out theirs.weights").returncode == 0
    weights = train("ours.weights", games=500, hidden=64, seed=3)
    assert weights.path.read_bytes() == Path("theirs.weights").read_bytes()
    by_spec = simulate([weights.spec, "random"], games=100)[0]
    assert (
        by_spec["wins"] == simulate([bot("learned", eval=weights), "random"], games=100)[0]["wins"]
    )
    assert evaluate(POSITION, weights).tolist() != evaluate(POSITION).tolist()


def test_train_takes_a_teacher(sim):
    assert sim("train --games 100 --teacher duel --out theirs.weights").returncode == 0
    weights = train("ours.weights", games=100, teacher="duel")
    assert weights.path.read_bytes() == Path("theirs.weights").read_bytes()


def test_evaluate_agrees_with_the_solver():
    positions = ["0:5/3:61@0", "0:5/3:61@3"]
    exact = [row["win"] for row in solve(positions, rules=SMALL)]
    chances = evaluate(positions, "perfect", rules=SMALL)
    assert [chances[0, 0], chances[1, 1]] == pytest.approx(exact, abs=1e-4)
    assert solve(rules=SMALL)[0]["win"] > 0.5


def test_evaluate_takes_many_positions_at_any_table(game):
    start = game.start()
    positions = [start.after(move) for roll in range(1, 7) for move in start.moves(roll)] * 500
    # `auto` would first learn weights for most of these games.
    chances = evaluate(positions, eval="race")
    assert chances.shape == (len(positions), game.sides)
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert np.array_equal(chances[-1:], evaluate(positions[-1], eval="race"))


def test_learned_chooses_the_move_that_evaluate_likes_best():
    position = Position(POSITION)
    for row in choose("learned", position):
        moves = position.moves(row["roll"])
        best = evaluate([position.after(move) for move in moves])[:, 0].argmax()
        assert row["move"] == str(moves[best])


def test_choose_asks_a_python_strategy():
    rows = choose(lambda decision: decision.moves[-1], [POSITION])
    expected = [str(Position(POSITION).moves(roll)[-1]) for roll in range(1, 7)]
    assert [row["move"] for row in rows] == expected


def test_a_replay_is_the_game_of_its_run(sim):
    simulate("greedy,random", games=10, seed=3, out="run.csv")
    assert sim("replay --from run.csv --game 4 --out page.html").returncode == 0
    game = replay(from_="run.csv", game=4)
    assert game.html == Path("page.html").read_text(encoding="utf-8")
    assert game == replay("greedy,random", game=4, seed=3)
    assert game != replay("greedy,random", game=5, seed=3)


def test_a_replay_draws_itself_and_labels_stay_text():
    game = replay([bot("greedy", label='"><script>alert(1)'), "random"])
    assert "<script>alert" not in game.html
    assert html.unescape(game._repr_html_().split('srcdoc="')[1].split('"')[0]) == game.html


def test_records_become_what_a_strategy_was_shown(game):
    shown = []

    def spy(observations, masks, seeds):
        actions = masks.argmax(axis=1)
        shown.extend(map(bytes, np.column_stack([observations, masks, actions])))
        return actions

    table = {"rules": game.rules, "arms": game.arms, "team_size": game.team_size}
    simulate([Batched(spy)] * game.sides, games=6, decision_records="moves.csv", **table)
    encoded = encode("moves.csv", game)
    assert sorted(map(bytes, np.column_stack(encoded[:3]))) == sorted(shown)
    frame = pandas.read_csv("moves.csv")
    assert encoded.outcomes.tolist() == (2 * frame["won"] - 1).tolist()
    with Path("moves.csv").open() as file:
        for records in frame, list(csv.DictReader(file)):
            assert all(map(np.array_equal, encode(records, game), encoded))


def test_records_of_other_rules_are_refused():
    simulate("greedy,random", games=20, rules="czech:pass_own=true", decision_records="moves.csv")
    with pytest.raises(ValueError, match=r"line \d+: .*give the `game`"):
        encode("moves.csv")
    simulate("greedy,random", games=2, out="run.csv")
    with pytest.raises(ValueError, match="decision"):
        encode("run.csv", Game())


def test_bad_arguments_are_explained():
    simulate("greedy,random", games=2, decision_records="moves.csv")
    frame = pandas.read_csv("moves.csv")
    for call, message in [
        (lambda: encode(frame.drop(columns="won")), "lack the column `won`"),
        (lambda: encode(frame.assign(won=7)), "row 0: `won` is 1, 0 or empty, not 7"),
        (lambda: encode(frame.assign(won="yes")), "`won` has 'yes'"),
        (lambda: encode(["a.csv", "b.csv"]), "one file"),
        (lambda: evaluate(frame), "one column"),
        (lambda: evaluate("moves.csv"), "Path"),
        (lambda: analyse(None), "one `Position`"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
    assert np.array_equal(evaluate(frame["position"], None), evaluate(list(frame["position"])))
