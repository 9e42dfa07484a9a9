"""The CUDA wrappers: whichever way a program computes and copies, a wrong value is seen."""
import shutil
from pathlib import Path

import pytest
from captures import OTHER_DEVICE, PIPELINE, RUNTIME, capture, judge, program, wrong_fields
from harness import BUILD, diff, execute, run, write

FILL = """
def fill(target):
    memory(target, 64)[:] = np.arange(64) + 1
    memory(target, 64)[9] += FAULT == "value"

fill = Kernel("_Z4fillPf", "P", fill)
"""


def assert_seen(text, fields, *options):
    healthy = judge(text, *options)
    assert healthy["verdict"] == "pass" and healthy["compared"] > 0
    assert wrong_fields(judge(text, *options, FAULT="value")) == fields


@pytest.mark.slow
def test_every_form_of_launch():
    forms = ["cudaLaunchKernel", "cudaLaunchKernel_ptsz", "__cudaLaunchKernel",
             "__cudaLaunchKernel_ptsz", "cudaLaunchCooperativeKernel", "cudaLaunchKernelExC",
             "cudaLaunchCooperativeKernel_ptsz"]
    text = FILL + f"""
for form in {forms}:
    assert fill(malloc(256, "cudaMallocAsync", STREAM), by=form, stream=STREAM) == 0
assert fill(malloc(256), grid=(0, 1, 1)) == 9
"""
    assert_seen(text, [f"fill/arg0/launch {number}" for number in range(1, 8)])


@pytest.mark.slow
def test_every_form_of_copy_to_the_host():
    text = FILL + """
data, copy, out = malloc(256), malloc(256), np.zeros(64, "f4")
fill(data, stream=STREAM)
call("cudaMemcpy", copy, data, 32, WITHIN_DEVICE)
call("cudaMemcpyPeer", copy + 32, 0, data + 32, 1, 224)
call("cudaMemcpy_ptds", out, copy, 256, ANY_DIRECTION)
call("cudaMemcpyAsync", np.zeros(64, "f4"), data, 256, TO_HOST, STREAM)
call("cudaMemcpyAsync_ptsz", malloc(256, "cudaMallocHost"), data, 256, TO_HOST, STREAM)
call("cudaMemcpy2D", out, 16, data + 4, 32, 8, 8, TO_HOST)
call("cudaMemcpy2D", out, 16, data + 8, 32, 8, 8, TO_HOST)
"""
    assert_seen(text, ["fill/arg0/launch 1"] + [f"fill/arg0/copy {n}" for n in (1, 2, 3, 4)])


@pytest.mark.slow
def test_a_copy_that_delivers_nothing_is_wrong_though_the_kernel_is_right():
    text = FILL + "data = malloc(256); fill(data); download(data, 64, direction=ANY_DIRECTION)"
    assert wrong_fields(judge(text, RUNTIME_LOSES_COPIES="1")) == ["fill/arg0/copy 1"]


@pytest.mark.slow
@pytest.mark.parametrize("fill, size", [
    ('"cudaMemset", data + 1, 1, 7', 7), ('"cudaMemsetAsync_ptsz", data, 1, 5, STREAM', 5),
    ('"cudaMemset2D", data + 1, pitch, 1, 3, 4', 12),
    ('"cudaMemset3D", Sizes4(data, pitch, 8, 3), 1, Sizes3(5, 2, 2)', 20)])
def test_a_fill_is_no_result_unless_the_device_gets_it_wrong(fill, size):
    text = f"""
data, pitch = c.c_size_t(), c.c_size_t()
call("cudaMallocPitch", c.byref(data), c.byref(pitch), 8, 6)
data, pitch = data.value, pitch.value
call({fill})
Kernel("_Z4markPh", "P", lambda data: memory(data + 5 * pitch, 1, "u1").fill(9))(data)
"""
    healthy = judge(text)
    assert (healthy["verdict"], healthy["compared"]) == ("pass", 1)
    assert judge(text, RUNTIME_LOSES_FILLS="1")["mismatches"] == size


@pytest.mark.slow
def test_memory_that_is_freed_is_not_read_again():
    text = FILL + """
for free in ["cudaFree"], ["cudaFreeAsync", STREAM], ["cudaDeviceReset"], ["cudaFree"]:
    data = malloc(256)
    fill(data)
    assert call(free[0], data, *free[1:]) == 0
"""
    assert_seen(text, [f"fill/arg0/launch {number}" for number in range(1, 5)])


