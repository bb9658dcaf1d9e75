#!/usr/bin/env bash
# Prints a Python that is new enough for the pinned packages, and can make virtual environments.
set -euo pipefail

# Ubuntu 22.04 has 3.11 beside an older python3.
for python in ${PYTHON:-python3 python3.11}; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "$python"
        exit 0
    fi
done
echo "The tests need Python 3.11 or later, with its venv module. Name one with PYTHON=PATH." >&2
exit 1
