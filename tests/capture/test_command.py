"""`simverify capture`: its modes, its exit codes, and the file that it leaves."""
import gzip
import resource
import shutil
from pathlib import Path

import pytest
from captures import OTHER_DEVICE, PIPELINE, RUNTIME, capture, judge, program, wrong_fields
from harness import BUILD, PROGRAM, diff, execute, run, write


def test_the_program_keeps_its_streams_and_its_exit_code():
    done = capture("output", PIPELINE + "os.write(2, b'note'); exit(3)", code=3)
    assert (done.stdout, done.stderr) == ("4680.0\n", "note")
    assert diff("output", "output")["verdict"] == "pass"


@pytest.mark.slow
def test_children_and_wrapper_scripts_do_not_spoil_the_file():
    text = PIPELINE + "os.system('true'); os.fork() or exit(); os.wait(); scale(first, second, 5)"
    capture("golden", text)
    capture("output", text, under=["sh", "-c", 'cd /; true | cat; "$@"; true', "sh"])
    assert diff("golden", "output")["verdict"] == "pass"
    done = capture("output", text, code=125, under=["sh", "-c", '"$@"; "$@"; true', "sh"])
    assert "second process" in done.stderr and diff("golden", "output")["verdict"] == "error"


@pytest.mark.parametrize("ending, code, words", [
    ("os.abort()", 134, "stops during launch 5 (last, grid 2, block 32)"),
    ("process.exit(0)", 0, "stops during launch 5 (last,"),
    ("os.kill(os.getppid(), 15) or __import__('time').sleep(99)", 143, "stops during launch 5"),
    ("700", 0, "CUDA error 700 during launch 5")])
def test_a_run_that_stops_names_its_launch(ending, code, words):
    text = PIPELINE + f"Kernel('last', '', lambda: FAULT and ({ending}) or 0)()"
    capture("golden", text)
    assert "has no end" in capture("output", text, code=code, FAULT="stop").stderr
    report = diff("--include", "scale", "golden", "output")
    assert report["verdict"] == "fail" and words in report["reason"]
    assert diff("output", "golden")["verdict"] == "error"


def test_a_silent_crash_shows_in_the_log():
    done = capture("output", PIPELINE + "os.abort()", code=134)
    assert "crashed" in run("log", write("log", done.stdout + done.stderr)).stdout


def test_a_full_disk_is_an_error():
    done = run("capture", "-o", "output", "--", *program(PIPELINE), env=RUNTIME,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500)))
    assert done.returncode == 125 and "File too large" in done.stderr
    assert diff("output", "output")["verdict"] == "error"


def test_nothing_is_lost_and_nothing_old_passes():
    capture("output", PIPELINE)
    before = Path("output").read_bytes()
    assert run("capture", "--follow", "output", "-o", "./output", "--", "true").returncode == 125
    for command in ("true", "no-such-program"):
        assert run("capture", "-o", "output", "--", command).returncode == 125
    assert not Path("output").exists()
    assert [path.read_bytes() for path in Path("simverify-earlier").iterdir()] == [before]
    assert run("capture", "-o", write("data", "1 2"), "--", "true").returncode == 125
    assert Path("data").read_text() == "1 2"


def test_the_library_is_found_from_an_installation_with_any_name():
    for source, folder in (PROGRAM, "a b:c/bin"), (BUILD / "libsimverify-capture.so",
                                                   "a b:c/lib/simverify"):
        Path(folder).mkdir(parents=True)
        shutil.copy(source, folder)
    assert execute("a b:c/bin/simverify", "capture", "-o", "output", "--", *program(PIPELINE),
                   env=RUNTIME).returncode == 0


@pytest.mark.slow
@pytest.mark.proves("follow")
def test_following_judges_each_launch_on_right_inputs():
    assert len(wrong_fields(judge(PIPELINE, FAULT="1"))) == 3
    write("golden.gz", gzip.compress(Path("golden").read_bytes()))
    done = capture("output", PIPELINE, "--follow", "golden.gz", FAULT="1", **OTHER_DEVICE)
    assert done.stdout == "4680.0\n"
    assert wrong_fields(diff("golden", "output")) == ["scale/arg1/launch 1"]


@pytest.mark.slow
@pytest.mark.proves("launch")
def test_one_launch_runs_alone():
    capture("golden", PIPELINE)
    for launch, wrong in (2, []), (3, ["scale/arg1/launch 3"]):
        capture("output", PIPELINE, "--follow", "golden", "--launch", launch, FAULT="3",
                RUNTIME_CALLS=f"calls{launch}")
        report = diff("golden", "output")
        assert len(report["fields"]) == 1 and wrong_fields(report) == wrong
        assert Path(f"calls{launch}").read_text().count("launch") == 1
    done = capture("x", PIPELINE, "--follow", "golden", "--launch", 5, code=125)
    assert "no launch 5" in done.stderr
    assert "needs --follow" in capture("x", PIPELINE, "--launch", 1, code=125).stderr
    assert diff("output", "golden")["verdict"] == "error"


@pytest.mark.slow
@pytest.mark.proves("results_only")
def test_results_alone_are_judged_against_a_full_capture():
    capture("golden", PIPELINE)
    for fault, wrong in ("", []), ("3", ["scale/arg1/copy 1"]):
        capture("output", PIPELINE, "--results-only", FAULT=fault, **OTHER_DEVICE)
        report = diff("golden", "output")
        assert wrong_fields(report) == wrong and report["compared"] == 64
        assert diff("output", "golden")["verdict"] == report["verdict"]


@pytest.mark.slow
@pytest.mark.proves("uploads_from")
def test_a_program_that_seeds_from_the_clock_runs_on_the_goldens_uploads():
    text = PIPELINE.replace('np.arange(1, 65, dtype="f4")', "np.random.rand(64).astype('f4')")
    assert judge(text)["verdict"] == "fail"
    for fault, wrong in ("", 0), ("1", 3):
        capture("output", text, "--uploads-from", "golden", FAULT=fault)
        assert len(wrong_fields(diff("golden", "output"))) == wrong


def test_a_program_has_the_same_clock_and_clear_memory_in_every_run():
    write("careless.c", """
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <time.h>
        int cudaMalloc(void **pointer, size_t size);
        int main(void)
        {
            void *data;
            free(memset(malloc(64), 7, 64));
            printf("%ld %d ", time(NULL), ((char *)malloc(64))[63]);
            return cudaMalloc(&data, 1);
        }""")
    assert execute("cc", "-o", "careless", "careless.c", RUNTIME["TEST_RUNTIME"]).returncode == 0
    assert execute("./careless").stdout.endswith(" 7 ")
    done = run("capture", "-o", "output", "--", "bash", "-c", "./careless; printf '%(%s)T'")
    program_time, byte, script_time = map(int, done.stdout.split())
    assert (program_time, byte) == (10**9, 0) and script_time > 1.7e9
