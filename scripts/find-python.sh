#!/usr/bin/env bash
# Prints a Python that has the tests' packages. Without one, prints python3 and fails.
for python in python3 /usr/bin/python3; do
    if "$python" -c 'import h5py, hypothesis, numpy, pytest, xdist' 2>/dev/null; then
        echo "$python"
        exit 0
    fi
done
echo python3
exit 1
