"""`discover`, and the explanation of a formula's moves."""

import pickle
from collections import Counter
from pathlib import Path

import pytest

from aggravation import BatchEnv, Formula, bot, choose, discover, league, simulate

POSITION = "0:b.b.5.7/3:b.b.5.61@0"


def test_discover_gives_what_its_command_writes_and_serves_as_a_strategy(sim):
    words = "discover --terms 3 --decisions 1k --games 200 --save found.bot --out found.csv"
    assert sim(words).returncode == 0
    theirs = Path("found.bot").read_text()
    found = discover(terms=3, decisions=1000, games=200, save="found.bot")
    assert (found.source, found.csv) == (theirs, Path("found.csv").read_bytes())

    wins = simulate([Path("found.bot"), "greedy"], games=200)[0]["wins"]
    row = simulate([found, "greedy"], games=200)[0]
    assert (row["strategy"], row["wins"]) == ("discovered", wins)
    changed = bot(found, **{found[0]["term"]: 0})
    assert len({row["strategy"] for row in league([found, changed], games=20)}) == 2
    pickle.loads(pickle.dumps(BatchEnv(2, found))).reset(seed=1)


def test_discover_adds_to_a_formula_in_python():
    source = "def score(move):\n    return move.gain\n"
    found = discover(Formula(source), terms=1, decisions=1000, games=1000)
    assert found.source.startswith(source)
    assert found[0]["term"] in found.source
    with pytest.raises(ValueError, match="no formula"):
        discover(lambda decision: decision.moves[0])


def test_the_explained_terms_add_up_to_the_scores():
    sums = Counter()
    for row in choose("cautious", POSITION, explain=True):
        sums[row["roll"], row["move"]] += row["value"]
    scores = choose("cautious", POSITION, scores=True)
    expected = {(row["roll"], row["move"]): row["score"] for row in scores}
    assert dict(sums) == pytest.approx(expected, rel=1e-4)
