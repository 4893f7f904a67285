#!/bin/bash
#SBATCH --job-name=condorcet-merge
#SBATCH --kill-on-invalid-dep=yes
#SBATCH --mem=4G
#SBATCH --requeue
#
# Joins the shards. Arguments: SHARDS RUN. submit.sh submits it.
set -euo pipefail
shards=()
for shard in $(seq "$1"); do shards+=("$2-shards/$shard"); done

# A requeued merge replaces what its earlier attempt left. A first attempt replaces nothing.
again=()
if ((${SLURM_RESTART_COUNT:-0} > 0)); then again=(--force); fi
exec "${CONDORCET:-condorcet}" merge "${shards[@]}" --out "$2" --threads "${SLURM_CPUS_PER_TASK:-1}" "${again[@]}"
