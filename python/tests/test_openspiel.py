import subprocess
import sys

import pytest
from lockstep import Disagreement, replay


@pytest.mark.parametrize("players", [2, 3, 4])
def test_maedn_is_openspiels_game(players):
    assert replay(players, games=30, seed=1) > 3000


@pytest.mark.parametrize("switch", ["pass_own=false", "entry_first=false", "six=again-if-used"])
def test_the_replay_notices_other_rules(switch):
    with pytest.raises(Disagreement):
        replay(2, games=30, seed=1, rules=f"maedn:{switch}")


def test_the_benchmark_runs(repository):
    words = [repository / "benches/openspiel.py", "--players=2", "--seconds=0"]
    printed = subprocess.check_output([sys.executable, *words], text=True)
    assert printed.count("ratio") == 4
