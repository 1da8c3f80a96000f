#!/usr/bin/env bash
# Copy NLM's files, with their checksums, into a folder. Only new and changed files are fetched.
#
#   workflows/mirror.sh baseline|updatefiles FOLDER
#
# Needs lftp. Set NLM_URL to use another server, or a file:// folder.
set -euo pipefail

part=${1:?give baseline or updatefiles}
folder=${2:?give the folder to copy into}
url=${NLM_URL:-ftp://ftp.ncbi.nlm.nih.gov/pubmed}

mkdir -p "$folder/$part"
cd "$folder/$part"
# A file in transit has a hidden name, which chempipe passes over.
lftp -c "
    set cmd:fail-exit yes
    set net:max-retries 5
    set xfer:use-temp-file yes
    set xfer:temp-file-name .*.part
    open '$url/$part/'
    mirror --only-newer --parallel=4 --include-glob '*.xml.gz' --include-glob '*.md5' . .
"
