#!/usr/bin/env bash
# Usage: venv.sh NAME FOLDER
# Brings the virtual environment FOLDER/NAME in line with requirements/NAME.txt.
set -euo pipefail

requirements=$(dirname "$0")/requirements/$1.txt
venv=$2/$1

# Several checkouts may share FOLDER.
mkdir -p "$venv"
exec 9<"$venv"
flock 9

if cmp -s "$requirements" "$venv/requirements.txt" && [[ -x $venv/bin/python ]]; then
    exit 0
fi
echo "Installing with pip into $venv: $(grep -o '^[a-z][^; ]*' "$requirements" | xargs)"
if [[ ! -x $venv/bin/python || ! -x $venv/bin/pip ]]; then
    python=$("$(dirname "$0")/python.sh")
    "$python" -m venv --clear "$venv"
fi
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$requirements"
cp "$requirements" "$venv/requirements.txt"
