"""run_all.sh --slurm on a real one-node cluster, which lives on loopback for these tests only."""
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import BUILD, ROOT, execute, write
from suites import FOLDERS, entry, is_alive, manifest, pid_in, report, wait_until

PATH = os.environ["PATH"] + ":/usr/sbin"
LACKING = [name for name in ("munged", "slurmctld", "slurmd", "sbatch")
           if not shutil.which(name, path=PATH)]

pytestmark = [
    pytest.mark.builds,
    pytest.mark.skipif(bool(LACKING), reason=f"needs {', '.join(LACKING)}"),
    pytest.mark.skipif(os.geteuid() != 0, reason="Slurm's daemons need root"),
]

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=n1 Default=YES
"""

# The daemons listen on the address of the host's name, so they are told that it is localhost.
LOCALHOST = """
#include <string.h>
int gethostname(char *name, size_t size) { strncpy(name, "localhost", size); return 0; }
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, \
            socket.create_server(("127.0.0.1", 0)) as other:
        return [server.getsockname()[1] for server in (one, other)]


def stop(daemon):
    daemon.terminate()
    try:
        daemon.wait(20)
    except subprocess.TimeoutExpired:
        daemon.kill()
        daemon.wait()


@pytest.fixture(scope="module")
def cluster():
    """The environment that reaches it."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        ports = free_ports()
        configuration = write(home / "slurm.conf", CONFIGURATION.format(home=home, ports=ports))
        env = {"PATH": PATH, "SLURM_CONF": str(configuration),
               "BUILD": os.path.relpath(BUILD, ROOT)}
        write(home / "key", os.urandom(64)).chmod(0o600)
        assert execute("cc", "-shared", "-fPIC", "-o", home / "localhost.so",
                       write(home / "localhost.c", LOCALHOST)).returncode == 0

        def start(*command):
            stack.callback(stop, subprocess.Popen(
                command, env={**env, "LD_PRELOAD": f"{home}/localhost.so"}, cwd=home))

        start("munged", "-F", "-f", f"--key-file={home}/key", f"--socket={home}/munge.socket",
              f"--pid-file={home}/munge.pid", f"--seed-file={home}/seed")
        wait_until((home / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "n1")
        wait_until(lambda: execute("sinfo", "-h", "-o", "%t", env=env).stdout == "idle\n")
        listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()]
        assert all(f"0100007F:{port:04X}" in listening for port in ports)
        try:
            yield env
        finally:
            execute("scancel", "--partition=all", env=env)
            wait_until(lambda: not execute("squeue", "-h", env=env).stdout)


def submit(cluster, *arguments):
    return subprocess.Popen(
        [ROOT / "run_all.sh", "suite.yaml", "--slurm", "3", *FOLDERS, *arguments], text=True,
        env={**os.environ, **cluster}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_a_night_with_a_killed_task_is_an_error_until_it_is_resumed(cluster):
    command = "echo x >>count; echo 1 2 3 >result.txt; " \
              "[ ! -e pause ] || { echo $$ >pid; sleep 99; }"
    write("suite.yaml", manifest(*[entry(name, command=command) for name in "abcd"]))

    write("out/b/pause", "")
    night = submit(cluster)
    program = pid_in("out/b/pid")
    # As the kernel does when memory runs out: the task gets no chance to report.
    supervisor, task = program, program
    for _ in range(2):
        supervisor, task = task, int(Path(f"/proc/{task}/stat").read_text().split()[3])
    assert Path(f"/proc/{task}/exe").resolve() == (BUILD / "simverify").resolve()
    os.kill(task, signal.SIGKILL)
    output = night.communicate(timeout=120)[0]
    assert night.returncode == 2 and report()["reason"] == "shard 2 of 3 is missing", output
    assert [item["name"] for item in report()["benchmarks"]] == list("acd")
    assert not is_alive(program) and not is_alive(supervisor)

    os.remove("out/b/pause")
    night = submit(cluster, "--resume", "--json=copy.json")
    output = night.communicate(timeout=120)[0]
    assert night.returncode == 0, output
    assert [item["name"] for item in report()["benchmarks"]] == list("abcd")
    assert Path("copy.json").read_text() == Path("results/report.json").read_text()
    assert [Path(f"out/{name}/count").read_text().count("x") for name in "abcd"] == [1, 2, 1, 1]

    os.remove("out/b/pid")
    write("out/b/pause", "")
    night = submit(cluster)
    program = pid_in("out/b/pid")
    night.terminate()
    output = night.communicate(timeout=120)[0]
    assert night.returncode == 2, output
    wait_until(lambda: not is_alive(program))
