#!/usr/bin/env bash
# Apply NLM's new update files to the folder that baseline.sh made, and write what changed.
#
#   workflows/nightly.sh FOLDER [the options that baseline.sh had]
#
# Each night adds FOLDER/deltas/FROM-TO, named by run numbers, which starts where the last one ends.
# A night that fails adds nothing, and the next one covers it.
set -euo pipefail

folder=${1:?give the folder that baseline.sh made}
shift

run_of() { python3 -c 'import json, sys; print(json.load(sys.stdin)["run"])' <"$1/manifest.json"; }

"$(dirname "$0")/mirror.sh" updatefiles "$folder/dumps"

last=$folder/annotations
for delta in "$folder"/deltas/*-*/; do
    if [[ -d $delta ]]; then last=$delta; fi
done
since=$(run_of "$last")

pending=$folder/deltas/.pending
chempipe annotate "$folder/dumps" --corpus "$folder/corpus" --changed-since "$since" --out "$pending" "$@"
mv "$pending" "$folder/deltas/$(printf '%06d-%06d' "$since" "$(run_of "$pending")")"
