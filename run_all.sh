#!/usr/bin/env bash
# Runs a suite, then verifies it. Exits with verify's code.
set -euo pipefail

usage() {
    cat <<'END'
Usage: run_all.sh [MANIFEST] [--slurm N] [options of `simverify run`]

Without a manifest, runs the sample suite; BACKEND, LAUNCHER and BUG apply to it.
--slurm N runs N shards as a Slurm job array, waits, and merges their results.
SBATCH_FLAGS goes to sbatch, as in SBATCH_FLAGS='--partition=long --time=12:00:00'.
END
}

# Prints the value that the options give last to the flag $1, or else $2.
value_of() {
    local value=$2 i
    for ((i = 0; i < ${#options[@]}; i++)); do
        [[ ${options[i]} != "$1" ]] || value=${options[i + 1]-}
    done
    printf '%s' "$value"
}

# Slurm reports a killed task as exit code 1, so only the merge can give the verdict.
run_on_slurm() {
    local count=$1 results id shards i for_run=() for_merge=() flags

    results=$(value_of --results results)
    mkdir -p -- "$results"
    shards=$(mktemp -d -- "$results/shards-$(date +%Y%m%d-%H%M%S)-XXXX")
    chmod "$(umask -S)" -- "$shards"
    id=$(value_of --run-id "${shards##*/}")
    for ((i = 0; i < ${#options[@]}; i++)); do
        case ${options[i]} in
        --results | --run-id | --json | --baseline | --max-drift) for_merge+=("${options[@]:i++:2}") ;;
        --bisect) for_merge+=("${options[i]}") ;;
        *) for_run+=("${options[i]}") ;;
        esac
    done

    printf '#!/bin/sh\nexec "$@" --shard "%s/%d"\n' "\$SLURM_ARRAY_TASK_ID" "$count" >"$shards/task.sh"
    read -ra flags <<<"${SBATCH_FLAGS-}"
    trap 'scancel --name="$id"' INT TERM
    sbatch "${flags[@]}" --wait --job-name="$id" --array="1-$count" \
        --output="${shards//%/%%}/task-%a.log" "$shards/task.sh" \
        "$simverify" run "${for_run[@]}" --results "$shards" --run-id "$id" >&2 &
    wait $! || true
    echo "The tasks' logs are in $shards" >&2
    exec "$simverify" merge "$shards" "${for_merge[@]}" --run-id "$id"
}

root=$(dirname "$(readlink -f "$0")")
simverify=$(cd "$root" && realpath -m "${BUILD:-build}/simverify")
has_manifest=false
shard_count=
options=()
[[ ${1:--} == -* ]] || has_manifest=true
while (($#)); do
    case $1 in
    -h | --help) usage && exit ;;
    --slurm=* | --results=* | --run-id=* | --json=* | --baseline=* | --max-drift=*)
        set -- "" "${1%%=*}" "${1#*=}" "${@:2}"
        ;;
    --slurm) shard_count=${2:-none} && shift $(($# > 1)) ;;
    *) options+=("$1") ;;
    esac
    shift
done
for option in "${options[@]}"; do
    [[ ${option,,} != *.yaml && ${option,,} != *.yml ]] || has_manifest=true
done

# Until simverify takes over, anything that goes wrong is an "error".
trap 'exit 2' EXIT
make -s --no-print-directory -C "$root" all >&2
if ! $has_manifest; then
    make -s --no-print-directory -C "$root" samples >&2
    launcher=$(make -s --no-print-directory -C "$root" samples-launcher)
    options=("$root/benchmarks/samples/manifest.yaml" --outputs "$root/results/samples"
        --golden "$root/golden" --results "$root/results" --launcher "$launcher" "${options[@]}")
fi
if [[ $shard_count =~ ^[1-9][0-9]{0,5}$ ]]; then
    run_on_slurm "$shard_count"
elif [[ $shard_count ]]; then
    echo "run_all.sh: --slurm: expected a number of shards, found \"$shard_count\"" >&2
else
    exec "$simverify" run "${options[@]}"
fi
