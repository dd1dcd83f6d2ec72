"""Replays random games of OpenSpiel's `maedn`, and compares moves and positions at every roll.

python benches/lockstep.py --games 10000
"""

import argparse
import random
from typing import Any

import pyspiel

from aggravation import Game, Move, Position

PASS = 0
ENTER = 1
FIRST_HOLE = 2
TRACK = 40
HOME = 4
SEATS = 4


class Disagreement(Exception):
    """The two engines differ."""


def their_action(move: Move) -> int:
    if move.source is None:
        return PASS
    if move.source == "b":
        return ENTER
    is_home = move.source.startswith("h")
    return FIRST_HOLE + (TRACK - 1 + int(move.source[1:]) if is_home else int(move.source))


def their_marbles(state: Any, player: int) -> list[str]:
    """Read from the player's own observation: four cells a hole, the homes, then the bases."""
    cells = state.observation_tensor(player)
    own = cells[player : (TRACK + HOME) * SEATS : SEATS]
    in_base = int(cells[(TRACK + SEATS * HOME) * SEATS])
    holes = [hole for hole, marble in enumerate(own) if marble]
    names = [str(hole) if hole < TRACK else f"h{hole - TRACK + 1}" for hole in holes]
    return names + ["b"] * in_base


def agree(what: str, ours: object, theirs: object, position: Position) -> None:
    if ours != theirs:
        raise Disagreement(f"{what} in {position}: {ours} here, but {theirs} in OpenSpiel")


def replay_game(state: Any, game: Game, chance: random.Random) -> int:
    """Returns the number of rolls."""
    position = game.start()
    rolls = 0
    while not state.is_terminal():
        agree("the stage", position.stage, "roll", position)
        roll = chance.randint(1, 6)
        state.apply_action(roll - 1)
        agree("the mover", position.mover, game.arms[state.current_player()], position)
        moves = position.moves(roll)
        actions = [their_action(move) for move in moves]
        legal = state.legal_actions()
        agree(f"the moves for a {roll}", sorted(actions), sorted(legal), position)
        action = chance.choice(legal)
        state.apply_action(action)
        position = position.after(moves[actions.index(action)])
        for player, arm in enumerate(game.arms):
            agree(f"arm {arm}", position.marbles(arm), their_marbles(state, player), position)
        rolls += 1
    returns = state.returns()
    agree("the winner", position.winner, returns.index(max(returns)), position)
    return rolls


def replay(players: int, games: int, seed: int, rules: str = "maedn") -> int:
    """Returns the number of rolls that were compared, or raises `Disagreement`."""
    theirs = pyspiel.load_game("maedn", {"players": players})
    ours = Game(players, rules=rules)
    chance = random.Random(seed)
    return sum(replay_game(theirs.new_initial_state(), ours, chance) for _ in range(games))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each number of players")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for players in (2, 3, 4):
        rolls = replay(players, arguments.games, arguments.seed)
        print(f"{players} players: {arguments.games} games and {rolls} rolls agree")


if __name__ == "__main__":
    main()
