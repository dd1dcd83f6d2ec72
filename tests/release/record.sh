#!/bin/sh
# Records what a release stores and prints, into a folder named after its version.
# Usage: tests/release/record.sh FOLDER/OF/ITS/sim
set -eu
PATH=$(cd "$1" && pwd):$PATH
here=$(cd "$(dirname "$0")" && pwd)
release=$here/v$(sim --version | cut -d' ' -f2)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export AGGRAVATION_CACHE="$work/cache"

mkdir "$release" "$release/printed"
cp -r "$here/inputs" "$release/stored"
cd "$release/stored"
sh "$here/store.sh" >/dev/null
ls "$here/inputs" | xargs rm

grep '^[a-z]' "$here/commands.txt" | while IFS=: read -r name command; do
  mkdir "$work/$name"
  cd "$work/$name"
  cp "$here/inputs/"* "$release/stored/"* .
  sh -c "$command" >"$release/printed/$name" </dev/null
done
