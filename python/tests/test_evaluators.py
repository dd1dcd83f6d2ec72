import numpy as np
import pytest

from aggravation import (
    Evaluator,
    Game,
    Position,
    analyse,
    bot,
    choose,
    evaluate,
    league,
    loss,
    observe,
    replay,
    run,
    simulate,
)

POSITION = "0:b.b.5.7/3:b.b.5.61@0"
SEARCHES = ["learned", "expectiminimax", "montecarlo", "mcts"]


def race(observations):
    """For two players under the default rules: the further ahead, the better."""
    worth = np.array([*range(10, 93), 90, 100, 110, 120, 70, 0])
    lead = observations[:, :89] @ worth - observations[:, 89:178] @ worth
    own = 1 / (1 + np.exp(-lead / 60))
    return np.column_stack([own, 1 - own])


class Spy:
    def __init__(self):
        self.rows = []

    def __call__(self, observations):
        self.rows.append(len(observations))
        return race(observations)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_model_plays_under_each_search(search):
    spy = Spy()
    row = simulate([bot(search, eval=Evaluator(spy, size=300)), "random"], games=100)[0]
    assert row["ci_low"] > 0.5
    assert 0 < min(spy.rows) <= max(spy.rows) <= 300


@pytest.mark.parametrize("search", SEARCHES)
def test_calls_gather_many_games(search):
    spy = Spy()
    cheap = {"mcts": {"budget": 30}, "montecarlo": {"playouts": 4}}.get(search, {})
    simulate([bot(search, eval=Evaluator(spy), **cheap), "greedy"], games=2000)
    assert np.median(spy.rows) >= 256


@pytest.mark.parametrize("search", SEARCHES)
def test_batches_and_threads_change_no_game(search):
    def played(size, **settings):
        lineup = [bot(search, eval=Evaluator(race, size=size)), "greedy"]
        return simulate(lineup, games=20, **settings).csv

    assert played(1024) == played(7, threads=2) == played(64, kernel="scalar")


def test_a_row_starts_with_the_movers_side(game):
    shares = np.arange(game.sides, 0, -1) / sum(range(game.sides + 1))
    position, positions = game.start(), []
    while len({it.mover for it in positions}) < len(game.arms):
        positions.append(position)
        position = position.after(position.moves(2)[0])
    seen = []

    def model(observations):
        seen.append(observations)
        return np.tile(shares, (len(observations), 1))

    chances = evaluate(positions, Evaluator(model))
    expected = [np.roll(shares, game.side_of(it.mover)) for it in positions]
    assert chances == pytest.approx(np.array(expected), abs=1e-4)
    assert np.array_equal(np.vstack(seen), [it.observation(None) for it in positions])
    assert np.array_equal(np.vstack(seen), observe(positions))


def test_a_model_plays_at_every_table(game):
    even = Evaluator(lambda rows: np.full((len(rows), game.sides), 1 / game.sides))
    table = {"rules": game.rules, "arms": game.arms, "team_size": game.team_size}
    rows = simulate(
        [bot("learned", eval=even), "random"], games=12, players=len(game.arms), luck=even, **table
    )
    assert sum(row["wins"] for row in rows) == rows[0]["games"]


def test_the_engine_knows_who_has_won():
    over = Position("0:h1.h2.h3.h4/3:b.b.5.61@end")
    assert evaluate(over, Evaluator(lambda rows: 1 / 0)).tolist() == [[1, 0]]


def test_a_model_judges_luck():
    spy = Spy()
    row = simulate("heuristic,greedy", games=2000, luck=Evaluator(spy))[0]
    assert row["ci_high"] - row["ci_low"] < row["raw_ci_high"] - row["raw_ci_low"]
    assert row["ci_low"] < row["raw_ci_high"]
    assert row["ci_high"] > row["raw_ci_low"]
    assert np.median(spy.rows) >= 256


def test_a_model_judges_loss():
    spy = Spy()
    mine = Evaluator(spy)
    own, other = loss([bot("learned", eval=mine), "random"], eval=mine, games=1000)
    assert 0 < own["game_loss_ppm_high"] < other["game_loss_ppm_low"]
    assert np.median(spy.rows) >= 256


def test_a_model_judges_an_analysis_and_a_replay():
    for command in (
        lambda judge: analyse(POSITION, 3, eval=judge, strategy="greedy", rollouts=100),
        lambda judge: replay("greedy,random", eval=judge),
    ):
        assert command(Evaluator(race)).csv != command("auto").csv