@pytest.mark.slow
def test_pitched_memory_is_compared_by_rows():
    text = """
def add(data, pitch):
    for row in range(6):
        memory(data + row * pitch, 10)[:] += row + 1
    memory(data + 4 * pitch, 10)[7] += FAULT == "value"

made, host = Sizes4(), np.arange(60, dtype="f4")
call("cudaMalloc3D", c.byref(made), Sizes3(40, 3, 2))
call("cudaMemset", made.m0, 0, 6 * made.m1)
call("cudaMemcpy2D", made.m0, made.m1, host, 40, 40, 6, TO_DEVICE)
Kernel("_Z3addPfm", "PP", add)(made.m0, made.m1)
call("cudaMemcpy3D", struct.pack("19Qi", 0, 0, 0, 1, made.m0, made.m1, 40, 3,
                                 0, 0, 0, 0, host.ctypes.data, 40, 40, 3, 40, 3, 1, TO_HOST))
"""
    assert_seen(text, ["add/arg0/launch 1", "add/arg0/copy 1"])
    report = diff("golden", "output")
    assert report["fields"][0]["worst"]["position"] == "[4, 7]" and report["compared"] == 90


@pytest.mark.slow
@pytest.mark.parametrize("allocation", [
    'data = malloc(512, "cudaMallocManaged", 1)', 'data = malloc(512, "cudaMallocHost")',
    'data = word(np.zeros(128, "f4")).value; call("cudaHostRegister", data, 512, 2)'])
def test_memory_that_the_host_shares(allocation):
    text = FILL + f"""
{allocation}
memory(data, 128)[:] = os.getpid()
fill(data)
"""
    assert_seen(text, ["fill/arg0/launch 1"])
    assert "without --results-only" in capture("quick", text, "--results-only", code=125).stderr


@pytest.mark.slow
def test_variables_and_pointers_in_every_position():
    text = """
def scatter(count, inside, interior, table):
    for target in (inside, interior, memory(table, 1, "u8")[0], total):
        memory(target, 2)[:] = 3 + (FAULT == "value")

total = variable("total", 8)
call("cudaMemcpyToSymbol", total, np.ones(1, "f4"), 4, 4, TO_DEVICE)
kernel = Kernel("_Z7scatter5BatchPfPS0_", ["iP", "P", "P"], scatter, "st.global.f32 [%rd1], %f1;")
kernel((2, malloc(8)), malloc(64) + 40, upload(np.array([malloc(8)], "u8")))
call("cudaMemcpyFromSymbol", np.zeros(1, "f4"), total, 4, 4, TO_HOST)
"""
    assert_seen(text, ["scatter/total/launch 1", "scatter/arg0+8/launch 1", "scatter/arg1/launch 1",
                       "scatter/buffer 4/launch 1", "scatter/total/copy 1"])
    assert {item["golden_type"] for item in diff("golden", "output")["fields"]} == {"f32"}


@pytest.mark.slow
def test_a_variable_that_is_given_by_its_name_and_its_address():
    text = FILL + """
table, address = variable("table", 256), c.c_size_t()
call("cudaMemcpyToSymbol", b"table", np.ones(64, "f4"), 256, 0, TO_DEVICE)
call("cudaGetSymbolAddress", c.byref(address), table)
fill(address.value, stream=STREAM)
call("cudaMemcpyFromSymbolAsync", np.zeros(8, "f4"), table, 32, 32, TO_HOST, STREAM)
"""
    assert_seen(text, ["fill/arg0/launch 1", "fill/arg0/copy 1"])


LIST = """
def link(nodes):
    memory(nodes, 4, "u8")[:] = [nodes + 8, nodes + 16, nodes + 32 - 8 * (FAULT == "value"), 0]

def walk(nodes, out):
    memory(out, 3, "u8")[:] = memory(nodes, 3, "u8") - np.uint64(nodes)

nodes = malloc(32)
Kernel("_Z4linkP4Node", "P", link)(nodes)
Kernel("_Z4walkP4NodePm", "PP", walk)(nodes, malloc(24))
"""


@pytest.mark.slow
def test_stored_pointers_are_known_by_their_buffer():
    assert_seen(LIST, ["link/arg0/launch 1", "walk/arg1/launch 2"])
    capture("followed", LIST, "--follow", "golden", FAULT="value", **OTHER_DEVICE)
    assert wrong_fields(diff("golden", "followed")) == ["link/arg0/launch 1"]


@pytest.mark.slow
def test_several_host_threads():
    text = """
import threading

def add(data):
    memory(data, 1, "i4")[0] += 1 + (FAULT == "value")

add, data = Kernel("_Z3addPi", "P", add), upload(np.zeros(1, "i4"))
threads = [threading.Thread(target=lambda: [add(data) for _ in range(10)]) for _ in range(4)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
"""
    assert_seen(text, [f"add/arg0/launch {number}" for number in range(1, 41)])


