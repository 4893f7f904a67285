#!/bin/bash
# Spreads one fit over a Slurm job array, and merges the shards when all have finished.
#
#   submit.sh SHARDS RUN FILE... --seed S --draws D [other flags of fit]
#
# The shards go to RUN-shards, with the jobs' logs, and the merged run to RUN. CONDORCET is the
# command to run (default: condorcet). Ask for resources in shard.sbatch, or by SBATCH_* variables.
# Running the same line again goes on from the shards' checkpoints.
set -euo pipefail
if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 SHARDS RUN FILE... --seed S --draws D [other flags of fit]" >&2
  exit 2
fi
here=$(dirname "$(readlink -f "$0")")
shards=$1
run=${2%/}
shift 2

mkdir -p "$run-shards"
# A shard that has begun keeps its own options, so other ones must not be passed over in silence.
request=$(printf '%q ' "$shards" "$@")
if [[ -e $run-shards/request && $(<"$run-shards/request") != "$request" ]]; then
  echo "$run-shards was begun with other arguments. Remove it, or choose another RUN." >&2
  exit 2
fi
echo "$request" >"$run-shards/request"

array=$(sbatch --parsable --array="1-$shards" --output="$run-shards/%a.log" "$here/shard.sbatch" "$shards" "$run" "$@")
array=${array%%;*}
merge=$(sbatch --parsable --dependency="afterok:$array" --output="$run-shards/merge.log" "$here/merge.sbatch" "$shards" "$run")
echo "Submitted the shards as job $array, and their merging as job ${merge%%;*}."