def test_two_models_of_one_name_stay_apart():
    def upside_down(observations):
        return race(observations)[:, ::-1]

    good, bad = (Evaluator(function, name="net") for function in (race, upside_down))
    lineup = [bot("learned", eval=good, label="good"), bot("learned", eval=bad, label="bad")]
    assert league(lineup, games=100)[0]["win_rate"] > 0.8


def test_an_experiment_names_a_model(tmp_path):
    (tmp_path / "e.toml").write_text('strategies = "learned:eval=net,random"\ngames = 400\n')
    assert run("e.toml", bots={"net": Evaluator(race)})[0]["ci_low"] > 0.5


USES = {
    **{it: lambda judge, it=it: simulate([bot(it, eval=judge), "greedy"]) for it in SEARCHES},
    "luck": lambda judge: simulate("greedy,random", luck=judge),
    "league": lambda judge: league([bot("learned", eval=judge), "greedy", "random"]),
    "loss": lambda judge: loss("greedy", eval=judge),
    "analyse": lambda judge: analyse(POSITION, 3, eval=judge),
    "replay": lambda judge: replay("greedy,random", eval=judge),
    "evaluate": lambda judge: evaluate(POSITION, judge),
}


@pytest.mark.parametrize("use", USES)
def test_an_exception_reaches_the_caller(use, caplog):
    def broken(observations):
        raise KeyError("lost")

    with pytest.raises(KeyError, match="lost") as raised:
        USES[use](Evaluator(broken))
    assert raised.traceback[-1].name == "broken"
    assert "interrupted" not in caplog.text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda chances: chances[:, 0], r"shape \[\d+\], not \[\d+, 2\]"),
        (lambda chances: chances[1:], "a row for each observation"),
        (lambda chances: chances * np.nan, r"\[NaN, NaN\]"),
        (lambda chances: chances * np.inf, r"\[inf, inf\]"),
        (lambda chances: chances * 0 + [2, -1], "from 0 to 1"),
        (lambda chances: chances / 2, "add up to 1"),
        (lambda chances: None, r"shape \[\]"),
        (lambda chances: "good", "no array of numbers"),
    ],
)
def test_a_wrong_answer_is_explained_and_nothing_is_written(spoil, message, tmp_path):
    spoilt = Evaluator(lambda rows: spoil(race(rows)), name="net")
    with pytest.raises(ValueError, match=f"`net` .*{message}"):
        simulate([bot("mcts", eval=spoilt), "greedy"], out="run.csv")
    assert not (tmp_path / "run.csv").exists()


def test_misplaced_things_are_explained():
    with pytest.raises(TypeError, match="plays under a strategy"):
        simulate([Evaluator(race), "greedy"])
    with pytest.raises(TypeError, match="an `Evaluator` of a function"):
        simulate([bot("mcts", eval=race), "greedy"])
    with pytest.raises(ValueError, match="1 to 8192 positions"):
        Evaluator(race, size=0)
    with pytest.raises(ValueError, match="budget"):
        simulate([bot("mcts", budgte=5), "greedy"])
    with pytest.raises(ValueError, match="one kind at a time"):
        evaluate([Game(2).start(), Game(4).start()])


def test_a_model_that_learns_the_built_in_evaluator_by_heart_equals_it(game):
    position, positions = game.start(), []
    for roll in [6, 5, 1, 2, 3, 4] * 4:
        positions.append(position := position.after(position.moves(roll)[0]))
    targets = evaluate(positions, "race", from_mover=True)
    known = dict(zip(map(bytes, observe(positions)), targets, strict=True))
    copy = Evaluator(lambda rows: [known[bytes(row)] for row in rows])
    assert evaluate(positions, copy) == pytest.approx(evaluate(positions, "race"), abs=1e-3)


@pytest.mark.parametrize("scores", [False, True])
def test_choose_gathers_positions(scores):
    spy = Spy()
    rows = choose(bot("learned", eval=Evaluator(spy)), [POSITION] * 500, scores=scores)
    assert rows == 500 * choose(bot("learned", eval=Evaluator(race)), POSITION, scores=scores)
    assert np.median(spy.rows) >= 256


def test_a_replay_keeps_its_judge_and_its_players_apart():
    player, judge = Evaluator(race, name="net"), Evaluator(lambda it: 1 - race(it), name="net")
    lineup = [bot("learned", eval=player), "greedy"]
    simulate(lineup, games=4, out="run.csv")
    with pytest.raises(ValueError, match="unknown evaluator `net`"):
        replay(from_="run.csv", eval=judge)
    again = replay(from_="run.csv", eval=judge, bots={"net": player})
    assert [row["move"] for row in again] == [row["move"] for row in replay(lineup)]
