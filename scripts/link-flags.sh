#!/usr/bin/env bash
# Prints the linker flags for pkg-config packages. A library outside the system's folders, as in
# a conda environment or a site module, has its folder recorded in the program.
set -euo pipefail

read -ra flags <<<"$("${PKG_CONFIG:-pkg-config}" --libs "$@")"
for flag in "${flags[@]}"; do
    printf '%s ' "$flag"
    if [[ $flag == -L* && $flag != -L/usr/lib* ]]; then
        printf -- '-Wl,-rpath,%s ' "${flag#-L}"
    fi
done
