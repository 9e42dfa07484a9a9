"""Times simverify and its yardsticks in turn, on the same page-cached files, and prints tables."""
import argparse
import os
import platform
import re
import subprocess
import tempfile
from collections import namedtuple
from pathlib import Path
from statistics import median

from capture_case import capture_rows
from cases import BUILD, H5DIFF, PROGRAM
from tables import LARGE_TABLES, TABLES

Run = namedtuple("Run", "seconds mebibytes")
INSTRUCTION_SETS = {"avx512": "AVX-512", "avx2": "AVX2"}
YARDSTICK_SECONDS = 6  # A slow yardstick gets no more rounds after this long.


def instruction_sets():
    """Gives each column's heading and its SIMVERIFY_ISA."""
    flags = Path("/proc/cpuinfo").read_text().split()
    return {heading: name for name, heading in INSTRUCTION_SETS.items()
            if {"avx512": "avx512bw"}.get(name, name) in flags} or {"Baseline": "baseline"}


def measure(command, options, instruction_set, expected_code=0):
    line = subprocess.check_output([BUILD / "bench/measure", *command], text=True,
                                   env={**os.environ, "SIMVERIFY_ISA": instruction_set})
    code, elapsed, busy, kibibytes = line.split()
    if int(code) != expected_code:
        raise SystemExit(f"{command} exited with {code}, not {expected_code}")
    return Run(float(busy if options.processor_time else elapsed), int(kibibytes) / 1024)


def time_case(case, options):
    """Returns simverify's runs for each instruction set, and the seconds of each yardstick."""
    sets = list(instruction_sets().values())
    ours = {name: [] for name in sets}
    theirs = {(yardstick, name): [] for yardstick in case.yardsticks for name in sets}

    os.sync()  # Writing back dirty pages would compete with the runs.
    for _ in range(options.rounds):
        for name in sets:
            ours[name].append(measure(case.command, options, name, int(case.wrong > 0)))
            for yardstick, command in case.yardsticks.items():
                # Only simverify itself takes notice of the instruction set.
                runs = theirs[yardstick, name if command[0] == PROGRAM else sets[0]]
                if sum(runs) < YARDSTICK_SECONDS and (name == sets[0] or command[0] == PROGRAM):
                    runs.append(measure(command, options, name).seconds)
                theirs[yardstick, name] = runs
    return ours, {key: median(runs) for key, runs in theirs.items()}


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


def run_row(table, row, options):
    with tempfile.TemporaryDirectory(dir=BUILD / "bench") as folder:
        os.chdir(folder)
        case = row.make_case()
        ours, theirs = time_case(case, options)
        case.confirm()
    seconds = {name: median(run.seconds for run in runs) for name, runs in ours.items()}
    first = next(iter(ours))
    mebibytes = max(run.mebibytes for runs in ours.values() for run in runs)

    for yardstick in case.yardsticks:
        ratios = [table.ratio(seconds[name], theirs[yardstick, name]) for name in ours]
        print_row([row.name, f"{seconds[first]:.3f}", f"{mebibytes:.0f}",
                   f"{yardstick}, {theirs[yardstick, first]:.3f} s",
                   *(f"{ratio:.{2 if ratio < 10 else 0}f}" for ratio in ratios), row.target])


def print_captures(options):
    print("\n### Captures of one buffer, of which each launch changes 1%\n")
    headings = ["MiB", "Launches", "File, as a share of the initial and changed bytes", "Seconds",
                "Peak MiB"]
    print_row(headings)
    print("|---" * len(headings) + "|")
    with tempfile.TemporaryDirectory(dir=BUILD / "bench") as folder:
        os.chdir(folder)
        for cells in capture_rows(lambda command: measure(command, options, "", 1)):
            print_row(cells)


def print_setting(options):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = [subprocess.check_output([tool, "--version"], text=True).strip().replace("\n", ", ")
                for tool in (PROGRAM, H5DIFF)]
    start = median(measure([PROGRAM, "readers"], options, "").seconds for _ in range(9))
    print(f"{model[1] if model else platform.machine()}, {os.environ['OMP_NUM_THREADS']} threads; "
          f"{'; '.join(versions)}.\nMedians of {options.rounds} runs, in "
          f"{'processor' if options.processor_time else 'elapsed'} time. "
          f"Starting simverify takes {start:.3f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--processor-time", action="store_true",
                        help="count user and system time, which other jobs disturb less")
    parser.add_argument("--large", action="store_true",
                        help="ten times the size; needs 11 GiB of disk and memory")
    options = parser.parse_args()
    os.environ.setdefault("OMP_NUM_THREADS", "2")

    print_setting(options)
    headings = ["Case", "Seconds", "Peak MiB", "Beside", *instruction_sets(), "Target"]
    for table in LARGE_TABLES if options.large else TABLES:
        rows = [row for row in table.rows
                if any(word in row.name for word in options.words or [""])]
        if rows:
            print(f"\n### {table.title}\n")
            print_row(headings)
            print("|---" * len(headings) + "|")
        for row in rows:
            run_row(table, row, options)
    if not options.large and any(word in "Captures" for word in options.words or [""]):
        print_captures(options)


if __name__ == "__main__":
    main()
