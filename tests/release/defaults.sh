#!/bin/sh
# Begins each job of `defaults.txt`, and records what it gives in the end. Run it in v0.2.0, with that
# release's `sim` on the PATH.
set -eu
cp ../inputs/worth.bot .
grep -v '^#' ../defaults.txt | while IFS='|' read -r name job first whole; do
  name=${name% }
  sim $job $first --out $name.csv || [ $? = 3 ]
  rm $name.csv
  sim $job $whole --out - >$name.expected
done
sim --strategies learned,learned --set gap=0 --games 20
mv results/.checkpoints/* .
rm -r results worth.bot
