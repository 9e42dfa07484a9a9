import ctypes
import os
import shutil
import struct
import sys

import h5py
import numpy as np
import pytest
from harness import BUILD, ROOT, diff, diff_contents, execute, field, verify, write

TYPES = "i1 i2 i4 i8 u1 u2 u4 u8 e4m3fn e5m2 f2 bf16 f4 f8 c8 c16".split()


class Array(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("type", ctypes.c_int), ("rank", ctypes.c_int),
                ("shape", ctypes.c_size_t * 8)]


def run_api_program(**options):
    write("mri.out", struct.pack("<I4f", 2, 1, 2, 3, 4))
    write("numbers.txt", "1.5 1.2345678901234567e-100")
    done = execute(BUILD / "tests/api", **options)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_interface_from_several_threads():
    run_api_program()
    assert sorted(os.listdir()) == ["golden.h5", "golden.npy", "mri.out", "numbers.txt",
                                    "shared.h5", "shared.npy"]


@pytest.mark.slow
def test_a_decimal_comma_locale_changes_nothing():
    if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("needs the locales package")
    assert execute("localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE").returncode == 0
    german = {"LOCPATH": os.getcwd(), "LC_ALL": "de_DE"}
    german["ASAN_OPTIONS"] = "exitcode=99:detect_leaks=0"  # glibc leaks its copy of LOCPATH.
    assert execute("locale", "decimal_point", env=german).stdout == ",\n"
    run_api_program(env=german)
    report = diff_contents("1.25", "1.75", "--reader", "text", "--abs", "0.25", env=german)
    assert "golden 1.25, output 1.75, error 0.5, limit 0.25" in report["reason"]


@pytest.mark.builds
@pytest.mark.parametrize("kind", TYPES)
def test_written_files_open_in_numpy_and_h5py(kind):
    library = ctypes.CDLL(str(BUILD / "libsimverify.so.1"))
    stand_in = {"e4m3fn": "u1", "e5m2": "u1", "bf16": "u2"}.get(kind)
    values = np.arange(56, 62).astype(stand_in or kind).reshape(2, 3)
    array = ctypes.byref(Array(values.ctypes.data, TYPES.index(kind) + 1, 2, (2, 3)))
    library.simverify_write_npy(b"a.npy", array)
    library.simverify_write_hdf5(b"a.h5", b"g/x", array)

    loaded = np.load("a.npy")
    assert (loaded.shape, loaded.tobytes()) == ((2, 3), values.tobytes())
    assert diff(*["--type", kind] * bool(stand_in), "a.h5", "a.npy")["verdict"] == "pass"
    if not stand_in:
        with h5py.File("a.h5") as file:
            assert loaded.dtype == file["g/x"].dtype == values.dtype
            assert (file["g/x"][...] == values).all()


@pytest.mark.builds
@pytest.mark.parametrize("option, library", [("-D", "libsimverify.so.1"), ("-g", "libsimverify.a")])
def test_only_prefixed_names_are_exported(option, library):
    lines = execute("nm", option, "--defined-only", BUILD / library).stdout.splitlines()
    names = [line.split()[2] for line in lines if len(line.split()) == 3]
    assert "simverify_compare" in names and all(name.startswith("simverify_") for name in names)


WITHOUT_THREADS = """
import ctypes, resource, struct, sys
library = ctypes.CDLL(sys.argv[1])
library.simverify_compare.restype = ctypes.POINTER(ctypes.c_int)
count = 1 << 20
buffers = [(ctypes.c_float * count)() for _ in range(2)]
buffers[1][count - 1] = 1
arrays = [struct.pack("Pii8N", ctypes.addressof(data), 13, 1, count, *[0] * 7) for data in buffers]
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (6 << 20),) * 2)  # Less than a thread's stack.
print(library.simverify_compare(*arrays, None)[0])
"""


@pytest.mark.builds
def test_the_caller_does_the_work_when_no_thread_can_start():
    done = execute(sys.executable, "-c", WITHOUT_THREADS, BUILD / "libsimverify.so.1",
                   env={"OMP_NUM_THREADS": "4"})
    assert (done.stdout, done.stderr) == ("1\n", "")


def build_reader(*replacements, path="frames.so"):
    source = (ROOT / "examples/frames_reader.c").read_text()
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    done = execute("cc", "-shared", "-fPIC", f"-I{ROOT}/include", write("r.c", source), "-o", path)
    assert done.returncode == 0, done.stderr


def frames(z=1.0, alive=0x155):
    return struct.pack("<I3fB", 1, 1, 2, 3, 1) + struct.pack("<I27fH", 9, *[1] * 26, z, alive)


def test_the_example_reader_good_wrong_short_and_long():
    build_reader()

    def judge(output, *options):
        return diff_contents(frames(), output, "--reader", "frames.so", *options)

    assert judge(frames(z=1.000001))["compared"] == 42
    assert judge(frames(z=1.000001))["verdict"] == "pass"
    assert '"frame1/position": 1 of 27 values is wrong at [8, 2]' in judge(frames(z=2))["reason"]
    assert field(judge(frames(alive=0x55), "--abs=9"), "frame1/alive")["worst"]["index"] == 8
    for damaged in (frames()[:-1], frames()[:17], frames() + b"\0", frames() + bytes(4)):
        assert judge(damaged)["verdict"] == "fail"


def test_a_manifest_names_a_reader_beside_itself():
    os.makedirs("suite")
    build_reader(path="suite/frames.so")
    write("suite/gold/a", frames())
    write("suite/out/a", frames(z=2))
    manifest = "version: 1\nbenchmarks:\n  - {name: a, reader: frames.so, output: a}\n"
    os.chdir("suite")
    assert verify(manifest)[1]["benchmarks"][0]["mismatches"] == 1
    os.chdir("..")
    done = execute(BUILD / "simverify", "verify", "suite/suite.yaml", "--outputs", "suite/out",
                   "--golden", "suite/gold")
    assert done.returncode == 1, done.stderr


@pytest.mark.parametrize("old, new, words", [
    ("= SIMVERIFY_READER_INTERFACE", "= 2", "interface version 2"),
    ("simverify_plugin", "other_name", "does not define"), (".rel = 1e-5", ".rel = -1", "rel"),
    ("/alive", "/position", "two fields"), ("SIMVERIFY_U8", "0", "no simverify_type"),
    ("*alive++ = packed >> bit % 8 & 1;", "", "does not fill"),
    ("bit < first + count", "bit + 1 < first + count", "does not fill"),
    ("*alive++ =", "*alive++ |=", "does not fill"),
    ("(particles + 7) / 8", "0", "golden"), ("SIMVERIFY_U32", "SIMVERIFY_F32", "integer")])
def test_a_faulty_reader_is_an_error(old, new, words):
    build_reader((old, new))
    report = diff_contents(frames(), frames(), "--reader", "./frames.so")
    assert report["verdict"] == "error" and words in report["reason"]


def test_a_reader_loads_only_when_its_file_is_named():
    os.mkdir("lib")
    build_reader(path="lib/frames.so")
    for name in ("frames", "frames.so"):
        report = diff_contents(frames(), frames(), "--reader", name, env={"LD_LIBRARY_PATH": "lib"})
        assert report["verdict"] == "error"
