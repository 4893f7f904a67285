#!/bin/bash
# Runs examples/slurm on a real one-node Slurm, requeues a shard in the middle of its run, and checks
# that the merged result is exactly that of a fit left alone.
#
# It needs root on Debian 12 and a built checkout, and installs Slurm's and MUNGE's packages. The
# daemons run in namespaces of their own, which have only a loopback network and end with the script.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)

if [[ ${1:-} != --inside ]]; then
  if ! command -v slurmd slurmctld sbatch munged ip | wc -l | grep -qx 5; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
      slurmctld slurmd slurm-client munge iproute2
  fi
  exec unshare --net --uts --pid --fork --kill-child --mount-proc "$checkout/scripts/check-slurm.sh" --inside
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch"
mkdir state spool
ip link set lo up
# Slurm resolves no name on a machine that has no address but 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
hostname localhost

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=10
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=2
SlurmdParameters=config_overrides
NodeName=localhost CPUs=2 RealMemory=8192 State=UNKNOWN
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
mungekey --create --keyfile munge.key
munged --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
  --pid-file "$scratch/munge.pid" --log-file "$scratch/munge.log" --seed-file "$scratch/munge.seed"
slurmctld
slurmd

wait_until() {
  for _ in $(seq 3000); do
    if eval "$1"; then return; fi
    sleep 0.2
  done
  echo "Gave up waiting for: $1" >&2
  tail -n 20 ./*.log run-shards/*.log >&2
  exit 1
}
wait_until '[[ $(sinfo --noheader --format %T) == idle ]]'

export CONDORCET=$checkout/dist/src/cli/main.js
"$CONDORCET" simulate --respondents 100 --items 60 --seed 1 --out data.csv >/dev/null
flags=(data.csv --seed 1 --chains 48 --draws 200 --thin 150 --engine simd)
"$checkout/examples/slurm/submit.sh" 3 run "${flags[@]}"

wait_until '[[ -e run-shards/1/run.json ]]'
sleep 1
scontrol requeue "$(squeue --noheader --array --format %i | grep '_1$')"
wait_until '[[ -z $(squeue --noheader) ]]'

grep 'Resuming shard 1/3' run-shards/1.log
"$CONDORCET" fit "${flags[@]}" --out alone >/dev/null
cmp run/items.csv alone/items.csv
cmp run/respondents.csv alone/respondents.csv
echo "A requeued shard resumed, and the merged run equals one left alone."
