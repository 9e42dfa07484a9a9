#!/usr/bin/env bash
# Runs the sample suite, then verifies it. With a manifest, verifies that. Exits with verify's code.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")
make -s -C "$root" all >&2 || exit 2
if (($# == 0)); then
    make -s -C "$root" samples-run >&2 || exit 2
    set -- "$root/benchmarks/samples/manifest.yaml" --outputs "$root/results/samples" \
        --golden "$root/golden" --results "$root/results"
fi
exec "$root/build/simverify" verify "$@"
