#!/usr/bin/env bash
# Annotate a year's baseline and its updates so far. Run it again to finish an interrupted run.
#
#   workflows/baseline.sh FOLDER [options for `chempipe annotate`]
#
# FOLDER gets dumps/, corpus/ and annotations/. Use a new one for each baseline year.
set -euo pipefail

folder=${1:?give a folder for this year}
shift

for part in baseline updatefiles; do
    "$(dirname "$0")/mirror.sh" "$part" "$folder/dumps"
done
chempipe annotate "$folder/dumps" --corpus "$folder/corpus" --out "$folder/annotations" "$@"
chempipe status --verify --corpus "$folder/corpus"