@pytest.mark.slow
def test_a_graph_is_judged_by_its_effect():
    text = FILL + """
data = malloc(256)
call("cudaStreamBeginCapture", STREAM, 0)
fill(data, stream=STREAM)
FAULT == "beside" and download(data, 64)
call("cudaStreamEndCapture", STREAM, 0)
call("cudaGraphLaunch", 0, STREAM)
"""
    assert_seen(text, ["graph/buffer 1/launch 1"])
    assert "cudaMemcpy is called while" in capture("more", text, code=125, FAULT="beside").stderr


def with_kernels_of_its_own(path, *flags):
    write("own.c", '__attribute__((section(".nv_fatbin"))) int code = 1; int main(void) {}')
    assert execute("cc", *flags, "-o", path, "own.c").returncode == 0
    return Path(path).resolve()


@pytest.mark.slow
def test_a_library_with_its_own_runtime_is_judged_by_its_effect():
    text = f"""
c.CDLL("{with_kernels_of_its_own("libblas.so", "-shared")}")
early, last = malloc(4), malloc(4)
for target in early, last:
    unseen.cudaMemset(word(target), 1 + (FAULT == "value"), word(4))
    target == early and call("cudaMemset", early, 0, 4)
"""
    assert_seen(text, ["buffer 1/unseen work 2", "buffer 2/unseen work 3"])
    assert "libblas.so" in capture("quick", text, "--results-only", code=125).stderr


def test_a_static_runtime_is_refused_at_once():
    static = with_kernels_of_its_own("static")
    done = run("capture", "-o", "output", "--", "sh", "-c", f"{static}; true")
    assert done.returncode == 125 and "-cudart shared" in done.stderr
    report = diff("output", "output")
    assert report["verdict"] == "error" and "-cudart shared" in report["reason"]


@pytest.mark.parametrize("call, name", [
    ('call("cudaCreateSurfaceObject")', "cudaCreateSurfaceObject"),
    ('call("cuLaunchKernel")', "driver API"),
    ("p = c.c_void_p(); unseen.cudaMalloc(c.byref(p), word(4)); download(p.value, 1)", "allocate")])
def test_what_cannot_be_seen_is_refused_by_name(call, name):
    assert name in capture("output", PIPELINE + call, code=125).stderr


def test_results_only_adds_no_call_to_the_device():
    assert execute(*program(PIPELINE), env={**RUNTIME, "RUNTIME_CALLS": "plain"}).returncode == 0
    capture("quick", PIPELINE, "--results-only", RUNTIME_CALLS="captured")
    assert Path("captured").read_text() == Path("plain").read_text()


@pytest.mark.parametrize("packing", ["plain", "lz4", "zstd"])
def test_the_ptx_gives_a_plain_kernel_its_arguments_and_types(packing):
    if not shutil.which(packing) and packing != "plain":
        pytest.skip(f"needs {packing}")
    text = f'''
def body(count, floats, integers, mixed):
    for target in floats, integers, mixed:
        memory(target, 4)[:] = 1

ptx = """
    ld.param.u64 %rd1, [plain_param_1]; ld.param.u64 %rd2, [plain_param_2];
    ld.param.u64 %rd3, [plain_param_3]; ld.param.u32 %r1, [plain_param_0];
    cvta.to.global.u64 %rd4, %rd1; mul.wide.s32 %rd5, %r1, 4; add.s64 %rd6, %rd4, %rd5;
    mov.u32 %r2, 0; add.f32 %r3, %r4, %r5; // st.global.u32 [%rd6], %r1;
$L1:
    @%p1 st.global.u32 [%rd6+4], %r2; st.global.v2.b32 [%rd6], {{%r3, %r3}};
    st.shared.u32 [%r9], %r1; st.global.u32 [%rd2], %r1;
    st.global.f32 [%rd3], %f1; st.global.u32 [%rd3+4], %r1;
"""
Kernel("plain", "iPPP", body, ptx, "{packing}")(4, malloc(16), malloc(16), malloc(16))
'''
    assert [(item["name"], item["golden_type"]) for item in judge(text)["fields"]] == [
        ("plain/arg1/launch 1", "f32"), ("plain/arg2/launch 1", "i32"),
        ("plain/arg3/launch 1", "u8")]


def test_the_library_needs_and_exports_little():
    library = BUILD / "libsimverify-capture.so"
    needed = [line.split("[")[1].split(".")[0] for line in
              execute("readelf", "-d", library).stdout.splitlines() if "NEEDED" in line]
    assert "libzstd" in needed
    assert all(name in ("libzstd", "libc", "libdl", "libpthread") or name.startswith("ld-")
               for name in needed)
    exported = execute("nm", "-D", "--defined-only", "-j", library).stdout.split()
    assert "cudaMalloc" in exported and all(
        name.startswith(("cu", "__cuda", "cl")) for name in {*exported} - {"time", "malloc"})
