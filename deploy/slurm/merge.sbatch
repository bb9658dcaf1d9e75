#!/usr/bin/env bash
# The job that submit.sh runs after the array. Arguments: FARM DIR
#SBATCH --nodes=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

exec "$1" merge "$2"
