"""A bot for the `exec` strategy: it captures when it can, and otherwise moves at random.

sim check-bot python3 examples/bots/hunter.py
sim --strategies "exec:cmd='python3 examples/bots/hunter.py',random" --games 100
"""

import random
import sys

PROTOCOL = "1"


def choose(moves: list[str], rng: random.Random) -> str:
    """Picks one of the legal moves. A capture is written with an `x`, as in `5x47`."""
    captures = [move for move in moves if "x" in move]
    return rng.choice(captures or moves)


def answer(line: str) -> str:
    """The reply to one line from `sim`."""
    kind, *words = line.split()
    fields = dict(word.split("=", 1) for word in words)
    if kind == "aggravation":
        if fields["protocol"] != PROTOCOL:
            sys.exit(f"this bot speaks protocol {PROTOCOL}, not {fields['protocol']}")
        return "ready"
    # A new generator for each decision, so that a run repeats whatever the order of requests.
    return choose(fields["moves"].split(","), random.Random(int(fields["seed"])))


def main() -> None:
    """Answers until the input ends."""
    for line in sys.stdin:
        print(answer(line), flush=True)


if __name__ == "__main__":
    main()
