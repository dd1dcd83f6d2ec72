#!/bin/sh
# Work that release 0.1.0 began with the weights that its `auto` picked, and what it gave in the end.
# Run it in v0.1.0/auto, with that release's `sim` on the PATH.
set -eu
begin() { name=$1 first=$2 whole=$3; shift 3; sim "$@" $first --out $name.csv; rm $name.csv; sim "$@" $whole --out - >$name.expected; }
begin four '--games 20' '--games 40' --strategies learned,greedy --players 4 --luck auto
begin maedn '--games 20' '--games 40' league --strategies learned,greedy --rules maedn
begin teams '--games 4' '--games 8' --strategies learned:eval=teams,greedy --team-size 3
begin hasbro '--games 800 --generations 1' '--games 1600 --generations 2' tune --strategy shortcut --against learned --rules hasbro
