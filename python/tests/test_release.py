"""A program that was written against release 0.1.0. It makes the manual's calls."""

import csv
import io
import pickle
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import aggravation
from aggravation import Batched, BatchEnv, Game, Position, league, run, simulate, sprt, tune

RELEASE = Path(__file__).parents[2] / "tests/release"
DUEL = "duel@a42ca349"

CALLS = {
    "baselines": lambda: simulate(("greedy", "random"), games=2e3, threads=1, kernel="scalar"),
    "house": lambda: simulate(
        ["greedy:label='=a, b'", "random"],
        rules="hasbro:marbles=2:enter_on=1+5+6:may_decline=true:max_rolls=60",
        start="0:b.5/3:7.c@3",
        games="500",
    ),
    "printed-rules": lambda: simulate("greedy,random", rules=Path("printed.toml"), games=100),
    "partners": lambda: simulate(
        [("learned:eval=partners@b3b9ffb7", "greedy"), ["random"] * 2], games=100, by="seat"
    ),
    "maedn": lambda: simulate(
        "learned:eval=race,random", rules="maedn", players=np.int64(4), games=200
    ),
    "verdict": lambda: sprt("greedy,random", points=(0, 10), alpha=0.01, beta=0.05),
    "crowded-league": lambda: league("greedy,greedy,random", arms=[0, 1, 3, 4], games=80),
    "overridden": lambda: run(Path("grid.toml"), games=30, seed=5),
    "resumed-run": lambda: simulate(
        "greedy,shortcut:love=10",
        games=30,
        out="run.csv",
        game_records="games.csv",
        decision_records=Path("decisions.csv"),
        resume=True,
    ),
    "resumed-luck": lambda: simulate(
        f"greedy,learned:eval={DUEL}", games=60, luck=DUEL, by="seat", out="luck.csv", resume=True
    ),
    "resumed-precision": lambda: simulate(
        "greedy,random", precision=0.02, out="precision.csv", resume=True
    ),
    "resumed-field": lambda: league(
        "greedy,shortcut:love=10",
        field=["random"],
        players=3,
        games=90,
        out="field.csv",
        tables="field-tables.csv",
        resume=True,
    ),
    "resumed-tuning": lambda: tune(
        "shortcut:love=10", games=16_000, generations=6, step=0.1, out="tuning.csv", resume=True
    ),
}


@pytest.fixture(autouse=True)
def _with_stored_files(tmp_path):
    for folder in ["inputs", "v0.1.0/stored"]:
        shutil.copytree(RELEASE / folder, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", CALLS)
def test_a_call_gives_the_rows_of_the_release(name, caplog):
    result = CALLS[name]()
    assert isinstance(result, aggravation.Result)
    assert ("resuming" in caplog.text) == name.startswith("resumed")
    then = csv.DictReader(io.StringIO((RELEASE / f"v0.1.0/printed/{name}.csv").read_text()))
    for row, cells in zip(result, then, strict=True):
        assert list(row)[: len(cells)] == list(cells)
        for column, cell in cells.items():
            value, cell = row[column], cell.removeprefix("'")
            if "verdict" in cells and column.startswith("ci_"):
                # A sequential test had the intervals of a run, which were too narrow for it.
                assert abs(value - row["win_rate"]) >= abs(float(cell) - row["win_rate"])
            elif isinstance(value, float):
                assert value == pytest.approx(float(cell), abs=5e-7), column
            elif column != "version":
                assert ("" if value is None else str(value)) == cell, column


def test_keywords_take_what_their_flags_take():
    typed = simulate("greedy,random", games=1000, players=3, arms=(0, 1, 3), by="seat")
    assert simulate("greedy,random", games="1k", players=3, arms="0,1,3", by="seat") == typed
    assert simulate("greedy,random", precision="1%") == simulate("greedy,random", precision=0.01)
    settings = {"games": 6000, "generations": 1, "from_zero": True, "bound": {"hit": (0, 9)}}
    assert tune("heuristic", **settings, fix={"progress": 5}).params["progress"] == 5


def hunter(decision):
    captures = [move for move in decision.moves if move.victim is not None]
    return random.Random(decision.seed).choice(captures or decision.moves)


class Last:
    name = "last"

    def choose(self, decision):
        return decision.position.moves(decision.roll)[-1]


def test_python_strategies_play_the_same_games():
    first = Batched(lambda observations, masks, seeds: masks.argmax(axis=1), size=64, name="first")
    result = simulate([hunter, Last(), first], games=90, progress=False)
    assert [(row["strategy"], row["wins"]) for row in result] == [
        ("hunter", 14),
        ("last", 76),
        ("first", 0),
    ]
    assert str(result) == result.summary == pickle.loads(pickle.dumps(result)).summary
    result.to_csv("copy.csv")
    assert Path("copy.csv").read_bytes() == result.csv
    Path("mine.toml").write_text('strategies = "mine,greedy"\ngames = 40')
    assert run("mine.toml", bots={"mine": hunter})[0]["wins"] == 6
    verdict = sprt([hunter, "greedy"], games=4)
    assert isinstance(verdict, aggravation.Verdict)
    assert verdict.better is None


def test_positions_and_environments_are_the_same():
    game = Game(4, rules="hasbro", team_size=2)
    assert (game.arms, game.side_of(3), game.max_rolls) == ([0, 1, 3, 4], 0, 100_000)
    position = Position("0:b.b.5.7/3:b.b.5.61@0")
    move = position.move(3, "5x47")
    assert (move.source, move.target, move.is_shortcut, move.action) == ("5", "47", True, 4)
    assert position.after(move).marbles(0) == ["7", "47", "b", "b"]
    assert (position.stage, position.winner, position.progress(3)) == ("roll", None, 80)
    assert position.observation(3).nonzero()[0].tolist() == [
        5,
        7,
        88,
        94,
        150,
        177,
        180,
        184,
        187,
        190,
    ]
    assert position.action_mask(3).shape == (aggravation.ACTIONS,)

    env = BatchEnv(16, opponents=["greedy"], game=game)
    step, rewards = env.reset(seed=3), 0
    for _ in range(300):
        step = env.step(step.masks.argmax(axis=1))
        rewards += step.rewards
    observations, _, _, terminated, truncated = step
    assert observations.shape == (16, game.observation_size)
    assert terminated.shape == truncated.shape
    assert rewards.tolist() == [-6, -6, -4, -5, -6, -6, -5, -6, -6, -6, -5, -7, -6, -5, -6, -6]
