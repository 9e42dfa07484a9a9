"""Each simulator in the table: a healthy log, and each way that its log shows trouble."""
import pytest

from harness import write
from simulator import (BANNER, DEADLOCK, EXIT_MARKER, LAUNCH, LIMIT, TRACE_LAUNCH, classify, log,
                       statistics, trace_log)

KERNEL_ENDED = "gpgpu_simulation_time = 0 days, 0 hrs, 0 min, 2 sec (2 sec)\n"
OPENCL_LAUNCH = "GPGPU-Sim OpenCL API: clEnqueueNDRangeKernel 'scan' (mode=performance)\n"
GEM5 = ("gem5 Simulator System.  https://www.gem5.org\ngem5 version 24.0.0.1\n"
        "command line: gem5.opt apu_se.py -c failed tests\n"
        "src/sim/syscall_emul.cc:9: warn: mmap failed\n")
GEM5_END = "Ticks: 700\nExiting because  exiting with last active thread context\n"
MGPUSIM = "Monitoring simulation with http://localhost:4000\n"
VORTEX = "open device connection\n{}PERF: instrs=900, cycles=1000, IPC=0.900000\nPASSED!\n"


def option(name, value):
    return f"-gpgpu_max_{name}    {value} # terminates gpu simulation early (0 = no limit)\n"


def opencl_log(options=""):
    return (BANNER + options + OPENCL_LAUNCH + statistics() + "gpu_tot_issued_cta = 8\n"
            + KERNEL_ENDED)


@pytest.mark.parametrize("text, expected", [
    (log(), dict(simulator="GPGPU-Sim", kernels=1, cycles=5000,
                 simulator_version="GPGPU-Sim Simulator Version 4.2.0  [build test]")),
    (log("device 0 is GPGPU-Sim_vGPGPU-Sim Simulator Version 4.2.0\n"), dict(kernels=1)),
    (opencl_log(option("cycle", 5001)) + OPENCL_LAUNCH + KERNEL_ENDED, dict(kernels=2)),
    ("Accel-Sim [build a1]" + trace_log(), dict(
        simulator="Accel-Sim", trace_mode=True,
        simulator_version="Accel-Sim [build a1], GPGPU-Sim Simulator Version 4.2.0  [build test]")),
    (GEM5 + GEM5_END, dict(simulator="gem5", simulator_version="gem5 version 24.0.0.1", cycles=700,
                           kernels=None, instructions=None)),
    (GEM5 + "Exiting @ tick 9 because m5_exit instruction encountered\n", dict(cycles=9)),
    (MGPUSIM + "2025/01/02 03:04:05 Passed!\n", dict(simulator="MGPUSim", self_check_passed=True)),
    (VORTEX.format(""), dict(simulator="Vortex", instructions=900, cycles=1000, ipc=0.9)),
    ("Instructions executed for kernel 'scan':\n  12 - load\n", dict(simulator="Oclgrind")),
    ("Exiting because of the hour\nInvalid option\n", dict(simulator=None)),
], ids=lambda value: "")
def test_healthy_logs(text, expected):
    report = classify(text)
    assert report["run"] == "finished"
    assert {key: report.get(key) for key in expected} == expected


@pytest.mark.parametrize("text, state", [
    (log("GPGPU-Sim API: Maximum cycle, instruction, or CTA count hit. Skipping: a\n"),
     "stopped-early"),
    (log("GPGPU-Sim PTX: support for OpenGL integration disabled -- exiting\n"), "crashed"),
    (log("GPGPU-Sim PTX: loading... GPGPU-Sim PTX: ERROR ** while loading PTX\n"), "crashed"),
    (log("Execution error: Invalid opcode (0x1)\n"), "crashed"),
    (log("GPGPU-Sim PTX: Warning -- ignoring pragma\n"), "finished"),
    (opencl_log() + OPENCL_LAUNCH, "stopped-early"),
    (opencl_log(option("cycle", 5000)), "stopped-early"),
    (opencl_log(option("insn", 100)), "stopped-early"),
    (opencl_log(option("cta", 8)), "stopped-early"),
    (BANNER + "GPGPU-Sim OpenCL API: compiling OpenCL kernels...\n", "crashed"),
    (BANNER + TRACE_LAUNCH + "ERROR:  undefined instruction : X\n", "crashed"),
    (GEM5, "stopped-early"),
    (GEM5 + "Exiting @ tick 5 because simulate() limit reached\n", "stopped-early"),
    (GEM5 + "Exiting because  user interrupt received\n", "stopped-early"),
    (GEM5 + "Exiting @ tick 5 because m5_fail instruction encountered\n", "crashed"),
    (GEM5 + GEM5_END + "Simulated exit code not 0! Exit code is 1\n", "crashed"),
    (GEM5 + "src/a.cc:1: fatal: no such image\n", "crashed"),
    (GEM5 + "src/a.cc:1: panic: Aborting due to deadlock!\n", "deadlock"),
    (GEM5 + GEM5 + GEM5_END, "stopped-early"),
    (GEM5 + "FAILED" + GEM5_END[GEM5_END.index("Exiting"):], "self-check-failed"),
    ("2025/01/02 03:04:05 Opcode 9 for VOP2 format is not implemented\n", "crashed"),
    (MGPUSIM + "panic: runtime error\n", "crashed"),
    (MGPUSIM + "fatal error: all goroutines are asleep - deadlock!\n", "deadlock"),
    (VORTEX.format("Memory access violation from 0x20 to 0x24, access flags=1\n"), "crashed"),
    (VORTEX.format("Error: exception: bad address\n"), "crashed"),
    ("Invalid write of size 4 at global memory address 0x100\nPASSED\n", "crashed"),
    ("Index (9) exceeds static array size (8)\nPASSED\n", "crashed"),
    (log("GPUassert: invalid device function a.cu 3\n"), "crashed"),
    ("Work-group divergence detected (barrier)\nPASSED\n", "crashed"),
], ids=lambda value: value[-40:])
def test_trouble(text, state):
    assert classify(text)["run"] == state


