"""Formulas as strategies, and the same files as Python itself runs them."""

import csv
import functools
import io
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from aggravation import Formula, Game, Position, run, simulate, tune

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("examples/bots/*.bot"), *ROOT.glob("strategies/*.bot")])
HUNTER = "greed = param(2, 0, 10)\ndef score(move): return move.gain + greed * move.captured"
FAR, LAST_HOLE, STARS = 999, 82, range(5, 76, 14)


@functools.cache
def reach(place, roll):
    alone = Position(f"0:b.b.b.{place}/3:b.b.b.b@0")
    return {move.target for move in alone.moves(roll) if move.source == place}


@dataclass
class Player:
    position: Position
    arm: int

    @property
    def marbles(self):
        return [Marble(self, place) for place in self.position.marbles(self.arm)]

    @property
    def progress(self):
        return sum(marble.progress for marble in self.marbles)

    @property
    def on_turn(self):
        return self.position.stage != "over" and self.position.roller == self.arm

    @property
    def rivals(self):
        return [Player(self.position, arm) for arm in self.position.game.arms if arm != self.arm]


class Marble:
    def __init__(self, owner, place):
        self.owner, self.place = owner, place
        self.in_base, self.in_centre = place == "b", place == "c"
        self.on_track, self.in_home = place.isdigit(), place.startswith("h")
        self.hole = int(place) if self.on_track else -1
        self.depth = int(place[1:]) if self.in_home else 0
        ahead = [star - self.hole for star in STARS if 0 <= self.hole < star]
        self.on_star, self.stars_ahead, self.to_star = (
            self.hole in STARS,
            len(ahead),
            min([*ahead, FAR]),
        )
        walked = LAST_HOLE + self.depth if self.in_home else 74 if self.in_centre else self.hole
        self.progress = 0 if self.in_base else walked + 7

    def hole_for(self, player):
        hole = (self.hole + 14 * (self.owner.arm - player.arm)) % 84
        return hole if self.on_track and hole <= LAST_HOLE else -1

    def distance_to(self, other):
        there = other.hole_for(self.owner)
        return there - self.hole if 0 <= self.hole <= there else FAR

    @property
    def threats(self):
        return sum(
            any(
                ("c" if self.in_centre else str(self.hole_for(rival))) in reach(it.place, roll)
                for it in rival.marbles
            )
            for rival in self.owner.rivals
            for roll in range(1, 7)
        )


def modelled(me, move):
    after = Player(me.position.after(move), me.arm)
    source, target, victim = Marble(me, move.source), Marble(after, move.target), Marble(me, "b")
    if move.victim is not None:
        owner = Player(me.position, move.victim)
        victim = Marble(owner, "c" if target.in_centre else str(target.hole_for(owner)))
    return SimpleNamespace(
        source=source,
        target=target,
        after=after,
        victim=victim,
        shortcut=move.is_shortcut,
        gain=target.progress - source.progress,
        hit=int(move.victim is not None),
        captured=victim.progress,
    )


def random_positions(game):
    rng, position = random.Random(1), game.start()
    for _ in range(400):
        position = position.after(rng.choice(position.moves(rng.randint(1, 6))))
        position = game.start() if position.stage == "over" else position
        yield str(position)


@pytest.mark.parametrize(
    "file", [it for it in FILES if "def score" in it.read_text()], ids=lambda it: it.stem
)
@pytest.mark.parametrize("players", [2, 4])
def test_python_itself_gives_the_same_scores(file, players):
    game, names = Game(players), {"param": lambda default, *_: default, "FAR": FAR}
    names |= {"LAST_HOLE": LAST_HOLE, "HAS_HOPS": True}
    exec(file.read_text(), names)
    command = [
        Path(sys.executable).with_name("sim"),
        "choose",
        "--scores",
        "--strategy",
        file,
        "--positions",
        "-",
    ]
    printed = subprocess.check_output(command, input="\n".join(random_positions(game)), text=True)
    rows = [row for row in csv.DictReader(io.StringIO(printed)) if row["score"]]
    assert len(rows) > 3000
    for row in rows:
        position = Position(row["position"], game)
        names["me"] = Player(position, position.mover)
        move = modelled(names["me"], position.move(int(row["roll"]), row["move"]))
        # Formulas compute with 32 bits, and Python with 64.
        assert float(row["score"]) == pytest.approx(names["score"](move), abs=1e-3), row


def test_a_text_a_path_and_a_spec_play_the_same_games(tmp_path):
    (file := tmp_path / "a, b's.bot").write_text(HUNTER.replace("(2,", "(3,"))
    (tmp_path / "grid.toml").write_text('strategies = "mine,greedy"\ngames = 500')
    bots = [
        Formula(HUNTER, name="cautious", greed=3),
        file,
        "formula:score='move.gain + 3 * move.captured'",
    ]
    rows = [simulate([bot, "greedy"], games=500)[0] for bot in bots]
    assert [row["strategy"] for row in rows] == ["cautious_2", "a, b's", "formula"]
    rows.append(run("grid.toml", bots={"mine": bots[0]})[0])
    assert len({(row["wins"], row["mean_rolls"]) for row in rows}) == 1


def test_a_formula_is_tuned_and_saved(tmp_path):
    tuned = tune(Formula(HUNTER), games=10_000, generations=2, save="tuned.bot")
    assert f"param({tuned.spec.split('=')[1]}, 0, 10)" in (tmp_path / "tuned.bot").read_text()


def test_mistakes_show_when_it_is_made():
    with pytest.raises(ValueError, match=r"mine:2:30: .*gain"):
        Formula(HUNTER.replace("gain", "gian"), name="mine")
    with pytest.raises(ValueError, match="greed"):
        Formula(HUNTER, gred=1)
