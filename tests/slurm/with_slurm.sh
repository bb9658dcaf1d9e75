#!/usr/bin/env bash
# Usage: with_slurm.sh COMMAND...
# Runs a command beside a one-node Slurm of its own, with four CPUs to hand out. Needs root.
# All of it lives in a private network namespace, so it can reach no other cluster.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    ((EUID == 0)) || { echo "Starting Slurm needs root: use sudo." >&2 && exit 1; }
    exec unshare --net "$0" --inside "$@"
fi
shift

home=$(mktemp -d)
daemons=()

# In reverse order, because Slurm needs MUNGE until it has stopped.
stop() {
    local daemon
    for daemon in "${daemons[@]}"; do
        kill "$daemon" && wait "$daemon"
    done
    rm -rf "$home"
}
trap 'set +e; stop' EXIT

start() {
    "$@" &>"$home/$1.log" &
    daemons=($! "${daemons[@]}")
}

wait_until() {
    for _ in {1..100}; do
        "$@" && return
        sleep 0.2
    done
    tail "$home"/*.log >&2
    echo "Slurm did not start." >&2
    exit 1
}

node_is_idle() {
    [[ $(timeout 2 sinfo --noheader --format=%T 2>/dev/null) == idle ]]
}

ip link set lo up
# The resolver finds nothing while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

chmod 755 "$home"
mkdir "$home/state" "$home/spool"
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<SETTINGS
ClusterName=farm-test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=ALL Default=YES State=UP
SETTINGS

mungekey --create --keyfile="$home/munge.key"
start munged --foreground --socket="$home/munge.socket" --key-file="$home/munge.key" \
    --pid-file="$home/munged.pid" --seed-file="$home/munge.seed"
wait_until test -S "$home/munge.socket"
start slurmctld -D
start slurmd -D
wait_until node_is_idle

FARM_TEST_SLURM=$SLURM_CONF "$@"
