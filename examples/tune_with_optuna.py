"""Tunes four weights of `heuristic` against `greedy` with Optuna.

python examples/tune_with_optuna.py --trials 100 --games 50000
"""

import argparse

import optuna

import aggravation

RANGES = {"capture": (0, 50), "danger": (-50, 0), "enter": (0, 1000), "hops": (0, 500)}


def spec_of(weights: dict[str, int]) -> str:
    return ":".join(["heuristic", *(f"{key}={value}" for key, value in weights.items())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--games", type=int, default=50_000, help="for each trial")
    arguments = parser.parse_args()

    def win_rate(trial: optuna.Trial) -> float:
        weights = {key: trial.suggest_int(key, low, high) for key, (low, high) in RANGES.items()}
        # All trials get the same dice, so that luck hides less of their differences.
        result = aggravation.simulate([spec_of(weights), "greedy"], games=arguments.games, seed=1)
        return float(result[0]["win_rate"])

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(win_rate, n_trials=arguments.trials)

    # The best trial was partly lucky, so it is measured again on other dice.
    best = spec_of(study.best_params)
    print(aggravation.simulate([best, "greedy"], games=10 * arguments.games, seed=2))
    print(best)


if __name__ == "__main__":
    main()
