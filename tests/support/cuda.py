"""For a test's CUDA program: the calls that nvcc's code makes, here to tests/capture/runtime.c."""
import ctypes as c
import os
import struct
import subprocess

import numpy as np

TO_DEVICE, TO_HOST, WITHIN_DEVICE, ANY_DIRECTION = 1, 2, 3, 4
STREAM = 7
FAULT = os.environ.get("FAULT", "")

# A library with a runtime of its own calls `unseen`. The program's calls go to what is preloaded.
unseen = c.CDLL(os.environ["TEST_RUNTIME"], c.RTLD_GLOBAL)
process = c.CDLL(None)
kept = []


def structure(*types):
    return type("Structure", (c.Structure,),
                {"_fields_": [(f"m{at}", kind) for at, kind in enumerate(types)]})


Dim3 = structure(c.c_uint, c.c_uint, c.c_uint)
Sizes3, Sizes4 = structure(*[c.c_size_t] * 3), structure(*[c.c_size_t] * 4)
Configuration = structure(Dim3, Dim3, c.c_size_t, c.c_void_p)


def word(value):
    kept.append(value)
    if isinstance(value, np.ndarray):
        return c.c_void_p(value.ctypes.data)
    return c.c_size_t(value) if isinstance(value, int) else value


def call(name, *arguments):
    return getattr(process, name)(*map(word, arguments))


def malloc(size, name="cudaMalloc", *more):
    pointer = c.c_void_p()
    assert call(name, c.byref(pointer), size, *more) == 0
    return pointer.value


def upload(values):
    pointer = malloc(values.nbytes)
    call("cudaMemcpy", pointer, values, values.nbytes, TO_DEVICE)
    return pointer


def download(pointer, count, dtype="f4", direction=TO_HOST):
    values = np.zeros(count, dtype)
    call("cudaMemcpy", values, pointer, values.nbytes, direction)
    return values


def memory(pointer, count, dtype="f4"):
    """Device memory as an array, for a kernel."""
    found, size = c.c_void_p(), int(count) * np.dtype(dtype).itemsize
    assert unseen.runtime_memory(word(int(pointer)), word(size), c.byref(found)) == 0
    return np.frombuffer((c.c_char * size).from_address(found.value), dtype)


def lz4(text):
    """The one block of a frame."""
    frame = subprocess.check_output(["lz4", "-c", "--no-frame-crc"], input=text)
    assert frame[10] < 0x80, "the block is compressed"
    return frame[11:-4]


def module(ptx, packing="plain"):
    text = ptx.encode() + b"\0"
    packed, flags = {"plain": lambda: (text, 0), "lz4": lambda: (lz4(text), 0x2000),
                     "zstd": lambda: (subprocess.check_output(["zstd", "-c"], input=text), 0x8000)
                     }[packing]()
    entries = b"".join(
        struct.pack("<HHIQI20xQQQ", kind, 0x101, 64, len(body), len(body), flags, 0, len(text))
        + body for kind, body in [(2, b"machine code")] + [(1, packed)] * bool(ptx))
    fatbin = np.frombuffer(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries, "u1")
    wrapper = struct.pack("<IIQ", 0x466243B1, 1, word(fatbin).value)
    return call("__cudaRegisterFatBinary", wrapper)


def variable(name, size):
    symbol = np.zeros(size, "u1")
    call("__cudaRegisterVar", module(""), symbol, name.encode(), name.encode(), 0, size, 0, 0)
    return symbol.ctypes.data


class Kernel:
    """`formats` has a struct format for each argument. `body` gets all their values in a row."""

    def __init__(self, symbol, formats, body, ptx="", packing="plain"):
        def run(arguments):
            return body(*(value for at, kind in enumerate(formats) for value in struct.unpack(
                kind, c.string_at(arguments[at], struct.calcsize(kind))))) or 0

        parameters = ",\n".join(
            f"\t.param .align 8 .b8 {symbol}_param_{at}[{struct.calcsize(kind)}]" if len(kind) > 1
            else f"\t.param .u{8 * struct.calcsize(kind)} {symbol}_param_{at}"
            for at, kind in enumerate(formats))
        text = ptx and f".visible .entry {symbol}(\n{parameters}\n)\n{{\n{ptx}\nret;\n}}\n"
        self.formats = formats
        self.function = c.CFUNCTYPE(c.c_int, c.POINTER(c.c_void_p))(run)
        call("__cudaRegisterFunction", module(text, packing), self.function, symbol.encode(),
             symbol.encode(), 0, 0, 0, 0, 0, 0)

    def __call__(self, *values, grid=(2, 1, 1), block=(32, 1, 1), by="cudaLaunchKernel", stream=0):
        packed = [struct.pack(kind, *(value if isinstance(value, tuple) else [value]))
                  for kind, value in zip(self.formats, values)]
        arguments = (c.c_char_p * len(packed))(*packed)
        function, grid, block = self.function, Dim3(*grid), Dim3(*block)
        if by == "cudaLaunchKernelExC":
            return call(by, c.byref(Configuration(grid, block, 48, stream)), function, arguments)
        if by.startswith("__"):
            function = c.c_void_p()
            call("__cudaGetKernel", c.byref(function), self.function)
        call("__cudaPushCallConfiguration", grid, block, 48, stream)
        grid, block = Dim3(1, 1, 1), Dim3(1, 1, 1)
        call("__cudaPopCallConfiguration", c.byref(grid), c.byref(block), 0, 0)
        return call(by, function, grid, block, arguments, 48, stream)
