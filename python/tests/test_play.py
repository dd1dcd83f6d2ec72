import io
from pathlib import Path

import pytest

from aggravation import Batched, play, replay


def first(decision):
    return decision.moves[0]


@pytest.mark.parametrize("rival", [first, Batched(lambda _, masks, __: masks.argmax(axis=1))])
def test_a_person_plays_a_whole_game_against_a_python_strategy(rival, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\noops\n" + "1\n" * 1000))
    review = play(rival, seed=1)
    seen = capsys.readouterr().out
    assert "Try again" in seen
    assert "The game goes to" in seen
    assert len(review) > 50
    assert list(Path().iterdir()) == []


def test_a_game_is_saved_on_ctrl_c_and_goes_on_as_if_unbroken(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 1000))
    whole = play(first, seed=2, save="whole.game")
    assert replay("whole.game", worst=3).csv == whole.csv

    def tiring(_, lines=iter("111")):  # noqa: B008
        for line in lines:
            return line
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("builtins.input", tiring)
        with pytest.raises(KeyboardInterrupt):
            play(first, seed=2, save="a.game")
    play(first, save="a.game", resume=True)
    assert Path("a.game").read_text() == Path("whole.game").read_text()
