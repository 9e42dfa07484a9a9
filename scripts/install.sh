#!/usr/bin/env bash
# `make install` and `make uninstall`, which set the variables. One list of files serves both.
set -euo pipefail
action=$1
: "${PREFIX?}"

prefix=$(realpath --no-symlinks --canonicalize-missing "${PREFIX/#\~/$HOME}")
root=$DESTDIR$prefix

# place MODE DESTINATION COMMAND...: the file is what the command prints.
place() {
    local mode=$1 destination=$root/$2
    shift 2
    if [[ $action == uninstall ]]; then
        rm -f "$destination"
        return
    fi
    install -d "$(dirname "$destination")"
    # Renamed into place, so that a running copy is not disturbed.
    "$@" >"$destination.new"
    chmod "$mode" "$destination.new"
    mv -f "$destination.new" "$destination"
}

# link TARGET DESTINATION: never replaces or removes something else of that name.
link() {
    local destination=$root/$2
    if [[ $(readlink "$destination") == "$1" ]]; then
        [[ $action == install ]] || rm "$destination"
    elif [[ $action == install ]]; then
        ln -s "$1" "$destination"
    fi
}

package_config() {
    cat <<END
prefix=${prefix// /\\ }
libdir=\${prefix}/lib
includedir=\${prefix}/include
manifests=\${prefix}/share/simverify/benchmarks
makefragment=\${prefix}/share/simverify/verify.mk

Name: simverify
Description: Checks GPU benchmark outputs against golden references
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir} -lsimverify
Libs.private: $PRIVATE_LIBS
END
}

make_fragment() {
    local text
    text=$(<packaging/verify.mk)
    printf '%s\n' "${text/@PROGRAM@/"$prefix/bin/simverify"}"
}

place 755 bin/simverify cat "$BUILD/simverify"
place 755 "lib/$SONAME" cat "$BUILD/$SONAME"
link "$SONAME" lib/libsimverify.so
place 644 lib/libsimverify.a cat "$BUILD/libsimverify.a"
place 755 lib/simverify/libsimverify-capture.so cat "$BUILD/libsimverify-capture.so"
place 644 lib/pkgconfig/simverify.pc package_config
place 644 share/man/man1/simverify.1 packaging/man-page.sh "$BUILD/simverify"
place 644 share/bash-completion/completions/simverify cat packaging/completion.bash
place 644 share/simverify/verify.mk make_fragment
place 755 share/simverify/compare-output cat benchmarks/parboil/compare-output
for file in include/*.h; do
    place 644 "$file" cat "$file"
done
for file in benchmarks/*.yaml examples/*; do
    place 644 "share/simverify/$file" cat "$file"
done
for file in README.md LICENSE docs/*.md docs/images/*; do
    place 644 "share/doc/simverify/$file" cat "$file"
done
if [[ -n $H5DIFF_LINK || $action == uninstall ]]; then
    link simverify bin/h5diff
fi

if [[ $action == install ]]; then
    echo "Installed simverify $VERSION under $root"
else
    for folder in "$root/lib/simverify" "$root/share/simverify" "$root/share/doc/simverify"; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
fi
