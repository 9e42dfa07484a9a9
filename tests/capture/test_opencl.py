"""The OpenCL wrappers, with PoCL standing in for a GPU and Oclgrind as the simulator."""
import os
import shutil
from pathlib import Path

import pytest
from captures import capture, shell, wrong_fields
from harness import BUILD, PROGRAM, ROOT, diff, execute, run

pytestmark = [
    pytest.mark.builds,
    pytest.mark.skipif(not (shutil.which("oclgrind") and Path("/usr/include/CL/cl.h").exists()
                            and Path("/etc/OpenCL/vendors/pocl.icd").exists()),
                       reason="needs PoCL, Oclgrind and the OpenCL headers")]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    build = tmp_path_factory.mktemp("samples")
    done = execute("make", "-s", "-C", ROOT, "samples", "BACKEND=opencl", f"BUILD={build}")
    assert done.returncode == 0, done.stderr
    return build / "samples/opencl"


@pytest.fixture(autouse=True)
def pocl_cache(monkeypatch):
    monkeypatch.setenv("POCL_CACHE_DIR", os.fspath(BUILD / "tests/pocl"))


def record(path, *command, options=(), **env):
    done = run("capture", *options, "-o", path, "--", *command, env=env)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name, bug, field, pattern", [
    ("coulomb", "lane", "run_thread/out.potential/launch 1", "lane"),
    ("spmv", "tail", "run_thread/out.y/launch 1", "unwritten"),
    ("stencil", "halo", "run_thread/out.temperature/launch 1", "tile-edge"),
    ("gemm", "precision", "run_thread/out.c/launch 1", "precision"),
    ("sad", "wrap", "run_thread/out.sums/launch 1", None),
    ("wave", "mask", "damp/pond.speed/launch 2", "scaled"),
    ("histogram", None, None, None)])
def test_a_sample_passes_until_its_bug_is_planted(samples, name, bug, field, pattern):
    command = [samples / name] + ["result"] * (name != "wave")
    record("golden", *command)
    record("output", "oclgrind", *command)
    assert diff("golden", "output")["verdict"] == "pass"
    if bug:
        record("output", "oclgrind", *command, BUG=bug)
        report = diff("golden", "output")
        assert wrong_fields(report)[0] == field
        assert not pattern or report["pattern"] == pattern
        first = report["first_wrong"]
        assert field == "{kernel}/{argument}.{member}/launch {launch}".format(**first)
        assert first["reached_host"]


def test_oclgrind_may_come_first_and_one_launch_may_run_alone(samples):
    record("golden", samples / "wave")
    assert execute("oclgrind", PROGRAM, "capture", "--follow", "golden", "--launch", "5", "-o",
                   "output", "--", samples / "wave", env={"BUG": "mask"}).returncode == 0
    assert [item["name"] for item in diff("golden", "output")["fields"]] == [
        "damp/pond.speed/launch 5"]
    assert diff("golden", "output")["mismatches"] == 64


def test_results_alone_fail_and_the_command_shown_finds_the_launch(samples):
    record("golden", samples / "wave")
    record("output", "oclgrind", samples / "wave", options=["--results-only"])
    assert diff("golden", "output")["verdict"] == "pass"
    record("output", "oclgrind", samples / "wave", options=["--results-only"], BUG="mask")
    done = shell(diff("golden", "output")["first_wrong"]["command"], BUG="mask")
    assert "launch 2 of 9 (damp)" in done.stdout and "also wrong   launches 5, 8\n" in done.stdout


BUFFERS = '''
fill = kernel("""
typedef REAL real;
kernel void fill(global real *data)
{
    data[get_global_id(0)] += get_global_id(0) + 1 + FAULT * (get_global_id(0) == 9);
}""", "fill", "-DREAL=float")
whole, hidden, copy, out = buffer(2048), buffer(64, HOST_NO_ACCESS), buffer(64), np.zeros(16, "f4")
enqueue("clEnqueueFillBuffer", whole, np.float32([1, 2]), 8, 0, 2048)
part = make("clCreateSubBuffer", whole, READ_WRITE, 0x1220, sizes(1024, 64))
call("clReleaseMemObject", whole)
mapped = make("clEnqueueMapBuffer", queue, part, 1, MAP_WRITE, 0, 16, *NO_EVENTS)
c.memset(mapped, 0, 16)
enqueue("clEnqueueUnmapMemObject", part, mapped)
fill(16, part)
fill(16, hidden)
enqueue("clEnqueueCopyBuffer", hidden, copy, 0, 0, 64)
enqueue("clEnqueueReadBuffer", copy, 0, 0, 64, out)
enqueue("clEnqueueReadBufferRect", part, 1, sizes(4, 0, 0), sizes(0, 0, 0), sizes(8, 4, 1), 16, 0,
        0, 0, out)
mapped = make("clEnqueueMapBuffer", queue, part, 0, MAP_READ, 32, 32, *NO_EVENTS)
enqueue("clEnqueueUnmapMemObject", part, mapped)
'''


def test_maps_sub_buffers_and_buffers_closed_to_the_host():
    capture("golden", BUFFERS, api="opencl")
    capture("output", BUFFERS, api="opencl", under=["oclgrind"])
    report = diff("golden", "output")
    assert report["verdict"] == "pass"
    assert [(item["golden_type"], item["compared"]) for item in report["fields"]] == [
        ("f32", count) for count in (16, 16, 16, 8, 8)]
    capture("output", BUFFERS, api="opencl", under=["oclgrind"], FAULT="1")
    assert len(wrong_fields(diff("golden", "output"))) == 5
    capture("output", BUFFERS, "--follow", "golden", "--launch", "2", api="opencl", FAULT="1")
    assert wrong_fields(diff("golden", "output")) == ["fill/data/launch 2"]


TYPES = '''
kernel("""
#define SIDE (1 + 1)
enum { DEPTH = SIDE * 3 - 3 };
typedef struct { char flag; float3 place; int cells[SIDE][DEPTH]; } particle;
#if FAULT
typedef double unsure;
#else
typedef float unsure;
#endif
kernel void set(global particle *one, global unsure *other)
{
    *one = (particle){1, (float3)(1, 2, 3), {{1, 2, 3}, {4, 5, 6}}};
    *other = 1.1f;
}""", "set")(1, buffer(64), buffer(8))
'''


def test_types_come_from_the_source_as_far_as_is_sure():
    capture("golden", TYPES, api="opencl", under=["oclgrind"])
    assert [(item["name"], item["golden_type"], item["shape"])
            for item in diff("golden", "golden")["fields"]] == [
        ("set/one.flag/launch 1", "i8", [1]), ("set/one.place/launch 1", "f32", [3]),
        ("set/one.cells/launch 1", "i32", [2, 3]), ("set/other/launch 1", "u8", [8])]


@pytest.mark.parametrize("text, name", [
    ('make("clCreateImage2D", context, READ_WRITE, None, 1, 1, 0, None)', "clCreateImage2D"),
    ('call("clSVMAlloc")', "shared virtual memory"),
    ('make("clCreateUserEvent", context); enqueue("clEnqueueCopyBuffer", 0, 0, 0, 0, 0)', "event")])
def test_what_cannot_be_seen_is_refused_by_name(text, name):
    assert name in capture("output", text, code=125, api="opencl", under=["oclgrind"]).stderr
