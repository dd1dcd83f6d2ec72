"""Trains sb3-contrib's MaskablePPO against `greedy`, and rates it in a league.

It needs `pip install . sb3-contrib`, which brings PyTorch.
"""

import argparse

import numpy as np
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import aggravation
from aggravation.gymnasium import SingleEnv


def trained(steps: int, seed: int) -> MaskablePPO:
    envs = make_vec_env(SingleEnv, n_envs=32, seed=seed, env_kwargs={"opponents": "greedy"})
    # The only reward comes at the end of a game, so it is not discounted.
    model = MaskablePPO(
        "MlpPolicy", envs, gamma=1.0, n_steps=128, batch_size=512, n_epochs=4, seed=seed
    )
    return model.learn(steps)


def as_strategy(model: MaskablePPO) -> aggravation.Batched:
    def policy(
        observations: NDArray[np.int8], masks: NDArray[np.bool_], seeds: NDArray[np.uint64]
    ) -> NDArray[np.int64]:
        actions, _ = model.predict(observations, action_masks=masks, deterministic=True)
        return np.asarray(actions, np.int64)

    return aggravation.Batched(policy, name="ppo")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="decisions to learn from")
    parser.add_argument("--games", type=int, default=10_000, help="games for each pair")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    ppo = as_strategy(trained(options.steps, options.seed))
    # The league has other dice than the training had.
    rivals = ["random", "greedy", "heuristic"]
    result = aggravation.league([ppo, *rivals], games=options.games, seed=options.seed + 1000)
    print(result)
    for row in result:
        if row["strategy"] == "ppo":
            print(f"ppo wins {row['win_rate']:.1%} against {row['opponent']}")


if __name__ == "__main__":
    main()
