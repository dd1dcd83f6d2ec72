import csv
import io
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas
import pytest

import aggravation
from aggravation import Game, Position, league, run, simulate, sprt, tune

ENDLESS = "1e12"
EXPERIMENT = 'strategies = "mine,greedy"\ngames = 20\nseed = [1, 2]\n'
SAME_AS_SIM = {
    "--strategies greedy,random": lambda: simulate("greedy,random"),
    "--strategies greedy,random --games 1k --seed 3 --rules hasbro --players 3 --arms 0,1,3 "
    "--by seat": lambda: simulate(
        ["greedy", "random"],
        games=1e3,
        seed=3,
        rules="hasbro",
        players=3,
        arms=(0, 1, 3),
        by="seat",
    ),
    "tune --strategy heuristic --objective loss --decisions 2k --eval race --only hit,home "
    "--games 200 --luck": lambda: tune(
        "heuristic",
        objective="loss",
        decisions=2000,
        eval="race",
        only=["hit", "home"],
        games=200,
        luck=True,
    ),
    "league --strategies greedy,random --games 100 --luck": lambda: league(
        "greedy,random", games=100, luck=True
    ),
    "sprt --strategies greedy,random --luck": lambda: sprt("greedy,random", luck=True),
    "--strategies greedy,random --precision 2% --luck": lambda: simulate(
        "greedy,random", precision=0.02, luck=True
    ),
    "league --strategies random,greedy,shortcut --games 500": lambda: league(
        ["random", "greedy", "shortcut"], games=500
    ),
    "league --strategies greedy,shortcut --field random --team-size 2 --games 200": lambda: league(
        "greedy,shortcut", field="random", team_size=2, games=200
    ),
    "sprt --strategies greedy,random --elo=-5,20 --alpha 0.01": lambda: sprt(
        "greedy,random", elo=(-5, 20), alpha=0.01
    ),
    "tune --strategy heuristic --games 10k --generations 3 --fix progress=5 --bound hit=0..90 "
    "--from-zero": lambda: tune(
        "heuristic",
        games="10k",
        generations=3,
        fix={"progress": 5},
        bound={"hit": (0, 90)},
        from_zero=True,
    ),
}


def first_move(decision):
    return decision.moves[0]


@pytest.mark.parametrize("words", SAME_AS_SIM)
def test_a_function_gives_the_file_and_the_numbers_of_its_command(words, sim, tmp_path):
    result = SAME_AS_SIM[words]()
    assert not list(tmp_path.iterdir())
    assert result.csv == sim(f"{words} --out -").stdout
    written = csv.DictReader(io.StringIO(result.csv.decode()))
    for row, cells in zip(result, written, strict=True):
        assert list(row) == list(cells)
        for column, value in row.items():
            assert value == (type(value)(cells[column]) if cells[column] else None)


