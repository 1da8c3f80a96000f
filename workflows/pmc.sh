#!/usr/bin/env bash
# Annotate PMC's open articles straight from its bucket. Run it again to finish an interrupted run,
# or to take in only the articles and versions that are new. It needs s3fs.
#
#   workflows/pmc.sh FOLDER [options for `chempipe annotate`]
#
# FOLDER gets corpus/ and annotations/. PMC_SOURCE chooses other articles: a longer prefix such as
# 's3://pmc-oa-opendata/PMC1000*', a mirror on disk, or a folder of tar files.
set -euo pipefail

folder=${1:?give a folder}
shift

# Status 1 means that some articles were refused. Each is named, and the rest is still verified.
status=0
chempipe annotate "${PMC_SOURCE:-s3://pmc-oa-opendata/PMC*}" \
    --corpus "$folder/corpus" --out "$folder/annotations" "$@" || status=$?
if ((status <= 1)); then chempipe status --verify --corpus "$folder/corpus"; fi
exit "$status"
