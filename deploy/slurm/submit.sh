#!/usr/bin/env bash
# Submits a run to Slurm: a job array with one task for each part, and a merge job that follows it.
# docs/cluster.md explains it.
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: submit.sh [SBATCH_OPTION...] PARTS DIR [FARM_OPTION...]

Makes the dataset DIR with a Slurm array of PARTS tasks, and then merges it. Prints the id of the
merge job. After a failure, give the same command again: it redoes only what is missing.

Write each option for sbatch as one word, such as --time=30 or -c32. DIR must be on a file system
that all nodes share. Logs go to DIR.logs. $FARM names the executable, if it is not the usual one.

Example:
  submit.sh --partition=cpu --cpus-per-task=32 16 /scratch/pairs -n 50M -b 10k
TEXT
}

refuse() {
    echo "submit.sh: $2" >&2
    exit "$1"
}

here=$(dirname "$(realpath "$0")")
# These would narrow what squeue lists.
unset "${!SQUEUE_@}"
sbatch_options=()
merge_options=()
submitted_arrays=()

take_sbatch_option() {
    case $1 in
    -h | --help) usage && exit ;;
    -W | --wait) merge_options+=("$1") ;;
    -a* | --array* | -d* | --dependency* | -J* | --job-name* | -D* | --chdir* | -M* | --cluster*)
        refuse 2 "$1 cannot be given: this script arranges the jobs itself"
        ;;
    *) sbatch_options+=("$1") ;;
    esac
}

# That of this checkout or installation comes before any other.
find_farm() {
    local candidate
    for candidate in "$here/../../build/farm" "$here/../../../bin/farm" farm; do
        type -P "${FARM:-$candidate}" && return
    done
    refuse 1 "cannot find ${FARM:-farm}; run make, or set FARM to the executable's path"
}

# A mistake should not wait its turn in the queue.
check_farm_options() {
    local word complaint status=0
    for word in "$@"; do
        case $word in
        -o* | --output | --output=* | --part | --part=*)
            refuse 2 "$word cannot be given: PARTS and DIR stand for it"
            ;;
        --target-size | --target-size=*)
            refuse 2 "--target-size cannot be shared among hosts; give -n"
            ;;
        esac
    done
    # A run judges its options first. If they are sound, it then fails on this directory with 1.
    complaint=$("$farm" generate "$@" --part "0/$parts" --output /dev/null 2>&1) || status=$?
    ((status == 1)) || { echo "$complaint" >&2 && exit 2; }
}

# queued NAME STATES FORMAT lists this user's jobs, one array task to a line.
queued() {
    squeue --all --noheader --array --user="$(id -u)" --name="$1" --states="$2" --format="$3"
}

joined() {
    sort -nu | paste -s -d "$1"
}

# Turns ascending numbers into ranges such as 0-7,9. Slurm takes at most 4,096 bytes for an array,
# so a longer list is printed as several lines.
as_ranges() {
    awk 'function close_range() {
             list = list (list == "" ? "" : ",") first (last > first ? "-" last : "")
             if (length(list) > 4000) { print list; list = "" }
         }
         NR > 1 && $1 != last + 1 { close_range() }
         NR == 1 || $1 != last + 1 { first = $1 }
         { last = $1 }
         END { if (NR > 0) close_range(); if (list != "") print list }'
}

# submit LOG_NAME ARGUMENT... prints the job's id. In a log's path, Slurm gives % a meaning.
submit() {
    sbatch --parsable --output="${logs//%/%%}/$1.log" "${sbatch_options[@]}" "${@:2}" | cut -d';' -f1
}

# Submits each part that is neither waiting nor running. A finished one only checks its batches.
submit_parts() {
    local active lists tasks leaving array
    active=$(queued "$name" PENDING,CONFIGURING,RUNNING,SUSPENDED %K)
    lists=$(seq 0 $((parts - 1)) | { grep -vxF "${active:-none}" || :; } | as_ranges)
    if [[ -z $lists ]]; then
        echo "Every part is already waiting or running." >&2
        return
    fi
    # A task that was cancelled a moment ago may still hold the lock of its part.
    leaving=$(queued "$name" COMPLETING %A | joined :)
    for tasks in $lists; do
        array=$(submit 'part-%a-%A' --job-name="$name" --array="$tasks" \
            ${leaving:+"--dependency=afterany:$leaving"} \
            "$here/part.sbatch" "$farm" "$parts" "$directory" "$@")
        submitted_arrays+=("$array")
        echo "Submitted array $array for parts $tasks of $parts. Logs are in $logs." >&2
    done
}

# The merge follows the tasks however they end, so that its log names whatever is missing.
submit_merge() {
    local arrays
    arrays=$(queued "$name" PENDING,CONFIGURING,RUNNING,SUSPENDED,COMPLETING %F)
    arrays=$(printf '%s\n' "$arrays" "${submitted_arrays[@]}" | sed '/^$/d' | joined :)
    submit 'merge-%j' --job-name="$name-merge" ${arrays:+"--dependency=afterany:$arrays"} \
        "${merge_options[@]}" "$here/merge.sbatch" "$farm" "$directory"
}

while [[ ${1:-} == -* ]]; do
    take_sbatch_option "$1"
    shift
done
(($# >= 2)) || { usage >&2 && exit 2; }
[[ $1 =~ ^[1-9][0-9]{0,3}$ ]] ||
    refuse 2 "PARTS is '$1', not a number from 1 to 9999; is each sbatch option one word?"
[[ $2 == [!-]* ]] || refuse 2 "DIR must follow PARTS, but '$2' does"
parts=$1
directory=$(realpath --canonicalize-missing "$2")
shift 2

farm=$(find_farm)
farm=$(realpath "$farm")
check_farm_options "$@"
command -v sbatch >/dev/null || refuse 1 "cannot find sbatch; run this on a node of a Slurm cluster"

logs=$directory.logs
mkdir -p "$logs"
# The name ties jobs to their dataset, so that a later submission finds them.
name=farm-$(sha256sum <<<"$directory" | cut -c1-8)

# An earlier merge would not wait for the tasks that are submitted now.
superseded=$(queued "$name-merge" PENDING %A)
submit_parts "$@"
xargs --no-run-if-empty scancel <<<"$superseded"
submit_merge
