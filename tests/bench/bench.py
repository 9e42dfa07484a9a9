"""Times simverify beside its peers and the floor, in turn, on the same page-cached files."""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from cases import CASES, H5DIFF, LARGE_CASES, Case

BUILD = Path(os.environ["SIMVERIFY_BUILD"])
PROGRAM = BUILD / "simverify"


def measure(command, expected_code=0):
    """Returns seconds and peak MiB."""
    line = subprocess.check_output([BUILD / "bench/measure", *command], text=True)
    code, seconds, kibibytes = line.split()
    if int(code) != expected_code:
        raise SystemExit(f"{command} exited with {code}, not {expected_code}")
    return float(seconds), int(kibibytes) / 1024


def confirm(case, diff):
    """A fast answer counts only if it read everything and can find one wrong value."""
    def report():
        return json.loads(subprocess.run([*diff, "--json", "-"], stdout=subprocess.PIPE).stdout)

    before = report()
    wrong = 0 if case.verdict == "pass" else case.values
    if (before["compared"], before["mismatches"]) != (case.values, wrong):
        raise SystemExit(f"expected {wrong} wrong of {case.values} values: {before}")
    case.spoil()
    after = report()
    if (after["verdict"], after["mismatches"]) != ("fail", max(wrong, 1)):
        raise SystemExit(f"the wrong last value was not found: {after}")


def run_case(name, make_case, rounds, with_peer):
    case = make_case()
    os.sync()  # Writing back dirty pages would compete with the runs.
    diff = [PROGRAM, "diff", *case.options, "golden", "output"]
    ours, floor, peer = [], [], []
    measure([BUILD / "bench/floor", "golden", "output"])
    for turn in range(rounds):
        ours.append(measure(diff, int(case.verdict == "fail")))
        floor.append(measure([BUILD / "bench/floor", "golden", "output"])[0])
        if case.peer and with_peer and turn < 5:
            peer.append(measure(case.peer)[0])
    confirm(case, diff)

    seconds = statistics.median(run[0] for run in ours)
    cells = [name, f"{seconds:.3f}", f"{1e9 * seconds / case.values:.2f}",
             f"{max(run[1] for run in ours):.0f}", f"{seconds / statistics.median(floor):.2f}"]
    if peer:
        theirs = statistics.median(peer)
        cells += [f"{Path(case.peer[0]).name} {theirs:.2f} s", f"{theirs / seconds:.1f}"]
    print("|", " | ".join(cells + [""] * (7 - len(cells))), "|", flush=True)


def run_suite(count):
    for folder in ("out", "gold"):
        os.mkdir(folder)
        for number in range(count):
            Path(folder, f"{number}.bin").write_bytes(number.to_bytes(4, "little") * 256)
    entries = "".join(f"  - {{name: b{number}, type: u32, output: {number}.bin}}\n"
                      for number in range(count))
    Path("suite.yaml").write_text(f"version: 1\nbenchmarks:\n{entries}")
    verify = [PROGRAM, "verify", "suite.yaml", "--outputs", "out", "--golden", "gold"]
    seconds, mebibytes = sorted(measure(verify) for _ in range(3))[1]
    print(f"| `verify`, {count:,} small benchmarks | {seconds:.3f} | | {mebibytes:.0f} | | | |")


def run_folders(count):
    for folder in ("golden", "output"):
        os.mkdir(folder)
        for number in range(count):
            np.save(f"{folder}/layer{number}.npy", np.full(256, number, "f4"))
    diff = [PROGRAM, "diff", "golden", "output"]
    seconds, mebibytes = sorted(measure(diff) for _ in range(5))[2]
    confirm(Case(256 * count, [], lambda: np.save(f"output/layer{count - 1}.npy", np.float32(
        [count - 1] * 255 + [0]))), diff)
    print(f"| Two folders of {count:,} small files | {seconds:.3f} | | {mebibytes:.0f} | | | |")


def in_scratch_folder(job, *arguments):
    with tempfile.TemporaryDirectory(dir=BUILD / "bench") as folder:
        os.chdir(folder)
        job(*arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--large", action="store_true",
                        help="ten times the size, without peers; needs 11 GiB of disk and memory")
    options = parser.parse_args()
    os.environ.setdefault("OMP_NUM_THREADS", "2")

    def is_chosen(name):
        return any(word in name for word in options.words or [""])

    for tool in (PROGRAM, H5DIFF[0]):
        print(subprocess.check_output([tool, "--version"], text=True).strip().replace("\n", ", "))
    print(f"{os.environ['OMP_NUM_THREADS']} threads; medians of {options.rounds} runs\n")
    print("| Case | Seconds | ns a value | Peak MiB | Times the floor | Peer | Times faster |")
    print("|---|---|---|---|---|---|---|")
    for name, make_case in (LARGE_CASES if options.large else CASES).items():
        if is_chosen(name):
            in_scratch_folder(run_case, name, make_case, options.rounds, not options.large)
    for name, job in (("Two folders", run_folders), ("verify", run_suite)):
        for count in (1000, 10000) if is_chosen(name) and not options.large else ():
            in_scratch_folder(job, count)


if __name__ == "__main__":
    main()
