import copy
import csv
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

from aggravation import ACTIONS, Game, Position

TEXT = "0:b.b.5.7/3:b.b.5.61@0"
GIVING = "0:h1/1:b/2:9/3:b/4:3/5:b@0"
TEAMS = Game(6, rules="czech:marbles=1", team_size=3)


def random_plies(game, games):
    chance = random.Random(1)
    for _ in range(games):
        position = game.start()
        while position.winner is None:
            roll = chance.randint(1, 6) if position.stage == "roll" else None
            yield position, roll
            position = position.after(chance.choice(position.moves(roll)))


def test_a_position_is_parsed_and_stepped():
    position = Position(TEXT)
    capture = position.moves(3)[0]
    assert (str(capture), capture.source, capture.target) == ("5x47", "5", "47")
    assert (capture.victim, capture.is_shortcut) == (3, True)
    assert position.move(3, "5x47") == position.move(3, np.int64(capture.action)) == capture
    assert str(position.after(capture)) == "0:b.b.7.47/3:b.b.b.61@3"
    assert (position.marbles(0), position.progress(0)) == (["5", "7", "b", "b"], 26)


def test_a_finished_game_has_a_winner_and_no_moves():
    position = Position("0:b.b.b.b/3:h1.h2.h3.h4@end")
    assert (position.stage, position.winner, position.moves(6)) == ("over", 1, [])


def test_positions_are_equal_only_in_the_same_game():
    assert len({Position(TEXT), Position(TEXT.upper(), Game())}) == 1
    assert Position(TEXT) != Position(TEXT, Game(rules="hasbro"))
    assert Position(TEXT) != Position(TEXT.replace("@0", "@3"))
    assert len({Game(4), Game(arms=[4, 3, 1, 0]), Game(4, team_size=2)}) == 2


def test_games_positions_and_moves_survive_pickle_copy_and_repr(game):
    for position, roll in list(random_plies(game, 1))[::40]:
        things = (game, position, *position.moves(roll))
        assert pickle.loads(pickle.dumps(things)) == copy.deepcopy(things) == things
        assert eval(repr(position)) == position


def test_a_position_draws_itself():
    picture = Position(TEXT)._repr_svg_()
    assert ElementTree.fromstring(picture).tag.endswith("svg")
    assert picture != Game().start()._repr_svg_()


def test_each_legal_move_has_an_action_of_its_own(game):
    for position, roll in random_plies(game, 4):
        moves = position.moves(roll)
        actions = [move.action for move in moves]
        assert np.flatnonzero(position.action_mask(roll)).tolist() == sorted(actions)
        assert [position.move(roll, action) for action in actions] == moves


def test_actions_are_numbered_as_documented():
    def actions(position, roll):
        return {str(move): move.action for move in position.moves(roll)}

    exits = {f"c-{5 + 14 * star}": 9 + star for star in range(6)}
    crowded = Position("0:b.b.3.c/3:b.b.b.b@0")
    assert actions(crowded, 1) == {"3-4": 0, **exits, "b-0": 16}
    on_star = Position("0:b.b.b.19/3:b.b.b.b@0", Game(rules="hasbro"))
    assert actions(on_star, 2) == {"19-21": 0, "19-34": 3, "19-47": 4}
    assert actions(on_star, 1)["19-c"] == 7
    assert actions(Game().start(), 2) == {"pass": 32}
    assert actions(Position(GIVING, TEAMS), None) == {"give2": 33, "give4": ACTIONS - 1}


def test_an_observation_is_laid_out_as_documented():
    position = Position("0:b.b.b.b/1:b.b.5.h2/3:b.c.0.82/4:b.b.b.b@1")
    cells = position.observation(3)
    planes, (roll, seated, roller) = cells[:-18].reshape(4, 89), cells[-18:].reshape(3, 6)
    marbles = [np.repeat(np.arange(89), plane).tolist() for plane in planes]
    assert marbles == [[5, 84, 88, 88], [0, 82, 87, 88], [88] * 4, [88] * 4]
    assert roll.tolist() == [0, 0, 1, 0, 0, 0]
    assert seated.tolist() == [1, 0, 1, 1, 0, 1]
    assert roller.tolist() == [1, 0, 0, 0, 0, 0]
    assert position.observation(None, arm=0)[-6:].tolist() == [0, 1, 0, 0, 0, 0]


def test_moves_are_those_of_the_command_line(sim, tmp_path):
    (tmp_path / "positions").write_text(TEXT)
    rows = csv.DictReader(sim("moves --positions positions").stdout.decode().splitlines())
    position = Position(TEXT)
    ours = [(roll, move) for roll in range(1, 7) for move in position.moves(roll)]
    assert [(row["roll"], row["move"], row["after"]) for row in rows] == [
        (str(roll), str(move), str(position.after(move))) for roll, move in ours
    ]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Position("0:b/3:b@0"), "lists 1 marbles"),
        (lambda: Position(TEXT, Game(3)), "it seats arms"),
        (lambda: Position(TEXT).moves(7), "1 to 6, not 7"),
        (lambda: Position(TEXT).moves(None), "waits for a roll"),
        (lambda: Position(GIVING, TEAMS).moves(1), "give no roll"),
        (lambda: Position(TEXT).move(3, "b-0"), "5x47"),
        (lambda: Position(TEXT).move(3, -1), "the mask allows"),
        (lambda: Position(TEXT).marbles(9), "nobody sits at arm 9"),
        (lambda: Position(TEXT).observation(1, arm=-1), "nobody sits at arm -1"),
        (lambda: Game().start().after(Position(TEXT).moves(3)[0]), "is a move of"),
        (lambda: Game(7), "2 to 6 players"),
        (lambda: Game(-1), "`players` cannot be -1"),
        (lambda: Game(team_size=0), "1, 2 or 3"),
        (lambda: Game(3, arms=[0, 1]), "cannot sit"),
        (lambda: Game(rules="hasbor"), "Did you mean `hasbro`"),
    ],
)
def test_bad_input_is_explained(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_rules_are_read_from_a_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"house\.toml"):
        Game(rules=tmp_path / "house.toml")
    (tmp_path / "house.toml").write_text("marbles = 2")
    assert Game(rules=tmp_path / "house.toml").rules == "czech:marbles=2"
