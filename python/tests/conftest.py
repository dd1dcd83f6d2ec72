import subprocess
import sysconfig
from pathlib import Path

import pytest

from aggravation import Game

TABLES = {
    "two": Game(),
    "three": Game(3, rules="hasbro"),
    "four": Game(4),
    "five": Game(5, rules="czech:may_decline=true"),
    "six": Game(6, rules="hasbro:marbles=3"),
    "partners": Game(4, team_size=2),
    "three pairs": Game(6, rules="czech:marbles=2", team_size=2),
    "teams": Game(6, rules="czech:marbles=2", team_size=3),
    "maedn": Game(rules="maedn", arms=[0, 1, 3]),
    "wahoo": Game(3, rules="wahoo:safe=start:capture=compulsory:again_on_capture=true"),
}


@pytest.fixture(params=TABLES)
def game(request):
    return TABLES[request.param]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The Rust tests have filled it, and the user's own cache is left alone.
    monkeypatch.setenv("AGGRAVATION_CACHE", str(Path(__file__).parents[2] / "target/tmp/cache"))


@pytest.fixture
def repository():
    return Path(__file__).parents[2]


@pytest.fixture
def sim_path():
    return Path(sysconfig.get_path("scripts")) / "sim"


@pytest.fixture
def sim(sim_path):
    return lambda words: subprocess.run([sim_path, *words.split()], capture_output=True)
