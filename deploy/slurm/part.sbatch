#!/usr/bin/env bash
# One task of the array that submit.sh starts. Arguments: FARM PARTS DIR [FARM_OPTION...]
#SBATCH --nodes=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

farm=$1 parts=$2 directory=$3
shift 3

# The number of parts is an argument because SLURM_ARRAY_TASK_COUNT shrinks when only some tasks are
# submitted again. exec lets farm receive the SIGTERM of scancel or of a time limit.
exec "$farm" --workers "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" "$@" \
    --output "$directory" --part "$SLURM_ARRAY_TASK_ID/$parts"
