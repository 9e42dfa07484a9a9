#!/usr/bin/env bash
# Runs every linter. The arguments are the compiler's flags; `make lint` gives them.
set -euo pipefail
cd "$(dirname "$0")/.."

files() {
    git ls-files -z --cached --others --exclude-standard "$@"
}

files '*.c' '*.h' '*.cu' '*.cpp' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.bash' .ci/run benchmarks/parboil/compare-output | xargs -0 shellcheck
files '*.py' | xargs -0 flake8
# At its default depth the analyzer takes minutes.
set -- "$@" -Xclang -analyzer-config -Xclang max-nodes=40000
files '*.c' ':!benchmarks/samples' |
    xargs -0 -P "$(nproc)" -I {} clang-tidy --quiet {} -- "$@" 2> >(grep -v 'warnings\? generated' >&2)
