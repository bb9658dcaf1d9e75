#!/usr/bin/env bash
# Usage: venv.sh NAME FOLDER
# Brings the virtual environment FOLDER/NAME in line with requirements/NAME.txt.
set -euo pipefail

requirements=$(dirname "$0")/requirements/$1.txt
venv=$2/$1

is_current() {
    cmp -s "$requirements" "$venv/requirements.txt" && [[ -x $venv/bin/python ]]
}

! is_current || exit 0

# Several checkouts and hosts may share FOLDER. NFS locks only a file that is open for writing.
mkdir -p "$2"
exec 9>>"$venv.lock"
flock 9

! is_current || exit 0
echo "Installing with pip into $venv: $(grep -o '^[a-z][^; ]*' "$requirements" | xargs)"
if [[ ! -x $venv/bin/python || ! -x $venv/bin/pip ]]; then
    python=$("$(dirname "$0")/python.sh")
    "$python" -m venv --clear "$venv"
fi
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$requirements"
cp "$requirements" "$venv/requirements.txt"
