#!/usr/bin/env bash
# All of MEDLINE on one node with four GPUs.
#
#   sbatch workflows/four-gpus.sbatch FOLDER [options for `chempipe annotate`]
#
# Compute nodes often have no network, so fill FOLDER/dumps with mirror.sh first. Slurm's limits on
# cores, memory and GPUs set the number of workers. A requeued job goes on where it stopped.
#
#SBATCH --job-name=chempipe
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=32
#SBATCH --mem=96G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

folder=${1:?give the folder that holds dumps/}
shift

chempipe annotate "$folder/dumps" --corpus "$folder/corpus" --out "$folder/annotations" --gpus 4 "$@"
chempipe status --verify --corpus "$folder/corpus"
