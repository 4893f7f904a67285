#!/bin/bash
#SBATCH --job-name=condorcet-shard
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
#SBATCH --requeue
#SBATCH --open-mode=append
#
# One shard of a fit. Arguments: SHARDS RUN, then those of fit. submit.sh submits it.
#
# The memory is twice the default of --memory, which covers only the draws. For a GPU, add --gpus=1 above.
#
# Slurm ends a task with SIGTERM, on which condorcet saves a checkpoint. `exec` lets the signal reach
# it. When the task is requeued, it goes on from there.
set -euo pipefail
shard=$SLURM_ARRAY_TASK_ID/$1
folder=$2-shards/$SLURM_ARRAY_TASK_ID
shift 2
threads=(--threads "${SLURM_CPUS_PER_TASK:-1}")

if [[ -e $folder/run.json ]]; then
  echo "Resuming shard $shard."
  exec "${CONDORCET:-condorcet}" resume "$folder" "${threads[@]}"
fi
exec "${CONDORCET:-condorcet}" fit "${threads[@]}" "$@" --shard "$shard" --out "$folder"
