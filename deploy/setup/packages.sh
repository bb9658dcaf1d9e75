#!/usr/bin/env bash
# Usage: packages.sh GROUP LOCK_FILE
# Installs those packages of a group in packages.txt that are missing, on Debian or Ubuntu.
# With INSTALL_PACKAGES=no it only names them, and fails.
set -euo pipefail

table=$(dirname "$0")/packages.txt
group=$1

missing_packages() {
    local row_group package probe
    while read -r row_group package probe; do
        if [[ $row_group == "$group" ]] && ! bash -c "$probe" </dev/null &>/dev/null; then
            echo "$package"
        fi
    done <"$table"
}

first_available() {
    local name
    for name in ${1//|/ }; do
        [[ -n $(apt-cache madison "$name") ]] && break
    done
    echo "$name"
}

give_up() {
    echo "$1 Install these, or your system's equivalents, and run make again:" >&2
    echo "  ${missing[*]//|/ or }" >&2
    exit 1
}

[[ -n $(missing_packages) ]] || exit 0

# make may set up two groups at once, and apt allows one installation at a time. NFS locks only a
# file that is open for writing.
mkdir -p "$(dirname "$2")"
exec 9>>"$2"
flock 9

mapfile -t missing < <(missing_packages)
((${#missing[@]} > 0)) || exit 0

[[ ${INSTALL_PACKAGES:-yes} != no ]] || give_up "Packages are missing."
command -v apt-get >/dev/null || give_up "Packages are missing, and this system has no apt-get."
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    command -v sudo >/dev/null || give_up "Packages are missing, and installing them needs root."
    apt=(sudo "${apt[@]}")
    echo "Packages are missing, so sudo is needed."
fi

"${apt[@]}" update || echo "apt-get update failed; trying the package lists at hand." >&2
for position in "${!missing[@]}"; do
    missing[position]=$(first_available "${missing[position]}")
done
echo "Installing with apt-get: ${missing[*]}"
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    give_up "apt-get failed."
