#!/usr/bin/env bash
# Copy NLM's files, with their checksums, into a folder. A file is fetched if it is missing or
# fails NLM's checksum, and gets its name only once it passes. A folder holds one baseline year.
#
#   workflows/mirror.sh baseline|updatefiles FOLDER
#
# Needs curl and md5sum. Set NLM_URL to use another server, or a file:// folder.
set -euo pipefail

part=${1:?give baseline or updatefiles}
folder=${2:?give the folder to copy into}
url=${NLM_URL:-https://ftp.ncbi.nlm.nih.gov/pubmed}/$part

fetch() { curl --fail --silent --show-error --location --proto-redir =https --retry 5 "$@"; }
listing() { if [[ $url == file://* ]]; then ls "${url#file://}"; else fetch "$url/"; fi; }
nlm_names() { { grep -oE 'pubmed[0-9]{2}n[0-9]{4}\.xml\.gz' || true; } | sort -u; }
passes() { [[ -f $1 ]] && grep -qi "$(md5sum <"$1" | cut -c1-32)" "$2"; }
stop() { echo "Error: $*" >&2 && exit 1; }

offered=$(listing | nlm_names)
[[ $offered ]] || stop "$url lists none of NLM's files."
mkdir -p "$folder/$part"
held=$(ls "$folder"/*/ | nlm_names)
year=$(tail -n 1 <<<"${held:-$offered}" | cut -c1-9)
names=$(grep "^$year" <<<"$offered") ||
    stop "$folder holds ${year}*, and $url has another baseline year. Start a new folder for it."

# Files in transit are in a hidden folder, which chempipe passes over.
cd "$folder/$part"
mkdir -p .transit
trap 'rm -rf .transit' EXIT
for name in $names; do
    sum=.transit/$name.md5
    fetch --output "$sum" "$url/$name.md5"
    if ! passes "$name" "$sum"; then
        for _ in 1 2 3; do
            if fetch --output ".transit/$name" "$url/$name" && passes ".transit/$name" "$sum"; then
                mv ".transit/$name" "$name"
                break
            fi
        done
        passes "$name" "$sum" || stop "$url/$name did not arrive whole in three tries. Try later."
    fi
    mv "$sum" "$name.md5"
done
