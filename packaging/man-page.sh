#!/usr/bin/env bash
# Prints the man page for the program given as the argument, from the program's own help.
set -euo pipefail
program=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/' -e "s/'/\\\\(aq/g"
    echo .fi
}

cat <<END
.TH SIMVERIFY 1 "" "$("$program" --version | sed -n 1p)" "User Commands"
.SH NAME
simverify \- check GPU benchmark outputs against golden references
.SH SYNOPSIS
.B simverify
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Reads every value of a benchmark's output, judges it against a golden reference within a
tolerance, and says where and how a wrong output went wrong.
.SH COMMANDS
END
for command in $("$program" --help | sed -n 's/^  \([a-z0-9]*\) .*/\1/p'); do
    echo ".SS $command"
    "$program" "$command" --help | verbatim
done
cat <<'END'
.SH EXIT STATUS
.TP
0
Pass: every value was read, and is within its tolerance.
.TP
1
Fail: the output is at fault.
.TP
2
Error: nothing can be said, because the golden, the manifest or the command line is bad.
.SH ENVIRONMENT
.TP
.B OMP_NUM_THREADS
How many threads to use.
.TP
.B SIMVERIFY_ISA
Forces an instruction set: scalar, baseline, avx2 or avx512.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual, in share/doc/simverify under the installation prefix.
END
