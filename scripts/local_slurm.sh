#!/usr/bin/env bash
# Starts or stops a one-node Slurm that listens on loopback only, for trying `arena run --slurm`.
#
#   scripts/local_slurm.sh start DIR     then: export SLURM_CONF=DIR/slurm.conf
#   scripts/local_slurm.sh stop DIR
#
# It needs root, and Debian's packages slurmctld, slurmd, slurm-client and munge.
set -euo pipefail

if (($# != 2)) || [[ $1 != start && $1 != stop ]]; then
    echo "usage: $0 start|stop DIR" >&2
    exit 2
fi
dir=$(realpath -m "$2")
export SLURM_CONF=$dir/slurm.conf

if [[ $1 == stop ]]; then
    for daemon in slurmd slurmctld munged; do
        [[ -f $dir/$daemon.pid ]] || continue
        pid=$(<"$dir/$daemon.pid")
        kill "$pid" 2>/dev/null || continue
        for _ in {1..50}; do
            kill -0 "$pid" 2>/dev/null || break
            sleep 0.1
        done
    done
    exit 0
fi

host=$(hostname -s)
port=${SLURM_PORT:-16817}
mkdir -p "$dir/state" "$dir/spool"
# munge refuses a socket that others cannot reach.
chmod 755 "$dir"
[[ -f $dir/munge.key ]] || mungekey --create --keyfile "$dir/munge.key"
munged --key-file "$dir/munge.key" --socket "$dir/munge.sock" --pid-file "$dir/munged.pid" \
    --log-file "$dir/munged.log" --seed-file "$dir/munged.seed"

cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmUser=root
SlurmdUser=root
AuthType=auth/munge
AuthInfo=socket=$dir/munge.sock

SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
# Both daemons would otherwise listen on every address.
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny

StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdPidFile=$dir/slurmd.pid
SlurmdLogFile=$dir/slurmd.log

# The default needs cgroups, which a container may lack.
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
# Short jobs start at once.
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1

NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc) State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

slurmctld -c
slurmd
for _ in {1..150}; do
    if [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; then
        echo "export SLURM_CONF=$SLURM_CONF"
        exit 0
    fi
    sleep 0.2
done
echo "Slurm did not come up; see $dir/slurmctld.log and $dir/slurmd.log" >&2
"$0" stop "$dir"
exit 1