@pytest.mark.parametrize("label", ["0: ", "[2025-01-02 03:04:05] ", "Sorting..."])
@pytest.mark.parametrize("text, state", [
    (log(), "finished"), (trace_log(), "finished"),
    (GEM5.split("\n")[0] + "\n" + GEM5_END, "finished"),
    (GEM5, "stopped-early"), (log("ERROR ** no such register\n"), "crashed"),
    (VORTEX.format("Memory access violation from 0x20 to 0x24\n"), "crashed"),
    ("Invalid write of size 4 at global memory address 0x100\nPASSED\n", "crashed"),
], ids=range(7))
def test_a_label_or_an_unfinished_line_hides_nothing(label, text, state):
    assert classify("".join(label + line for line in text.splitlines(True)))["run"] == state


def test_a_banner_in_the_log_gives_meaning_to_standard_error():
    errors = write("err", "src/a.cc:1: warn: a probe failed\n")
    assert classify(GEM5 + GEM5_END, "--stderr", errors)["run"] == "finished"
    write("err", "src/a.cc:1: panic: Possible Deadlock detected. Aborting!\n")
    assert classify(GEM5, "--stderr", errors)["run"] == "deadlock"


def test_statistics_never_pose_as_a_self_check():
    counters = "kernel_name = test_FAILED\nnum_errors = 12\nprefetch_check: 3 failed\n"
    assert classify(log(counters + KERNEL_ENDED))["run"] == "finished"
    for printed in (KERNEL_ENDED + "num_errors = 12\n", "FAILED\n" + KERNEL_ENDED,
                    "errors = 3\n" + KERNEL_ENDED, "-------- FAILED\n" + KERNEL_ENDED):
        assert classify(log(counters + printed))["run"] == "self-check-failed"


def test_a_launch_that_lands_inside_the_statistics_does_not_end_them():
    torn = "kernel_name = a\ndram[0]: 1 " + LAUNCH + LAUNCH + " 2 failed\nnum_errors = 12\n"
    report = classify(log(torn + KERNEL_ENDED))
    assert (report["run"], report["kernels"]) == ("finished", 3)
    assert classify(log(torn + "2 failed\n" + KERNEL_ENDED))["run"] == "self-check-failed"


BOUND = "GPGPU-Sim uArch: Shader 3 bind to kernel 1 '_Z4workPf'\n"
QUEUED = LAUNCH.replace("work", "next")


@pytest.mark.parametrize("text, code, kernel", [
    (BANNER + LAUNCH + KERNEL_ENDED + QUEUED + DEADLOCK, 134, "_Z4nextPf"),
    (BANNER + LAUNCH + BOUND + QUEUED + DEADLOCK, 134, "_Z4workPf"),
    (BANNER + TRACE_LAUNCH + statistics() + KERNEL_ENDED + LIMIT + EXIT_MARKER, 0, "_Z4workPf"),
    (BANNER + OPENCL_LAUNCH, 139, "scan"),
    (BANNER + LAUNCH + KERNEL_ENDED, 139, None),
    (log("FAILED\n"), 0, None),
    ("Read-write data race at local memory address 0x8\n\tKernel: scan\n", 0, "scan"),
], ids=lambda value: "")
def test_the_kernel_that_was_running_is_named(text, code, kernel):
    report = classify(text, "--exit-code", code)
    assert report.get("kernel") == kernel
    assert not kernel or f"in kernel {kernel}" in report["reason"]


@pytest.mark.parametrize("text, code, expected", [
    (log(LIMIT + "FAILED\n", option("insn", 20000)), 1, True),
    (log(LIMIT), 0, True),
    (GEM5 + "Exiting @ tick 5 because a thread reached the max instruction count\n", 0, True),
    (log(LIMIT, option("insn", 20001)), 1, False),
    (log(LIMIT, option("insn", 0)), 1, False),
    (log(LIMIT, option("cycle", 5000)), 1, False),
    (log(LIMIT, option("insn", 20000)), 139, False),
    (log(LIMIT, option("insn", 20000)).replace(EXIT_MARKER, ""), 0, False),
    (log("FAILED\n") + log(LIMIT), 0, False),
    (GEM5 + "Exiting @ tick 5 because simulate() limit reached\n", 0, False),
], ids=lambda value: "")
def test_an_instruction_limit_is_told_from_other_trouble(text, code, expected):
    report = classify(text, "--exit-code", code)
    assert (report["run"], report.get("at_instruction_limit", False)) == ("stopped-early", expected)
