# The files that a release stores. `record.sh` runs this in a copy of `inputs/`.
sim --strategies greedy,shortcut:love=10 --games 20 --out run.csv --game-records games.csv --decision-records decisions.csv
sim --strategies greedy,learned:eval=duel@a42ca349 --games 40 --luck duel@a42ca349 --by seat --out luck.csv
sim --strategies greedy,random --precision 5% --out precision.csv
sim sprt --strategies shortcut:love=10,greedy --games 40 --out sprt.csv
sim league --strategies random,greedy,learned:eval=duel@a42ca349 --games 60 --out league.csv --tables tables.csv
sim league --strategies greedy,shortcut:love=10 --field random --players 3 --games 60 --out field.csv
sim run grid.toml --out experiment.csv
sim run shares.toml --precision 17.3% --out narrow.csv --game-records narrow-games.csv
sim tune --strategy shortcut:love=10 --games 8000 --generations 3 --out tuning.csv
sim --strategies greedy,random --games 100 --luck race --shard 1/2 --out run-1.csv
sim league --strategies random,greedy,shortcut:love=10 --games 40 --shard 1/2 --out league-1.csv
sim run shares.toml --shard 1/2 --out shares-1.csv
sim train --rules czech:arms=4:arm_holes=8:marbles=1 --games 300 --out small.weights
sim solve --rules czech:arms=4:arm_holes=8:marbles=1 --table small.table
sim rules --rules house.toml > printed.toml
