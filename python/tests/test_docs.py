import re
import subprocess
import sys

import pytest

from aggravation import simulate


@pytest.mark.parametrize("page", ["python.md", "machine-learning.md", "clusters.md"])
def test_the_code_in_the_docs_runs(page, repository, tmp_path):
    text = (repository / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert blocks
    (tmp_path / "page.py").write_text("\n".join(blocks), encoding="utf-8")
    subprocess.run([sys.executable, "page.py"], check=True)


def test_the_optuna_example_ends_with_a_spec(repository):
    words = [repository / "examples/tune_with_optuna.py", "--trials=4", "--games=500"]
    spec = subprocess.check_output([sys.executable, *words], text=True).splitlines()[-1]
    assert simulate([spec, "greedy"], games=2)[0]["strategy"] == "heuristic"


def test_the_self_play_example_learns_to_beat_greedy(repository):
    words = [repository / "examples/self_play.py", "--steps=3000", "--games=400"]
    printed = subprocess.check_output([sys.executable, *words], text=True)
    assert "network is stronger than greedy" in printed
    assert "network-mcts" in printed
