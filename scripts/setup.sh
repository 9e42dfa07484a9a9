#!/usr/bin/env bash
# Installs what the build lacks, and what each job named as an argument lacks: test, bench, lint, ci.
# Without root it only says what to install.
set -euo pipefail

missing=()

# need "PACKAGE..." COMMAND...: the packages are missing unless the command succeeds.
need() {
    local -a packages
    read -ra packages <<<"$1"
    shift
    "$@" >/dev/null 2>&1 || missing+=("${packages[@]}")
}

# compiles [HEADER...]
compiles() {
    local -a compiler
    read -ra compiler <<<"${CC:-cc} ${CPPFLAGS:-}"
    printf '#include <%s>\n' stdio.h "$@" | "${compiler[@]}" -fsyntax-only -x c -
}

has_library() {
    "${PKG_CONFIG:-pkg-config}" --exists "$1"
}

if [[ ${CC:-} == *clang* ]]; then
    need clang compiles
else
    need "gcc libc6-dev" compiles
fi
need pkg-config command -v "${PKG_CONFIG:-pkg-config}"
need libhdf5-dev has_library hdf5
need libyaml-dev has_library yaml-0.1
need libjansson-dev has_library jansson
need libxxhash-dev has_library libxxhash
need libdeflate-dev has_library libdeflate
need zlib1g-dev has_library zlib
need libzstd-dev has_library libzstd
need liblzma-dev has_library liblzma
need liblzf-dev has_library liblzf
need libbz2-dev compiles bzlib.h

for job in "$@"; do
    case $job in
    test | bench)
        need "python3-pytest python3-pytest-xdist python3-numpy python3-h5py python3-hypothesis" \
            "$(dirname "$0")/find-python.sh"
        need zstd command -v zstd
        ;;&
    bench)
        need hdf5-tools command -v h5diff
        need numdiff command -v numdiff
        ;;
    ci)
        need git command -v git
        need g++ command -v c++
        need locales test -e /usr/share/i18n/locales/de_DE
        need chromium command -v chromium
        need oclgrind command -v oclgrind
        need pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
        need lz4 command -v lz4
        need ocl-icd-opencl-dev has_library OpenCL
        need "slurmctld slurmd slurm-client munge" hash slurmctld slurmd sbatch munged
        CC=clang need clang compiles
        ;;
    lint)
        for tool in clang-format clang-tidy shellcheck flake8; do
            need "$tool" command -v "$tool"
        done
        ;;
    esac
done

((${#missing[@]})) || exit 0
mapfile -t missing < <(printf '%s\n' "${missing[@]}" | sort -u)

as_root=(env DEBIAN_FRONTEND=noninteractive)
if [[ $(id -u) != 0 ]]; then
    as_root=(sudo -n "${as_root[@]}")
fi
if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true 2>/dev/null; then
    cat >&2 <<END
Some packages are missing, and installing them needs root and apt. On Debian or Ubuntu, run:
    sudo apt-get install ${missing[*]}
Without root, environment.yml makes a conda environment with all that the build needs.
END
    exit 1
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