def test_a_result_goes_into_pandas_a_file_and_a_pickle(tmp_path):
    result = simulate("greedy,random", games=100, out=tmp_path / "out.csv")
    result.to_csv("copy.csv")
    assert (tmp_path / "copy.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()
    pandas.testing.assert_frame_equal(pandas.DataFrame(result), pandas.read_csv("out.csv"))
    assert "greedy" in pickle.loads(pickle.dumps(result)).summary


def test_sprt_has_three_verdicts():
    assert sprt("greedy,random").better is True
    assert sprt("random,greedy").better is False
    assert sprt("random,random", games=10).better is None


def test_tuning_ends_with_a_spec_that_plays():
    tuning = tune("shortcut", against=first_move, games=600, generations=2)
    assert [row["generation"] for row in tuning] == [1, 2]
    assert simulate([tuning.spec, "random"], games=2)[0]["spec"] == tuning.spec


def test_an_experiment_names_python_strategies(tmp_path):
    (tmp_path / "-grid.toml").write_text(EXPERIMENT)
    rows = run("-grid.toml", bots={"mine": first_move})
    alone = simulate([first_move, "greedy"], games=20, seed=2)
    assert [row["mean_rolls"] for row in rows[2:]] == [row["mean_rolls"] for row in alone]
    with pytest.raises(ValueError, match="already a strategy or evaluator 'Greedy'"):
        run("-grid.toml", bots={"Greedy": first_move})
    with pytest.raises(ValueError, match="line 1"):
        run("-grid.toml")


def test_a_starting_position_brings_its_rules_and_teams():
    start = Position("0:5/1:b/3:7/4:b@1", Game(4, rules="hasbro:marbles=1", team_size=2))
    row = simulate("greedy,random", games=2, start=start)[0]
    assert (row["start"], row["rules"], row["team_size"]) == (str(start), start.game.rules, 2)


def test_notes_are_logged(caplog):
    simulate("greedy,random", games=3)
    assert [record.name for record in caplog.records] == ["aggravation"]
    assert "rounded up to 4" in caplog.text


def test_progress_is_shown_unless_turned_off(capsys, monkeypatch):
    monkeypatch.setattr(aggravation._progress, "SECONDS_BEFORE_BAR", 0)
    simulate("greedy,random", games=100, progress=False)
    assert capsys.readouterr().err == ""
    simulate("greedy,random", games=100)
    assert "/100 " in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"strategies": "gredy,random"}, ValueError, "Did you mean `greedy`"),
        ({"strategies": []}, ValueError, "leaves a strategy out"),
        ({"games": -1}, ValueError, "`-1` is not a whole number"),
        ({"games": 1.5}, ValueError, "`1.5` is not a whole number"),
        ({"seed": 2**64}, ValueError, "is no seed"),
        ({"by": "--help"}, ValueError, "entrant, seat"),
        ({"threads": 0}, ValueError, "1 to 1024"),
        ({"shards": 4}, ValueError, "give a `client`"),
        ({"rules": "absent.toml"}, FileNotFoundError, "absent.toml"),
        ({"games": ENDLESS, "out": "/dev/null/out.csv"}, OSError, "out.csv"),
    ],
)
def test_bad_input_is_explained(settings, kind, message):
    with pytest.raises(kind, match=message):
        simulate(**{"strategies": "greedy,random", **settings})


@pytest.mark.parametrize(
    "endless",
    [
        lambda: simulate("greedy,random", games=ENDLESS),
        lambda: simulate([first_move, "random"], games=ENDLESS),
        lambda: league("greedy,random", games=ENDLESS),
        lambda: sprt("random,random", elo=(0, 0.001)),
        lambda: tune("heuristic", games=ENDLESS),
    ],
    ids=["simulate", "python strategy", "league", "sprt", "tune"],
)
def test_ctrl_c_stops_a_command(endless):
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            endless()
    finally:
        timer.cancel()


def test_sim_has_its_exit_codes(sim):
    assert sim("--version").stdout.decode().split() == ["sim", aggravation.__version__]
    assert sim("--strategies gredy,random").returncode == 2
    assert sim("sprt --strategies random,greedy --out -").returncode == 1


def test_ctrl_c_stops_sim(sim_path):
    words = [sim_path, "--strategies=greedy,random", f"--games={ENDLESS}", "--out=-"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            assert b"kernel" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == -signal.SIGINT
        finally:
            process.kill()


def test_the_stubs_match_the_module(repository):
    words = ["-m", "mypy.stubtest", "--mypy-config-file=pyproject.toml", "aggravation._native"]
    subprocess.run([sys.executable, *words], cwd=repository, check=True)


def test_a_verdict_is_true_only_if_better_and_names_may_come_in_an_array():
    assert aggravation.sprt(np.array(["greedy", "random"]), progress=False)
    assert not aggravation.sprt("random,greedy", progress=False)


def test_ctrl_c_does_not_wait_for_a_program_to_start():
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        aggravation.simulate("exec:cmd=sleep 3000:startup=3000,greedy", progress=False)


def test_board_records_are_those_of_the_command(sim, tmp_path):
    simulate("greedy,random", games=100, rules="vintage", board_records="own.csv")
    sim("--strategies greedy,random --games 100 --rules vintage --board-records theirs.csv")
    assert (tmp_path / "own.csv").read_bytes() == (tmp_path / "theirs.csv").read_bytes()
