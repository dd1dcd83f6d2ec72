"""Learns a small value network by self-play, with NumPy alone, and puts it under `mcts`.

python examples/self_play.py
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from aggravation import BatchEnv, Evaluator, Game, bot, league, simulate

GAMES_AT_ONCE = 512
HIDDEN = 64
RATE = 0.003
EXPLORATION = 0.02

Rows = NDArray[np.int8]
Numbers = NDArray[np.float32]


class Network:
    """One hidden layer, trained with RMSProp."""

    def __init__(self, inputs: int, random: np.random.Generator) -> None:
        shapes = [(inputs, HIDDEN), (HIDDEN,), (HIDDEN,)]
        self.weights = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
        self.squares = [np.ones_like(weights) for weights in self.weights]

    def forward(self, observations: Rows) -> tuple[Numbers, Numbers]:
        """The hidden layer, and the mover's chance."""
        first, bias, last = self.weights
        hidden = np.maximum(observations.astype(np.float32) @ first + bias, 0)
        return hidden, (1 + np.tanh(hidden @ last / 2)) / 2

    def chances(self, observations: Rows) -> Numbers:
        """As an `Evaluator` wants them: the mover's, then the rival's."""
        _, own = self.forward(observations)
        return np.column_stack([own, 1 - own])

    def fit(self, observations: Rows, targets: Numbers, rate: float) -> None:
        hidden, own = self.forward(observations)
        errors = own - targets
        inner = np.outer(errors, self.weights[2]) * (hidden > 0)
        slopes = [observations.astype(np.float32).T @ inner, inner.sum(axis=0), errors @ hidden]
        for weights, squares, slope in zip(self.weights, self.squares, slopes, strict=True):
            squares += 0.001 * (slope**2 - squares)
            weights -= rate * slope / np.sqrt(squares + 1e-6)


def learn(steps: int) -> Network:
    """Temporal differences: the position after a choice learns from the next choice's best."""
    random = np.random.default_rng(1)
    games = np.arange(GAMES_AT_ONCE)
    network = Network(Game().observation_size, random)
    env = BatchEnv(GAMES_AT_ONCE, opponents=None, afterstates=True)
    step = env.reset(seed=1)
    last = None
    for done in range(steps):
        assert step.afterstates is not None
        assert step.after_sides is not None
        game_of, _ = step.masks.nonzero()
        _, own = network.forward(step.afterstates)
        values = np.full(step.masks.shape, -np.inf, np.float32)  # For the side that chooses.
        values[step.masks] = np.where(step.after_sides == step.sides[game_of], own, 1 - own)

        if last is not None:
            observations, sides = last
            best = values.max(axis=1)
            targets = np.where(sides == step.sides, best, 1 - best)
            targets = np.where(step.terminated, step.outcomes[games, sides] > 0, targets)
            network.fit(observations, targets, RATE * (1 - done / steps))

        explores = random.random((GAMES_AT_ONCE, 1)) < EXPLORATION
        actions = (values + 100 * explores * random.random(values.shape)).argmax(axis=1)
        rows = (step.masks.cumsum().reshape(step.masks.shape) - 1)[games, actions]
        last = step.afterstates[rows], step.after_sides[rows]
        step = env.step(actions)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40_000, help="of learning")
    parser.add_argument("--games", type=int, default=10_000, help="for each comparison")
    arguments = parser.parse_args()

    mine = Evaluator(learn(arguments.steps).chances, name="mine")
    plain = bot("learned", eval=mine, label="network")
    deep = bot("mcts", eval=mine, budget=100, label="network-mcts")
    print(simulate([plain, "greedy"], games=arguments.games), end="\n\n")
    print(league([deep, plain, "heuristic", "greedy"], games=arguments.games, luck=True))


if __name__ == "__main__":
    main()
