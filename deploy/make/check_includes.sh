#!/usr/bin/env bash
# Fails if a C file includes a header from a top-level folder that its own must not depend on.
set -euo pipefail
cd "$(dirname "$0")/../.."

declare -A may_include=(
    [common]=""
    [language]="common"
    [compiler]="common language"
    [generator]="common language"
    [launch]="common language compiler"
    [sandbox]="common"
    [runner]="common language compiler launch sandbox"
    [proto]="common"
    [worker]="common language compiler generator launch sandbox runner proto"
    [coordinator]="common language compiler generator launch sandbox runner proto"
)
# These commands do a worker's job in their own process.
act_as_worker=" coordinator/commands/worker.c coordinator/commands/sample.c coordinator/commands/verify.c "

status=0
while IFS=: read -r file line directive; do
    own=${file%%/*}
    other=${directive#*\"}
    other=${other%/}
    allowed=" $own ${may_include[$own]} "
    [[ $act_as_worker != *" $file "* ]] || allowed+="worker "
    if [[ $allowed != *" $other "* ]]; then
        echo "$file:$line: $own/ must not include $other/"
        status=1
    fi
done < <(grep -rnosE --include='*.[ch]' '^#include "[a-z_]+/' "${!may_include[@]}")
exit $status
