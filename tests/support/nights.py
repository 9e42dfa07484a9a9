"""Nights of a suite with planted problems, for the tests of grouping and of the page."""
import itertools
import random

import numpy as np

from harness import write
from simulator import BANNER, EXIT_MARKER, LIMIT, statistics
from suites import manifest

CONFIGS = ["QV100", "RTX2060", "A100", "RTX3070"]
PROGRAMS = ("backprop bfs btree cfd dwt2d gaussian heartwall hotspot kmeans lavaMD lud mri-q "
            "myocyte nn nw pathfinder sgemm spmv srad stencil").split()


def with_values(change):
    def plant(run, chance):
        change(run["output"], np.random.default_rng(chance.getrandbits(32)))
    return plant


def lane(number):
    def change(values, rng):
        values[number::32] += rng.uniform(0.1, 1, values[number::32].size) * values.max()
    return with_values(change)


def nan(values, rng):
    values[rng.choice(values.size, rng.integers(1, 200), replace=False)] = np.nan


def unwritten(values, rng):
    values[rng.integers(values.size // 4, values.size - 40):] = 0


def scaled(values, rng):
    values *= 2


def half_precision(values, rng):
    values.view("u4")[:] &= 0xFFFFE000


def ending(line):
    def plant(run, chance):
        run["end"] = line.format(number=chance.randrange(80), cycle=chance.randrange(10 ** 7),
                                 address=chance.getrandbits(40), program=run["program"]) + "\n"
        run["output"] = None
    return plant


def cut_short(run, chance):
    run["output"] = run["output"][:chance.randrange(100, 900)]


def self_check(run, chance):
    run["end"] = f"Test FAILED ({chance.randrange(1, 99)} errors)\n" + EXIT_MARKER


def never_ran(run, chance):
    run["output"] = run["end"] = None


FAULTS = {
    "lane 5": lane(5), "lane 31": lane(31), "nan": with_values(nan),
    "unwritten": with_values(unwritten), "scaled": with_values(scaled),
    "precision": with_values(half_precision), "cut short": cut_short, "self-check": self_check,
    "deadlock": ending("GPGPU-Sim uArch: ERROR ** deadlock detected: last writeback core {number} "
                       "@ gpu_sim_cycle {cycle} (+ gpu_tot_sim_cycle 0) ({number} cycles ago)"),
    "cache assertion": ending("{program}: gpu-cache.cc:412: void tag_array::fill(unsigned int): "
                              "Assertion `status == MISS' failed."),
    "queue assertion": ending("{program}: shader.cc:1890: void ldst_unit::cycle(): "
                              "Assertion `!m_response_fifo.empty()' failed."),
    "segmentation fault": ending("run.sh: line 9: {cycle} Segmentation fault      (core dumped) "
                                 "./{program} {address:#x}"),
    "limit": ending(LIMIT + EXIT_MARKER.strip()), "configuration": never_ran,
}


def victims(chance, fault, rows, healthy):
    """A fault strikes some programs everywhere, some under one configuration, or any at all."""
    config, programs = chance.choice(CONFIGS), chance.sample(rows, chance.randint(1, 8))
    if fault == "configuration":
        return [job for job in healthy if job[1] == config]
    return chance.choice([
        [job for job in healthy if job[0] in programs],
        [job for job in healthy if job[0] in programs and job[1] == config],
        chance.sample(healthy, chance.randint(1, 20))]) or healthy[:1]


def choose_faults(chance, rows, faults):
    healthy, planted = list(itertools.product(rows, CONFIGS)), {}
    for fault in sorted(faults, key=lambda name: name != "configuration"):
        planted.update(dict.fromkeys(victims(chance, fault, rows, healthy), fault))
        healthy = [job for job in healthy if job not in planted]
    return planted


def write_night(seed, faults, programs=60, build="4f2a9c1", planted=None):
    """Writes out/, gold/ and suite.yaml. Returns the names of each fault's victims."""
    chance = random.Random(seed)
    rows = [f"{PROGRAMS[at % 20]}-{256 << at // 20 % 3}{'' if at < 60 else f'-{at // 60}'}"
            for at in range(programs)]
    planted = planted(rows) if planted else choose_faults(chance, rows, faults)
    for at, row in enumerate(rows):
        rng = np.random.default_rng(at)
        golden = (rng.uniform(1, 2, 1024 << at % 3) * 10.0 ** (at % 7 - 3)).astype("f4")
        write(f"gold/{row}.bin", golden)
        for config in CONFIGS:
            run = {"program": row, "end": EXIT_MARKER,
                   "output": golden * np.float32(1 + rng.uniform(0, 1) ** 8 * 9e-6)}
            if (row, config) in planted:
                run["output"] = golden.copy()
                FAULTS[planted[row, config]](run, chance)
            if run["output"] is not None:
                write(f"out/{row}/{config}/result.bin", run["output"])
            if run["end"]:
                write(f"out/{row}/{config}/sim.log", BANNER.replace("build test", f"build {build}")
                      + f"GPGPU-Sim PTX: pushing kernel 'step{at}' to stream 0, gridDim= (8,1,1)\n"
                      + statistics(5000 + 997 * at) + run["end"])
    write("suite.yaml", manifest(
        *({"name": row, "layout": f"f32 result[{1024 << at % 3}]"} for at, row in enumerate(rows)),
        configs=CONFIGS, outputs="out", golden="gold", defaults={
            "tolerance": {"rel": 1e-5}, "output": "{name}/result.bin", "log": "{name}/sim.log",
            "golden": "{benchmark}.bin"}))
    return {fault: sorted("/".join(job) for job in planted if planted[job] == fault)
            for fault in set(planted.values())}
