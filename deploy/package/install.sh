#!/usr/bin/env bash
# Usage: install.sh install EXECUTABLE | install.sh uninstall
# Puts farm under $INSTALL_DESTDIR$INSTALL_PREFIX, or takes it away again.
set -euo pipefail
shopt -s nullglob
umask 022

checkout=$(dirname "$0")/../..
# Not every shell expands the tilde of `make PREFIX=~/.local`.
prefix=${INSTALL_PREFIX/#\~\//"$HOME"/}
root=${INSTALL_DESTDIR:-}$prefix

executable=$root/bin/farm
manual=$root/share/man/man1/farm.1
completion=$root/share/bash-completion/completions/farm
data=$root/share/farm
documents=$root/share/doc/farm

# Calls `$1 SOURCE TARGET` for each file that is installed as it is.
for_each_copy() {
    local file
    for file in "$checkout"/configs/*.json; do
        "$1" "$file" "$data/configs/${file##*/}"
    done
    for file in "$checkout"/deploy/slurm/*; do
        "$1" "$file" "$data/slurm/${file##*/}"
    done
    for file in "$checkout"/docs/*; do
        "$1" "$file" "$documents/docs/${file##*/}"
    done
    for file in "$checkout"/*.md "$checkout"/LICENSE; do
        "$1" "$file" "$documents/${file##*/}"
    done
}

copy() {
    local mode=644
    [[ -x $1 ]] && mode=755
    install -D -m "$mode" -- "$1" "$2"
}

remove() {
    rm -f -- "$2"
}

install_all() {
    if ! mkdir -p -- "$root/bin" 2>/dev/null || [[ ! -w $root/bin ]]; then
        echo "Cannot write to $root/bin. Use sudo make install, or make install PREFIX=~/.local" >&2
        exit 1
    fi
    copy "$1" "$executable"
    mkdir -p -- "${manual%/*}" "${completion%/*}"
    "$1" help --man >"$manual"
    "$1" help --bash-completion >"$completion"
    for_each_copy copy
    if [[ -z ${INSTALL_DESTDIR:-} ]]; then
        echo "Installed $executable"
        [[ :$PATH: == *:"$root/bin":* ]] || echo "Add $root/bin to PATH to run it as farm."
    fi
}

# With PREFIX=~/.local, share/farm also holds the user's virtual environments, which stay.
uninstall_all() {
    local folder
    rm -f -- "$executable" "$manual" "$completion"
    for_each_copy remove
    for folder in "$data"/{configs,slurm,} "$documents"/{docs,}; do
        [[ ! -d $folder ]] || rmdir --ignore-fail-on-non-empty -- "$folder"
    done
}

case $1 in
install) install_all "$2" ;;
uninstall) uninstall_all ;;
esac
