#!/usr/bin/env bash
# Installs from the source archive ("dist") or from a git URL ("git"), deletes the sources, and
# uses everything that was installed. Further arguments go to make.
set -euo pipefail
origin=$1
shift
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fetch() {
    if [[ $origin == git ]]; then
        git clone --quiet "file://$project" sources
    else
        make -s -C "$project" dist DIST_FOLDER="$scratch"
        mkdir sources
        tar -xzf simverify-*.tar.gz -C sources --strip-components=1
    fi
}

# exits CODE COMMAND...
exits() {
    local code=0 wanted=$1
    shift
    "$@" >log 2>&1 || code=$?
    [[ $code == "$wanted" ]] || { cat log && echo "$* exited with $code, not $wanted" && exit 1; }
}

prefix=$scratch/prefix
fetch
exits 0 make -C sources -j "$(nproc)" install verify PREFIX="$prefix" DESTDIR="$scratch/stage" "$@"
[[ ! -e $prefix && ! -e stage$prefix/bin/h5diff ]]
[[ $origin != git || -z $(git -C sources status --porcelain) ]]
exits 0 make -C sources install PREFIX="$prefix" H5DIFF_LINK=1 "$@"
cp -r sources/golden sources/results/samples sources/benchmarks/samples/manifest.yaml .
rm -rf sources

export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
simverify --version
cat >Makefile <<'END'
all: ; @exit 7
include $(shell pkg-config --variable=makefragment simverify)
END
exits 2 make
exits 0 make verify MANIFEST=manifest.yaml OUTPUTS=samples GOLDEN=golden
exits 1 h5diff golden/stencil.h5 samples/stencil.h5
exits 0 h5diff -p 1e-6 golden/stencil.h5 samples/stencil.h5
exits 2 simverify verify "$(pkg-config --variable=manifests simverify)/parboil.yaml" --golden golden
grep -q "mri-q-small" log
grep -q '^.SS verify' "$prefix/share/man/man1/simverify.1"
bash -c '. "$0"; COMP_WORDS=(simverify diff) COMP_CWORD=2; _simverify simverify --lay diff
    [[ ${COMPREPLY[*]} == --layout ]]' "$prefix/share/bash-completion/completions/simverify"

examples=$prefix/share/simverify/examples
read -ra shared <<<"$(pkg-config --cflags --libs simverify)"
read -ra static <<<"$(pkg-config --cflags --libs --static simverify | sed 's/-lsimverify/-l:libsimverify.a/')"
compiler=$(printf '%s\n' cc "$@" | sed -n '1p; s/^CC=//p' | tail -n 1)
"$compiler" -std=c99 -Wall -Wextra -Werror "$examples/check_in_place.c" "${static[@]}" -o static
c++ -Wall -Wextra -Werror -x c++ "$examples/check_in_place.c" "${shared[@]}" -o shared
programs=(./static ./shared)
if command -v nvcc >/dev/null; then
    nvcc -x cu "$examples/check_in_place.c" "${shared[@]}" -o cuda
    nvcc -x cu "$examples/check_in_place.c" "${static[@]}" -o cuda-static
    programs+=(./cuda ./cuda-static)
fi
for program in "${programs[@]}"; do
    exits 0 "$program"
    exits 1 "$program" bug
    grep -q '^lane: ' log
done

cc -shared -fPIC "${shared[0]}" "$examples/frames_reader.c" -o frames.so
printf '\1\0\0\0abcdefghijkl\1' >frame
printf '\1\0\0\0abcdefghijkl\0' >dead
exits 0 simverify diff --reader frames.so frame frame
exits 1 simverify diff --reader frames.so frame dead

fetch
make -s -C sources uninstall PREFIX="$prefix"
[[ -z $(find "$prefix" ! -type d) ]]
echo "The installation from $origin works."
