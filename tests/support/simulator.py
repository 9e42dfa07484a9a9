"""Logs shaped like GPGPU-Sim's, with the words that mislead a careless search."""
import json

from harness import run, write

BANNER = """
        *** GPGPU-Sim Simulator Version 4.2.0  [build test] ***
-gpgpu_deadlock_detect 1 # Stop the simulation at deadlock (1=on (default), 0=off)
12
"""
LAUNCH = "GPGPU-Sim PTX: pushing kernel '_Z4workPf' to stream 0, gridDim= (2,1,1)\n"
TRACE_LAUNCH = "launching kernel name: _Z4workPf uid: 1\n"
EXIT_MARKER = "GPGPU-Sim: *** exit detected ***\n"
LIMIT = "GPGPU-Sim: ** break due to reaching the maximum cycles (or instructions) **\n"
DEADLOCK = "GPGPU-Sim uArch: ERROR ** deadlock detected: last writeback core 3 @ cycle 80\n"


def statistics(cycles=5000, instructions=20000):
    return (f"gpu_sim_cycle = 7\ngpu_tot_sim_cycle = {cycles}\ngpu_tot_sim_insn = {instructions}\n"
            f"gpu_tot_ipc =   {instructions / cycles:.4f}\ngpu_occupancy = -nan% \n"
            "\tL1D_total_cache_reservation_fails = 258\n"
            "\tL2_cache_stats_breakdown[GLOBAL_ACC_R][RESERVATION_FAIL] = 0\n"
            f"warp_id:\n0, 1, 2, 3, \ndistro:\n{cycles}, 29, 29, 29, \n")


def log(printed="", before="", cycles=5000):
    """A run that finished, in which the program printed these texts around its kernel."""
    return BANNER + before + LAUNCH + statistics(cycles) + printed + EXIT_MARKER


def trace_log():
    return (BANNER + TRACE_LAUNCH + statistics()
            + "GPGPU-Sim: *** simulation thread exiting ***\n" + EXIT_MARKER)


def classify(text, *arguments):
    """The report of `simverify log` on a log with this content."""
    done = run("log", "--json", "-", *arguments, write("run.log", text))
    report = json.loads(done.stdout)
    assert report["version"] == 1
    assert done.returncode == (report["run"] != "finished") == ("reason" in report)
    return report
